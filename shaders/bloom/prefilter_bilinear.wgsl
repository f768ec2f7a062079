// The prefilter when there is no threshold: the same sum as in prefilter.wgsl, with one bilinear tap for
// each 2x2 pixels.
//
// Where it falls short: a slightly negative pixel is not seen inside its tap, and dims it.

// As in prefilter.wgsl.
struct Params {
    source: View,
    texel_size: f32,
    width: f32,
    peak: f32,
    slope: f32,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
var exposure: texture_2d<f32>;

// The largest bits that any tap has had. NaN, infinity and negative numbers are above any half float.
var<private> largest_bits: vec3u;

@fragment
fn prefilter_bilinear(in: Fragment) -> @location(0) vec4f {
    let centre = in.position.xy * params.texel_size;
    let gain = exposure_gain(exposure);
    let reach = params.width / 2.0;
    var sum = vec3f(0.0);
    for (var top = -reach; top < reach; top += 4.0) {
        for (var left = -reach; left < reach; left += 4.0) {
            sum += four_taps(centre, left, top);
        }
    }
    // Filtering spreads a bad pixel to its whole tap. The rare texel that meets one is summed again.
    if any(largest_bits > vec3u(bitcast<u32>(f32(HALF_MAX)))) {
        return store(pixel_by_pixel(centre, gain));
    }
    return store(sum * gain);
}

// Along one axis, two taps that cover four pixels.
struct Pair {
    uv: vec2f,
    weights: vec2f,
}

// A tap between two pixels weighs each by how near it is.
fn pair(centre: f32, start: f32, size: f32) -> Pair {
    let offsets = start + vec4f(0.5, 1.5, 2.5, 3.5);
    let pixels = params.peak - params.slope * abs(offsets);
    let weights = pixels.xz + pixels.yw;
    return Pair(mirror(centre + offsets.xz + pixels.yw / weights, vec2f(size)) / size, weights);
}

// The weighted sum of the 4x4 pixels whose corner is so far from the centre.
fn four_taps(centre: vec2f, left: f32, top: f32) -> vec3f {
    let across = pair(centre.x, left, f32(params.source.size.x));
    let down = pair(centre.y, top, f32(params.source.size.y));
    let upper = mat2x3f(checked_tap(across.uv.x, down.uv.x), checked_tap(across.uv.y, down.uv.x));
    let lower = mat2x3f(checked_tap(across.uv.x, down.uv.y), checked_tap(across.uv.y, down.uv.y));
    return upper * across.weights * down.weights.x + lower * across.weights * down.weights.y;
}

fn checked_tap(u: f32, v: f32) -> vec3f {
    let color = tap(source, vec2f(u, v));
    largest_bits = max(largest_bits, bitcast<vec3u>(color));
    return color;
}

fn pixel_by_pixel(centre: vec2f, gain: f32) -> vec3f {
    let reach = params.width / 2.0;
    var sum = vec3f(0.0);
    for (var y = 0.5 - reach; y < reach; y += 1.0) {
        for (var x = 0.5 - reach; x < reach; x += 1.0) {
            let pixel = vec2i(mirror(centre + vec2f(x, y), vec2f(params.source.size)));
            let weights = params.peak - params.slope * abs(vec2f(x, y));
            sum += cap(sanitize_light(textureLoad(source, pixel, 0).rgb) * gain, HALF_MAX) * (weights.x * weights.y);
        }
    }
    return sum;
}
