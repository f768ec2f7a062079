// The prefilter, the first step of a bloom: it keeps the bright part of the picture, and shrinks it
// to half or quarter size. That image is the base of the pyramid.
//
// Each texel is a weighted sum of 4x4 or 8x8 pixels. The threshold is applied to each pixel before
// the sum. Applied after it, a thin bright line would be averaged down, and lose its glow.

struct Params {
    source: View,
    bright: Bright,
    // Of four pixels in a row. A row of eight has these, and then the same backwards.
    weights: vec4f,
    // How many pixels a texel sums along each axis, and how far apart texels are.
    width: f32,
    texel_size: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var exposure: texture_2d<f32>;

// ---- With a threshold: one read for each pixel

@fragment
fn prefilter(in: Fragment) -> @location(0) vec4f {
    return store(block(corner(in), params.weights, params.weights, false));
}

@fragment
fn prefilter_srgb(in: Fragment) -> @location(0) vec4f {
    return store(block(corner(in), params.weights, params.weights, true));
}

@fragment
fn prefilter_wide(in: Fragment) -> @location(0) vec4f {
    return store(four_blocks(corner(in), false));
}

@fragment
fn prefilter_wide_srgb(in: Fragment) -> @location(0) vec4f {
    return store(four_blocks(corner(in), true));
}

// The top left corner of the pixels that this texel sums.
fn corner(in: Fragment) -> vec2f {
    return in.position.xy * params.texel_size - params.width / 2.0;
}

fn four_blocks(corner: vec2f, is_encoded: bool) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let is_far = vec2u(i & 1u, i >> 1u) == vec2u(1u);
        let across = select(params.weights, params.weights.wzyx, is_far.x);
        let down = select(params.weights, params.weights.wzyx, is_far.y);
        sum += block(corner + 4.0 * vec2f(is_far), across, down, is_encoded);
    }
    return sum;
}

// The weighted sum of the bright parts of 4x4 pixels.
fn block(corner: vec2f, across: vec4f, down: vec4f, is_encoded: bool) -> vec3f {
    let size = vec2f(params.source.size);
    let centres = vec4f(0.5, 1.5, 2.5, 3.5);
    let xs = params.source.origin.x + vec4i(mirror_four(corner.x + centres, size.x));
    let ys = params.source.origin.y + vec4i(mirror_four(corner.y + centres, size.y));

    let gain = exposure_gain(exposure);
    let bright = before_exposure(params.bright, gain);
    let rows = mat4x3f(
        row(xs, ys.x, bright, is_encoded) * across,
        row(xs, ys.y, bright, is_encoded) * across,
        row(xs, ys.z, bright, is_encoded) * across,
        row(xs, ys.w, bright, is_encoded) * across,
    );
    return rows * (down * gain);
}

fn row(xs: vec4i, y: i32, bright: Bright, is_encoded: bool) -> mat4x3f {
    return mat4x3f(
        pixel(vec2i(xs.x, y), bright, is_encoded),
        pixel(vec2i(xs.y, y), bright, is_encoded),
        pixel(vec2i(xs.z, y), bright, is_encoded),
        pixel(vec2i(xs.w, y), bright, is_encoded),
    );
}

fn pixel(at: vec2i, bright: Bright, is_encoded: bool) -> vec3f {
    let light = sanitize_light(textureLoad(source, at, 0).rgb);
    return bright_part(select(light, srgb_decode(light), is_encoded), bright);
}

fn mirror_four(positions: vec4f, size: f32) -> vec4f {
    return vec4f(mirror(positions.xy, vec2f(size)), mirror(positions.zw, vec2f(size)));
}

// ---- With no threshold: one bilinear tap for each 2x2 pixels
//
// Where it falls short: a slightly negative pixel is not seen inside its tap, and dims it.

// The largest bits that any tap has had. NaN, infinity and negative numbers are above any half float.
var<private> largest_bits: vec3u;

@fragment
fn prefilter_bilinear(in: Fragment) -> @location(0) vec4f {
    return finish(corner(in), four_taps(corner(in), params.weights, params.weights));
}

@fragment
fn prefilter_wide_bilinear(in: Fragment) -> @location(0) vec4f {
    let near = params.weights;
    let far = near.wzyx;
    let top = four_taps(corner(in), near, near) + four_taps(corner(in) + vec2f(4.0, 0.0), far, near);
    let bottom = four_taps(corner(in) + vec2f(0.0, 4.0), near, far) + four_taps(corner(in) + 4.0, far, far);
    return finish(corner(in), top + bottom);
}

// The weighted sum of 4x4 pixels. A tap between two pixels weighs each by how near it is.
fn four_taps(corner: vec2f, across: vec4f, down: vec4f) -> vec3f {
    let size = vec2f(params.source.size);
    let x_weights = across.xz + across.yw;
    let y_weights = down.xz + down.yw;
    let xs = mirror(corner.x + vec2f(0.5, 2.5) + across.yw / x_weights, size.xx) / size.x;
    let ys = mirror(corner.y + vec2f(0.5, 2.5) + down.yw / y_weights, size.yy) / size.y;
    let top = mat2x3f(checked_tap(xs.x, ys.x), checked_tap(xs.y, ys.x)) * x_weights;
    let bottom = mat2x3f(checked_tap(xs.x, ys.y), checked_tap(xs.y, ys.y)) * x_weights;
    return mat2x3f(top, bottom) * y_weights;
}

fn checked_tap(u: f32, v: f32) -> vec3f {
    let color = tap(source, vec2f(u, v));
    largest_bits = max(largest_bits, bitcast<vec3u>(color));
    return color;
}

// Filtering spreads a bad pixel to its whole tap. The rare texel that meets one is summed again.
fn finish(corner: vec2f, sum: vec3f) -> vec4f {
    let gain = exposure_gain(exposure);
    var light = sum * gain;
    if any(largest_bits > vec3u(bitcast<u32>(f32(HALF_MAX)))) {
        light = pixel_by_pixel(corner, gain);
    }
    return store(light);
}

fn pixel_by_pixel(corner: vec2f, gain: f32) -> vec3f {
    let width = u32(params.width);
    var sum = vec3f(0.0);
    for (var i = 0u; i < width * width; i++) {
        let step = vec2u(i % width, i / width);
        let from_edge = min(step, width - 1u - step);
        let at = mirror(corner + vec2f(step) + 0.5, vec2f(params.source.size));
        let light = cap(sanitize_light(textureLoad(source, vec2i(at), 0).rgb) * gain, HALF_MAX);
        sum += light * (params.weights[from_edge.x] * params.weights[from_edge.y]);
    }
    return sum;
}
