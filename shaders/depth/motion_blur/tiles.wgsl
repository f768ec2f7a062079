// What a blur is, for ../tiles.wgsl: the longest reach, and about how far the other reaches differ from that one.

fn blur_of(texel: vec4f) -> vec4f {
    return vec4f(texel.xy, 0.0, 0.0);
}

fn widen(blur: vec4f, other: vec4f, gap: f32) -> vec4f {
    let longest = select(blur.xy, other.xy, dot(other.xy, other.xy) > dot(blur.xy, blur.xy));
    // The other counts if it reaches this far, or if this blur reaches it and may pass behind it.
    if dot(longest, longest) < gap * gap {
        return blur;
    }
    return vec4f(longest, max(max(blur.z, other.z), distance(blur.xy, other.xy)), 0.0);
}
