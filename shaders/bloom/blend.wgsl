// The composite by hardware blending, onto the scene itself. The blend constant says how much of
// the scene stays.

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(bloom.gain * glow(in.uv), 0.0);
}
