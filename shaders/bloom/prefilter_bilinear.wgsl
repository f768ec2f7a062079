// The prefilter when it has no threshold, or a high one. prefilter_taps.wgsl has its sum.

// As in prefilter.wgsl.
struct Params {
    source: View,
    prefilter: Prefilter,
    taps: Taps,
    texel_size: f32,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
var exposure: texture_2d<f32>;

@fragment
fn prefilter_bilinear(in: Fragment) -> @location(0) vec4f {
    let centre = in.position.xy * params.texel_size;
    let gain = exposure_gain(exposure);
    return sum_by_taps_or_pixels(source, source, params.source, centre, params.prefilter, params.taps, gain);
}
