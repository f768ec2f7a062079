// What every shader may use. Each is given the parts that it calls, and where an effect defines one of
// these names itself, the effect's wins. Stored looks call this too, so a name that is here stays, with its types.
//
// The crate's own hot loops test at their ends. When a test at the start fails, a software rasteriser still
// runs the loop's body once more, with every pixel masked off.
//
// Qualcomm's drivers mishandle a matrix that is passed by value, and a load of one component of a uniform's vector.
// So the crate's own shaders pass a pointer, and write `let size = params.size;` before they use `size.x`.

// ---- The frame

struct Frame {
    // WebGL2 needs a uniform's size to be a multiple of 16 bytes.
    @align(16) source_size: vec2f,
    output_size: vec2f,
    time: f32,
    headroom: f32,
    // From the picture's UV to that of `scene_depth`, and the centres of the first and last texels that may be read.
    depth_origin: vec2f,
    depth_scale: vec2f,
    depth_bounds: vec4f,
    // A depth is a texel's first two channels, weighted by these. The second is 0 unless `scene_depth` is a copy in half
    // floats, whose channels add up to `DEPTH_SCALE` times the depth.
    depth_channels: vec2f,
    // The depth of the far plane: 1, or 0 if depth is reversed.
    far_depth: f32,
    // From (u, v, depth, 1) to the position before the camera, and to the same point's UV in the last frame.
    to_position: mat4x4f,
    to_last_frame: mat4x4f,
    // The same for the sky, which only a turn of the camera moves.
    sky_to_last_frame: mat4x4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var depth_texture_sampler: sampler;
@group(0) @binding(3) var scene_depth: texture_2d<f32>;

// The scene's size in pixels.
fn source_size() -> vec2f { return frame.source_size; }

// The picture's size on the output, in pixels. An effect that asks is drawn at that size.
fn output_size() -> vec2f { return frame.output_size; }

// The picture's width over its height, on the output.
fn aspect_ratio() -> f32 {
    let size = frame.output_size;
    return size.x / size.y;
}

// The seconds that the host has given to `advance`.
fn time() -> f32 { return frame.time; }

// The display's peak over its paper white: 1 unless the output is HDR.
fn headroom() -> f32 { return frame.headroom; }

// For `fn effect`: whether the output is transparent, so that alpha is part of the picture.
var<private> alpha_is_coverage: bool;

// Always true. The WGSL of stored looks may ask.
var<private> compiles_rare_options = true;

// ---- Depth and motion
//
// These need the host's `set_depth` and `set_camera`. Without a depth buffer, an effect that calls any of them is skipped.

// A reversed depth can be tiny. Multiplied by this, it stays in a half float's range.
const DEPTH_SCALE = 32768.0;

fn depth_texel_at(uv: vec2f) -> vec4f {
    let in_buffer = clamp(frame.depth_origin + uv * frame.depth_scale, frame.depth_bounds.xy, frame.depth_bounds.zw);
    return tap_nearest(scene_depth, in_buffer);
}

// What the depth buffer holds, from 0 to 1.
fn depth_at(uv: vec2f) -> f32 {
    let texel = depth_texel_at(uv);
    // The host's own texture may have anything in its green, even infinity, so a weight of 0 would not do.
    let weights = frame.depth_channels;
    return select(texel.r, dot(texel.rg, weights), weights.y != 0.0);
}

fn is_nearer(depth: f32, than: f32) -> bool {
    return abs(depth - frame.far_depth) > abs(than - frame.far_depth);
}

// Whether the pixel lies on the far plane, as the sky does and anything that was never drawn.
fn is_sky(uv: vec2f) -> bool {
    return depth_at(uv) == frame.far_depth;
}

// Where the pixel's surface is, in the scene's units: so far to the camera's right, above it, and ahead of it.
// A point at infinity is given as a very distant one.
fn position_at(uv: vec2f) -> vec3f {
    return position_from(uv, depth_at(uv));
}

// The same, from a depth that has already been read.
fn position_from(uv: vec2f, depth: f32) -> vec3f {
    var position = frame.to_position * vec4f(uv, depth, 1.0);
    // Under some projections, a cleared depth lies past infinity. This slides it back along its ray to there.
    if position.w < 0.0 {
        let eye = frame.to_position[2];
        position -= eye * (position.w / eye.w);
        position.w = 0.0;
    }
    return position.xyz / max(position.w, 1e-12);
}

// How far ahead of the camera the pixel's surface is. This is the distance that a lens focuses by.
fn distance_at(uv: vec2f) -> f32 {
    return position_at(uv).z;
}

// How far the camera's own motion has moved the pixel since the last frame, in UV. It was at `uv - motion_at(uv)`.
fn motion_at(uv: vec2f) -> vec2f {
    return motion_from(uv, depth_at(uv));
}

// The same, from a depth that has already been read.
fn motion_from(uv: vec2f, depth: f32) -> vec2f {
    let point = vec4f(uv, depth, 1.0);
    var last = frame.to_last_frame * point;
    if depth == frame.far_depth {
        last = frame.sky_to_last_frame * point;
    }
    // A point that was behind the camera has come from far outside the picture.
    return (uv * last.w - last.xy) / max(last.w, 1e-3);
}

// ---- One triangle that covers the viewport

struct Fragment {
    @builtin(position) position: vec4f,
    // From (0, 0) at the viewport's top left to (1, 1) at its bottom right.
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Fragment(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// ---- Colour

const HALF_MAX = 65504.0;
// GPUs may assume that NaN never occurs, so `x != x` and `clamp` cannot find it. Its bits can.
const INFINITY_BITS = 0x7f800000u;

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn srgb_decode(code: vec3f) -> vec3f {
    let curve = pow((clamp(code, vec3f(0.0), vec3f(HALF_MAX)) + 0.055) / 1.055, vec3f(2.4));
    return select(curve, code / 12.92, code <= vec3f(0.04045));
}

fn srgb_encode(light: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(light, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, light * 12.92, light <= vec3f(0.0031308));
}

// The largest of a colour's channels, as an unsigned integer. Positive numbers keep their order that way,
// and NaN and negative numbers sort above +Inf. So one comparison tells whether a colour is an ordinary one.
fn largest_bits(color: vec3f) -> u32 {
    let bits = bitcast<vec3u>(color);
    return max(bits.r, max(bits.g, bits.b));
}

// +Inf becomes 65504. NaN and -Inf become 0.
fn sanitize(color: vec4f) -> vec4f {
    let bits = bitcast<vec4u>(color);
    if max(largest_bits(color.rgb), bits.a) < INFINITY_BITS {
        return color;
    }
    let infinity = vec4u(INFINITY_BITS);
    let stand_in = select(vec4f(0.0), vec4f(HALF_MAX), bits == infinity);
    return select(color, stand_in, (bits & infinity) == infinity);
}

// `mix`, but exactly `b` at the end. A GPU may work out a + t * (b - a), and fast math turns other forms into that.
// A faint `b` would then be lost in the rounding of a huge `a`.
fn exact_mix(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return select(mix(a, b, t), b, t == 1.0);
}

// Dims a colour until no channel is above `most`. Clamping each channel would turn a sun white.
fn cap(color: vec3f, most: f32) -> vec3f {
    let peak = brightest(color);
    return color * select(1.0, most / peak, peak > most);
}

// ---- Reading and writing images

// A `Params` member of this type, named after a texture, is filled in with where its image lies.
struct View {
    origin: vec2i,
    size: vec2i,
    // Not 0 if it holds sRGB codes that the hardware does not decode.
    is_encoded: u32,
    // Not 0 if it has one channel.
    is_grey: u32,
    // A struct in a uniform must be aligned to 16 bytes. This lets it stand anywhere in `Params`.
    alignment: vec4u,
}

// One bilinear read of an image that a pass drew.
fn tap(image: texture_2d<f32>, uv: vec2f) -> vec3f {
    return textureSampleLevel(image, bilinear, uv, 0.0).rgb;
}

// The texel of such an image that is nearest to `uv`. On OpenGL, one pass cannot read an image by both kinds of tap.
fn tap_nearest(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, depth_texture_sampler, uv, 0.0);
}

// One texel of such an image. It may be the single black texel that stands for no image, and
// OpenGL does not say what a read outside that gives.
fn load_texel(image: texture_2d<f32>, at: vec2i) -> vec3f {
    return textureLoad(image, min(at, vec2i(textureDimensions(image)) - 1), 0).rgb;
}

// One pixel of any image, as finite linear light.
fn load(image: texture_2d<f32>, view: View, pixel: vec2i) -> vec4f {
    let color = sanitize(textureLoad(image, view.origin + clamp(pixel, vec2i(0), view.size - 1), 0));
    if view.is_encoded != 0u {
        return vec4f(srgb_decode(color.rgb), color.a);
    }
    return color;
}

// A bilinear read of any image. The hardware's would smear a NaN, average encoded values, reach
// outside a rectangle and refuse Rgba32Float.
fn sample(image: texture_2d<f32>, view: View, uv: vec2f) -> vec4f {
    let position = snap(uv * vec2f(view.size) - 0.5);
    let corner = vec2i(floor(position));
    let t = fract(position);
    let top = mix(load(image, view, corner), load(image, view, corner + vec2i(1, 0)), t.x);
    let bottom = mix(load(image, view, corner + vec2i(0, 1)), load(image, view, corner + 1), t.x);
    return mix(top, bottom, t.y);
}

const SUBPIXEL_STEPS = 128.0;

// Rounds away the error in an interpolated position, so that one meant to be whole is whole.
fn snap(position: vec2f) -> vec2f {
    return round(position * SUBPIXEL_STEPS) / SUBPIXEL_STEPS;
}

// Reflects a position at 0 and at `size`, however far out it lies.
fn mirror(position: vec2f, size: vec2f) -> vec2f {
    return abs(position - 2.0 * size * round(position * (0.5 / size)));
}

// The R2 sequence (Roberts, 2018). The values of `fract(dot(pixel, R2))` spread evenly over any small patch of pixels.
const R2 = vec2f(0.7548776662, 0.5698402910);

const HALF_DROPPED_BITS = 0x1fffu;
// A little under 65504, so that no rounding in a later blend can reach infinity.
const BRIGHTEST_STORED = 64992.0;

// Many GPUs truncate when they write a half float, which over a dozen passes would lose 1% of the light.
// So round to the nearest first.
fn nearest_half(color: vec3f) -> vec3f {
    let bits = bitcast<vec3u>(color) + HALF_DROPPED_BITS / 2u;
    return bitcast<vec3f>(bits & vec3u(~HALF_DROPPED_BITS));
}

// Light, ready to be written to an image, with an alpha of 0.
fn store(light: vec3f) -> vec4f {
    return store_mean(cap(light, BRIGHTEST_STORED));
}

// The same for a weighted mean of stored light, which cannot be too bright.
fn store_mean(light: vec3f) -> vec4f {
    return vec4f(nearest_half(light), 0.0);
}

// ---- Glow

// Far past any real light, and small enough that a product with a parameter stays finite.
const BRIGHTEST_LIGHT = 1e20f;

// A colour as a source of light: NaN and negative channels give none, and +Inf gives 65504.
fn sanitize_light(color: vec3f) -> vec3f {
    let bits = bitcast<vec3u>(color);
    let finite = bitcast<vec3f>(min(bits, vec3u(bitcast<u32>(BRIGHTEST_LIGHT))));
    let stand_in = select(vec3f(0.0), vec3f(HALF_MAX), bits == vec3u(INFINITY_BITS));
    return select(stand_in, finite, bits < vec3u(INFINITY_BITS));
}

// The glow that has been added to this pixel.
var<private> added_glow: vec3f;

// Adds light that lies over the whole pixel, whatever its alpha. A transparent output needs to
// tell that from the light of the surface.
fn add_glow(color: vec4f, glow: vec3f) -> vec4f {
    added_glow += glow;
    return vec4f(color.rgb + glow, color.a);
}

// What to multiply the picture by, from the image that `Frame::exposure` gives.
fn exposure_gain(exposure: texture_2d<f32>) -> f32 {
    let stops = textureLoad(exposure, vec2i(0), 0);
    return exp2(stops.r + stops.g);
}
