// A separable filter of SIDE x SIDE bilinear taps, between levels that are exactly 1:1 or 2:1.
// Every texel then has the same taps, so the CPU works them out. This is the cheap path for the
// large levels of usual frame sizes; blur.wgsl and grow.wgsl do the same jobs at any ratio.

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let centre = in.position.xy * level.ratio;
    if SIDE == 1 {
        // It reaches a quarter of a texel past the edge, where the sampler's clamp is a mirror.
        return store(tap(centre * level.edges.texel) * level.gain);
    }
    var sum = vec3f(0.0);
    for (var y = 0; y < SIDE; y++) {
        for (var x = 0; x < SIDE; x++) {
            let offset = vec2f(level.offsets[x], level.offsets[y]);
            sum += tap(mirror(centre + offset, level.edges)) * (level.weights[x] * level.weights[y]);
        }
    }
    return store(sum);
}
