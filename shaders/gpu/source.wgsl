// Reads a texture of the host's, texel by texel. Hardware filtering would smear a NaN, average
// encoded values, reach outside a rectangle and refuse Rgba32Float.

struct View {
    origin: vec2i,
    size: vec2i,
    // SRGB if it holds sRGB that the hardware does not decode.
    decoding: u32,
    // It has one channel.
    @size(12) grey: u32,
}

@group(0) @binding(5) var source: texture_2d<f32>;

const SRGB = 1u;
// Hardware may decode half a code out, which dither would show. This finds the code again.
const SRGB_AGAIN = 2u;

const CODES = 255.0;
const HALF_MAX = 65504.0;
// GPUs may assume that NaN never occurs, so `x != x` and `clamp` cannot find it. Its bits can.
const INFINITY_BITS = 0x7f800000u;
// Filtering hardware has 8 bits of fraction. With a little fewer, an interpolated position that
// is meant to be a texel's centre gives exactly that texel.
const FRACTION_STEPS = 64.0;

// +Inf becomes 65504; NaN and -Inf become 0.
fn finite(color: vec4f) -> vec4f {
    let bits = bitcast<vec4u>(color);
    let infinity = vec4u(INFINITY_BITS);
    let mended = select(vec4f(0.0), vec4f(HALF_MAX), bits == infinity);
    return select(color, mended, (bits & infinity) == infinity);
}

fn srgb_decode(code: vec3f) -> vec3f {
    let curve = pow((clamp(code, vec3f(0.0), vec3f(HALF_MAX)) + 0.055) / 1.055, vec3f(2.4));
    return select(curve, code / 12.92, code <= vec3f(0.04045));
}

fn srgb_encode(light: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(light, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, light * 12.92, light <= vec3f(0.0031308));
}

fn decoded(texel: vec4f, decoding: u32) -> vec4f {
    let color = finite(texel);
    if decoding == SRGB {
        return vec4f(srgb_decode(color.rgb), color.a);
    }
    if decoding == SRGB_AGAIN {
        return vec4f(srgb_decode(round(srgb_encode(color.rgb) * CODES) / CODES), color.a);
    }
    return color;
}

fn read_texel(image: texture_2d<f32>, view: View, texel: vec2i, decoding: u32) -> vec4f {
    return decoded(textureLoad(image, view.origin + clamp(texel, vec2i(0), view.size - 1), 0), decoding);
}

fn read_nearest(image: texture_2d<f32>, view: View, uv: vec2f, decoding: u32) -> vec4f {
    return read_texel(image, view, vec2i(uv * vec2f(view.size)), decoding);
}

fn read_linear(image: texture_2d<f32>, view: View, uv: vec2f, decoding: u32) -> vec4f {
    let position = round((uv * vec2f(view.size) - 0.5) * FRACTION_STEPS) / FRACTION_STEPS;
    let corner = vec2i(floor(position));
    let far = fract(position);
    let near = 1.0 - far;
    return read_texel(image, view, corner, decoding) * (near.x * near.y)
        + read_texel(image, view, corner + vec2i(1, 0), decoding) * (far.x * near.y)
        + read_texel(image, view, corner + vec2i(0, 1), decoding) * (near.x * far.y)
        + read_texel(image, view, corner + vec2i(1, 1), decoding) * (far.x * far.y);
}

