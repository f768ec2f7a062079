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
    let green = input(middle);
    // Each channel's weights sum to 1, so a flat colour stays as it is.
    let color = input(middle - 2.0 * step).rgb * vec3f(0.5, 0.0, 0.0)
        + input(middle - step).rgb * vec3f(0.5, 0.25, 0.0)
        + green.rgb * vec3f(0.0, 0.5, 0.0)
        + input(middle + step).rgb * vec3f(0.0, 0.25, 0.5)
        + input(middle + 2.0 * step).rgb * vec3f(0.0, 0.0, 0.5);
    return vec4f(color, green.a);
}
