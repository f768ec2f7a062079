// Draws the base when everything glows. With no threshold the sum is linear, so four bilinear taps
// give it. Where it falls short: a NaN or negative pixel is mended only after it has been mixed
// with three neighbours, so it takes some of their light with it.

fn quad(uv: vec2f) -> vec3f {
    let color = tap(uv);
    // One infinite pixel fills four taps, and should still count as 65504 in all.
    return select(light(color), vec3f(HALF_MAX / 4.0), bitcast<vec3u>(color) == vec3u(INFINITY_BITS));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(filtered));
    let centre = in.position.xy * f32(base.pitch) * texel;
    let offset = (0.5 + 2.0 * base.outer_weight) * texel;
    // Only the far edges need mirroring: within half a texel, the sampler's clamp is the same.
    let low = 1.0 - abs(1.0 - (centre - offset));
    let high = 1.0 - abs(1.0 - (centre + offset));
    return store((quad(low) + quad(vec2f(high.x, low.y)) + quad(vec2f(low.x, high.y)) + quad(high)) / 4.0);
}
