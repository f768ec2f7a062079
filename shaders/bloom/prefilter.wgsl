// The prefilter, the first step of a bloom: it keeps the bright part of the picture, and shrinks it
// to half or quarter size.
//
// Each texel is a weighted sum of 4x4 or 8x8 pixels. The threshold is applied to each pixel before
// the sum. Applied after it, a thin bright line would be averaged down, and lose its glow.

// ---- The threshold

// How the bright part of a colour is chosen. The defaults are the brightest channel, no knee and no limit.
struct Bright {
    // Luminance weights, unless the brightest channel is what counts.
    weights: vec3f,
    by_brightest: u32,
    threshold: f32,
    // The glow eases in over this much light above the threshold.
    knee: f32,
    // 1 / (2 * knee), or 0 without a knee.
    knee_curve: f32,
    limit: f32,
}

const SMALLEST_METRIC = 1e-30;

// The light above the threshold. All three channels are scaled alike, which keeps the hue.
fn bright_part(light: vec3f, bright: Bright) -> vec3f {
    let metric = select(dot(light, bright.weights), brightest(light), bright.by_brightest != 0u);
    let over = max(metric - bright.threshold, 0.0);
    let in_knee = min(over, bright.knee);
    let excess = in_knee * in_knee * bright.knee_curve + (over - in_knee);
    return light * (min(excess, bright.limit) / max(metric, SMALLEST_METRIC));
}

// The same threshold, for light that has yet to be multiplied by an exposure's `gain`. That is cheaper
// than to multiply every pixel that is read.
fn before_exposure(b: Bright, gain: f32) -> Bright {
    return Bright(b.weights, b.by_brightest, b.threshold / gain, b.knee / gain, b.knee_curve * gain, b.limit / gain);
}

// ---- The pass

struct Params {
    source: View,
    bright: Bright,
    // How far apart texels are, and how many pixels each sums along an axis.
    texel_size: f32,
    width: f32,
    // Of four pixels in a row. A row of eight has these, and then the same backwards.
    weights: vec4f,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
var exposure: texture_2d<f32>;

@fragment
fn prefilter(in: Fragment) -> @location(0) vec4f {
    return store(sum_bright_parts(in.position.xy * params.texel_size, false));
}

// For a picture of sRGB codes that the hardware does not decode.
@fragment
fn prefilter_srgb(in: Fragment) -> @location(0) vec4f {
    return store(sum_bright_parts(in.position.xy * params.texel_size, true));
}

fn sum_bright_parts(centre: vec2f, is_encoded: bool) -> vec3f {
    let gain = exposure_gain(exposure);
    let bright = before_exposure(params.bright, gain);
    let first = centre - params.width / 2.0 + 0.5;
    var sum = vec3f(0.0);
    // Four columns at a time, row by row.
    for (var x = 0.0; x < params.width; x += 4.0) {
        let columns = params.source.origin.x + mirrored(first.x + x + vec4f(0.0, 1.0, 2.0, 3.0), params.source.size.x);
        let across = select(params.weights, params.weights.wzyx, x > 0.0);
        var down = params.weights;
        for (var y = 0.0; y < params.width; y += 1.0) {
            let row = params.source.origin.y + mirrored(vec4f(first.y + y), params.source.size.y).x;
            let four = mat4x3f(
                bright_part(light_at(columns.x, row, is_encoded), bright),
                bright_part(light_at(columns.y, row, is_encoded), bright),
                bright_part(light_at(columns.z, row, is_encoded), bright),
                bright_part(light_at(columns.w, row, is_encoded), bright),
            );
            sum += four * (across * down.x);
            // The next row has the next weight. After four, they come round again, backwards.
            down = select(down.yzwx, params.weights.wzyx, y == 3.0);
        }
    }
    return sum * gain;
}

// Past the view's edge lies its mirror image.
fn mirrored(positions: vec4f, size: i32) -> vec4i {
    return vec4i(vec4f(mirror(positions.xy, vec2f(f32(size))), mirror(positions.zw, vec2f(f32(size)))));
}

fn light_at(x: i32, y: i32, is_encoded: bool) -> vec3f {
    // One NaN would otherwise spread through the whole blur.
    let light = sanitize_light(textureLoad(source, vec2i(x, y), 0).rgb);
    return select(light, srgb_decode(light), is_encoded);
}
