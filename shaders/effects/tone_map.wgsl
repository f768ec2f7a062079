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

// Every curve is flat long before this, and squares of it stay finite.
const BRIGHTEST = 1e9;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let light = clamp(max(color.rgb, vec3f(0.0)) * params.exposure, vec3f(0.0), vec3f(BRIGHTEST));
    switch params.curve {
        case AGX: { return vec4f(agx(light), color.a); }
        case NEUTRAL: { return vec4f(neutral(light), color.a); }
        case ACES: { return vec4f(aces(light), color.a); }
        case REINHARD: { return vec4f(light / (1.0 + light), color.a); }
        default: { return vec4f(light, color.a); }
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
