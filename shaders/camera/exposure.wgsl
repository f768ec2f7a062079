// Auto exposure with no compute shader and no readback, in three tiny passes:
//
//   meter      takes the log luminance of 128x72 pixels, spread over the picture
//   count      sorts those into a histogram: each fragment counts four bins, for one band of the picture
//   adapt      finds the mean between two percentiles, and moves the exposure towards its goal
//
// The first two are in exposure_meter.wgsl.

struct Params {
    stops: f32,
    // How far the effect has faded in.
    weight: f32,
    // `Exposure::auto`. WGSL reserves the word `auto`.
    adapts_by: f32,
    range: vec2f,
    percentiles: vec2f,
    // Stops a second: going into light, and into dark.
    speed: vec2f,
    // Since the last frame.
    seconds: f32,
    // Not 0 if the exposure should jump to its goal, because it has no past or the host has no clock running.
    is_instant: u32,
    // The histogram's width. Loops run to this and not to a constant, because compilers would unroll them,
    // and that makes compiling slow.
    columns: i32,
}

var<uniform> params: Params;
var histogram: texture_2d<f32>;
// What `adapt` drew in the last moment.
var previous: texture_2d<f32>;
// An earlier exposure in the chain, for a pass that is to draw the sum of both.
var earlier: texture_2d<f32>;
var exposure: texture_2d<f32>;

fn effect(uv: vec2f) -> vec4f {
    let color = input(uv);
    return sanitize(vec4f(color.rgb * exposure_gain(exposure), color.a));
}

// ---- Adapting

// Keeps every product with the exposure finite.
const MAX_STOPS = 40.0;

// Draws two texels. The first is the whole exposure, for effects to apply. The second is the `Memory`.
@fragment
fn adapt(in: Fragment) -> @location(0) vec4f {
    // A fixed exposure remembers nothing, so that it starts afresh if it becomes automatic.
    var memory = Memory();
    if params.adapts_by != 0.0 {
        memory = next_memory(read_memory(), read_histogram());
    }
    if in.position.x < 1.0 {
        let whole = clamp(params.stops + in_range(memory.stops), -MAX_STOPS, MAX_STOPS);
        let before = textureLoad(earlier, vec2i(0), 0);
        return vec4f(split(clamp(before.r + before.g + params.weight * whole, -MAX_STOPS, MAX_STOPS)), 0.0, 0.0);
    }
    // The stops are stored as they would be at an `auto` of 1, so that a change of `auto` acts at once.
    let at_full = clamp(memory.stops / select(params.adapts_by, 1.0, params.adapts_by == 0.0), -MAX_STOPS, MAX_STOPS);
    // There is no channel to spare for `has_started`, so it is added to the seconds.
    return vec4f(split(at_full), f32(memory.has_started) + memory.fade_seconds, memory.fade_stop);
}

// What is kept from one frame to the next.
struct Memory {
    // The adaptation so far.
    stops: f32,
    has_started: bool,
    // How much longer to wait for a scene that may still be fading in, and its brightness when it last rose.
    fade_seconds: f32,
    fade_stop: f32,
}

fn read_memory() -> Memory {
    let texel = textureLoad(previous, vec2i(textureDimensions(previous)) - 1, 0);
    return Memory(in_range(params.adapts_by * (texel.r + texel.g)), texel.b > 0.0, max(texel.b - 1.0, 0.0), texel.a);
}

// One half float is too coarse for a frame's step. So the first holds sixteenths of a stop, and the second the rest.
fn split(stops: f32) -> vec2f {
    let coarse = round(stops * 16.0) / 16.0;
    return vec2f(coarse, stops - coarse);
}

fn in_range(stops: f32) -> f32 {
    let range = params.range;
    return clamp(stops, range.x, range.y);
}

// log2(0.18)
const MIDDLE_GREY_STOP = -2.4739312;
// Stands for the brightness of a black frame.
const NO_LIGHT = -100.0;
// If less of the picture than this is lit, as in space, the few samples that find light are a noisy guide.
const ENOUGH_LIT = 0.05;
// Even their noise is less than this many stops.
const MOST_NOISE = 1.5;
// A scene is fading in for as long as it gets `FADE_RISE` stops brighter within every `FADE_SECONDS`.
const FADE_RISE = 0.1;
const FADE_SECONDS = 0.25;
// A larger rise in one frame is a cut, and not a fade.
const CUT_RISE = 3.5;
// Under this stop, which is about code 2, a scene's fade has yet to begin.
const UNLIT_STOP = -10.7;

