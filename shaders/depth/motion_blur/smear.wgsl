// Blurs each pixel over the stretch of its streak that lies between two of the final taps.

struct Params {
    picture: View,
    grid: Grid,
    // In UV.
    pixel_size: vec2f,
}

var<uniform> params: Params;
var picture: texture_2d<f32>;

// A surface is well behind another if the logarithm of its distance is more by this.
const WELL_BEHIND = 8.0;
// A lamp may be dragged this many pixels. At twice as many, it is wholly hidden.
const HARMLESS_REACH = 2.0;

@fragment
fn smear(in: Fragment) -> @location(0) vec4f {
    let pixel = in.position.xy;
    let own = point_at(in.uv, params.grid);
    let tile = tile_at(in.uv, params.grid);
    var sum = load(picture, params.picture, vec2i(pixel));
    if !is_even(tile) {
        sum = without_lamp_behind(sum, pixel, own);
    }
    var total_weight = 1.0;

    // The walk takes one pixel at a time along the streak's longer axis, both ways.
    let reach = own.reach * (params.grid.block / TAPS);
    let steps = max(abs(reach.x), abs(reach.y));
    for (var step = 1.0; step < steps + 0.5; step += 1.0) {
        let offset = reach * (step / steps);
        let ahead = neighbour_at(pixel + offset, own, tile);
        let behind = neighbour_at(pixel - offset, own, tile);
        let weights = saturate(steps + 0.5 - step) * vec2f(ahead.weight, behind.weight);
        sum += weights.x * ahead.color;
        sum += weights.y * behind.color;
        total_weight += weights.x + weights.y;
    }
    return in_half_range(sum / total_weight);
}

struct Neighbour {
    color: vec4f,
    weight: f32,
}

fn neighbour_at(pixel: vec2f, own: Point, tile: Tile) -> Neighbour {
    let color = load(picture, params.picture, vec2i(pixel));
    if is_even(tile) {
        return Neighbour(color, 1.0);
    }
    // Another surface must not be smeared into this one.
    let other = point_at(pixel * params.pixel_size, params.grid);
    return Neighbour(without_lamp_behind(color, pixel, other), 1.0 - abs(precedence(other, own, tile)));
}

// A texel that lies across an edge moves with its nearest pixel. A lamp that only shows beside that pixel must not be
// dragged along, so that pixel's colour takes its place.
fn without_lamp_behind(color: vec4f, pixel: vec2f, texel: Point) -> vec4f {
    let is_lamp = saturate(brightest(color.rgb) / BRIGHTEST_GROUND - 1.0);
    if is_lamp == 0.0 {
        return color;
    }
    let log_distance = to_log_distance(distance_at(pixel * params.pixel_size));
    let is_behind = saturate((log_distance - texel.log_distance) / WELL_BEHIND - 1.0);
    let is_dragged = saturate(length(texel.reach) * params.grid.block / HARMLESS_REACH - 1.0);

    let block = params.grid.block;
    let corner = vec2f(texel.corner % 2.0, floor(texel.corner / 2.0));
    let nearest = block * floor(max(pixel, vec2f(0.0)) / block) + corner * (block - 1.0);
    let hidden = is_lamp * is_behind * is_dragged;
    return exact_mix(color, load(picture, params.picture, vec2i(nearest)), hidden);
}

// This leaves out `nearest_half`. One truncation loses under 0.1% of the light.
fn in_half_range(color: vec4f) -> vec4f {
    if max(brightest(abs(color.rgb)), abs(color.a)) <= BRIGHTEST_STORED {
        return color;
    }
    return clamp(vec4f(cap(color.rgb, BRIGHTEST_STORED), color.a), vec4f(-BRIGHTEST_STORED), vec4f(BRIGHTEST_STORED));
}
