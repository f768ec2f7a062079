// A custom effect: fog that thickens with distance. `density` is the share of light that is lost in each metre.

struct Params { color: vec3f, density: f32 }
const DEFAULTS = Params(vec3f(0.5, 0.55, 0.6), 0.1);

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let visibility = exp(-params.density * length(position_at(uv)));
    return vec4f(mix(params.color, color.rgb, visibility), color.a);
}
