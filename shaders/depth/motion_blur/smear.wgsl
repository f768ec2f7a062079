// Blurs each pixel over the stretch of its streak that lies between two of the final taps.

struct Params {
    picture: View,
    texels_per_uv: vec2f,
    block: f32,
}

var<uniform> params: Params;
var picture: texture_2d<f32>;

// A surface is well behind another if the logarithm of its distance is more by this.
const WELL_BEHIND = 0.25;

@fragment
fn smear(in: Fragment) -> @location(0) vec4f {
    let to_texels = 1.0 / params.block;
    let pixel = in.position.xy;
    let own = point_at(pixel * to_texels);
    let tile = tile_at(pixel * to_texels);
    var sum = load(picture, params.picture, vec2i(pixel));
    if tile.unevenness > 0.0 {
        sum = without_lamp_behind(sum, pixel, own);
    }
    var total_weight = 1.0;

    // The walk takes one pixel at a time along the streak's longer axis, one way and then the other.
    let reach = own.reach * (params.block / TAPS);
    let steps = max(abs(reach.x), abs(reach.y));
    for (var step = 1.0; step < steps + 0.5; step = select(-step, 1.0 - step, step < 0.0)) {
        let at = pixel + reach * (step / steps);
        var color = load(picture, params.picture, vec2i(at));
        var weight = saturate(steps + 0.5 - abs(step));
        if tile.unevenness > 0.0 {
            // Another surface must not be smeared into this one.
            let other = point_at(at * to_texels);
            weight *= 1.0 - abs(precedence(other, own, tile));
            color = without_lamp_behind(color, at, other);
        }
        sum += weight * color;
        total_weight += weight;
    }
    let mean = sum / total_weight;
    let in_range = clamp(vec4f(cap(mean.rgb, BRIGHTEST_STORED), mean.a), vec4f(-BRIGHTEST_STORED), vec4f(BRIGHTEST_STORED));
    return vec4f(nearest_half(in_range.rgb), in_range.a);
}

// A texel that lies across an edge moves with its nearest pixel. A lamp that only shows beside that one must not be
// dragged along, so it counts as hidden.
fn without_lamp_behind(color: vec4f, pixel: vec2f, texel: Point) -> vec4f {
    if brightest(color.rgb) <= BRIGHTEST_GROUND {
        return color;
    }
    let log_distance = to_log_distance(distance_at(pixel / vec2f(params.picture.size)));
    let is_behind = saturate((log_distance - texel.log_distance) / WELL_BEHIND - 1.0);
    return vec4f(color.rgb * (1.0 - is_behind), color.a);
}
