// Mixes two pictures of one size, which two plans have drawn of the same frame. `plan/handover.rs` explains.

struct Params {
    // The second picture's.
    share: f32,
}

var<uniform> params: Params;
var first: texture_2d<f32>;
var second: texture_2d<f32>;

@fragment
fn mix_plans(in: Fragment) -> @location(0) vec4f {
    let pixel = vec2i(in.position.xy);
    let mixed = exact_mix(textureLoad(first, pixel, 0), textureLoad(second, pixel, 0), params.share);
    return vec4f(nearest_half(mixed.rgb), mixed.a);
}
