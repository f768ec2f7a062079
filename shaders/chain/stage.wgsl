// A full-size draw: read the source, and run the effects on it. output.wgsl is its last step.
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
    // What paper white is multiplied by, for an output in nits.
    white: f32,
    scaling: u32,
    // The scaling that an effect asks for instead, and how far that effect has faded in.
    effect_scaling: u32,
    effect_weight: f32,
    alpha: u32,
    dithers: u32,
}

@group(0) @binding(3) var<uniform> stage: Stage;
@group(0) @binding(4) var source: texture_2d<f32>;
// On a transparent output, the part of the source that earlier draws added as glow.
@group(0) @binding(5) var source_glow: texture_2d<f32>;

// ---- Joining effects
//
// An effect is a function of `input`, the picture before it. Nesting those calls would copy the
// whole chain into both sides of every on/off switch, so a warp runs twice instead. Back to front,
// `input` only notes which position is asked for. Front to back, it answers with the colour so
// far. The compiler drops the unused half of each run.

var<private> sample_uv: vec2f;
var<private> current_color: vec4f;

fn record_uv(uv: vec2f) -> vec4f {
    // Between separate passes, a read past the edge would get the last pixel. So it does here.
    sample_uv = clamp(uv, stage.inset, 1.0 - stage.inset);
    return current_color;
}

// ---- Fading
//
// Each effect has two weights. `x` is how far it has faded in. Where `y` is below 1, the effect
// cross-fades with the one before it: both get the same input, and their results are mixed by `y`.

// A colour, and the part of it that is glow.
struct Pixel {
    color: vec4f,
    glow: vec3f,
}

var<private> effect_input: Pixel;
var<private> effect_result: Pixel;

fn begin_effect(weights: vec4f) {
    if GENERAL && weights.y < 1.0 {
        current_color = effect_input.color;
        added_glow = effect_input.glow;
    }
    effect_input = Pixel(current_color, added_glow);
}

fn end_effect(color: vec4f, weights: vec4f) {
    current_color = color;
    if GENERAL {
        effect_result = fade(effect_result, Pixel(color, added_glow), weights.y);
        let faded = fade(effect_input, effect_result, weights.x);
        current_color = faded.color;
        added_glow = faded.glow;
    }
}

// A fade mixes c / (c + FADE_KNEE) instead of c. In a plain mix, a lamp would stay white until the very end.
const FADE_KNEE = 0.5;

fn fade(before: Pixel, after: Pixel, weight: f32) -> Pixel {
    if weight >= 1.0 {
        return after;
    }
    let towards = weight * (abs(before.color.rgb) + FADE_KNEE);
    let t = towards / (towards + (1.0 - weight) * (abs(after.color.rgb) + FADE_KNEE));
    return Pixel(mix(before.color, after.color, vec4f(t, weight)), mix(before.glow, after.glow, t));
}

fn fade_warp(before: vec2f, after: vec2f, weight: f32) -> vec2f {
    return select(after, mix(before, after, weight), GENERAL && weight < 1.0);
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
fn box_for(drawn_pixel: vec2f, scaling: u32) -> vec2f {
    var size = drawn_pixel;
    if scaling == LINEAR {
        size = max(drawn_pixel, vec2f(1.0));
    } else if scaling == NEAREST {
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
        color = vec4f(srgb_decode(color.rgb / max(coverage, MIN_ALPHA)) * coverage, color.a);
    }
    if GENERAL {
        added_glow = load_texel(source_glow, pixel);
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
    let pixel_uv = 1.0 / size;
    let area = (high.x - low.x) * (high.y - low.y);

    // Each pixel counts by how much of it is in the box. At 1:1 there is just one.
    var sum = vec4f(0.0);
    var glow = vec3f(0.0);
    var corner = low;
    loop {
        let pixel = floor(corner);
        let next = min(pixel + 1.0, high);
        let weight = (next.x - corner.x) * (next.y - corner.y) / area;
        let inside = clamp(pixel, vec2f(0.0), size - 1.0);
        sum += read_pixel(vec2i(inside), (inside + 0.5) * pixel_uv) * weight;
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
