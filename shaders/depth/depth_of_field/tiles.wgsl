// What a blur is, for ../tiles.wgsl: the widest radius in the near and the far layer of the fine level, and then
// in those of the coarse level.

// Taps and their filtering carry light this far past a disc's radius, in each of those.
const SOFT_EDGE = vec4f(2.5, 2.5, 7.0, 7.0);

fn blur_of(radii: vec4f) -> vec4f {
    let widest = vec2f(largest_of(NEAR * radii), largest_of(FAR * radii));
    let wide = select(vec2f(0.0), widest, widest > vec2f(WIDE.x));
    return vec4f(widest_narrow(NEAR * radii), widest_narrow(FAR * radii), wide);
}

fn widest_narrow(radii: vec4f) -> f32 {
    return max(largest_of(select(vec4f(0.0), radii, radii < vec4f(WIDE.y))), 0.0);
}

fn widen(blur: vec4f, other: vec4f, gap: f32) -> vec4f {
    return max(blur, select(vec4f(0.0), other, other + SOFT_EDGE > vec4f(gap)));
}
