// A custom effect: fog that thickens with distance, from the host's depth buffer.

struct Params {
    color: vec3f,
    // The share of light that is lost in each metre.
    density: f32,
    inverse_projection: mat4x4f,
}

const DEFAULTS = Params(vec3f(0.5, 0.55, 0.6), 0.1, mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1));

@group(0) @binding(0) var depth: texture_depth_2d;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let z = textureLoad(depth, vec2i(uv * vec2f(textureDimensions(depth))), 0);
    let position = params.inverse_projection * vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, z, 1.0);
    let visibility = exp(-params.density * length(position.xyz / position.w));
    let color = input(uv);
    return vec4f(mix(params.color, color.rgb, visibility), color.a);
}
