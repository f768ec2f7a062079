// The part of a colour that glows. `Bloom::bright_part` is the same formula on the CPU.

struct Bright {
    // Luminance weights, unless the brightest channel is the metric.
    weights: vec3f,
    brightest: u32,
    threshold: f32,
    knee: f32,
    // 1 / (2 * knee), or 0 without a knee.
    knee_curve: f32,
    limit: f32,
}

const SMALLEST_METRIC = 1e-30;

// NaN and negative channels count as 0, and none is above 65504.
fn light(color: vec3f) -> vec3f {
    // As unsigned integers, exactly those values sort above +Inf.
    let bits = bitcast<vec3u>(color);
    let capped = min(bits, vec3u(bitcast<u32>(f32(HALF_MAX))));
    return select(bitcast<vec3f>(capped), vec3f(0.0), bits > vec3u(INFINITY_BITS));
}

fn bright_part(color: vec3f, bright: Bright) -> vec3f {
    let c = light(color);
    let metric = select(dot(c, bright.weights), max(c.r, max(c.g, c.b)), bright.brightest != 0u);
    let over = max(metric - bright.threshold, 0.0);
    let in_knee = min(over, bright.knee);
    let excess = in_knee * in_knee * bright.knee_curve + (over - in_knee);
    return c * (min(excess, bright.limit) / max(metric, SMALLEST_METRIC));
}

