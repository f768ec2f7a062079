// A fade towards the corners, by distance on the output, so that it is round at any aspect.

struct Params {
    strength: f32,
    radius: f32,
    softness: f32,
    color: vec3f,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let from_centre = length((2.0 * uv - 1.0) * normalize(vec2f(aspect_ratio(), 1.0)));
    // The fade is always at least a pixel wide, so that a hard circle is antialiased.
    let softness = max(params.softness, 2.0 / length(source_size()));
    let fade = params.strength * smoothstep(0.0, 1.0, (from_centre - params.radius) / softness);
    return vec4f(color.rgb * (1.0 - fade) + params.color * fade, color.a);
}
