// The composite by hardware blending, onto the scene itself. The blend constant says how much of
// the scene stays. The vertex stage reads the uniforms, so that a pixel costs one tap and no more.

struct Blend {
    @builtin(position) position: vec4f,
    @location(0) glow_uv: vec2f,
    @location(1) @interpolate(flat, either) gain: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Blend {
    let at = corner(index);
    return Blend(at.position, at.uv * bloom.glow_scale, bloom.gain);
}

@fragment
fn fragment(in: Blend) -> @location(0) vec4f {
    return vec4f(in.gain * tap(in.glow_uv), 0.0);
}
