// The prefilter, the first step of a bloom: it keeps the bright part of the picture, and shrinks it
// to half or quarter size.
//
// Each texel is a weighted sum of 4x4 or 8x8 pixels. The threshold is applied to each pixel before
// the sum. Applied after it, a thin bright line would be averaged down, and lose its glow.
//
// Whatever a shader uses but does not define is from prelude.wgsl. The crate adds the bindings.

// ---- The threshold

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
    let over = max(brightness - bright.threshold, 0.0);
    // The excess grows as a parabola inside the knee, and as a straight line after it.
    let in_knee = min(over, bright.knee);
    let excess = in_knee * in_knee * bright.knee_curve + (over - in_knee);
    return light * (min(excess, bright.limit) / max(brightness, SMALLEST_METRIC));
}

// The same threshold, for light that has yet to be multiplied by an exposure's `gain`. To divide the
// threshold once is cheaper than to multiply every pixel that is read.
fn before_exposure(b: Bright, gain: f32) -> Bright {
    return Bright(b.weights, b.by_brightest, b.threshold / gain, b.knee / gain, b.knee_curve * gain, b.limit / gain);
}

// ---- The pass

struct Params {
    // The rectangle of the texture `source` that holds the picture.
    source: View,
    bright: Bright,
    // How many pixels apart the result's texels are.
    texel_size: f32,
    // The side of the square of pixels that each texel sums.
    width: f32,
    // The weights of four pixels along that side. A side of eight repeats them backwards.
    weights: vec4f,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
// Holds the exposure that the picture has yet to be multiplied by.
var exposure: texture_2d<f32>;

// `store` rounds the light for a half-float target.
@fragment
fn prefilter(in: Fragment) -> @location(0) vec4f {
    return store(sum_bright_parts(in.position.xy * params.texel_size, false));
}

// For a picture of sRGB codes that the hardware does not decode.
@fragment
fn prefilter_srgb(in: Fragment) -> @location(0) vec4f {
    return store(sum_bright_parts(in.position.xy * params.texel_size, true));
}

// `centre` is the texel's centre, in the picture's pixels.
fn sum_bright_parts(centre: vec2f, is_encoded: bool) -> vec3f {
    let gain = exposure_gain(exposure);
    let bright = before_exposure(params.bright, gain);
    let top_left = centre - params.width / 2.0 + 0.5;
    var sum = vec3f(0.0);
    // Four columns at a time, row by row. For a 4x4 square, the outer loop runs once.
    for (var x = 0.0; x < params.width; x += 4.0) {
        let xs = top_left.x + x + vec4f(0.0, 1.0, 2.0, 3.0);
        let columns = params.source.origin.x + mirrored(xs, params.source.size.x);
        let column_weights = select(params.weights, params.weights.wzyx, x > 0.0);
        // A queue, with the current row's weight at the front.
        var row_weights = params.weights;
        for (var y = 0.0; y < params.width; y += 1.0) {
            let row = params.source.origin.y + mirrored(vec4f(top_left.y + y), params.source.size.y).x;
            let four_pixels = mat4x3f(
                bright_part(light_at(columns.x, row, is_encoded), bright),
                bright_part(light_at(columns.y, row, is_encoded), bright),
                bright_part(light_at(columns.z, row, is_encoded), bright),
                bright_part(light_at(columns.w, row, is_encoded), bright),
            );
            // A matrix times a vector is a weighted sum of the matrix's columns.
            sum += four_pixels * (column_weights * row_weights.x);
            // Bring the next row's weight to the front. After four rows, refill the queue backwards.
            row_weights = select(row_weights.yzwx, params.weights.wzyx, y == 3.0);
        }
    }
    return sum * gain;
}

// The pixels at four positions along one axis. A position past the view's edge is reflected back inside.
fn mirrored(positions: vec4f, size: i32) -> vec4i {
    return vec4i(vec4f(mirror(positions.xy, vec2f(f32(size))), mirror(positions.zw, vec2f(f32(size)))));
}

fn light_at(x: i32, y: i32, is_encoded: bool) -> vec3f {
    // NaN and negative channels become 0. One NaN would otherwise spread through the whole blur.
    let light = sanitize_light(textureLoad(source, vec2i(x, y), 0).rgb);
    return select(light, srgb_decode(light), is_encoded);
}
