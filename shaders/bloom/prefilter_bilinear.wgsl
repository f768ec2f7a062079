// The prefilter when there is no threshold: the same sum as in prefilter.wgsl, with one bilinear tap for
// each 2x2 pixels.
//
// Where it falls short: a slightly negative pixel is not seen inside its tap, and dims it.

// As in prefilter.wgsl.
struct Params {
    source: View,
    texel_size: f32,
    width: f32,
    weights: vec4f,
}

var<uniform> params: Params;
var source: texture_2d<f32>;
var exposure: texture_2d<f32>;

// The largest bits that any tap has had. NaN, infinity and negative numbers are above any half float.
var<private> largest_bits: vec3u;

@fragment
fn prefilter_bilinear(in: Fragment) -> @location(0) vec4f {
    let corner = in.position.xy * params.texel_size - params.width / 2.0;
    let gain = exposure_gain(exposure);

    // Along an axis, up to four taps. One between two pixels weighs each by how near it is.
    let first_pixels = params.weights.xzwy;
    let second_pixels = params.weights.ywzx;
    let weights = first_pixels + second_pixels;
    let offsets = vec4f(0.5, 2.5, 4.5, 6.5) + second_pixels / weights;
    let us = mirrored_uvs(corner.x + offsets, f32(params.source.size.x));
    let vs = mirrored_uvs(corner.y + offsets, f32(params.source.size.y));

    var sum = vec3f(0.0);
    for (var block = 0u; block < u32(params.width * params.width) / 16u; block++) {
        let is_right = (block & 1u) != 0u;
        let is_lower = block > 1u;
        let u = select(us.xy, us.zw, is_right);
        let v = select(vs.xy, vs.zw, is_lower);
        let across = select(weights.xy, weights.zw, is_right);
        let upper = mat2x3f(checked_tap(u.x, v.x), checked_tap(u.y, v.x)) * across;
        let lower = mat2x3f(checked_tap(u.x, v.y), checked_tap(u.y, v.y)) * across;
        sum += mat2x3f(upper, lower) * select(weights.xy, weights.zw, is_lower);
    }
    // Filtering spreads a bad pixel to its whole tap. The rare texel that meets one is summed again.
    if any(largest_bits > vec3u(bitcast<u32>(f32(HALF_MAX)))) {
        return store(pixel_by_pixel(corner, gain));
    }
    return store(sum * gain);
}

fn mirrored_uvs(positions: vec4f, size: f32) -> vec4f {
    return vec4f(mirror(positions.xy, vec2f(size)), mirror(positions.zw, vec2f(size))) / size;
}

fn checked_tap(u: f32, v: f32) -> vec3f {
    let color = tap(source, vec2f(u, v));
    largest_bits = max(largest_bits, bitcast<vec3u>(color));
    return color;
}

fn pixel_by_pixel(corner: vec2f, gain: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var done = 0.0; done < params.width * params.width; done += 1.0) {
        let y = floor(done / params.width);
        let offset = vec2f(done - y * params.width, y);
        let pixel = vec2i(mirror(corner + offset + 0.5, vec2f(params.source.size)));
        let light = cap(sanitize_light(textureLoad(source, pixel, 0).rgb) * gain, HALF_MAX);
        let from_edge = vec2i(min(offset, params.width - 1.0 - offset));
        sum += light * (params.weights[from_edge.x] * params.weights[from_edge.y]);
    }
    return sum;
}
