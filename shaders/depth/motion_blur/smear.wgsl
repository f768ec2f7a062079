// Blurs each pixel over the stretch of its streak that lies between two of the final taps.

struct Params {
    picture: View,
    texels_per_uv: vec2f,
    block: f32,
}

var<uniform> params: Params;
var picture: texture_2d<f32>;

@fragment
fn smear(in: Fragment) -> @location(0) vec4f {
    let to_texels = 1.0 / params.block;
    let position = in.position.xy * to_texels;
    let own = point_at(position);
    var sum = load(picture, params.picture, vec2i(in.position.xy));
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
            let seen = vec2f(visibility(ends.xy * to_texels, own, tile), visibility(ends.zw * to_texels, own, tile));
            let weights = seen * saturate(steps + 0.5 - step);
            sum += weights.x * load(picture, params.picture, vec2i(ends.xy));
            sum += weights.y * load(picture, params.picture, vec2i(ends.zw));
            total_weight += weights.x + weights.y;
        }
    }
    let mean = sum / total_weight;
    let in_range = clamp(vec4f(cap(mean.rgb, BRIGHTEST_STORED), mean.a), vec4f(-BRIGHTEST_STORED), vec4f(BRIGHTEST_STORED));
    return vec4f(nearest_half(in_range.rgb), in_range.a);
}
