// Light shafts. Dust in the air glows where the sun reaches it, and on the screen every such ray points at the sun.
// So the rays are the sky's light, smeared away from the sun.
//
//   sky_light     keeps the sky round the sun, at half size, and makes all else black
//   towards_sun   averages 16 taps on the way to the sun. It runs twice, which is as good as 256 taps
//   effect        adds that to the picture
//
// It falls short where the sun's part of the sky is out of the picture, since it knows only what is on the screen.
// `is_sky`, `sample`, `tap`, `store`, `View` and `Fragment` come from the crate's prelude.

struct Params {
    // For a pass that reads a texture, the chain fills in the `View` of the same name.
    picture: View,
    strength: f32,
    sun: vec2f,
    spread: f32,
    length: f32,
    // The share of its distance from the sun that each tap keeps from the last.
    step: f32,
}

// The passes read this, and `effect` is given its own copy. The chain numbers the bindings.
var<uniform> pass_params: Params;
var picture: texture_2d<f32>;
var rays: texture_2d<f32>;

const TAPS = 16;
// The sun's own disc would outshine every shadow.
const BRIGHTEST_SKY = 8.0;

@fragment
fn sky_light(in: Fragment) -> @location(0) vec4f {
    let from_sun = length((in.uv - pass_params.sun) * vec2f(aspect_ratio(), 1.0));
    let nearness = saturate(1.0 - from_sun / max(pass_params.spread, 1e-3));
    let light = cap(sanitize_light(sample(picture, pass_params.picture, in.uv).rgb), BRIGHTEST_SKY);
    return store(light * nearness * nearness * f32(is_sky(in.uv)));
}

@fragment
fn towards_sun(in: Fragment) -> @location(0) vec4f {
    var from_sun = in.uv - pass_params.sun;
    var sum = vec3f(0.0);
    var total_weight = 0.0;
    // The steps shrink towards the sun. Each tap counts by the length of its step, so the mean is even along the way.
    var weight = 1.0;
    for (var index = 0; index < TAPS; index++) {
        sum += weight * tap(rays, pass_params.sun + from_sun);
        total_weight += weight;
        from_sun *= pass_params.step;
        weight *= pass_params.step;
    }
    return store(sum / total_weight);
}

// The chain joins this to the effects after it, in one full-size draw.
fn effect(uv: vec2f, params: Params) -> vec4f {
    return add_glow(input(uv), params.strength * tap(rays, uv));
}
