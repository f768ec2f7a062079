// What lies in focus or nearly so. The layers are too coarse for a blur of a pixel or less, so here it is made
// from the picture's own pixels.

// Between these radii, a pixel comes to trade this share of its light with each of its four neighbours.
const TRADING = vec2f(0.25, 0.5);
const MOST_TRADED = 0.2;
// Where the far layer's alpha is over this, it has blurred ground to show behind a sharp outline.
const BLURRED_GROUND = 0.1;

// What shows behind the near layer, at a pixel that is nearly in focus or lies beside one.
fn behind_near_layer(uv: vec2f, own: vec4f, near_cover: f32, far: Layer, params: Params) -> vec4f {
    let surface = surface_at(uv);
    var sharp = own;
    if surface.uncovered > 0.0 {
        let outline = mix(inside_outline(uv, surface.depth, own, params.pixel_size), far.color, surface.uncovered);
        sharp = mix(sharp, outline, saturate(far.alpha / BLURRED_GROUND));
    }

    // A pixel before the focus has given its soft share to the near layer. Only what that leaves open is ground.
    let radius = radius_from(uv, surface.depth, params.lens);
    let soft = softness(vec4f(abs(radius))).x;
    let far_share = select(soft, saturate((soft - near_cover) / max(1.0 - near_cover, 1e-6)), radius < 0.0);
    let behind = exact_mix(sharp, far.color, far_share * f32(far.alpha > 0.0));
    if params.is_fast != 0u {
        return behind;
    }

    let apart = params.half_texel;
    return behind
        + trade_with(uv - vec2f(apart.x, 0.0), behind, radius, far, params.lens)
        + trade_with(uv + vec2f(apart.x, 0.0), behind, radius, far, params.lens)
        + trade_with(uv - vec2f(0.0, apart.y), behind, radius, far, params.lens)
        + trade_with(uv + vec2f(0.0, apart.y), behind, radius, far, params.lens);
}

// What a pixel gains from its neighbour at `uv`. The edge between two pixels belongs to the nearer of them, and is as
// soft as that one is.
fn trade_with(uv: vec2f, own: vec4f, own_radius: f32, far: Layer, lens: Lens) -> vec4f {
    let radius = radius_from(uv, depth_at(uv), lens);
    let share = MOST_TRADED * saturate((abs(min(radius, own_radius)) - TRADING.x) / (TRADING.y - TRADING.x));
    // The neighbour's soft share is in a layer. The near layer has spread it already, and the far one has its colour.
    let blurred = select(far.color, own, radius < 0.0);
    return share * (exact_mix(input(uv), blurred, softness(vec4f(abs(radius))).x) - own);
}

// A multisampled pixel on an outline holds some of the ground's colour, still sharp. This gives the colour of the
// surface alone, from the pixels beside it that the surface fills. A thin wire has none, and keeps its `own`.
fn inside_outline(uv: vec2f, depth: f32, own: vec4f, pixel_size: vec2f) -> vec4f {
    const OWN_WEIGHT = 1e-3;
    var sum = OWN_WEIGHT * own;
    var total_weight = OWN_WEIGHT;
    var index = 0;
    loop {
        let beside = uv + vec2f(vec2i(index % 3, index / 3) - 1) * pixel_size;
        let other = surface_at(beside);
        let weight = f32(other.uncovered == 0.0 && !is_well_behind(other.depth, depth));
        sum += weight * input(beside);
        total_weight += weight;
        index++;
        if index == 9 {
            break;
        }
    }
    return sum / total_weight;
}
