// Enlarges a level with a cubic B-spline, in four bilinear taps. It never overshoots, and leaves
// no creases. `level.width` is 1 on an axis that grows, and 0 on one that keeps its size.

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let centre = in.position.xy * level.ratio;
    let t = fract(centre - 0.5);
    let s = 1.0 - t;

    // The weights of the four texels, from low to high, on each axis.
    let outer_low = s * s * s / 6.0;
    let outer_high = t * t * t / 6.0;
    let inner_low = 2.0 / 3.0 - t * t + 3.0 * outer_high;
    let low_weight = outer_low + inner_low;
    let high_weight = 1.0 - low_weight;

    let low = mirror(centre - level.width * (t + outer_low / low_weight), level.edges);
    let high = mirror(centre + level.width * (s + outer_high / high_weight), level.edges);
    let top = mix(tap(low), tap(vec2f(high.x, low.y)), high_weight.x);
    let bottom = mix(tap(vec2f(low.x, high.y)), tap(high), high_weight.x);
    return store(mix(top, bottom, high_weight.y) * level.gain);
}
