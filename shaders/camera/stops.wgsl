// A pixel's brightness, as local exposure measures it. This file is appended to guided_filter.wgsl and to
// local_exposure.wgsl, which must measure alike.

// These weights give a colour's luminance over that of middle grey.
const TO_MIDDLE_GREYS = vec3f(0.2126, 0.7152, 0.0722) / 0.18;
// Brightness is limited, so that the edge of a lamp or of pure black does not outweigh all else in a region.
const DARKEST = 1.0 / 4096.0;
const BRIGHTEST = 256.0;

fn to_stops(middle_greys: f32) -> f32 {
    return log2(clamp(middle_greys, DARKEST, BRIGHTEST));
}
