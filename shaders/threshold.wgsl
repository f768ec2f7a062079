// ---- The threshold
//
// The part of a colour that glows. This is the last part of the prelude, so any shader may use it.

// How the bright part of a colour is chosen. The defaults are the brightest channel, no knee and no limit.
struct Bright {
    // A colour's brightness is its channels summed with these weights...
    weights: vec3f,
    // ...or, if this is not 0, its brightest channel.
    by_brightest: u32,
    threshold: f32,
    // The glow eases in over this much light above the threshold.
    knee: f32,
    // 1 / (2 * knee), or 0 without a knee.
    knee_curve: f32,
    // The most that one pixel may contribute.
    limit: f32,
}

// Keeps black from dividing 0 by 0.
const SMALLEST_METRIC = 1e-30;

// The light above the threshold. All three channels are scaled alike, which keeps the hue.
fn bright_part(light: vec3f, bright: Bright) -> vec3f {
    let brightness = select(dot(light, bright.weights), brightest(light), bright.by_brightest != 0u);
    return light * bright_shares(vec4f(brightness), bright).x;
}

// The share of a pixel's light that is above the threshold, from its brightness. It takes four pixels at a
// time, so that having no knee costs one branch for all four.
fn bright_shares(brightnesses: vec4f, bright: Bright) -> vec4f {
    let threshold = max(bright.threshold, SMALLEST_METRIC);
    let brightness = max(brightnesses, vec4f(threshold));
    var excess = brightness - threshold;
    if bright.knee > 0.0 {
        // The excess grows as a parabola inside the knee, and as a straight line after it.
        let in_knee = min(excess, vec4f(bright.knee));
        excess = in_knee * in_knee * bright.knee_curve + (excess - in_knee);
    }
    return min(excess, vec4f(bright.limit)) / brightness;
}

// The same threshold, for light that has yet to be multiplied by an exposure's `gain`. To divide the
// threshold once is cheaper than to multiply every pixel that is read.
fn before_exposure(b: Bright, gain: f32) -> Bright {
    return Bright(b.weights, b.by_brightest, b.threshold / gain, b.knee / gain, b.knee_curve * gain, b.limit / gain);
}
