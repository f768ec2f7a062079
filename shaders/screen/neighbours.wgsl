// Cheap reads of the pixels near the one that is being drawn. This file is appended to anti_alias.wgsl and to
// sharpen.wgsl, whose `Params` both have these members:
//
//   pixel_size: vec2f     in UV
//   is_encoded: u32       not 0 if the picture holds sRGB codes
//   alpha_weight: f32     1 if alpha is coverage, and so part of the colour. Otherwise it is 0.
//
// The picture is finite and fills its texture, as `Reads::Display` promises, so a read needs no checks.

var picture: texture_2d<f32>;

// A pixel's light. Where the picture holds sRGB codes, their squares stand in for it, which saves a curve for each read.
fn light_at(uv: vec2f, params: Params) -> vec4f {
    let stored = tap_nearest(picture, uv);
    let light = select(stored.rgb, stored.rgb * abs(stored.rgb), is_encoded(params));
    // Only an opaque picture is drawn without the rare options, so there the compiler drops the fourth channel.
    return vec4f(light, select(0.0, stored.a * params.alpha_weight, compiles_rare_options));
}

// From a mix of such reads to true light. `alpha` is the pixel's own, which stays unless it is coverage.
fn to_result(mixed: vec4f, alpha: f32, params: Params) -> vec4f {
    var light = mixed.rgb;
    if is_encoded(params) {
        light = srgb_decode(sign(light) * sqrt(abs(light)));
    }
    return vec4f(light, select(alpha, mixed.a, params.alpha_weight != 0.0));
}

fn is_encoded(params: Params) -> bool {
    return compiles_rare_options && params.is_encoded != 0u;
}
