// The composite, the last step of a bloom: it adds the glow to the picture.
//
// The usual frame needs one bilinear tap. What needs more is behind FULL.

struct Params {
    // strength * tint
    gain: vec3f,
    // 1 to take from each pixel the light that it gives to the glow, and 0 to leave it.
    conserve: f32,
    // From the picture's UV to the glow's, which has a margin.
    glow_scale: vec2f,
    bright: Bright,
    // The share of the kernel that is narrower than a pixel, and so never left its place.
    subpixel: vec3f,
    has_selective: u32,
    selective: View,
    dirt: View,
    dirt_amount: f32,
}

@group(0) @binding(0) var glow: texture_2d<f32>;
@group(0) @binding(1) var selective: texture_2d<f32>;
@group(0) @binding(2) var dirt: texture_2d<f32>;
@group(0) @binding(3) var exposure: texture_2d<f32>;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let scene = input(uv);
    var spread = tap(glow, uv * params.glow_scale);
    // With no threshold, a pixel gives all of its light.
    var given = scene.rgb;

    if FULL {
        var light = scene.rgb;
        if params.has_selective != 0u {
            light = sample(selective, params.selective, uv).rgb * exposure_gain(exposure);
        }
        let bright = bright_part(sanitize_light(light), params.bright);
        spread = mix(spread, bright, params.subpixel);
        // A selective source may hold light that the scene has not got to give.
        given = min(bright, scene.rgb);

        if params.dirt_amount != 0.0 {
            let specks = sanitize_light(sample(dirt, params.dirt, uv).rgb);
            spread *= 1.0 + params.dirt_amount * select(specks, specks.rrr, params.dirt.is_grey != 0u);
        }
    }
    return add_glow(vec4f(scene.rgb - params.gain * params.conserve * given, scene.a), params.gain * spread);
}
