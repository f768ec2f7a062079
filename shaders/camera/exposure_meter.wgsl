// Auto exposure's first two passes: `meter` samples the picture, and `count` sorts the samples into a
// histogram. exposure.wgsl reads that.

struct Params {
    picture: View,
    // Its size is 0 if the host has given no mask.
    mask: View,
    center_weight: f32,
    // The rows of samples in each band. A loop runs to this and not to a constant, which compilers would unroll.
    band_rows: i32,
}

var<uniform> params: Params;
var picture: texture_2d<f32>;
var mask: texture_2d<f32>;
var samples: texture_2d<f32>;

// The size of `samples`, whose texels hold four samples each. A texel of the histogram holds four bins, and
// each of its rows counts one horizontal band of the picture.
const METER = vec2i(64, 36);
// The histogram runs from 2^-18 to 2^22.
const DARKEST_STOP = -18.0;
const STOPS_PER_BIN = 0.25;
const LAST_BIN = 159.0;
// The bin of a black sample, and that of a masked one, which is too far from the histogram to be counted.
const BLACK = 0.0;
const MASKED = -20.0;

@fragment
fn meter(in: Fragment) -> @location(0) vec4f {
    let cell = 2.0 * floor(in.position.xy);
    var bins = vec4f();
    for (var y = cell.y; y < cell.y + 2.0; y += 1.0) {
        for (var x = cell.x; x < cell.x + 2.0; x += 1.0) {
            // Each sample pushes the earlier ones along.
            bins = vec4f(bins.yzw, bin_at(vec2f(x, y)));
        }
    }
    // Bins are stored as counted from the middle one, because a half float is most precise near 0.
    return bins - LAST_BIN / 2.0;
}

// Light is black up to the first of these stops, and counts in full from the second.
const BLACK_STOP = -16.0;
const LIT_STOP = -15.0;
// A sample that is this many times as bright as its neighbour starts to count as a speck, such as a star. Few
// samples hit one, and by chance, so to count specks would make the exposure pump as they move.
const SPECK_CONTRAST = 64.0;
// In cells, along both axes.
const NEIGHBOUR = 0.4;
const TINY = 1e-30;

// The bin, with a fraction, of one pixel in a cell of the 128x72 grid.
//
// Single pixels are read, since an average would let a few very bright ones outweigh the rest. Irrational
// steps scatter them within their cells, so that no stripe or grid in the picture lines up with them.
fn bin_at(cell: vec2f) -> f32 {
    let scatter = fract(cell * mat2x2f(0.7548777, 0.5698403, 0.4142136, 0.7320508));
    let uv = (cell + scatter) / vec2f(2 * METER);
    let light = light_at(uv);
    let stop = log2(light);
    let is_not_speck = saturate(SPECK_CONTRAST * light_at(uv + NEIGHBOUR / vec2f(2 * METER)) / light);
    let is_lit = saturate((stop - BLACK_STOP) / (LIT_STOP - BLACK_STOP)) * is_not_speck;

    // A sample has no room for a weight. So each cell has its own bar, from 0 to 1, for a weight to pass:
    // of many samples that should count by half, half are counted.
    let bar = fract(dot(cell, vec2f(0.6180340, 0.3027756)));
    if any(params.mask.size > vec2i(0)) && load(mask, params.mask, vec2i(uv * vec2f(params.mask.size))).r <= bar {
        return MASKED;
    }
    return select(BLACK, min((stop - DARKEST_STOP) / STOPS_PER_BIN, LAST_BIN), is_lit > bar);
}

fn light_at(uv: vec2f) -> f32 {
    let color = load(picture, params.picture, vec2i(uv * vec2f(params.picture.size))).rgb;
    return max(luminance(max(color, vec3f(0.0))), TINY);
}

// How fast a centre-weighted meter's weight falls towards the edges.
const CENTER_SHARPNESS = 12.0;

@fragment
fn count(in: Fragment) -> @location(0) vec4f {
    let bins = 4.0 * floor(in.position.x) + vec4f(0.0, 1.0, 2.0, 3.0) - LAST_BIN / 2.0;
    var counts = vec4f(0.0);
    for (var i = 0; i < METER.x * params.band_rows; i++) {
        let texel = vec2i(i % METER.x, i32(in.position.y) * params.band_rows + i / METER.x);
        let from_center = (vec2f(texel) + 0.5) / vec2f(METER) - 0.5;
        let weight = mix(1.0, exp(-CENTER_SHARPNESS * dot(from_center, from_center)), params.center_weight);
        // A sample is shared between its two nearest bins, so a slow fade gives no steps.
        let four = textureLoad(samples, texel, 0);
        counts += weight * (share(bins, four.x) + share(bins, four.y) + share(bins, four.z) + share(bins, four.w));
    }
    return counts;
}

// How much of one sample falls in each of four bins.
fn share(bins: vec4f, sample: f32) -> vec4f {
    return saturate(1.0 - abs(bins - sample));
}
