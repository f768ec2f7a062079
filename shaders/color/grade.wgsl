// A colour grade. The CPU folds its steps together: the white balance and the slope into one matrix,
// and the power and the contrast into one exponent and a gain.

struct Params {
    // The matrix, as what it makes of each channel.
    from_red: vec3f,
    from_green: vec3f,
    from_blue: vec3f,
    offset: vec3f,
    // The gain, split between the colour and its luminance by the saturation.
    color_gain: f32,
    exponent: vec3f,
    grey_gain: f32,
    // 0 if every exponent is 1.
    has_power: u32,
}

const TINY = 1e-30;
// The largest result of the power, in stops. The limit keeps it finite.
const MAX_STOPS = 80.0;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    var graded = mat3x3f(params.from_red, params.from_green, params.from_blue) * color.rgb + params.offset;
    if params.has_power != 0u {
        graded = raise(graded, params.exponent);
    }
    return vec4f(graded * params.color_gain + luminance(graded) * params.grey_gain, color.a);
}

fn raise(linear: vec3f, exponent: vec3f) -> vec3f {
    // `pow(linear, exponent)`, written out so that it can be limited.
    let raised = exp2(min(exponent * log2(max(linear, vec3f(TINY))), vec3f(MAX_STOPS)));
    let curved = select(vec3f(0.0), raised, linear > vec3f(0.0));
    // With an exponent of 1 the power is skipped, so that a negative channel passes through.
    return select(curved, linear, exponent == vec3f(1.0));
}
