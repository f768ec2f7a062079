// Cheap reads of the pixels near the one that is being drawn. This file is appended to anti_alias.wgsl and to
// sharpen.wgsl.
//
// The picture is finite linear light, and fills its texture, as `Reads::Display` promises. So a read needs no checks.

var picture: texture_2d<f32>;

// Alpha is part of the colour only if it is coverage. Otherwise the compiler drops it.
fn to_light(stored: vec4f) -> vec4f {
    return vec4f(stored.rgb, select(0.0, stored.a, alpha_is_coverage));
}

fn light_at(uv: vec2f) -> vec4f {
    return to_light(tap_nearest(picture, uv));
}

// The light of a pixel, and of the four beside it.
struct Cross {
    centre: vec4f,
    north: vec4f,
    south: vec4f,
    west: vec4f,
    east: vec4f,
}

// `color` is the pixel's own, and `step` is a pixel's size in UV.
fn cross_at(uv: vec2f, color: vec4f, step: vec2f) -> Cross {
    return Cross(
        to_light(color),
        light_at(uv - vec2f(0.0, step.y)),
        light_at(uv + vec2f(0.0, step.y)),
        light_at(uv - vec2f(step.x, 0.0)),
        light_at(uv + vec2f(step.x, 0.0)),
    );
}

// A mix of such reads, with the pixel's own `alpha` unless that is coverage.
fn to_result(mixed: vec4f, alpha: f32) -> vec4f {
    return vec4f(mixed.rgb, select(alpha, mixed.a, alpha_is_coverage));
}
