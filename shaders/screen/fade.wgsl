// A fade to one colour.
//
// The mix is of sRGB codes, which are evenly spaced to the eye. A mix of light would leave the
// picture bright until near the end of a fade to black, and start a flash with a jolt.

struct Params {
    color: vec3f,
    amount: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let mixed = srgb_decode(mix(srgb_encode(color.rgb), srgb_encode(params.color), params.amount));
    return vec4f(select(mixed, params.color, params.amount >= 1.0), color.a);
}
