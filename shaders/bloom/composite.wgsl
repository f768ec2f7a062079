// The composite, the last step of a bloom: it adds the glow to the picture.
//
// It has no entry point. The chain calls `effect` for each pixel of a full-size draw, and defines `input`
// to give the picture's colour.

struct Params {
    // strength * tint
    gain: vec3f,
    // Multiplies the picture's UV to give the glow's, whose texture has a margin past the picture's edges.
    glow_scale: vec2f,
    // The share of each pixel's light that is taken away, so that `Composite::Conserve` moves light and
    // makes none. By default it is 0: the glow is only added.
    taken: vec3f,
    // Not 0 for `Composite::Screen`. By default it is 0.
    screens: u32,

    // These are for options.wgsl, which the default bloom does not run.
    options: Options,
    bright: Bright,
}

var glow: texture_2d<f32>;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let scene = input(uv);
    // The glow is smaller than the picture, and one bilinear tap enlarges it.
    let blurred = tap(glow, uv * params.glow_scale);
    if params.options.are_used != 0u {
        return composite_with_options(scene, blurred, uv, params);
    }
    if params.screens != 0u {
        return add_glow(scene, params.gain * room_under_white(scene.rgb) * blurred);
    }
    let remaining = vec4f(scene.rgb - params.taken * scene.rgb, scene.a);
    // `add_glow` is a plain sum. It also notes how much was glow, which a transparent output needs to know.
    return add_glow(remaining, params.gain * blurred);
}
