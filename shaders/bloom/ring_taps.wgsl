// The 17-tap two-ring blur: the centre, 8 taps at the radius, and 8 between them at twice the
// radius, weighted by exp(-d^2 / 2 radius^2). The including shader defines `ring_tap`.

const CENTRE_WEIGHT = 0.14419761;
const INNER_WEIGHT = 0.08746027;
const OUTER_WEIGHT = 0.01951502;

const INNER_STRAIGHT = vec2f(1.0, 0.0);
const INNER_DIAGONAL = vec2f(0.70710678, 0.70710678);
// At 22.5 degrees.
const OUTER = vec2f(1.84775907, 0.76536686);

// The tap at `offset` radii from the centre, and its three quarter turns.
fn four_taps(centre: vec2f, radius: vec2f, offset: vec2f) -> vec3f {
    let along = radius * offset;
    let across = radius * vec2f(-offset.y, offset.x);
    return ring_tap(centre + along) + ring_tap(centre - along)
        + ring_tap(centre + across) + ring_tap(centre - across);
}

fn ring(centre: vec2f, radius: vec2f) -> vec3f {
    let inner = four_taps(centre, radius, INNER_STRAIGHT) + four_taps(centre, radius, INNER_DIAGONAL);
    let outer = four_taps(centre, radius, OUTER) + four_taps(centre, radius, OUTER.yx);
    return CENTRE_WEIGHT * ring_tap(centre) + INNER_WEIGHT * inner + OUTER_WEIGHT * outer;
}

