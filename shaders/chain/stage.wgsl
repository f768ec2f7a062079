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

// Light counts for less in a fade as it passes this, or a lamp would stay white until the very end.
const FADE_KNEE = 0.5;

// An effect's result while the effect is only partly faded in.
fn fade(before: vec4f, after: vec4f, weight: f32) -> vec4f {
    let towards = weight * (abs(before.rgb) + FADE_KNEE);
    let share = vec4f(towards / (towards + (1.0 - weight) * (abs(after.rgb) + FADE_KNEE)), weight);
    return select(after, mix(before, after, share), FULL && weight < 1.0);
}

fn fade_warp(before: vec2f, after: vec2f, weight: f32) -> vec2f {
    return select(after, mix(before, after, weight), FULL && weight < 1.0);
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
