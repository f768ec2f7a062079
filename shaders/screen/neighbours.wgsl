// Cheap reads of the pixels near the one that is being drawn. This file is appended to anti_alias.wgsl and to
// sharpen.wgsl, whose `Params` both have these members:
//
//   picture: View
//   alpha_weight: f32     1 if alpha is coverage, and so part of the colour. Otherwise it is 0.

var picture: texture_2d<f32>;

fn own_pixel(uv: vec2f, params: Params) -> vec2i {
    return vec2i(uv * vec2f(params.picture.size));
}

// A pixel's light. Where the picture holds sRGB codes, their squares stand in for it, which saves a curve for each read.
fn light_at(pixel: vec2i, params: Params) -> vec4f {
    let view = params.picture;
    let stored = sanitize(textureLoad(picture, view.origin + clamp(pixel, vec2i(0), view.size - 1), 0));
    var light = stored.rgb;
    if view.is_encoded != 0u {
        light *= abs(light);
    }
    return vec4f(light, stored.a * params.alpha_weight);
}

// From a mix of such reads to true light. `alpha` is the pixel's own, which stays unless it is coverage.
fn to_result(mixed: vec4f, alpha: f32, params: Params) -> vec4f {
    var light = mixed.rgb;
    if params.picture.is_encoded != 0u {
        light = srgb_decode(sign(light) * sqrt(abs(light)));
    }
    return vec4f(light, select(alpha, mixed.a, params.alpha_weight != 0.0));
}
