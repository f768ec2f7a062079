// Cheap reads of the pixels near the one that is being drawn. This file is appended to anti_alias.wgsl and to
// sharpen.wgsl, whose `Params` both have these members:
//
//   pixel_size: vec2f     in UV
//   is_encoded: u32       not 0 if the picture holds sRGB codes
//   alpha_weight: f32     1 if alpha is coverage, and so part of the colour. Otherwise it is 0.
//
// The picture is finite and fills its texture, as `Reads::Display` promises, so a read needs no checks.

var picture: texture_2d<f32>;

// Where the picture holds sRGB codes, their squares stand in for its light, which saves a curve for each read.
fn to_light(stored: vec4f, params: Params) -> vec4f {
    let light = select(stored.rgb, stored.rgb * abs(stored.rgb), is_encoded(params));
    // Without the rare options, the compiler drops the fourth channel.
    return vec4f(light, select(0.0, stored.a * params.alpha_weight, compiles_rare_options));
}

fn light_at(uv: vec2f, params: Params) -> vec4f {
    return to_light(tap_nearest(picture, uv), params);
}

// The light of a pixel, and of the four beside it.
struct Cross {
    centre: vec4f,
    north: vec4f,
    south: vec4f,
    west: vec4f,
    east: vec4f,
}

fn cross_at(uv: vec2f, params: Params) -> Cross {
    let step = params.pixel_size;
    return Cross(
        light_at(uv, params),
        light_at(uv - vec2f(0.0, step.y), params),
        light_at(uv + vec2f(0.0, step.y), params),
        light_at(uv - vec2f(step.x, 0.0), params),
        light_at(uv + vec2f(step.x, 0.0), params),
    );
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
