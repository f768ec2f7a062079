// Tints what is sharp, and greys the rest.

var guide: texture_2d<f32>;

const TINT = vec3f(0.05, 1.0, 0.1);
// So that the tint shows on black too.
const LEAST_LIGHT = 0.1;

fn effect(uv: vec2f) -> vec4f {
    let sharpness = smoothstep(0.3, 0.7, load_texel(guide, vec2i(uv * output_size())).g);
    let grey = luminance(input(uv).rgb);
    return vec4f(mix(vec3f(grey), TINT * mix(LEAST_LIGHT, 1.0, grey), sharpness), 1.0);
}
