// Adds an image of light, which an effect's passes have drawn, to the picture.

struct Params {
    gain: vec3f,
    // From the picture's UV to the image's.
    glow_scale: vec2f,
}

var glow: texture_2d<f32>;

fn effect(uv: vec2f, params: Params) -> vec4f {
    return add_glow(input(uv), params.gain * tap(glow, uv * params.glow_scale));
}
