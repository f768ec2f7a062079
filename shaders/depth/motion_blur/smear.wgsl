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
    let position = in.position.xy * to_texels;
    let own = point_at(position);
    var sum = light_at(in.position.xy);
    var total_weight = 1.0;

    // The walk takes one pixel at a time along the streak's longer axis, both ways at once.
    let reach = own.reach * params.block / TAPS;
    let steps = max(abs(reach.x), abs(reach.y));
    if steps > 0.5 {
        let tile = tile_at(position);
        let stride = reach / steps;
        for (var step = 1.0; step < steps + 0.5; step += 1.0) {
            let offset = stride * step;
            let ends = vec4f(in.position.xy + offset, in.position.xy - offset);
            // Another surface must not be smeared into this one.
            let others = vec2f(precedence_at(ends.xy * to_texels, own, tile), precedence_at(ends.zw * to_texels, own, tile));
            let weights = (1.0 - abs(others)) * saturate(steps + 0.5 - step);
            sum += weights.x * light_at(ends.xy);
            sum += weights.y * light_at(ends.zw);
            total_weight += weights.x + weights.y;
        }
    }
    let mean = sum / total_weight;
    let in_range = clamp(vec4f(cap(mean.rgb, BRIGHTEST_STORED), mean.a), vec4f(-BRIGHTEST_STORED), vec4f(BRIGHTEST_STORED));
    return vec4f(nearest_half(in_range.rgb), in_range.a);
}

// A texel that lies across an edge moves with its nearest pixel. A lamp that only shows beside that one must not be
// dragged along, so it counts as hidden.
fn light_at(pixel: vec2f) -> vec4f {
    let color = load(picture, params.picture, vec2i(pixel));
    if brightest(color.rgb) <= BRIGHTEST_GROUND {
        return color;
    }
    let log_distance = to_log_distance(distance_at(pixel / vec2f(params.picture.size)));
    let is_behind = saturate((log_distance - point_at(pixel / params.block).log_distance) / WELL_BEHIND - 1.0);
    return vec4f(color.rgb * (1.0 - is_behind), color.a);
}
