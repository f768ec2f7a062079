// A full-size draw. The text after this file defines `fn picture(uv: vec2f) -> vec4f` and
// `const CAN_DITHER`; the constants that describe the formats come before it, from stage.rs.

struct Stage {
    source: View,
    scene_size: vec2f,
    output_size: vec2f,
    nearest: u32,
    dither: u32,
    cover_glow: u32,
}

@group(0) @binding(0) var<uniform> stage: Stage;

const DECODING = select(select(0u, SRGB_AGAIN, HARDWARE_DECODES && CAN_DITHER), SRGB, DECODES);
// Just short of a whole code, so that an exact code survives the rounding of earlier passes.
const DITHER_WIDTH = 0.72;
// The R2 sequence (Roberts, 2018): its values spread evenly over any small patch.
const R2 = vec2f(0.7548776662, 0.5698402910);

// Without FULL, each pixel reads only the source pixel at its own position.
var<private> own_pixel: vec2i;

// Where the picture at `uv` is read. Under nearest scaling, that is a source pixel's centre.
fn snap(uv: vec2f) -> vec2f {
    if FULL && stage.nearest != 0u {
        let size = vec2f(stage.source.size);
        return (floor(uv * size) + 0.5) / size;
    }
    return uv;
}

fn read_source(uv: vec2f) -> vec4f {
    if !FULL {
        return decoded(textureLoad(source, own_pixel, 0), DECODING);
    }
    if stage.nearest != 0u {
        return read_nearest(source, stage.source, uv, DECODING);
    }
    return read_linear(source, stage.source, uv, DECODING);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    own_pixel = vec2i(in.position.xy);
    var color = clamp(picture(in.uv), vec4f(-LARGEST), vec4f(LARGEST));
    let dithers = CAN_DITHER && EIGHT_BIT && stage.dither != 0u;
    let covers = FULL && stage.cover_glow != 0u;

    // The colour as the target will hold it.
    var stored = color.rgb;
    if ENCODES || (HARDWARE_ENCODES && (dithers || covers)) {
        stored = srgb_encode(stored);
    }
    if dithers {
        let noise = fract(dot(floor(in.position.xy), R2)) - 0.5;
        stored = round(stored * CODES + noise * DITHER_WIDTH) / CODES;
    }
    if covers {
        // A compositor takes no premultiplied colour above its alpha.
        color.a = max(color.a, saturate(max(stored.r, max(stored.g, stored.b))));
    }

    if !HARDWARE_ENCODES {
        return vec4f(stored, color.a);
    }
    if dithers {
        return vec4f(srgb_decode(stored), color.a);
    }
    return color;
}

