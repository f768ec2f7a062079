// Tone curves, from linear Rec. 709 to linear Rec. 709 between 0 and 1. Matrices are by column.

struct Params {
    curve: u32,
    // Never negative.
    exposure: f32,
    // Not 0 if the display can go above white, and there is a curve.
    fills_headroom: u32,
}

// What `curve` can be. Any other number is no curve.
const AGX = 0u;
const NEUTRAL = 1u;
const ACES = 2u;
const REINHARD = 3u;
const BLENDER_AGX = 5u;
const ACES_FILM = 6u;

// Every curve is flat long before this, and squares of it stay finite.
const BRIGHTEST = 1e9;

const MIDDLE_GREY = 0.18;
// On an HDR display, highlights start at middle grey, and ease in over this much more light.
const HEADROOM_KNEE = 1.0;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let light = clamp(color.rgb * params.exposure, vec3f(0.0), vec3f(BRIGHTEST));
    // On an HDR display, the highlights go through the curve a second time, to fill the room above
    // white. So the mid-tones stay as they were, and the sum never falls or passes the peak.
    // This is curve(light) + curve(highlights) * (headroom - 1). It is a loop so that `curve` is called from
    // one place, and the compiler does not inline every curve twice.
    var shown = vec3f(0.0);
    var part = light;
    var weight = 1.0;
    for (var is_second = false; ; is_second = true) {
        shown += curve(part, params.curve) * weight;
        if is_second | (params.fills_headroom == 0u) {
            break;
        }
        // Bloom's threshold picks the highlights out: by the brightest channel, with a knee and no limit.
        let above_grey = Bright(vec3f(), 1u, MIDDLE_GREY, HEADROOM_KNEE, 0.5 / HEADROOM_KNEE, BRIGHTEST);
        part = bright_part(light, above_grey) / headroom();
        weight = headroom() - 1.0;
    }
    return vec4f(shown, color.a);
}

// These `if`s compile faster than a `switch` whose cases return.
fn curve(light: vec3f, choice: u32) -> vec3f {
    var shown = light;
    if choice == AGX {
        shown = agx(light);
    } else if choice == NEUTRAL {
        shown = neutral(light);
    } else if choice == ACES {
        shown = aces(light);
    } else if choice == BLENDER_AGX {
        shown = blender_agx(light);
    } else if choice == ACES_FILM {
        shown = aces_film(light);
    } else if choice == REINHARD {
        shown = light / (1.0 + light);
    }
    return shown;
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
    let inset = max(AGX_INSET * TO_REC_2020 * light, vec3f(TINY));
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
    // The height above the pivot that a straight line would give, and the sigmoid's bending of it.
    let straight = (log2(inset) - log2(MIDDLE_GREY)) * (BLENDER_SLOPE / AGX_STOPS);
    let t = abs(straight) * select(vec3f(1.0 / BLENDER_SHOULDER), vec3f(1.0 / BLENDER_TOE), straight < vec3f(0.0));
    let sigmoid = BLENDER_PIVOT + straight * pow(1.0 + t * sqrt(t), vec3f(-2.0 / 3.0));
    let color = pow(max(sigmoid, vec3f(TINY)), vec3f(BLENDER_GAMMA));
    // Both colours have the same largest and smallest channels, in the same order, so mixing them mixes only the hue.
    return saturate(mix(with_hue_of(inset, color), color, BLENDER_HUE_SHIFT) * BLENDER_OUTSET);
}

// The colour that has the HSV hue of `model`, and the largest and smallest channels of `color`. The hue
// says where the middle channel lies between those two.
fn with_hue_of(model: vec3f, color: vec3f) -> vec3f {
    let scale = (brightest(color) - darkest(color)) / max(brightest(model) - darkest(model), TINY * TINY);
    return darkest(color) + (model - darkest(model)) * scale;
}

fn darkest(color: vec3f) -> f32 {
    return min(color.r, min(color.g, color.b));
}

// Khronos PBR Neutral. It takes off a dielectric's Fresnel reflection, and compresses only the peak.
const FRESNEL = 0.04;
const COMPRESSION_START = 0.8 - FRESNEL;
const DESATURATION = 0.15;

fn neutral(light: vec3f) -> vec3f {
    let least = min(darkest(light), 2.0 * FRESNEL);
    let color = light - (least - least * least / (4.0 * FRESNEL));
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

// Krzysztof Narkowicz's fit to the same transforms' curve for greys, used on each channel (2016). It reaches 1 at 7.2.
fn aces_film(light: vec3f) -> vec3f {
    return saturate(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14));
}
