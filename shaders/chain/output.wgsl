// The last step of a full-size draw, after stage.wgsl: alpha, gamut, encoding and dither.

// In the order of `AlphaStep`.
const OPAQUE = 0u;
const PREMULTIPLIED = 1u;
const COVERING = 2u;
const MASKED = 3u;
const STRAIGHT = 4u;
const GLOW_ALONE = 5u;

const MIN_ALPHA = 1e-6;
// A surface is taken to be no brighter than this. Any more light is a flame or a glow.
const BRIGHTEST_SURFACE = 16.0;

// Just short of a whole code, so that an exact code survives the rounding of earlier passes.
const DITHER_WIDTH = 0.72;
// The R2 sequence (Roberts, 2018): its values spread evenly over any small patch.
const R2 = vec2f(0.7548776662, 0.5698402910);

fn is_transparent() -> bool {
    return GENERAL && stage.alpha != OPAQUE;
}

// From Rec. 709's primaries, by column.
const TO_DISPLAY_P3 = mat3x3f(0.822462, 0.033194, 0.017083, 0.177538, 0.966806, 0.072397, 0.0, 0.0, 0.910520);
const TO_REC_2020 = mat3x3f(0.627404, 0.069097, 0.016391, 0.329283, 0.919540, 0.088013, 0.043313, 0.011362, 0.895595);

// SMPTE ST 2084. 1 is 10,000 nits.
fn pq_encode(light: vec3f) -> vec3f {
    const M1 = 2610.0 / 16384.0;
    const M2 = 2523.0 / 32.0;
    const C = vec3f(3424.0, 2413.0 * 32.0, 2392.0 * 32.0) / 4096.0;
    let y = pow(clamp(light, vec3f(1e-30), vec3f(1.0)), vec3f(M1));
    return pow((C.x + C.y * y) / (1.0 + C.z * y), vec3f(M2));
}

// The colour as the target will hold it.
fn encode(color: vec4f) -> vec4f {
    var light = select(color.rgb, color.rgb * stage.white, IS_SCRGB || IS_PQ);
    // A format of codes clips at 1 anyway.
    light = max(select(cap(light, LARGEST), light, CODES > 0.0), vec3f(-LARGEST));
    light = select(light, TO_DISPLAY_P3 * light, IS_P3);
    if IS_PQ {
        light = pq_encode(TO_REC_2020 * light);
    } else if IS_EXTENDED {
        light = sign(light) * srgb_encode(abs(light));
    } else if ENCODES || HARDWARE_ENCODES {
        light = srgb_encode(light);
    }
    return vec4f(light, clamp(color.a, -LARGEST, LARGEST));
}

// Runs the remaining effects, and encodes.
//
// A curve must not see premultiplied colour. On a transparent output, a partly covered pixel is two
// areas: one shows the surface under the glow, and the other the glow alone. Each goes through by itself.
fn finish(color: vec4f) -> vec4f {
    let coverage = saturate(color.a);
    let surface = cap(color.rgb - min(added_glow, color.rgb), BRIGHTEST_SURFACE * coverage);
    let glow = color.rgb - surface;
    let straight = vec4f(surface / max(coverage, MIN_ALPHA) + glow, 1.0);
    let covered = encode(on_output(select(color, straight, is_transparent())));
    if !is_transparent() {
        return covered;
    }

    let uncovered = encode(on_output(vec4f(glow, 0.0)));
    if stage.alpha == GLOW_ALONE {
        return uncovered;
    }
    var mixed = mix(uncovered, covered, coverage);
    if stage.alpha == MASKED {
        return vec4f(covered.rgb, mixed.a);
    }
    if stage.alpha != PREMULTIPLIED {
        // A compositor takes no premultiplied colour above its alpha.
        mixed.a = max(mixed.a, saturate(brightest(mixed.rgb)));
    }
    if stage.alpha == STRAIGHT {
        return vec4f(mixed.rgb / max(mixed.a, MIN_ALPHA), mixed.a);
    }
    return mixed;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    if BLENDS {
        // The hardware adds the source's share, so only the effect's own light is drawn.
        return on_source(vec4f(0.0), in.uv);
    }
    var uv = in.uv;
    if RESAMPLES {
        uv = (uv - stage.picture_corner) * stage.picture_scale;
        // The host's viewport may be of any size. The step to the next pixel tells.
        let drawn_pixel = abs(vec2f(dpdx(uv.x), dpdy(uv.y))) * vec2f(stage.source.size);
        box = mix(box_for(drawn_pixel, stage.scaling), box_for(drawn_pixel, stage.effect_scaling), stage.effect_weight);
    }
    var stored = finish(read_picture(uv));
    if CODES > 0.0 {
        let noise = select(0.0, fract(dot(floor(in.position.xy), R2)) - 0.5, stage.dithers != 0u);
        var dithered = round(stored.rgb * CODES + noise * DITHER_WIDTH) / CODES;
        if GENERAL && stage.alpha == COVERING {
            dithered = min(dithered, vec3f(round(stored.a * CODES) / CODES));
        }
        stored = vec4f(dithered, stored.a);
    }
    if RESAMPLES && any(saturate(uv) != uv) {
        stored = vec4f(0.0, 0.0, 0.0, f32(!is_transparent()));
    }
    if HARDWARE_ENCODES {
        // The hardware will encode it again.
        return vec4f(srgb_decode(stored.rgb), stored.a);
    }
    return stored;
}
