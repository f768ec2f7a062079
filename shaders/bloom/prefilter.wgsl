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
    // A pixel at distance d from the texel's centre has the weight peak - slope * d.
    peak: f32,
    slope: f32,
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
    let reach = params.width / 2.0;
    var sum = vec3f(0.0);
    for (var y = 0.5 - reach; y < reach; y += 1.0) {
        for (var x = 0.5 - reach; x < reach; x += 1.0) {
            let light = light_at(centre + vec2f(x, y), is_encoded);
            sum += bright_part(light, bright) * (weight(x) * weight(y));
        }
    }
    return sum * gain;
}

fn weight(offset: f32) -> f32 {
    return params.peak - params.slope * abs(offset);
}

fn light_at(position: vec2f, is_encoded: bool) -> vec3f {
    // Past the view's edge lies its mirror image.
    let pixel = params.source.origin + vec2i(mirror(position, vec2f(params.source.size)));
    // One NaN would otherwise spread through the whole blur.
    let light = sanitize_light(textureLoad(source, pixel, 0).rgb);
    return select(light, srgb_decode(light), is_encoded);
}
