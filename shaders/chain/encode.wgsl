// The last step of a full-size draw: from linear light to the numbers that its target holds.
//
// formats.rs writes these constants for the output:
//
//   ENCODING           what its numbers mean
//   CODES              255 for 8 bits, and 0 for a float
//   LARGEST            the largest finite number
//   BRIGHTEST          the most light that this number stands for
//   IS_HALF_FLOAT      its channels are half floats
//   HARDWARE_ENCODES   it is an `Srgb` view

fn encode(color: vec4f) -> vec4f {
    // A format of codes clips each channel at 1 anyway.
    if CODES > 0.0 {
        return vec4f(output_signal(max(color.rgb, vec3f(-LARGEST))), color.a);
    }
    // Nearly every pixel is in range already.
    if ENCODING == LINEAR && max(brightest(abs(color.rgb)), abs(color.a)) <= LARGEST {
        return color;
    }
    let signal = vec4f(output_signal(cap(color.rgb, BRIGHTEST / max(draw.white, 1.0))), color.a);
    return clamp(signal, vec4f(-LARGEST), vec4f(LARGEST));
}

// What `choices.stored` can be, other than plain light.
const COMPRESSED = 2u;
const ROOTS = 3u;

fn encode_for_texture(color: vec4f) -> vec4f {
    var signal = vec4f(cap(color.rgb, HALF_MAX), color.a);
    if COMPRESSES && choices.stored == COMPRESSED {
        signal = vec4f(srgb_encode(cap(color.rgb, BRIGHTEST_COMPRESSED)), color.a);
    } else if HAS_LANCZOS && choices.stored == ROOTS {
        signal = to_roots(vec4f(cap(color.rgb, HALF_MAX * sqrt(HALF_MAX)), color.a));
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
        return select(signal, vec4f(nearest_half(signal.rgb), nearest_half(signal.aaa).x), IS_HALF_FLOAT);
    }
    let is_kept = choices.keeps_unchanged != 0u && all(current_color.rgb == source_color.rgb);
    let width = select(DITHER_WIDTH, 0.0, is_kept);
    return vec4f(round(signal.rgb * CODES + dither_noise(pixel) * width) / CODES, signal.a);
}

// An `Srgb` view encodes whatever is written to it, so it must be given linear light again.
fn for_hardware(signal: vec4f) -> vec4f {
    return select(signal, from_srgb(signal), HARDWARE_ENCODES);
}

// ---- Writing an opaque pixel

// What `choices.rounding` can be, other than 0 for rounding in codes. recipe.rs explains them.
const IN_LIGHT = 1u;
const BY_BLENDING = 2u;

fn write_pixel(color: vec4f, pixel: vec2f) -> vec4f {
    var written = color;
    if HARDWARE_ENCODES && choices.rounding == IN_LIGHT {
        written = dither_light(color, pixel);
    } else if choices.rounding != BY_BLENDING {
        written = for_hardware(dither(encode(color), pixel));
    }
    return written;
}

// The light from one 8-bit sRGB code to the next. The lesser of these two lines, each an offset and a slope,
// is between 0.97 and 1.27 times that step. Noise must be a whole step wide to hide the error of the
// hardware's own curve.
const STEP_IN_SHADOWS = vec2f(0.00029, 0.031);
const STEP_IN_HIGHLIGHTS = vec2f(0.00155, 0.00925);

// For an 8-bit `Srgb` view. The hardware encodes and rounds, so the noise is added to the light, scaled by the curve's
// slope. That is a quarter of the work of rounding in codes.
fn dither_light(color: vec4f, pixel: vec2f) -> vec4f {
    // The noise spans no more than this, which is 0 at black and at white, and more than one code's step from the
    // next code inwards.
    var room = color.rgb - color.rgb * color.rgb;
    if choices.keeps_unchanged != 0u {
        // The noise has its full width once the effects have changed a pixel by a sixth of a code.
        room = min(room, 6.0 * abs(color.rgb - source_color.rgb));
    }
    let in_shadows = STEP_IN_SHADOWS.x + STEP_IN_SHADOWS.y * color.rgb;
    let in_highlights = STEP_IN_HIGHLIGHTS.x + STEP_IN_HIGHLIGHTS.y * color.rgb;
    let width = saturate(min(min(in_shadows, in_highlights), room));
    return vec4f(color.rgb + dither_noise(pixel) * width, color.a);
}

// ---- Adding to the scene in place
//
// The hardware works out glow + scene * (1 - alpha), and nothing would catch that sum if it overflowed. So the alpha is
// the share of a float's range that the glow takes up. A glow under 64 dims the scene by less than 0.1%.

// The glow that would leave no room for the scene, as a share of `LARGEST`. It is under 1 because the hardware may
// round the alpha down to a half float.
const FILLING_GLOW = 0.998;
// A glow stops short of that, or an infinite pixel would be multiplied by 0, and become NaN.
const BRIGHTEST_GLOW = 0.996;

fn with_room_to_add(light: vec3f) -> vec4f {
    // A format of codes clips the sum.
    if CODES > 0.0 {
        return vec4f(light, 0.0);
    }
    let glow = cap(light, BRIGHTEST_GLOW * LARGEST);
    return vec4f(glow, brightest(glow) / (FILLING_GLOW * LARGEST));
}

// ---- Encodings

// What `ENCODING` can be, other than plain sRGB.
const LINEAR = 0u;
const DISPLAY_P3 = 2u;
const EXTENDED_SRGB = 3u;
const EXTENDED_DISPLAY_P3 = 4u;
const SC_RGB = 5u;
const PQ = 6u;

// From Rec. 709's primaries, by column.
const TO_DISPLAY_P3 = mat3x3f(0.822462, 0.033194, 0.017083, 0.177538, 0.966806, 0.072397, 0.0, 0.0, 0.910520);
const TO_REC_2020 = mat3x3f(0.627404, 0.069097, 0.016391, 0.329283, 0.919540, 0.088013, 0.043313, 0.011362, 0.895595);

fn output_signal(light: vec3f) -> vec3f {
    const IS_P3 = ENCODING == DISPLAY_P3 || ENCODING == EXTENDED_DISPLAY_P3;
    const IS_EXTENDED = ENCODING == EXTENDED_SRGB || ENCODING == EXTENDED_DISPLAY_P3;
    var signal = light;
    if ENCODING == SC_RGB {
        signal = light * draw.white;
    } else if ENCODING == PQ {
        signal = to_pq(light);
    } else if ENCODING != LINEAR {
        let color = select(light, TO_DISPLAY_P3 * light, IS_P3);
        // An extended encoding mirrors the curve below 0.
        let side = select(vec3f(1.0), sign(color), IS_EXTENDED);
        signal = side * srgb_encode(side * color);
    }
    return signal;
}

// SMPTE ST 2084, where 1 is 10,000 nits.
fn to_pq(light: vec3f) -> vec3f {
    const M1 = 2610.0 / 16384.0;
    const M2 = 2523.0 / 32.0;
    const C = vec3f(3424.0, 2413.0 * 32.0, 2392.0 * 32.0) / 4096.0;
    let y = pow(clamp(TO_REC_2020 * light * draw.white, vec3f(1e-30), vec3f(1.0)), vec3f(M1));
    return pow((C.x + C.y * y) / (1.0 + C.z * y), vec3f(M2));
}
