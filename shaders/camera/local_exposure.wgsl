// Local exposure: each pixel is exposed for the region that it lies in.
//
// A blur would give a region's brightness, but it would cross edges, and leave a halo on both sides of each.
// The guided filter of guided_filter.wgsl does not. It fits a straight line to each region, which takes a pixel's
// own brightness to the region's: the line is flat in an even region, and follows the pixel near an edge.

struct Params {
    shadows: f32,
    highlights: f32,
}

// The line's slope in red, its offset in green, and the region's mean brightness in blue.
var fits: texture_2d<f32>;

// A pixel that is this many stops brighter than its region is a light or a glow, and not a detail. The
// filter sees little of either, so its line would lift them too much, and by more or less as they move.
const MOST_DETAIL = 2.0;
// The change levels off at this many stops.
const MOST_STOPS = 3.0;
// A region's lift is whole down to the first of these stops from middle grey, and gone at the second.
const LIFT_FADES_FROM = -7.0;
const LIFT_ENDS = -10.0;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let light = dot(color.rgb, TO_MIDDLE_GREYS);
    let fit = tap(fits, uv);
    var base = base_of(light, fit.rg);
    if alpha_is_coverage {
        // The filter saw premultiplied colour, and so took what is partly covered for dark. Such a pixel is
        // exposed for its own straight colour.
        let coverage = clamp(color.a, 1e-3, 1.0);
        base = base_of(light / coverage, mix(vec2f(1.0, 0.0), fit.rg, coverage));
    }

    // The change eases in over the first stop from middle grey, and eases out over the two stops round its limit.
    let easing_in = saturate(abs(base));
    let distance = abs(base) - easing_in + 0.5 * easing_in * easing_in;
    let is_dark = base < 0.0;
    let wanted = min(distance * select(params.highlights, params.shadows, is_dark), MOST_STOPS + 1.0);
    let easing_out = saturate(0.5 * (wanted - (MOST_STOPS - 1.0)));
    let change = wanted - easing_out * easing_out;

    let lift = saturate((min(base, fit.b) - LIFT_ENDS) / (LIFT_FADES_FROM - LIFT_ENDS));
    return vec4f(color.rgb * exp2(change * select(-1.0, lift, is_dark)), color.a);
}

// The brightness of a pixel's region, in stops from middle grey.
fn base_of(light: f32, line: vec2f) -> f32 {
    let stops = to_stops(light);
    return max(line.x * stops + line.y, stops - MOST_DETAIL);
}
