// Draws one level's panels, which panels.wgsl describes. Each pixel goes to a layer by its own radius, so a texel that
// lies across an edge mixes neither the colours nor the radii of the edge's two sides.

struct Params {
    picture: View,
    source: Source,
    level: Level,
}

var<uniform> params: Params;

// A pixel's radius is weighted by its brightness, within these bounds. So a lamp's disc keeps its size, whatever
// lies beside the lamp. The bounds keep the sums within a half float's range.
const FAINTEST = 0.002;
const BRIGHTEST = 500.0;

@fragment
fn split(in: Fragment) -> @location(0) vec4f {
    let level = params.level;
    let panel_size = level.size + 2.0 * APRON;
    let is_second = in.position.xy > panel_size;
    let position = in.position.xy - select(vec2f(0.0), panel_size, is_second) - APRON;
    let side = select(NEAR, FAR, is_second.y);
    if reach_in(tile_at(position, level), side, is_coarse(level)) == 0.0 {
        return vec4f(0.0);
    }
    let texel = vec2i(floor(position));
    if is_second.x {
        return radius_of_layer(texel, side, level);
    }
    return light_of_layer(texel, side, level);
}

// How much of each of four pixels a level blurs.
fn shares_in(level: Level, radii: vec4f) -> vec4f {
    let wide = wideness(radii);
    return select(softness(radii) - wide, wide, is_coarse(level));
}

fn light_of_layer(texel: vec2i, side: f32, level: Level) -> vec4f {
    let source = params.source;
    var sum = vec4f(0.0);
    var within = vec2i(0);
    loop {
        let quad = quad_at(source.quads * texel + within, params.picture, source);
        let shares = shares_in(level, side * quad.radii);
        sum += vec4f(light_of(quad, shares), sum_of(shares));
        within = next_quad(within, source.quads);
        if within.y == source.quads {
            break;
        }
    }
    let mean = sum / f32(4 * source.quads * source.quads);
    return vec4f(store(max(mean.rgb, vec3f(0.0))).rgb, mean.a);
}

fn radius_of_layer(texel: vec2i, side: f32, level: Level) -> vec4f {
    let source = params.source;
    var weighted_radii = 0.0;
    var total_weight = 0.0;
    var too_wide = 0.0;
    var within = vec2i(0);
    loop {
        let quad = quad_at(source.quads * texel + within, params.picture, source);
        let own_radii = side * quad.radii;
        let weights = shares_in(level, own_radii) * clamp(quad.brightness, vec4f(FAINTEST), vec4f(BRIGHTEST));
        weighted_radii += dot(weights, own_radii);
        total_weight += sum_of(weights);
        too_wide += sum_of(wideness(own_radii));
        within = next_quad(within, source.quads);
        if within.y == source.quads {
            break;
        }
    }
    // Pixels that are too wide give a texel its radius only if it has no others.
    too_wide *= f32(side == FAR && !is_coarse(level));
    weighted_radii += FAINTEST * too_wide * WIDE.y;
    total_weight += FAINTEST * too_wide;

    let radius = to_disc_radius(weighted_radii / max(total_weight, 1e-12), level);
    return vec4f(radius * total_weight, total_weight, too_wide, 0.0) / f32(4 * source.quads * source.quads);
}
