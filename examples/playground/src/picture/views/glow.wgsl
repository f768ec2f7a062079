// The glow alone: the picture, less the same picture drawn without its glows.

var guide: texture_2d<f32>;

fn effect(uv: vec2f) -> vec4f {
    let without_glows = load_texel(guide, vec2i(uv * output_size()));
    return vec4f(max(input(uv).rgb - without_glows, vec3f(0.0)), 1.0);
}
