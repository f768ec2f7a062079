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
    let position = in.position.xy / params.block;
    let own = point_at(position);
    var sum = load(picture, params.picture, vec2i(in.position.xy));
    var total_weight = 1.0;

    // The walk takes one pixel at a time along the streak's longer axis, both ways at once.
    let reach = own.reach * params.block / TAPS;
    let steps = max(abs(reach.x), abs(reach.y));
    if steps > 0.5 {
        let tile = tile_at(position);
        for (var step = 1.0; step < steps + 0.5; step += 1.0) {
            let offset = reach * (step / steps);
            let ends = vec4f(in.position.xy + offset, in.position.xy - offset);
            let seen = vec2f(visibility(ends.xy / params.block, own, tile), visibility(ends.zw / params.block, own, tile));
            let weights = seen * saturate(steps + 0.5 - step);
            sum += weights.x * load(picture, params.picture, vec2i(ends.xy));
            sum += weights.y * load(picture, params.picture, vec2i(ends.zw));
            total_weight += weights.x + weights.y;
        }
    }
    let mean = clamp(sum / total_weight, vec4f(-HALF_MAX), vec4f(BRIGHTEST_LIGHT, BRIGHTEST_LIGHT, BRIGHTEST_LIGHT, HALF_MAX));
    return vec4f(store(mean.rgb).rgb, mean.a);
}
