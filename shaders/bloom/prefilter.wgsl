// The prefilter, the first step of a bloom: it keeps the bright part of the picture, and shrinks it
// to half or quarter size.
//
// Each texel is a weighted sum of 4x4 or 8x8 pixels. The threshold is applied to each pixel before
// the sum. Applied after it, a thin bright line would be averaged down, and lose its glow.
//
// prefilter_sum.wgsl has the sum, and ../threshold.wgsl the threshold. Whatever else a shader uses but does not
// define is from ../prelude.wgsl. The crate adds the bindings.

struct Params {
    // The rectangle of the texture `source` that holds the picture.
    source: View,
    prefilter: Prefilter,
    // How many pixels apart the result's texels are.
    texel_size: f32,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
// Holds the exposure that the picture has yet to be multiplied by.
var exposure: texture_2d<f32>;

@fragment
fn prefilter(in: Fragment) -> @location(0) vec4f {
    let centre = in.position.xy * params.texel_size;
    return sum_bright_parts(source, params.source, centre, params.prefilter, exposure_gain(exposure), false);
}

// For a picture of sRGB codes that the hardware does not decode.
@fragment
fn prefilter_srgb(in: Fragment) -> @location(0) vec4f {
    let centre = in.position.xy * params.texel_size;
    return sum_bright_parts(source, params.source, centre, params.prefilter, exposure_gain(exposure), true);
}
