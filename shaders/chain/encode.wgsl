// The last step of a full-size draw: from linear light to the numbers that its target holds.
//
// The chain writes these constants for the output:
//
//   CODES              255 for 8 bits, and 0 for a float
//   LARGEST            the largest finite number
//   BRIGHTEST          the most light that this number stands for
//   OUTPUT_IS_LIGHT    it holds the light itself, with no curve or scale
//   IS_HALF_FLOAT      its channels are half floats
//   HARDWARE_ENCODES   it is an `Srgb` view

fn encode(color: vec4f) -> vec4f {
    // A format of codes clips each channel at 1 anyway.
    if CODES > 0.0 {
        return vec4f(output_signal(max(color.rgb, vec3f(-LARGEST))), color.a);
    }
    // Nearly every pixel is in range already.
    if OUTPUT_IS_LIGHT && max(brightest(abs(color.rgb)), abs(color.a)) <= LARGEST {
        return color;
    }
    let signal = vec4f(output_signal(cap(color.rgb, BRIGHTEST / max(draw.white, 1.0))), color.a);
    return clamp(signal, vec4f(-LARGEST), vec4f(LARGEST));
}

fn encode_for_texture(color: vec4f) -> vec4f {
    var signal = vec4f(texture_signal(cap(color.rgb, BRIGHTEST_IN_TEXTURE)), color.a);
    if HAS_LANCZOS && draw.writes_roots != 0u {
        signal = for_enlarging(vec4f(cap(color.rgb, HALF_MAX * HALF_MAX), color.a));
    }
    let finite = clamp(signal, vec4f(-HALF_MAX), vec4f(HALF_MAX));
    return vec4f(nearest_half(finite.rgb), finite.a);
}

// From -0.5 to 0.5, or 0 if dither is off. `pixel` is a pixel's centre, and the pattern counts from its corner.
fn dither_noise(pixel: vec2f) -> f32 {
    return (fract(dot(pixel, R2) - dot(vec2f(0.5), R2)) - 0.5) * draw.dithers;
}

// The noise spans ±0.36 of a code, so an exact code survives 0.14 of rounding error from earlier passes.
const DITHER_WIDTH = 0.72;

// Rounds a signal to what the output holds. Codes go up or down by a pattern that hides the bands. A half float goes to
// the nearest, since some GPUs would truncate it, and so lose a faint glow on a bright pixel.
fn dither(signal: vec4f, pixel: vec2f) -> vec4f {
    if CODES == 0.0 {
        return select(signal, vec4f(nearest_half(signal.rgb), signal.a), IS_HALF_FLOAT);
    }
    return vec4f(round(signal.rgb * CODES + dither_noise(pixel) * DITHER_WIDTH) / CODES, signal.a);
}

// An `Srgb` view encodes whatever is written to it, so it must be given linear light again.
fn for_hardware(signal: vec4f) -> vec4f {
    return select(signal, from_srgb(signal), HARDWARE_ENCODES);
}

// ---- Writers
//
// Each gives an opaque pixel as the output takes it. The chain picks one as `write_pixel`, and one as
// `write_lean_pixel` for a draw that knows what the scene's pixel was `before` the effects. Only
// `write_changed_light` reads that.

// For any output. An exact code stays as it is.
fn write_signal(before: vec4f, color: vec4f, pixel: vec2f) -> vec4f {
    return for_hardware(dither(encode(color), pixel));
}

// For an 8-bit `Srgb` view. The noise may span c - c², which is 0 at black and at white, and more than
// one code's step from the next code inwards.
fn write_light(before: vec4f, color: vec4f, pixel: vec2f) -> vec4f {
    return dither_light(color, color.rgb - color.rgb * color.rgb, pixel);
}

// The same from an 8-bit scene. The noise leaves alone a pixel that no effect has changed, and has its full
// width once the change is a sixth of a code.
fn write_changed_light(before: vec4f, color: vec4f, pixel: vec2f) -> vec4f {
    return dither_light(color, min(color.rgb - color.rgb * color.rgb, 6.0 * abs(color.rgb - before.rgb)), pixel);
}

// The light from one 8-bit sRGB code to the next. The lesser of these two lines, each an offset and a slope,
// is between 0.97 and 1.27 times that step. Noise must be a whole step wide to hide the error of the
// hardware's own curve.
const STEP_IN_SHADOWS = vec2f(0.00029, 0.031);
const STEP_IN_HIGHLIGHTS = vec2f(0.00155, 0.00925);

// The hardware encodes and rounds, so the noise is added to the light, scaled by the curve's slope. That is a
// quarter of the work of `write_signal`. But such noise could move an exact code, so it spans no more than `room`.
fn dither_light(color: vec4f, room: vec3f, pixel: vec2f) -> vec4f {
    let in_shadows = STEP_IN_SHADOWS.x + STEP_IN_SHADOWS.y * color.rgb;
    let in_highlights = STEP_IN_HIGHLIGHTS.x + STEP_IN_HIGHLIGHTS.y * color.rgb;
    let width = saturate(min(min(in_shadows, in_highlights), room));
    return vec4f(color.rgb + dither_noise(pixel) * width, color.a);
}

// ---- Encoders
//
// From these and `srgb_encode`, the chain picks one as `output_signal`, and one as `texture_signal` for the
// textures between draws.

// From Rec. 709's primaries, by column.
const TO_DISPLAY_P3 = mat3x3f(0.822462, 0.033194, 0.017083, 0.177538, 0.966806, 0.072397, 0.0, 0.0, 0.910520);
const TO_REC_2020 = mat3x3f(0.627404, 0.069097, 0.016391, 0.329283, 0.919540, 0.088013, 0.043313, 0.011362, 0.895595);

fn to_linear(light: vec3f) -> vec3f {
    return light;
}

fn to_scrgb(light: vec3f) -> vec3f {
    return light * draw.white;
}

fn to_display_p3(light: vec3f) -> vec3f {
    return srgb_encode(TO_DISPLAY_P3 * light);
}

fn to_extended_srgb(light: vec3f) -> vec3f {
    return sign(light) * srgb_encode(abs(light));
}

fn to_extended_display_p3(light: vec3f) -> vec3f {
    return to_extended_srgb(TO_DISPLAY_P3 * light);
}

// SMPTE ST 2084, where 1 is 10,000 nits.
fn to_pq(light: vec3f) -> vec3f {
    const M1 = 2610.0 / 16384.0;
    const M2 = 2523.0 / 32.0;
    const C = vec3f(3424.0, 2413.0 * 32.0, 2392.0 * 32.0) / 4096.0;
    let y = pow(clamp(TO_REC_2020 * light * draw.white, vec3f(1e-30), vec3f(1.0)), vec3f(M1));
    return pow((C.x + C.y * y) / (1.0 + C.z * y), vec3f(M2));
}
