// `Composite::Screen`: it holds a glow back where much of the picture is bright, and fits it under 1. So a
// lone lamp's glow is whole, and that of a wide, bright sky is faint. composite.wgsl then multiplies the
// result by the room that each pixel has left under white.

struct Params {
    // strength * tint
    gain: vec3f,
    // From a position in the glow's texels to a UV in `surroundings`.
    to_surroundings: vec2f,
}

var<uniform> params: Params;
var glow: texture_2d<f32>;
// The bright part, blurred over much of the picture.
var surroundings: texture_2d<f32>;

// How strongly bright surroundings hold the glow back.
const CROWDING = 60.0;

@fragment
fn screen(in: Fragment) -> @location(0) vec4f {
    let around = brightest(tap(surroundings, in.position.xy * params.to_surroundings));
    let held_back = params.gain * load_texel(glow, vec2i(in.position.xy)) / (1.0 + CROWDING * around * sqrt(around));
    // However strong it is, the result only approaches 1. A dark glow stops at 1 - e, so that it stays finite.
    return store_mean(1.0 - exp(-max(held_back, vec3f(-1.0))));
}
