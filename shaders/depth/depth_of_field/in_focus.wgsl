// What lies in focus or nearly so. The layers are too coarse for a blur of a pixel or less, so here it is made
// from the picture's own pixels.

// Between these radii, a pixel comes to trade this share of its light with each of its four neighbours.
const TRADING = vec2f(0.25, 0.5);
const MOST_TRADED = 0.2;
// Where the far layer's alpha is over this, it has blurred ground to show behind a sharp outline.
const BLURRED_GROUND = 0.1;

// What shows behind the near layer, at a pixel that is nearly in focus or lies beside one.
fn behind_near_layer(uv: vec2f, own: vec4f, near_cover: f32, far: Layer, params: Params) -> vec4f {
    let view = params.picture;
    let pixel = vec2i(uv * params.size);
    let far_color = far.light / max(far.alpha, 1e-9);
    let surface = surface_at(uv);
    var sharp = own;
    if surface.uncovered > 0.0 {
        let outline = mix(inside_outline(pixel, surface.depth, own, view), far_color, surface.uncovered);
        sharp = mix(sharp, outline, saturate(far.alpha / BLURRED_GROUND));
    }

    // A pixel before the focus has given its soft share to the near layer. Only what that leaves open is ground.
    let radius = radius_from(uv, surface.depth, params.lens);
    let soft = ramp(SHARP, abs(radius));
    let far_share = select(soft, saturate((soft - near_cover) / max(1.0 - near_cover, 1e-6)), radius < 0.0);
    let behind = exact_mix(sharp, far_color, far_share * f32(far.alpha > 0.0));
    if params.trade_apart == 0 {
        return behind;
    }

    let apart = params.trade_apart;
    var trade = Trade();
    trade = with_neighbour(trade, pixel - vec2i(apart, 0), radius, view);
    trade = with_neighbour(trade, pixel + vec2i(apart, 0), radius, view);
    trade = with_neighbour(trade, pixel - vec2i(0, apart), radius, view);
    trade = with_neighbour(trade, pixel + vec2i(0, apart), radius, view);
    return (1.0 - trade.given) * behind + trade.sharp_light + trade.of_far_layer * far_color;
}

// The share of its own light that a pixel gives to its neighbours, and what it gets for that.
struct Trade {
    given: f32,
    sharp_light: vec4f,
    of_far_layer: f32,
}

// The edge between two pixels belongs to the nearer of them, and is as soft as that one is.
fn with_neighbour(so_far: Trade, pixel: vec2i, own_radius: f32, view: View) -> Trade {
    let quad = radii_at(pixel >> vec2u(1u));
    let row = select(quad.xy, quad.zw, (pixel.y & 1) == 1);
    let radius = select(row.x, row.y, (pixel.x & 1) == 1);
    let share = MOST_TRADED * ramp(TRADING, abs(min(radius, own_radius)));
    // The neighbour's soft share is in a layer. The near layer has spread it already, and the far one has its colour.
    let of_sharp = share * (1.0 - ramp(SHARP, abs(radius)));
    let of_far_layer = share * ramp(SHARP, radius);
    return Trade(
        so_far.given + of_sharp + of_far_layer,
        so_far.sharp_light + of_sharp * load(picture, view, pixel),
        so_far.of_far_layer + of_far_layer,
    );
}

// A multisampled pixel on an outline holds some of the ground's colour, still sharp. This gives the colour of the
// surface alone, from the pixels beside it that the surface fills. A thin wire has none, and keeps its `own`.
fn inside_outline(pixel: vec2i, depth: f32, own: vec4f, view: View) -> vec4f {
    const OWN_WEIGHT = 1e-3;
    var sum = OWN_WEIGHT * own;
    var total_weight = OWN_WEIGHT;
    var index = 0;
    loop {
        let beside = pixel + vec2i(index % 3, index / 3) - 1;
        let other = surface_at((vec2f(beside) + 0.5) / vec2f(view.size));
        let weight = f32(other.uncovered == 0.0 && !is_well_behind(other.depth, depth));
        sum += weight * load(picture, view, beside);
        total_weight += weight;
        index++;
        if index == 9 {
            break;
        }
    }
    return sum / total_weight;
}
