// One triangle that covers the viewport, and the sampler that every draw shares.

struct Fragment {
    @builtin(position) position: vec4f,
    // From (0, 0) at the viewport's top left to (1, 1) at its bottom right.
    @location(0) uv: vec2f,
}

@group(0) @binding(3) var bilinear: sampler;
@group(0) @binding(4) var filtered: texture_2d<f32>;

fn corner(index: u32) -> Fragment {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Fragment(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn tap(uv: vec2f) -> vec3f {
    return textureSampleLevel(filtered, bilinear, uv, 0.0).rgb;
}

