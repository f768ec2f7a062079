// Draws one level's panels, which panels.wgsl describes. Each pixel goes to a layer by its own radius, so a texel that
// lies across an edge mixes neither the colours nor the radii of the edge's two sides.

struct Params {
    picture: View,
    source: Source,
    level: Level,
    // By radius, the gain at the start of each step and at its end.
    gains: array<vec4f, GAINS>,
}

var<uniform> params: Params;

const GAINS = 256;
const GAINS_PER_TEXEL = 16.0;

// A pixel's radius is weighted by its brightness, within these bounds. So a lamp's disc keeps its size, whatever
// lies beside the lamp. The bounds keep the sums within a half float's range.
const FAINTEST = 0.02f;
const BRIGHTEST = 500f;
// A tap divides by the sum of the radii, so that is never 0. Some GPUs take a half float under this to be 0.
const LEAST_SUM = 6.2e-5;

@fragment
fn split(in: Fragment) -> @location(0) vec4f {
    let level = params.level;
    let is_second = in.position.xy > level.panel_size;
    let position = in.position.xy - select(vec2f(0.0), level.panel_size, is_second) - APRON;
    let side = select(NEAR, FAR, is_second.y);
    if !reaches(widest_in(tile_at(position, params.source), side, level), level) {
        return vec4f(select(0.0, LEAST_SUM, is_second.x), 0.0, 0.0, 0.0);
    }
    let first_quad = params.source.quads * vec2i(floor(position));
    if is_second.x {
        return radius_of_layer(first_quad, side, level);
    }
    return light_of_layer(first_quad, side, level);
}

// How much of each of four pixels a level blurs.
fn shares_in(level: Level, own_radii: vec4f) -> vec4f {
    if level.is_coarse != 0u {
        return wideness(own_radii);
    }
    return softness(own_radii) - wideness(own_radii);
}

fn light_of_layer(first_quad: vec2i, side: f32, level: Level) -> vec4f {
    let source = params.source;
    var sum = vec4f(0.0);
    var sum_of_radii = 0.0;
    var within = vec2i(0);
    loop {
        let quad = first_quad + within;
        let own_radii = side * radii_at(quad);
        let shares = shares_in(level, own_radii);
        sum += light_of(quad, shares, params.picture, source);
        sum_of_radii += dot(shares, own_radii);
        within = next_quad(within, source.quads);
        if within.y == source.quads {
            break;
        }
    }
    var scale = source.per_pixel;
    if side == NEAR {
        scale *= gain_at(to_disc_radius(sum_of_radii / max(sum.a, 1e-12), level));
    }
    return vec4f(storable(sum.rgb * scale), sum.a * scale);
}

// The taps within a small disc add up to a few percent more or less than its area. This gain makes that exact, so that a near
// surface is opaque and its edge is half see-through. The far layer needs none, since it is divided by its own sum.
fn gain_at(radius: f32) -> f32 {
    let place = radius * GAINS_PER_TEXEL;
    let step = params.gains[min(i32(place), GAINS - 1)];
    return select(1.0, mix(step.x, step.y, fract(place)), place < GAINS);
}

fn radius_of_layer(first_quad: vec2i, side: f32, level: Level) -> vec4f {
    let source = params.source;
    var weighted_radii = 0.0;
    var total_weight = 0.0;
    var too_wide = 0.0;
    var within = vec2i(0);
    loop {
        let quad = first_quad + within;
        let own_radii = side * radii_at(quad);
        let weights = shares_in(level, own_radii) * brightness_of(quad);
        weighted_radii += dot(weights, own_radii);
        total_weight += sum_of(weights);
        if level.is_coarse == 0u && side == FAR {
            too_wide += sum_of(wideness(own_radii));
        }
        within = next_quad(within, source.quads);
        if within.y == source.quads {
            break;
        }
    }
    // Pixels that are too wide give a texel its radius only if it has no others.
    weighted_radii += FAINTEST * WIDE.y * too_wide;
    total_weight += FAINTEST * too_wide;

    let radius = to_disc_radius(weighted_radii / max(total_weight, 1e-12), level);
    let weight = total_weight * source.per_pixel;
    return vec4f(radius * weight + LEAST_SUM, weight, too_wide * source.per_pixel, 0.0);
}

fn brightness_of(quad: vec2i) -> vec4f {
    let view = params.picture;
    let low = view.origin + clamp(2 * quad, vec2i(0), view.size - 1);
    let high = view.origin + clamp(2 * quad + 1, vec2i(0), view.size - 1);
    return vec4f(brightness_at(low), brightness_at(vec2i(high.x, low.y)), brightness_at(vec2i(low.x, high.y)), brightness_at(high));
}

// A weight need not be exact, so this spares the work of `load`. Floats that are taken as integers keep their order, and
// then even a NaN is brought within the bounds.
fn brightness_at(texel: vec2i) -> f32 {
    let bits = bitcast<vec3i>(textureLoad(picture, texel, 0).rgb);
    return bitcast<f32>(clamp(max(bits.r, max(bits.g, bits.b)), bitcast<i32>(FAINTEST), bitcast<i32>(BRIGHTEST)));
}
