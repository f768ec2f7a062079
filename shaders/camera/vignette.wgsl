// A fade towards the corners, by distance on the output, so that it is round at any aspect.

struct Params {
    // From UV to a distance that is 1 at the corners.
    scale: vec2f,
    radius: f32,
    // 1 over the distance that the fade takes.
    sharpness: f32,
    color: vec3f,
    strength: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let from_centre = length((uv - 0.5) * params.scale);
    let fade = params.strength * smoothstep(0.0, 1.0, (from_centre - params.radius) * params.sharpness);
    return exact_mix(color, vec4f(params.color, color.a), fade);
}
