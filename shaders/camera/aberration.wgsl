// Chromatic aberration: a lens magnifies each wavelength a little differently.
//
// Five reads stand for the spectrum, since three would show as separate copies. All five lie between the pixel
// and the centre, so none leaves the picture.

struct Params {
    strength: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let step = (uv - 0.5) * clamp(params.strength, -1.0, 1.0) / 4.0;
    let middle = uv - (uv - 0.5) * min(abs(params.strength), 1.0) / 2.0;
    var color = vec4f(0.0);
    for (var i = -2.0; i <= 2.0; i += 1.0) {
        // Red takes the first two reads, green the middle three, blue the last two, and alpha the middle one.
        // Each channel's weights sum to 1, so a flat colour stays as it is.
        let weights = vec4f(0.5 * f32(i < 0.0), 0.5 - 0.25 * abs(i), 0.5 * f32(i > 0.0), f32(i == 0.0));
        color += input(middle + i * step) * weights;
    }
    return color;
}
