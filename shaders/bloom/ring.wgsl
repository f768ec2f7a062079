// The ring, the second step of a bloom: it blurs the bright part with 17 taps.
//
//           o     o            o  the outer ring: 8 taps at twice the radius
//       o      i      o        i  the inner ring: 8 taps at the radius
//           i     i            c  the centre
//          i   c   i
//           i     i            A tap at distance d has the weight exp(-d^2 / 2 radius^2),
//       o      i      o        and all 17 are scaled to sum to 1.
//           o     o

struct Params {
    // In texels. The two differ if the glow is stretched.
    radius: vec2f,
}

var<uniform> params: Params;
var bright: texture_2d<f32>;

const CENTRE_WEIGHT = 0.14419761;
const INNER_WEIGHT = 0.08746027;
const OUTER_WEIGHT = 0.01951502;

// In radii. Each stands for itself and its three quarter turns.
const INNER_STRAIGHT = vec2f(1.0, 0.0);
const INNER_DIAGONAL = vec2f(0.70710678, 0.70710678);
// At 22.5 degrees, between two inner taps.
const OUTER = vec2f(1.84775907, 0.76536686);

@fragment
fn ring(in: Fragment) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(bright));
    let centre = in.position.xy * texel;
    let radius = params.radius * texel;
    let inner = four_taps(centre, radius, INNER_STRAIGHT) + four_taps(centre, radius, INNER_DIAGONAL);
    let outer = four_taps(centre, radius, OUTER) + four_taps(centre, radius, OUTER.yx);
    return store(CENTRE_WEIGHT * tap(bright, centre) + INNER_WEIGHT * inner + OUTER_WEIGHT * outer);
}

fn four_taps(centre: vec2f, radius: vec2f, offset: vec2f) -> vec3f {
    let along = radius * offset;
    let across = radius * vec2f(-offset.y, offset.x);
    // The view's edges are mirrors, so that a light keeps its whole glow beside one. `abs` makes those
    // at the left and the top. At the right and the bottom, the image's margin holds a mirror image.
    return tap(bright, abs(centre + along)) + tap(bright, abs(centre - along))
        + tap(bright, abs(centre + across)) + tap(bright, abs(centre - across));
}
