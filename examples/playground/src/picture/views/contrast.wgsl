// How much is left of the chequer, from 0 to 1.

fn effect(uv: vec2f) -> vec4f {
    return vec4f(abs(2.0 * input(uv).rgb - 1.0), 1.0);
}
