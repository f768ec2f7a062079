// A short cut to the sum of prefilter_sum.wgsl. One bilinear tap gives the mean of 2x2 pixels, in a quarter of the
// reads, and that is often enough to know:
//
// - With no threshold, the texel is a weighted sum of the taps.
// - With a high one, most taps are so dark that none of their four pixels can pass it, and the texel is black.
//
// Any other texel is summed again, from single pixels. So is one that meets a NaN, which filtering spreads to its whole tap.
//
// Where it falls short: a negative pixel should count as 0. Here it is averaged with its three neighbours before it can be
// noticed, so it can take as much light from their glow as it is below 0.

struct Taps {
    // Along each axis, a tap reads one pair of pixels, and is placed between them so that bilinear filtering
    // gives each the right weight. Offsets are in pixels, from the texel's centre.
    offsets: vec4f,
    // They are 0 if there is a threshold.
    weights: vec4f,
    // A block is 4x4 pixels, or 2x2 taps. The square is either one block, or four. With 0, the short cut is not tried.
    blocks: i32,
    // The short cut holds if no tap has a channel above this.
    trusted_up_to: f32,
    // One pixel, in UV.
    pixel: vec2f,
}

// One texel of the result, as `sum_bright_parts` gives it. `tappable` is the same picture as `image`. If that cannot
// be filtered, `tappable` is a stand-in, and `taps.blocks` is 0.
fn sum_by_taps_or_pixels(
    tappable: texture_2d<f32>,
    image: texture_2d<f32>,
    view: View,
    centre: vec2f,
    settings: Prefilter,
    taps: Taps,
    gain: f32,
) -> vec4f {
    if taps.blocks > 0 {
        let sum = sum_taps(tappable, centre, taps);
        // NaN, infinity and negative numbers all sort above the largest half float, so one comparison finds any of them.
        if sum.peak_bits <= bitcast<u32>(min(taps.trusted_up_to / gain, HALF_MAX)) {
            return store(sum.light * gain);
        }
    }
    return sum_bright_parts(image, view, centre, settings, gain, false);
}

struct TappedSum {
    light: vec3f,
    // The prelude's `largest_bits` of any tap.
    peak_bits: u32,
}

fn sum_taps(image: texture_2d<f32>, centre: vec2f, taps: Taps) -> TappedSum {
    let us = mirrored_uvs((centre.x + taps.offsets) * taps.pixel.x);
    let vs = mirrored_uvs((centre.y + taps.offsets) * taps.pixel.y);
    let weights = taps.weights;
    var sum = vec3f(0.0);
    var peak_bits = 0u;
    for (var block = 0; ; block++) {
        let is_right = (block & 1) != 0;
        let is_lower = block > 1;
        let u = select(us.xy, us.zw, is_right);
        let v = select(vs.xy, vs.zw, is_lower);
        let upper = mat2x3f(tap(image, vec2f(u.x, v.x)), tap(image, vec2f(u.y, v.x)));
        let lower = mat2x3f(tap(image, vec2f(u.x, v.y)), tap(image, vec2f(u.y, v.y)));
        peak_bits = max(peak_bits, max(largest_bits(upper[0]), largest_bits(upper[1])));
        peak_bits = max(peak_bits, max(largest_bits(lower[0]), largest_bits(lower[1])));
        let across = select(weights.xy, weights.zw, is_right);
        sum += mat2x3f(upper * across, lower * across) * select(weights.xy, weights.zw, is_lower);
        if block + 1 >= taps.blocks {
            break;
        }
    }
    return TappedSum(sum, peak_bits);
}

fn mirrored_uvs(uvs: vec4f) -> vec4f {
    return vec4f(mirror(uvs.xy, vec2f(1.0)), mirror(uvs.zw, vec2f(1.0)));
}
