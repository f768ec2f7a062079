// A full-size draw: read the source, run the effects on it, and encode for the target.
//
// The chain writes the rest: the constants that describe the formats and the variant, and the
// three functions that call the effects.
//
//   on_source(color, uv)    runs the effects that work on the source's own pixels, such as bloom
//   read_picture(uv)        finds where the warps want to read, and reads there
//   on_output(color)        runs the other effects, once for each pixel drawn

struct Stage {
    source: View,
    // From the viewport's UV to the picture's. They differ where there are bars.
    picture_corner: vec2f,
    picture_scale: vec2f,
    // Half a pixel, as a UV.
    inset: vec2f,
    scaling: u32,
    alpha: u32,
    dithers: u32,
}

@group(0) @binding(2) var<uniform> stage: Stage;
@group(0) @binding(3) var source: texture_2d<f32>;

// ---- Joining effects
//
// An effect is a function of `input`, the picture before it. Nesting those calls would copy the
// whole chain into both sides of every on/off switch, so a warp runs twice instead. Back to front,
// `input` only notes which position is asked for. Front to back, it answers with the colour so
// far. The compiler drops the unused half of each run.

var<private> asked: vec2f;
var<private> answer: vec4f;

fn ask(uv: vec2f) -> vec4f {
    // Between separate passes, a read past the edge would get the last pixel. So it does here.
    asked = clamp(uv, stage.inset, 1.0 - stage.inset);
    return answer;
}

// ---- Reading the source

// In the order of `Scaling`.
const LINEAR = 0u;
const NEAREST = 1u;

// Past this, shrinking skips pixels rather than stall the GPU.
const WIDEST_BOX = 128.0;

// The size, in source pixels, of the box that one read averages.
var<private> box: vec2f;

// Every scaling is a box filter. A box of one source pixel is bilinear filtering, one of no size
// takes the nearest pixel, and one as large as the pixel drawn gives each source pixel its exact share.
fn box_for(drawn_pixel: vec2f) -> vec2f {
    var size = drawn_pixel;
    if stage.scaling == LINEAR {
        size = max(drawn_pixel, vec2f(1.0));
    } else if stage.scaling == NEAREST {
        size = select(vec2f(0.0), drawn_pixel, snap(drawn_pixel) > vec2f(1.0));
    }
    return min(size, vec2f(WIDEST_BOX));
}

fn read_pixel(pixel: vec2i, uv: vec2f) -> vec4f {
    var color = sanitize(textureLoad(source, stage.source.origin + pixel, 0));
    if HARDWARE_DECODES {
        // Hardware may decode half a code out, which dither would show. This finds the code again.
        color = vec4f(srgb_decode(round(srgb_encode(color.rgb) * 255.0) / 255.0), color.a);
    }
    if DECODES {
        // Such a texture was blended as codes, so it is the codes that are premultiplied.
        let coverage = select(1.0, max(color.a, brightest(color.rgb)), is_transparent());
        color = vec4f(srgb_decode(color.rgb / max(coverage, LEAST_ALPHA)) * coverage, color.a);
    }
    return on_source(color, uv);
}

fn read_source(uv: vec2f) -> vec4f {
    let size = vec2f(stage.source.size);
    if !RESAMPLES {
        return read_pixel(vec2i(uv * size), uv);
    }
    let centre = saturate(uv) * size;
    let low = snap(centre - box / 2.0);
    let high = max(snap(centre + box / 2.0), low + 1.0 / SUBPIXEL_STEPS);
    let area = (high.x - low.x) * (high.y - low.y);
    let texel = 1.0 / size;

    // Each pixel counts by how much of it is in the box. At 1:1 there is just one.
    var sum = vec4f(0.0);
    var glow = vec3f(0.0);
    var corner = low;
    loop {
        let pixel = floor(corner);
        let next = min(pixel + 1.0, high);
        let weight = (next.x - corner.x) * (next.y - corner.y) / area;
        let inside = clamp(pixel, vec2f(0.0), size - 1.0);
        added_glow = vec3f(0.0);
        sum += read_pixel(vec2i(inside), (inside + 0.5) * texel) * weight;
        glow += added_glow * weight;
        // Step along the row, and then down.
        corner = select(vec2f(low.x, next.y), vec2f(next.x, corner.y), next.x < high.x);
        if !(corner.y < high.y) {
            break;
        }
    }
    added_glow = glow;
    return sum;
}

// ---- The last step: alpha, encoding and dither

// In the order of `AlphaStep`.
const OPAQUE = 0u;
const PREMULTIPLIED = 1u;
const COVERING = 2u;
const STRAIGHT = 3u;
const STRAIGHT_COVERING = 4u;

const LEAST_ALPHA = 1e-6;
// A surface is taken to be no brighter than this. Any more light is a flame or a glow.
const BRIGHTEST_SURFACE = 16.0;

// Just short of a whole code, so that an exact code survives the rounding of earlier passes.
const DITHER_WIDTH = 0.72;
// The R2 sequence (Roberts, 2018): its values spread evenly over any small patch.
const R2 = vec2f(0.7548776662, 0.5698402910);

fn is_transparent() -> bool {
    return FULL && stage.alpha != OPAQUE;
}

// The colour as the target will hold it.
fn encode(color: vec4f) -> vec4f {
    // A format of codes clips at 1 anyway.
    let light = max(select(cap(color.rgb, LARGEST), color.rgb, CODES > 0.0), vec3f(-LARGEST));
    let alpha = clamp(color.a, -LARGEST, LARGEST);
    if ENCODES || HARDWARE_ENCODES {
        return vec4f(srgb_encode(light), alpha);
    }
    return vec4f(light, alpha);
}

// A curve must not see premultiplied colour. A partly covered pixel is two areas: one shows the
// surface under the glow, and the other the glow alone. Each goes through the effects by itself.
fn transparent(color: vec4f) -> vec4f {
    let coverage = saturate(color.a);
    let surface = cap(color.rgb - added_glow, BRIGHTEST_SURFACE * coverage);
    let glow = color.rgb - surface;
    let covered = encode(on_output(vec4f(surface / max(coverage, LEAST_ALPHA) + glow, 1.0)));
    let uncovered = encode(on_output(vec4f(glow, 0.0)));

    var mixed = mix(uncovered, covered, coverage);
    if stage.alpha == STRAIGHT {
        return vec4f(covered.rgb, mixed.a);
    }
    if stage.alpha != PREMULTIPLIED {
        // A compositor takes no premultiplied colour above its alpha.
        mixed.a = max(mixed.a, saturate(brightest(mixed.rgb)));
    }
    if stage.alpha == STRAIGHT_COVERING {
        return vec4f(mixed.rgb / max(mixed.a, LEAST_ALPHA), mixed.a);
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
        box = box_for(abs(vec2f(dpdx(uv.x), dpdy(uv.y))) * vec2f(stage.source.size));
    }
    let color = read_picture(uv);

    var stored: vec4f;
    if is_transparent() {
        stored = transparent(color);
    } else {
        stored = encode(on_output(color));
    }
    if CODES > 0.0 {
        let noise = select(0.0, fract(dot(floor(in.position.xy), R2)) - 0.5, stage.dithers != 0u);
        var dithered = round(stored.rgb * CODES + noise * DITHER_WIDTH) / CODES;
        if FULL && stage.alpha == COVERING {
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
