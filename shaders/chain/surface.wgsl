// What a pixel of a multisampled depth buffer holds, once nearest_depth.wgsl has resolved it.

struct Surface {
    // That of the pixel's nearest sample.
    depth: f32,
    // The share of the samples that lie well behind that one. It is 0 if the buffer is not multisampled.
    uncovered: f32,
}

fn surface_at(uv: vec2f) -> Surface {
    let weights = frame.depth_channels;
    let is_copy = weights.y != 0.0;
    return Surface(depth_at(uv), select(0.0, depth_texel_at(uv).b, is_copy));
}

// In perspective, this is so if the distance is a tenth more.
fn is_well_behind(depth: f32, than: f32) -> bool {
    return 1.1 * abs(depth - frame.far_depth) < abs(than - frame.far_depth);
}
