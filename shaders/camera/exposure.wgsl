// Auto exposure with no compute shader and no readback, in four tiny passes:
//
//   meter      takes the log luminance of 128x72 pixels, spread over the picture
//   count      sorts those into a histogram: each fragment counts four bins, for one band of the picture
//   adapt      finds the mean between two percentiles, and moves the exposure towards its goal
//   remember   keeps the adapted exposure for the next frame

struct Params {
    picture: View,
    stops: f32,
    // How far the effect has faded in.
    weight: f32,
    // `Exposure::auto`. WGSL reserves the word `auto`.
    adapts_by: f32,
    center_weight: f32,
    range: vec2f,
    percentiles: vec2f,
    // The stops that it may move in this frame: going into light, and into dark.
    max_step: vec2f,
    // Not 0 if the exposure should jump to its goal, because the host has no clock running.
    is_instant: u32,
    // `HISTOGRAM`, or 0 for a fixed exposure, which draws none. Loops run to this and not to the constant,
    // because compilers would unroll them, and that makes compiling slow.
    histogram_size: vec2i,
}

var<uniform> params: Params;
var picture: texture_2d<f32>;
var samples: texture_2d<f32>;
var histogram: texture_2d<f32>;
// What `remember` wrote on the last frame.
var previous: texture_2d<f32>;
var exposure: texture_2d<f32>;

fn effect(uv: vec2f) -> vec4f {
    let color = input(uv);
    return sanitize(vec4f(color.rgb * exposure_gain(exposure), color.a));
}

// The sizes of `samples` and `histogram`. A texel holds four samples, or four bins. Each row of the histogram
// counts one horizontal band of the picture.
const METER = vec2i(64, 36);
const HISTOGRAM = vec2i(40, 6);
// The histogram runs from 2^-18 to 2^22.
const DARKEST_STOP = -18.0;
const STOPS_PER_BIN = 0.25;
const LAST_BIN = f32(4 * HISTOGRAM.x - 1);
// What the meter writes for a black pixel. It is too far from every bin to be counted.
const BLACK = -100.0;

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
    return bins;
}

// The bin, with a fraction, of one pixel in a cell of the 128x72 grid.
//
// Single pixels are read, since an average would let a few very bright ones outweigh the rest. Irrational
// steps scatter them within their cells, so that no stripe or grid in the picture lines up with them.
fn bin_at(cell: vec2f) -> f32 {
    let scatter = fract(cell * mat2x2f(0.7548777, 0.5698403, 0.4142136, 0.7320508));
    let pixel = (cell + scatter) / vec2f(2 * METER) * vec2f(params.picture.size);
    let light = luminance(max(load(picture, params.picture, vec2i(pixel)).rgb, vec3f(0.0)));
    let bin = clamp((log2(max(light, 1e-30)) - DARKEST_STOP) / STOPS_PER_BIN, 0.0, LAST_BIN);
    // Bins are numbered from the middle one, because a half float is most precise near 0.
    return select(BLACK, bin - LAST_BIN / 2.0, light > 0.0);
}

// How fast a centre-weighted meter's weight falls towards the edges.
const CENTER_SHARPNESS = 12.0;

@fragment
fn count(in: Fragment) -> @location(0) vec4f {
    let bins = 4.0 * floor(in.position.x) + vec4f(0.0, 1.0, 2.0, 3.0) - LAST_BIN / 2.0;
    let rows = METER.y / params.histogram_size.y;
    var counts = vec4f(0.0);
    for (var i = 0; i < METER.x * rows; i++) {
        let texel = vec2i(i % METER.x, i32(in.position.y) * rows + i / METER.x);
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

// log2(0.18)
const MIDDLE_GREY_STOP = -2.4739312;
// Within this many stops of its goal, the exposure slows down.
const EASING = 0.5;
// Keeps every product with the exposure finite.
const MAX_STOPS = 40.0;

// Draws two texels. The first is the whole exposure, for effects to apply. The second is the adapted part
// alone, for the next frame. In each, red plus green is the stops, and blue is 1 once a goal has been found.
@fragment
fn adapt(in: Fragment) -> @location(0) vec4f {
    let last = textureLoad(previous, vec2i(0), 0);
    var adapted = last.r + last.g;
    var has_adapted = last.b;

    let metered = read_histogram();
    // A black frame gives nothing to adapt to.
    if metered.total > 0.0 || params.adapts_by == 0.0 {
        let to_middle_grey = MIDDLE_GREY_STOP - metered.mean_stop;
        let wanted = clamp(params.adapts_by * to_middle_grey, params.range.x, params.range.y);
        let goal = clamp(wanted, -MAX_STOPS, MAX_STOPS);
        adapted = select(approach(adapted, goal), goal, params.is_instant != 0u || has_adapted == 0.0);
        has_adapted = 1.0;
    }
    let whole = params.weight * clamp(params.stops + adapted, -MAX_STOPS, MAX_STOPS);
    let stops = select(adapted, whole, in.position.x < 1.0);
    // One half float is too coarse for a frame's step. Red holds sixteenths of a stop, and green the rest.
    let coarse = round(stops * 16.0) / 16.0;
    return vec4f(coarse, stops - coarse, has_adapted, 0.0);
}

// Moves at full speed until it is within `EASING` of the goal, and exponentially from there. The formula is
// exact for a step of any length, so the frame rate does not matter.
fn approach(start: f32, goal: f32) -> f32 {
    let max_step = select(params.max_step.y, params.max_step.x, goal < start);
    let gap = abs(goal - start);
    let at_full_speed = clamp(gap - EASING, 0.0, max_step);
    return goal - sign(goal - start) * (gap - at_full_speed) * exp((at_full_speed - max_step) / EASING);
}

struct Metered {
    // The mean of log2(luminance) between the two percentiles.
    mean_stop: f32,
    // The weight of all the samples that were counted.
    total: f32,
}

fn read_histogram() -> Metered {
    let columns = params.histogram_size.x;
    var total = 0.0;
    for (var column = 0; column < columns; column++) {
        total += dot(four_bins(column), vec4f(1.0));
    }
    let bounds = params.percentiles * total;
    var below = 0.0;
    var sum = 0.0;
    for (var column = 0; column < columns; column++) {
        let counts = four_bins(column);
        // With the samples in order of brightness, each bin holds those from `ends - counts` to `ends`.
        // Only the part of that range between the bounds counts.
        let ends = below + counts.x + vec4f(0.0, counts.y, counts.y + counts.z, counts.y + counts.z + counts.w);
        let inside = max(min(ends, vec4f(bounds.y)) - max(ends - counts, vec4f(bounds.x)), vec4f(0.0));
        sum += dot(inside, 4.0 * f32(column) + vec4f(0.0, 1.0, 2.0, 3.0));
        below = ends.w;
    }
    return Metered(DARKEST_STOP + STOPS_PER_BIN * sum / max(bounds.y - bounds.x, 1e-9), total);
}

// Four bins' counts, summed over all the bands.
fn four_bins(column: i32) -> vec4f {
    var counts = vec4f(0.0);
    for (var row = 0; row < params.histogram_size.y; row++) {
        counts += textureLoad(histogram, vec2i(column, row), 0);
    }
    return counts;
}

@fragment
fn remember(in: Fragment) -> @location(0) vec4f {
    return textureLoad(exposure, vec2i(1, 0), 0);
}