fn next_memory(last: Memory, metered: Metered) -> Memory {
    // A black frame gives nothing to adapt to.
    let is_lit = metered.lit_share > 0.0;
    let stop = select(NO_LIGHT, metered.mean_stop, is_lit);
    let goal = select(last.stops, in_range(params.adapts_by * (MIDDLE_GREY_STOP - stop)), is_lit);
    if !last.has_started || params.is_instant != 0u {
        return Memory(goal, true, FADE_SECONDS, stop);
    }
    var next = last;
    let is_far_off = smoothstep(MOST_NOISE, 2.0 * MOST_NOISE, abs(goal - last.stops));
    let trust = max(smoothstep(0.0, ENOUGH_LIT, metered.lit_share), is_far_off);
    next.stops = approach(last.stops, goal, trust * params.seconds);

    // A scene that fades in from the start gains many stops in its first few frames. An exposure that followed
    // at its usual speed would burn the scene out, so until the fade is over it darkens at once.
    if last.fade_seconds > 0.0 && params.seconds > 0.0 {
        let rise = stop - last.fade_stop;
        let is_cut = rise > CUT_RISE && last.fade_stop > UNLIT_STOP;
        let waited = select(0.0, params.seconds, stop > UNLIT_STOP);
        next.fade_seconds = select(max(last.fade_seconds - waited, 0.0), 0.0, is_cut);
        if !is_cut && rise > FADE_RISE && metered.lit_share >= ENOUGH_LIT {
            next = Memory(min(next.stops, goal), true, FADE_SECONDS, stop);
        }
    }
    return next;
}

// Within this many stops of its goal, the exposure slows down.
const EASING = 0.5;

// Moves at full speed until it is within `EASING` of the goal, and exponentially from there. The formula is
// exact for a step of any length, so the frame rate does not matter.
fn approach(start: f32, goal: f32, seconds: f32) -> f32 {
    let speed = params.speed;
    let max_step = seconds * select(speed.y, speed.x, goal < start);
    let gap = abs(goal - start);
    let at_full_speed = clamp(gap - EASING, 0.0, max_step);
    return goal - sign(goal - start) * (gap - at_full_speed) * exp((at_full_speed - max_step) / EASING);
}

// ---- Reading the histogram

// As in exposure_meter.wgsl. The first column counts the black samples.
const HISTOGRAM = vec2f(40.0, 6.0);
const DARKEST_STOP = -18.0;
const STOPS_PER_BIN = 0.25;

// A sample counts by half if it is this many stops under both middle grey and the brightest samples that are
// counted, and next to nothing a little below that. So a letterbox's bars count as black does.
const NEAR_BLACK_STOPS = 6.5;
const NEAR_BLACK_STEEPNESS = 3.0;
// The brightest samples that are counted are this share of all, just under the upper percentile.
const BRIGHTEST_SHARE = 0.05;

struct Metered {
    // The mean of log2(luminance) between the two percentiles.
    mean_stop: f32,
    // The share of the samples that are not black.
    lit_share: f32,
}

fn read_histogram() -> Metered {
    var lit = 0.0;
    for (var column = 1; column < params.columns; column++) {
        lit += dot(four_counts(column), vec4f(1.0));
    }
    let black = dot(four_counts(0), vec4f(1.0));
    let percentiles = params.percentiles;
    let brightest_stop = mean_between((percentiles.y - vec2f(BRIGHTEST_SHARE, 0.0)) * lit, NO_LIGHT);
    let near_black = min(brightest_stop, MIDDLE_GREY_STOP) - NEAR_BLACK_STOPS;
    return Metered(mean_between(percentiles * lit, near_black), lit / max(lit + black, 1e-9));
}

// With the samples in order of brightness: the mean stop of those whose places lie between the bounds.
fn mean_between(bounds: vec2f, near_black: f32) -> f32 {
    var below = 0.0;
    var sum = 0.0;
    var total_weight = 0.0;
    for (var column = 1; column < params.columns; column++) {
        let counts = four_counts(column);
        let stops = DARKEST_STOP + STOPS_PER_BIN * (4.0 * f32(column) + vec4f(0.0, 1.0, 2.0, 3.0));
        // Each bin holds the samples from `ends - counts` to `ends`.
        let ends = below + counts.x + vec4f(0.0, counts.y, counts.y + counts.z, counts.y + counts.z + counts.w);
        let inside = max(min(ends, vec4f(bounds.y)) - max(ends - counts, vec4f(bounds.x)), vec4f(0.0));
        let weights = inside / (1.0 + exp2(NEAR_BLACK_STEEPNESS * (near_black - stops)));
        sum += dot(weights, stops);
        total_weight += dot(weights, vec4f(1.0));
        below = ends.w;
    }
    return sum / max(total_weight, 1e-20);
}

// Four bins' counts. Each tap averages two of the six bands.
fn four_counts(column: i32) -> vec4f {
    let u = (f32(column) + 0.5) / HISTOGRAM.x;
    return textureSampleLevel(histogram, bilinear, vec2f(u, 1.0 / HISTOGRAM.y), 0.0)
        + textureSampleLevel(histogram, bilinear, vec2f(u, 3.0 / HISTOGRAM.y), 0.0)
        + textureSampleLevel(histogram, bilinear, vec2f(u, 5.0 / HISTOGRAM.y), 0.0);
}
