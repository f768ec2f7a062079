// A colour grade. The CPU folds its steps together: the white balance and the slope into one matrix,
// and the power and the contrast into one exponent and a gain.

struct Params {
    balance: mat3x3f,
    offset: vec3f,
    gain: f32,
    exponent: vec3f,
    saturation: f32,
}

const TINY = 1e-30;
// In stops. It keeps the result finite.
const BRIGHTEST = 80.0;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let linear = params.balance * color.rgb + params.offset;
    let raised = exp2(min(params.exponent * log2(max(linear, vec3f(TINY))), vec3f(BRIGHTEST)));
    let curved = select(vec3f(0.0), raised, linear > vec3f(0.0));
    let graded = params.gain * select(curved, linear, params.exponent == vec3f(1.0));
    return vec4f(mix(vec3f(luminance(graded)), graded, params.saturation), color.a);
}
