// The finest pattern that a picture can hold. A lens turns it grey wherever it blurs at all, whatever it is focused by.

fn effect(uv: vec2f) -> vec4f {
    let pixel = vec2u(uv * source_size());
    return vec4f(vec3f(f32((pixel.x + pixel.y) % 2u)), 1.0);
}
