// The guided filter (He, Sun and Tang, 2010) of a picture's brightness in stops, for local_exposure.wgsl.
// It draws three small grids, and each texel of each is a weighted mean of the image before it:
//
//   MEASURE   the mean of the brightness, and of its square, in each cell, from a small copy of the picture
//   FIT       the same over a whole region, and from those the line's slope and offset
//   SMOOTH    the mean slope, offset and brightness of all the regions that cover the cell
//
// The three share one entry point, because every pipeline adds to a game's start-up time.

struct Params {
    // The picture's size, counted in the samples that are taken of `source`.
    extent: vec2f,
    // From a sample's position to its UV in `source`.
    to_uv: vec2f,
    // A sample's weight falls in a straight line, to 0 at this distance. It is at least 1.
    reach: vec2f,
    stage: u32,
}

const MEASURE = 0u;
const FIT = 1u;
const SMOOTH = 2u;

var<uniform> params: Params;
var source: texture_2d<f32>;

// The filter's ε, in stops squared. A region whose variance is well under this is texture, and is smoothed.
// One whose variance is well over it has an edge, which is kept.
const EDGE_VARIANCE = 0.75;
// A region counts as this many stops brighter than its mean, when local_exposure.wgsl asks whether it is night.
// Otherwise a dim shape would lose its lift where it borders on black.
const NIGHT_MARGIN = 1.5;

@fragment
fn guided_filter(in: Fragment) -> @location(0) vec4f {
    let centre = in.uv * params.extent;
    // Each call has a constant, so that its loop is compiled with only the arithmetic that it needs.
    var means: vec3f;
    if params.stage == MEASURE {
        means = weighted_mean(centre, true);
    } else {
        means = weighted_mean(centre, false);
    }
    if params.stage == FIT {
        let variance = max(means.y - means.x * means.x, 0.0);
        let slope = variance / (variance + EDGE_VARIANCE);
        means = vec3f(slope, (1.0 - slope) * means.x, means.x + NIGHT_MARGIN);
    }
    return vec4f(nearest_half(means), 0.0);
}

// The weighted mean of the samples round a point. Until the line is fitted, a sample is a brightness and
// its square.
fn weighted_mean(centre: vec2f, reads_light: bool) -> vec3f {
    let to_uv = params.to_uv;
    // Samples lie at the halves. Those outside the picture are left out. The loops step in the source's UV.
    let first = (max(floor(centre - params.reach + 0.5), vec2f(0.0)) + 0.5) * to_uv;
    let end = min(centre + params.reach, ceil(params.extent)) * to_uv;
    let middle = centre * to_uv;
    let reach = params.reach * to_uv;
    // The last of the sums is that of the weights.
    var sums = vec4f(0.0);
    for (var v = first.y; v < end.y; v += to_uv.y) {
        var row = vec4f(0.0);
        for (var u = first.x; u < end.x; u += to_uv.x) {
            var sample = tap(source, vec2f(u, v));
            if reads_light {
                let stops = to_stops(dot(sample, TO_MIDDLE_GREYS));
                sample = vec3f(stops, stops * stops, 0.0);
            }
            row += (reach.x - abs(u - middle.x)) * vec4f(sample, 1.0);
        }
        sums += (reach.y - abs(v - middle.y)) * row;
    }
    return sums.xyz / sums.w;
}
