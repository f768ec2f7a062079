// The composite, the last step of a bloom: it adds the glow to the picture.

struct Params {
    // strength * tint
    gain: vec3f,
    // From the picture's UV to the glow's, which has a margin.
    glow_scale: vec2f,
    // The share of a pixel's light that it gives up. By default it is 0: the glow is only added.
    taken: vec3f,

    // These are for options.wgsl.
    options: Options,
    bright: Bright,
}

var glow: texture_2d<f32>;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let scene = input(uv);
    // The glow is smaller than the picture, and one bilinear tap enlarges it.
    let spread = tap(glow, uv * params.glow_scale);
    if has_rare_options && params.options.are_used != 0u {
        return composite_with_options(scene, spread, uv, params);
    }
    return add_glow(vec4f(scene.rgb - params.taken * scene.rgb, scene.a), params.gain * spread);
}
