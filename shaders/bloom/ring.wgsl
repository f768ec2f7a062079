// The ring, the second step of a bloom: it blurs the bright part with 17 taps.
//
//         o         o            c  the centre
//                                i  the inner ring: 8 taps at the radius, 45 degrees apart
//              i                 o  the outer ring: 8 taps at twice the radius, turned by 22.5 degrees
//   o      i       i      o
//
//        i     c     i           A tap at distance d has the weight exp(-d^2 / (2 * radius^2)),
//                                and all 17 weights are scaled to sum to 1.
//   o      i       i      o
//              i
//
//         o         o

struct Params {
    // In UV. Along x it is stretched if the glow is.
    radius: vec2f,
}

var<uniform> params: Params;
// The prefilter's result, or a smaller copy of it.
var bright: texture_2d<f32>;

const CENTRE_WEIGHT = 0.14419761;
const INNER_WEIGHT = 0.08746027;
const OUTER_WEIGHT = 0.01951502;

// Offsets from the centre, as multiples of the radius. `four_taps` turns each through four right angles.
const INNER_STRAIGHT = vec2f(1.0, 0.0);
const INNER_DIAGONAL = vec2f(0.70710678, 0.70710678);
// At 22.5 degrees, between two inner taps. With x and y swapped, it is at 67.5 degrees.
const OUTER = vec2f(1.84775907, 0.76536686);

@fragment
fn ring(in: Fragment) -> @location(0) vec4f {
    let centre = in.uv;
    let inner = four_taps(centre, INNER_STRAIGHT) + four_taps(centre, INNER_DIAGONAL);
    let outer = four_taps(centre, OUTER) + four_taps(centre, OUTER.yx);
    return store_mean(CENTRE_WEIGHT * tap(bright, centre) + INNER_WEIGHT * inner + OUTER_WEIGHT * outer);
}

// The sum of the taps at `offset`, and at `offset` turned by 90, 180 and 270 degrees.
// The prelude's `tap` is one bilinear read.
fn four_taps(centre: vec2f, offset: vec2f) -> vec3f {
    // The view's edges act as mirrors, so a light beside an edge keeps its whole glow. `abs` reflects a tap
    // at the left and top edges. Past the other two, the prefilter has drawn a margin of mirrored texels.
    let ahead = centre + params.radius * offset;
    let behind = abs(centre - params.radius * offset);
    // A right angle swaps an offset's x and y, and negates one of them.
    let swapped_ahead = centre + params.radius * offset.yx;
    let swapped_behind = abs(centre - params.radius * offset.yx);
    return tap(bright, ahead) + tap(bright, vec2f(swapped_behind.x, swapped_ahead.y))
        + tap(bright, behind) + tap(bright, vec2f(swapped_ahead.x, swapped_behind.y));
}
