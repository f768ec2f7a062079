// Draws one level's two layers, blurred. The fine level also takes in the coarse one's.

struct Params {
    level: Level,
    source: Source,
    // Each is an offset, half of the least radius that touches the tap, and how strongly the tap leans.
    taps: array<vec4f, TAPS>,
}

var<uniform> params: Params;
var coarse_layers: texture_2d<f32>;

// A layer that covers less than this is as good as empty.
const TRACE = 0.01;

// As a disc comes to be this many times as wide as a surface's own, it comes to lie behind that surface.
const MORE_DISTANT = vec2f(1.25, 1.5);
// A surface that covers this much of the aperture closes it. The sum of its discs is a few percent out.
const CLOSED = 0.95;

// Four bilinear taps, each this many texels from their centre both ways, enlarge the coarse level.
const SMOOTHING = 0.5;

// A texel of one of the layers.
struct Place {
    side: f32,
    position: vec2f,
    // The widest radius of this level that reaches it, and the widest of any level.
    reach: f32,
    widest: f32,
}

fn place_of(in: Fragment) -> Place {
    let level = params.level;
    let is_far = in.position.y > level.size.y;
    let side = select(NEAR, FAR, is_far);
    let position = in.position.xy - vec2f(0.0, select(0.0, level.size.y, is_far));
    let tile = tile_at(position, params.source);
    return Place(side, position, widest_in(tile, side, level), select(tile.z, tile.w, is_far));
}

// In both layers, alpha is the share of the aperture that the discs cover.
@fragment
fn gather_coarse(in: Fragment) -> @location(0) vec4f {
    let place = place_of(in);
    if place.widest <= WIDE.x {
        return vec4f(0.0);
    }
    let widest = to_disc_radius(place.reach, params.level);
    var layer = add_up_discs(place.position, place.side, widest, EVERY_DISC).layer;
    if place.side == FAR {
        layer = without_hidden_discs(layer, place.position, widest);
    }
    // Discs that overlap cannot cover more than the whole aperture.
    return to_stored(layer / max(layer.a, 1.0));
}

// Behind the focus, a wider disc is a more distant one. It shows only through the share of the aperture that the texel's
// own surface leaves open, or a bright sky would flood over a less blurred roof.
fn without_hidden_discs(discs: vec4f, position: vec2f, widest: f32) -> vec4f {
    let own = panel_texel(position, FAR);
    let distant = MORE_DISTANT * (own.radii.x / max(own.radii.y, 1e-9));
    if widest <= distant.x {
        return discs;
    }
    let up_to_distant = vec2f(-distant.x, distant.x * distant.y) / (distant.y - distant.x);
    let surface = add_up_discs(position, FAR, min(widest, distant.y), up_to_distant).layer;
    let behind = max(discs - surface, vec4f(0.0));
    // A surface that is partly in the fine level has only the texel's own share of itself here.
    let open = saturate(1.0 - surface.a / (CLOSED * own.light.a));
    return surface + behind * saturate(open / max(behind.a, 1e-6));
}

@fragment
fn gather_fine(in: Fragment) -> @location(0) vec4f {
    let place = place_of(in);
    if place.widest <= SHARP.x {
        return vec4f(0.0);
    }
    if place.side == NEAR {
        return to_stored(near_layer(place));
    }
    return to_stored(far_layer(place));
}

// Wide discs lie in front of narrow ones, which fill as much of the aperture as those leave open.
fn near_layer(place: Place) -> vec4f {
    let narrow = narrow_discs(place, WIDE.y).layer;
    let wide = wide_discs(place);
    return wide + narrow * saturate((1.0 - wide.a) / max(narrow.a, 1e-6));
}

// The far layer takes the place only of those of the texel's own pixels that are blurred behind the focus, so its
// alpha is their share.
fn far_layer(place: Place) -> vec4f {
    let own = blurred_pixels(vec2i(place.position), FAR, params.source);
    if own.share == 0.0 {
        return vec4f(0.0);
    }
    // What lies behind a surface may spread over it only as far as the surface is blurred itself. So a narrow surface
    // lets the wide discs in only by the share that their pixels cover of its own disc, however bright they are.
    let narrow = narrow_discs(place, own.radius);
    let wide = wide_discs(place);
    let open = saturate(max(narrow.too_wide, ramp(WIDE, own.radius) * (1.0 - narrow.layer.a)));
    let discs = narrow.layer + wide * (open / max(wide.a, TRACE));

    // Whatever is missing from the discs is hidden, and is taken to be like the rest.
    return discs * (own.share / max(discs.a, 1e-9));
}

// No disc is taken to have a radius over `most`.
fn narrow_discs(place: Place, most: f32) -> Discs {
    if place.reach <= SHARP.x {
        return Discs();
    }
    return add_up_discs(place.position, place.side, to_disc_radius(min(place.reach, most), params.level), EVERY_DISC);
}

// One bilinear tap would show the coarse texels as lumps on the outline of a bright disc. Four make it smooth.
fn wide_discs(place: Place) -> vec4f {
    if place.widest <= WIDE.x {
        return vec4f(0.0);
    }
    let texel_size = vec2f(1.0, 2.0) / vec2f(textureDimensions(coarse_layers));
    let low = in_layers(place.side, (place.position / 2.0 - SMOOTHING) * texel_size, texel_size);
    let high = in_layers(place.side, (place.position / 2.0 + SMOOTHING) * texel_size, texel_size);
    return (textureSampleLevel(coarse_layers, bilinear, low, 0.0)
        + textureSampleLevel(coarse_layers, bilinear, vec2f(high.x, low.y), 0.0)
        + textureSampleLevel(coarse_layers, bilinear, vec2f(low.x, high.y), 0.0)
        + textureSampleLevel(coarse_layers, bilinear, high, 0.0)) / 4.0;
}

fn to_stored(layer: vec4f) -> vec4f {
    return vec4f(nearest_half(storable(layer.rgb)), layer.a);
}
