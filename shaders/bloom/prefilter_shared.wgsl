// The prefilters of up to three glows, in one pass with three targets. Each reads the same pixels as the
// first did, and finds them in the GPU's cache, so the picture crosses the bus only once.

const TARGETS = 3;

// As in prefilter.wgsl. `Prefilter` is in prefilter_sum.wgsl, and `Taps` in prefilter_taps.wgsl.
struct Params {
    source: View,
    prefilters: array<Prefilter, TARGETS>,
    taps: array<Taps, TARGETS>,
    count: i32,
    texel_size: f32,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
// The same picture, if its format can be filtered.
var tappable: texture_2d<f32>;
var exposure: texture_2d<f32>;

struct Targets {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
    @location(2) third: vec4f,
}

@fragment
fn prefilter_shared(in: Fragment) -> Targets {
    let centre = in.position.xy * params.texel_size;
    let gain = exposure_gain(exposure);
    var targets = Targets();
    // A loop compiles the sum only once. It runs from the last to the first, and each result pushes the
    // earlier ones along, since indexing an array by a variable is slow.
    for (var index = params.count - 1; ; index--) {
        let settings = params.prefilters[index];
        let texel = sum_by_taps_or_pixels(tappable, source, params.source, centre, settings, params.taps[index], gain);
        targets = Targets(texel, targets.first, targets.second);
        if index <= 0 {
            break;
        }
    }
    return targets;
}
