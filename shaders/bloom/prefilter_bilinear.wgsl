// The prefilter when there is no threshold: the same sum as in prefilter.wgsl, with one bilinear tap for
// each 2x2 pixels.
//
// Where it falls short: a slightly negative pixel should count as 0. Here it is averaged with its three
// neighbours before it can be noticed, and dims them.

struct Params {
    source: View,
    // One pixel, in UV.
    pixel: vec2f,
    texel_size: f32,
    // As in prefilter_sum.wgsl's `Prefilter`.
    width: f32,
    weights: vec4f,
    // Along each axis, the pixels make up to four pairs. A tap reads one pair, and is placed between its
    // two pixels so that bilinear filtering gives each the right weight. Offsets are from the square's corner.
    tap_offsets: vec4f,
    tap_weights: vec4f,
    // A block is 4x4 pixels, or 2x2 taps. The square is either one block, or four.
    blocks: i32,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
var exposure: texture_2d<f32>;

// The `largest_bits` of any tap so far. NaN, infinity and negative numbers all sort above the largest half
// float, so one comparison finds any of them.
var<private> peak_bits: u32;

@fragment
fn prefilter_bilinear(in: Fragment) -> @location(0) vec4f {
    let corner = in.position.xy * params.texel_size - params.width / 2.0;
    let gain = exposure_gain(exposure);
    let pixel = params.pixel;
    let us = mirrored((corner.x + params.tap_offsets) * pixel.x);
    let vs = mirrored((corner.y + params.tap_offsets) * pixel.y);
    let weights = params.tap_weights;

    var sum = vec3f(0.0);
    for (var block = 0; ; block++) {
        let is_right = (block & 1) != 0;
        let is_lower = block > 1;
        let u = select(us.xy, us.zw, is_right);
        let v = select(vs.xy, vs.zw, is_lower);
        let across = select(weights.xy, weights.zw, is_right);
        let upper = mat2x3f(checked_tap(u.x, v.x), checked_tap(u.y, v.x)) * across;
        let lower = mat2x3f(checked_tap(u.x, v.y), checked_tap(u.y, v.y)) * across;
        sum += mat2x3f(upper, lower) * select(weights.xy, weights.zw, is_lower);
        if block + 1 >= params.blocks {
            break;
        }
    }
    sum *= gain;
    // Filtering spreads a bad pixel to its whole tap. The rare texel that meets one is summed again,
    // from single pixels.
    if peak_bits > bitcast<u32>(f32(HALF_MAX)) {
        sum = pixel_by_pixel(corner, gain);
    }
    return store(sum);
}

fn mirrored(uvs: vec4f) -> vec4f {
    return vec4f(mirror(uvs.xy, vec2f(1.0)), mirror(uvs.zw, vec2f(1.0)));
}

fn checked_tap(u: f32, v: f32) -> vec3f {
    let color = tap(source, vec2f(u, v));
    peak_bits = max(peak_bits, largest_bits(color));
    return color;
}

fn pixel_by_pixel(corner: vec2f, gain: f32) -> vec3f {
    let weights = params.weights;
    var sum = vec3f(0.0);
    for (var index = 0.0; index < params.width * params.width; index += 1.0) {
        let y = floor(index / params.width);
        let offset = vec2f(index - y * params.width, y);
        let pixel = vec2i(mirror(corner + offset + 0.5, vec2f(params.source.size)));
        let light = cap(sanitize_light(textureLoad(source, pixel, 0).rgb) * gain, HALF_MAX);
        let from_edge = vec2i(min(offset, params.width - 1.0 - offset));
        sum += light * (weights[from_edge.x] * weights[from_edge.y]);
    }
    return sum;
}
