// What a blur is, for ../tiles.wgsl: the widest radius in the near and the far layer of the fine level, and then
// in those of the coarse level.

fn blur_of(texel: vec4f) -> vec4f {
    let radii = vec2f(NEAR, FAR) * texel.a;
    let is_fine = (radii > vec2f(SHARP.x)) & (radii < vec2f(WIDE.y));
    let in_fine_level = select(vec2f(0.0, as_far_radius(texel.a)), radii, is_fine);
    return vec4f(in_fine_level, select(vec2f(0.0), radii, radii > vec2f(WIDE.x)));
}

fn widen(blur: vec4f, other: vec4f, gap: f32) -> vec4f {
    let too_far_away = vec4f(0.0, min(other.y, NO_BLUR), 0.0, 0.0);
    return max(blur, select(too_far_away, other, other > vec4f(gap)));
}
