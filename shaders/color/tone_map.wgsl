// Tone curves, from linear Rec. 709 to linear Rec. 709 between 0 and 1. Matrices are by column.

struct Params {
    curve: u32,
    exposure: f32,
}

// In the order of `Curve`.
const AGX = 0u;
const NEUTRAL = 1u;
const ACES = 2u;
const REINHARD = 3u;
const NONE = 4u;
const BLENDER_AGX = 5u;

// Every curve is flat long before this, and squares of it stay finite.
const BRIGHTEST = 1e9;

const MIDDLE_GREY = 0.18;
// On an HDR display, highlights start at middle grey, and ease in over this much more light.
const HEADROOM_KNEE = 1.0;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let light = clamp(max(color.rgb, vec3f(0.0)) * params.exposure, vec3f(0.0), vec3f(BRIGHTEST));
    if !compiles_rare_options {
        return vec4f(curve(light, params.curve), color.a);
    }
    // On an HDR display, the highlights go through the curve a second time, to fill the room above
    // white. So the mid-tones stay as they were, and the sum never falls or passes the peak.
    // Bloom's threshold picks the highlights out: by the brightest channel, with a knee and no limit.
    let above_grey = Bright(vec3f(), 1u, MIDDLE_GREY, HEADROOM_KNEE, 0.5 / HEADROOM_KNEE, BRIGHTEST);
    let highlights = bright_part(light, above_grey) / headroom();
    var shown = vec3f(0.0);
    // This is curve(light) + curve(highlights) * (headroom - 1). It is a loop so that `curve` is called from
    // one place, and the compiler does not inline every curve twice.
    for (var is_second = false; ; is_second = true) {
        let mapped = curve(select(light, highlights, is_second), params.curve);
        shown += mapped * select(1.0, headroom() - 1.0, is_second);
        if is_second || headroom() <= 1.0 || params.curve == NONE {
            break;
        }
    }
    return vec4f(shown, color.a);
}

fn curve(light: vec3f, choice: u32) -> vec3f {
    if compiles_rare_options && choice == BLENDER_AGX {
        return blender_agx(light);
    }
    switch choice {
        case AGX: { return agx(light); }
        case NEUTRAL: { return neutral(light); }
        case ACES: { return aces(light); }
        case REINHARD: { return light / (1.0 + light); }
        default: { return light; }
    }
}

// Troy Sobotka's AgX, with the Rec. 2020 matrices of Filament and three.js, and Benjamin Wrensch's
// polynomial for its sigmoid.
const TO_REC_2020 = mat3x3f(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0113, 0.8956);
const FROM_REC_2020 = mat3x3f(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
const AGX_INSET = mat3x3f(
    0.85662715, 0.13731897, 0.11189821,
    0.09512124, 0.76124199, 0.07679942,
    0.04825161, 0.10143904, 0.81130237,
);
const AGX_OUTSET = mat3x3f(
    1.12710058, -0.14132976, -0.14132976,
    -0.11060664, 1.15782370, -0.11060664,
    -0.01649394, -0.01649394, 1.25193641,
);
// From 10 stops below middle grey to 6.5 above.
const AGX_LOWEST_STOP = -12.47393;
const AGX_STOPS = 16.5;
const AGX_GAMMA = 2.2;
// Keeps `log2` and `pow` away from 0.
const TINY = 1e-10;

fn agx(light: vec3f) -> vec3f {
    let inset = max(AGX_INSET * (TO_REC_2020 * light), vec3f(TINY));
    let x = saturate((log2(inset) - AGX_LOWEST_STOP) / AGX_STOPS);
    let sigmoid = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return saturate(FROM_REC_2020 * pow(max(AGX_OUTSET * sigmoid, vec3f(TINY)), vec3f(AGX_GAMMA)));
}

// Blender's AgX, by Troy Sobotka and Eary Chow, from its published figures. These two matrices are
// written by row, so the colour goes on their left.
const BLENDER_INSET = mat3x3f(
    0.54481475, 0.37378740, 0.08139785,
    0.14041695, 0.75413755, 0.10544550,
    0.08881042, 0.17887175, 0.73231783,
);
const BLENDER_OUTSET = mat3x3f(
    1.96488739, -0.85598848, -0.10889891,
    -0.29931335, 1.32639795, -0.02708459,
    -0.16435273, -0.23818396, 1.40253670,
);
// The sigmoid passes through the pivot with this slope, and flattens over the toe's or shoulder's height.
const BLENDER_PIVOT = 0.48943709;
const BLENDER_SLOPE = 2.4;
const BLENDER_TOE = 0.56567561;
const BLENDER_SHOULDER = 0.71519829;
const BLENDER_GAMMA = 2.4;
// How much of the sigmoid's shift of hue is kept.
const BLENDER_HUE_SHIFT = 0.4;

fn blender_agx(light: vec3f) -> vec3f {
    let inset = max(light * BLENDER_INSET, vec3f(TINY));
    let x = log2(inset / MIDDLE_GREY) / AGX_STOPS;
    let height = select(vec3f(BLENDER_SHOULDER), vec3f(BLENDER_TOE), x < vec3f(0.0));
    let t = BLENDER_SLOPE * x / height;
    let sigmoid = BLENDER_PIVOT + height * t * pow(1.0 + abs(t) * sqrt(abs(t)), vec3f(-2.0 / 3.0));
    let color = pow(max(sigmoid, vec3f(TINY)), vec3f(BLENDER_GAMMA));

    let before = hue(inset);
    let shift = hue(color) - before;
    // `round` takes the short way round the colour wheel.
    return saturate(with_hue(color, before + BLENDER_HUE_SHIFT * (shift - round(shift))) * BLENDER_OUTSET);
}

// As in HSV, in turns from red.
fn hue(c: vec3f) -> f32 {
    let most = brightest(c);
    let range = max(most - min(c.r, min(c.g, c.b)), 1e-30);
    let sixths = (c.gbr - c.brg) / range + vec3f(0.0, 2.0, 4.0);
    return select(select(sixths.z, sixths.y, c.g == most), sixths.x, c.r == most) / 6.0;
}

// The colour whose hue is `turns`, and whose largest and smallest channels have the values of those of `c`.
fn with_hue(c: vec3f, turns: f32) -> vec3f {
    let pure = saturate(abs(fract(turns - vec3f(0.0, 1.0, 2.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return mix(vec3f(min(c.r, min(c.g, c.b))), vec3f(brightest(c)), pure);
}

// Khronos PBR Neutral. It takes off a dielectric's Fresnel reflection, and compresses only the peak.
const FRESNEL = 0.04;
const COMPRESSION_START = 0.8 - FRESNEL;
const DESATURATION = 0.15;

fn neutral(light: vec3f) -> vec3f {
    let darkest = min(min(light.r, min(light.g, light.b)), 2.0 * FRESNEL);
    let color = light - (darkest - darkest * darkest / (4.0 * FRESNEL));
    let peak = max(color.r, max(color.g, color.b));
    if peak <= COMPRESSION_START {
        return color;
    }
    let room = 1.0 - COMPRESSION_START;
    let compressed = 1.0 - room * room / (peak + room - COMPRESSION_START);
    return mix(vec3f(compressed), color * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

// Stephen Hill's fit to the ACES reference and output transforms, brightened as three.js does.
const ACES_IN = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
const ACES_OUT = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
const ACES_GAIN = 1.0 / 0.6;

fn aces(light: vec3f) -> vec3f {
    let v = ACES_IN * (light * ACES_GAIN);
    return saturate(ACES_OUT * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)));
}
