// Draws one level's two layers, blurred. The fine level also takes in the coarse one's.

struct Params {
    level: Level,
    // A fine texel's side, in quads.
    quads: i32,
    // Each is an offset, the least radius that touches the tap, and the most that it leans, as a share of the offset.
    taps: array<vec4f, TAPS>,
}

var<uniform> params: Params;
var coarse_layers: texture_2d<f32>;

// A layer that covers less than this is as good as empty.
const TRACE = 0.01;

// A texel of one of the layers.
struct Place {
    side: f32,
    position: vec2f,
    tile: vec4f,
}

fn place_of(in: Fragment) -> Place {
    let size = params.level.size;
    let is_far = in.position.y > size.y;
    let position = in.position.xy - vec2f(0.0, select(0.0, size.y, is_far));
    return Place(select(NEAR, FAR, is_far), position, tile_at(position, params.level));
}

@fragment
fn gather_coarse(in: Fragment) -> @location(0) vec4f {
    let place = place_of(in);
    let layer = add_up_discs(place.position, place.side, reach_in(place.tile, place.side, true)).layer;
    // Discs that overlap cannot cover more than the whole aperture.
    return to_stored(layer / max(layer.a, 1.0));
}

@fragment
fn gather_fine(in: Fragment) -> @location(0) vec4f {
    let place = place_of(in);
    if reach_in(place.tile, place.side, false) + reach_in(place.tile, place.side, true) == 0.0 {
        return vec4f(0.0);
    }
    if place.side == NEAR {
        return to_stored(near_layer(place));
    }
    return to_stored(far_layer(place));
}

// Wide discs lie in front of narrow ones, which fill as much of the aperture as those leave open.
fn near_layer(place: Place) -> vec4f {
    let narrow = add_up_discs(place.position, NEAR, reach_in(place.tile, NEAR, false)).layer;
    let wide = enlarge_coarse(place);
    return wide + narrow * saturate((1.0 - wide.a) / max(narrow.a, 1e-6));
}

// Its alpha is the share of the texel's own pixels that are blurred behind the focus.
fn far_layer(place: Place) -> vec4f {
    let own = blurred_pixels(vec2i(place.position), FAR, params.quads);
    if own.share == 0.0 {
        return vec4f(0.0);
    }
    // What lies behind a surface may spread over it only as far as the surface is blurred itself. So a narrow surface
    // lets the wide discs in only by the share that their pixels cover of its own disc, however bright they are.
    let narrow = add_up_discs(place.position, FAR, min(own.radius, reach_in(place.tile, FAR, false)));
    let wide = enlarge_coarse(place);
    let open = saturate(max(narrow.too_wide, wideness(vec4f(own.radius)).x * (1.0 - narrow.layer.a)));
    let discs = narrow.layer + wide * (open / max(wide.a, TRACE));

    // Whatever is missing from the discs is hidden, and is taken to be like the rest.
    return discs * (own.share / max(discs.a, 1e-9));
}

fn coarse_size() -> vec2f {
    return ceil(params.level.size / 2.0);
}

// One bilinear tap would show the coarse texels as lumps on the outline of a bright disc. Four make it smooth.
fn enlarge_coarse(place: Place) -> vec4f {
    if reach_in(place.tile, place.side, true) == 0.0 {
        return vec4f(0.0);
    }
    let texel_size = 1.0 / coarse_size();
    let uv = place.position / 2.0 * texel_size;
    return (tap_layer(coarse_layers, place.side, uv + vec2f(-SMOOTHING, -SMOOTHING) * texel_size, texel_size)
        + tap_layer(coarse_layers, place.side, uv + vec2f(SMOOTHING, -SMOOTHING) * texel_size, texel_size)
        + tap_layer(coarse_layers, place.side, uv + vec2f(-SMOOTHING, SMOOTHING) * texel_size, texel_size)
        + tap_layer(coarse_layers, place.side, uv + vec2f(SMOOTHING, SMOOTHING) * texel_size, texel_size)) / 4.0;
}

fn to_stored(layer: vec4f) -> vec4f {
    return vec4f(store(layer.rgb).rgb, layer.a);
}
