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
    if params.is_fast == 0u && surface.uncovered > 0.0 {
        let outline = mix(inside_outline(pixel, surface.depth, own, view), far_color, surface.uncovered);
        sharp = mix(sharp, outline, saturate(far.alpha / BLURRED_GROUND));
    }

    var radius = radius_at(pixel, params.to_radii);
    if params.is_fast != 0u {
        // The fast blur's image of radii has only every second pixel.
        radius = radius_from(uv, surface.depth, focused(params.lens));
    }

    // A pixel before the focus has given its soft share to the near layer. Only what that leaves open is ground.
    let soft = ramp(SHARP, abs(radius));
    let covered = near_cover / OPAQUE.y;
    let far_share = select(soft, saturate((soft - covered) / max(1.0 - covered, 1e-6)), radius < 0.0);
    let behind = exact_mix(sharp, far_color, far_share * f32(far.alpha > 0.0));
    if params.is_fast != 0u {
        return behind;
    }
    return trade_with_neighbours(pixel, behind, radius, far_color, params);
}

// The edge between two pixels belongs to the nearer of them, and is as soft as that one is.
fn trade_with_neighbours(pixel: vec2i, own: vec4f, own_radius: f32, far_color: vec4f, params: Params) -> vec4f {
    let left = pixel - vec2i(params.trade_apart, 0);
    let right = pixel + vec2i(params.trade_apart, 0);
    let above = pixel - vec2i(0, params.trade_apart);
    let below = pixel + vec2i(0, params.trade_apart);
    let to_uv = params.to_radii;
    let their_radii = vec4f(radius_at(left, to_uv), radius_at(right, to_uv), radius_at(above, to_uv), radius_at(below, to_uv));
    let of_edges = abs(min(their_radii, vec4f(own_radius)));
    let shares = saturate((of_edges - TRADING.x) * (1.0 / (TRADING.y - TRADING.x)));
    if largest_of(shares) == 0.0 {
        return own;
    }

    // A neighbour's soft share is in a layer. The near layer has spread it already, and the far one has its colour.
    let of_far_layer = dot(shares, softness(their_radii));
    let of_sharp = shares - shares * softness(abs(their_radii));
    let view = params.picture;
    let gained = of_far_layer * far_color
        + of_sharp.x * load(picture, view, left) + of_sharp.y * load(picture, view, right)
        + of_sharp.z * load(picture, view, above) + of_sharp.w * load(picture, view, below);
    return (1.0 - MOST_TRADED * (of_far_layer + sum_of(of_sharp))) * own + MOST_TRADED * gained;
}

fn radius_at(pixel: vec2i, to_uv: vec2f) -> f32 {
    // The image of radii has a border of one quad.
    let quad = tap_nearest(radii, (vec2f(pixel) + 2.5) * to_uv);
    let row = select(quad.xy, quad.zw, (pixel.y & 1) == 1);
    return select(row.x, row.y, (pixel.x & 1) == 1);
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
