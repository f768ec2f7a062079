// The glow from a texture that earlier passes drew.

fn glow(uv: vec2f) -> vec3f {
    return tap(uv * bloom.glow_scale);
}

