// A custom effect: a 3D lookup table that the host has uploaded, applied to sRGB-encoded colour.

@group(0) @binding(0) var table: texture_3d<f32>;
@group(0) @binding(1) var linear: sampler;

fn effect(uv: vec2f) -> vec4f {
    let color = input(uv);
    let size = vec3f(textureDimensions(table));
    // Black and white lie at the centres of the first and last texels.
    let at = (saturate(srgb_encode(color.rgb)) * (size - 1.0) + 0.5) / size;
    return vec4f(srgb_decode(textureSampleLevel(table, linear, at, 0.0).rgb), color.a);
}
