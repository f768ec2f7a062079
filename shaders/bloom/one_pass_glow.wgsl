// The one-pass ring's glow alone, for whoever needs it in a texture.

const DECODES = true;
const FULL = true;

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return store(glow(in.position.xy / vec2f(bloom.light.size)));
}
