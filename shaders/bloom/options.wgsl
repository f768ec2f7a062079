// The composite with the options that need more than one tap of the glow. This file is appended to
// composite.wgsl, and uses its `Params`.

struct Options {
    // The share of the kernel that is narrower than a pixel, and so never left its place.
    unspread: vec3f,
    // 0 if the frame needs nothing in this file.
    are_used: u32,
    has_selective: u32,
    dirt_amount: f32,
    dirt_is_grey: u32,
}

// The selective source: a texture of the host's that gives the glow in the scene's place.
var selective: texture_2d<f32>;
var dirt: texture_2d<f32>;
var exposure: texture_2d<f32>;

fn composite_with_options(scene: vec4f, blurred: vec3f, uv: vec2f, params: Params) -> vec4f {
    var light = scene.rgb;
    if params.options.has_selective != 0u {
        light = tap(selective, uv) * exposure_gain(exposure);
    }
    let bright = bright_part(sanitize_light(light), params.bright);
    var spread = mix(blurred, bright, params.options.unspread);

    if params.options.dirt_amount != 0.0 {
        let specks = sanitize_light(tap(dirt, uv));
        spread *= 1.0 + params.options.dirt_amount * select(specks, specks.rrr, params.options.dirt_is_grey != 0u);
    }
    if params.screens != 0u {
        // Lens dirt may have taken the glow past 1.
        spread = min(spread, vec3f(1.0)) * room_under_white(scene.rgb);
    }
    // A selective source may be brighter than the scene, and no more can be taken from a pixel than it has.
    let available = min(bright, scene.rgb);
    return add_glow(vec4f(scene.rgb - params.taken * available, scene.a), params.gain * spread);
}

// A screened glow is at most 1, and is multiplied by this, so it can never take a pixel past white.
fn room_under_white(scene: vec3f) -> f32 {
    return saturate(1.0 - brightest(scene));
}
