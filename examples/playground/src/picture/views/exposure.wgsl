// False colour, as on a film camera's monitor: some bands of luminance get a colour, and the rest are grey.

struct Params { exposure: f32 }

const MIDDLE_GREY = 0.18;
// In stops above middle grey.
const WHITE = 2.474;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let light = params.exposure * luminance(input(uv).rgb);
    let stops = log2(max(light, 1e-9) / MIDDLE_GREY);
    var color = vec3f(light / (1.0 + light));
    if stops < -5.0 {
        color = vec3f(0.1, 0.0, 0.2);
    } else if stops < -3.0 {
        color = vec3f(0.0, 0.1, 0.8);
    } else if abs(stops) < 0.5 {
        color = vec3f(0.0, 0.6, 0.0);
    } else if stops > WHITE + 2.0 {
        color = vec3f(1.0, 0.0, 0.0);
    } else if stops > WHITE + 0.01 {
        color = vec3f(1.0, 0.9, 0.0);
    }
    return vec4f(color, 1.0);
}
