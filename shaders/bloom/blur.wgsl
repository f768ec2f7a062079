// A Gaussian of sigma `level.width`, written to a level of any size: it both shrinks and blurs.
//
// Levels span the view exactly, so their sizes are not always 2:1. The weights therefore come from
// each texel's true distance, and two neighbours share one bilinear tap.

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let edges = level.edges;
    let centre = in.position.xy * level.ratio;
    let first = floor(centre + 0.5) + 0.5 - level.taps;
    let end = first + 2.0 * level.taps;

    // From one texel to the next, a Gaussian is multiplied by a ratio, and that ratio by a
    // constant. So the loops need no `exp`, and the first weight may as well be 1.
    let sharpness = 1.0 / (level.width * level.width);
    let first_ratio = exp((centre - first - 0.5) * sharpness);
    let decay = exp(-sharpness);

    // The weights add up in alpha.
    var sum = vec4f(0.0);
    var row = Pair(first.y, 1.0, first_ratio.y);
    for (; row.near < end.y; row = next(row, decay.y)) {
        var along = vec4f(0.0);
        var column = Pair(first.x, 1.0, first_ratio.x);
        for (; column.near < end.x; column = next(column, decay.x)) {
            along += vec4f(tap(mirror(vec2f(between(column), between(row)), edges)), 1.0) * weight(column);
        }
        sum += along * weight(row);
    }
    return store(sum.rgb / sum.a * level.gain);
}

// Two neighbouring texels along one axis.
struct Pair {
    near: f32,
    near_weight: f32,
    // The far texel's weight over the near one's.
    ratio: f32,
}

fn weight(pair: Pair) -> f32 {
    return pair.near_weight * (1.0 + pair.ratio);
}

fn between(pair: Pair) -> f32 {
    return pair.near + pair.ratio / (1.0 + pair.ratio);
}

fn next(pair: Pair, decay: f32) -> Pair {
    let across = pair.ratio * decay;
    return Pair(pair.near + 2.0, pair.near_weight * pair.ratio * across, across * decay);
}
