// Draws the base when everything glows. With no threshold the sum is linear, so four bilinear taps
// give it. Where it falls short: a slightly negative pixel hides in its tap, and dims it.

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(filtered));
    let centre = in.position.xy * f32(base.pitch);
    let outer_weight = base.outer_weight;
    let offset = 0.5 + 2.0 * outer_weight;
    // Only the far edges need mirroring: within half a texel, the sampler's clamp is the same.
    let low = 1.0 - abs(1.0 - (centre - offset) / size);
    let high = 1.0 - abs(1.0 - (centre + offset) / size);
    let taps = mat4x3f(tap(low), tap(vec2f(high.x, low.y)), tap(vec2f(low.x, high.y)), tap(high));

    // Filtering turns +Inf into NaN, and spreads both. Those rare texels are read pixel by pixel.
    let bits = max(max(bitcast<vec3u>(taps[0]), bitcast<vec3u>(taps[1])), max(bitcast<vec3u>(taps[2]), bitcast<vec3u>(taps[3])));
    let is_spoiled = any(bits > vec3u(bitcast<u32>(f32(HALF_MAX))));
    var sum = select(taps * vec4f(0.25), vec3f(0.0), is_spoiled);
    for (var i = select(16u, 0u, is_spoiled); i < 16u; i++) {
        let step = vec2f(vec2u(i % 4u, i / 4u)) - 1.5;
        let weights = select(vec2f(0.5 - outer_weight), vec2f(outer_weight), abs(step) > vec2f(1.0));
        let pixel = vec2i(max(size - abs(size - abs(centre + step)), vec2f(0.0)));
        sum += light(textureLoad(filtered, pixel, 0).rgb) * (weights.x * weights.y);
    }
    return store(sum);
}
