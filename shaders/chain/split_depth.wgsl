// This file is appended to copy_depth.wgsl and to nearest_depth.wgsl.

// One half float is too coarse for a depth. So the second holds what the first has lost.
fn split_depth(depth: f32) -> vec4f {
    let scaled = DEPTH_SCALE * depth;
    let coarse = nearest_half(vec3f(scaled)).x;
    return vec4f(coarse, nearest_half(vec3f(scaled - coarse)).x, 0.0, 0.0);
}
