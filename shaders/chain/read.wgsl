// Reading a draw's source, as linear light. Scaling is only a read that averages some pixels.
//
// Every scaling but that of lanczos.wgsl is a box filter. A box of one source pixel is bilinear filtering, one of no size
// takes the nearest pixel, and one as large as the drawn pixel gives each source pixel its exact share.

// Past this, shrinking skips pixels rather than stall the GPU.
const WIDEST_BOX = 128.0;

// Stands for no tap. It is negative, so it fails the test for an ordinary colour in `read_image`.
const NOT_READ = vec4f(-1.0);

// In source pixels.
var<private> box: vec2f;

fn choose_box(uv: vec2f) {
    // The host's viewport may be of any size. The step to the next pixel tells.
    let drawn_pixel = abs(vec2f(dpdx(uv.x), dpdy(uv.y))) * draw.source_size;
    let side = draw.enlarging_box;
    let enlarging = side.x + side.y * drawn_pixel;
    let is_shrinking = snap(drawn_pixel) > vec2f(1.0);
    box = min(select(enlarging, drawn_pixel, is_shrinking), vec2f(WIDEST_BOX));
}

fn read_image(image: texture_2d<f32>, uv: vec2f, filters: bool) -> vec4f {
    if !filters {
        return read_pixel(image, vec2i(uv * draw.source_size));
    }
    // A warp may give any UV. Fast math may let a NaN through `saturate`, but not through a test of its bits.
    let centre = select(vec2f(0.0), saturate(uv), bitcast<vec2u>(uv) <= vec2u(INFINITY_BITS)) * draw.source_size;
    // The hardware's bilinear filter is a box of one pixel. At a pixel's very centre, `average_box` reads
    // that pixel exactly, and the hardware may not.
    let snapped = snap(centre);
    var color = NOT_READ;
    if CAN_FILTER & (choices.can_tap != 0u) & all(box == vec2f(1.0)) & any(fract(snapped) != vec2f(0.5)) {
        color = textureSampleLevel(image, source_sampler, snapped / draw.source_size, 0.0);
    }
    // The hardware also smears a NaN, so only an ordinary result counts.
    if max(largest_bits(color.rgb), bitcast<u32>(color.a)) >= INFINITY_BITS {
        color = average_box(image, centre);
    }
    return color;
}

// Each pixel counts by how much of it is in the box.
fn average_box(image: texture_2d<f32>, centre: vec2f) -> vec4f {
    let low = snap(centre - box / 2.0);
    let high = max(snap(centre + box / 2.0), low + 1.0 / SUBPIXEL_STEPS);
    let area = (high.x - low.x) * (high.y - low.y);
    var sum = vec4f(0.0);
    var corner = low;
    loop {
        let pixel = floor(corner);
        let next = min(pixel + 1.0, high);
        let weight = (next.x - corner.x) * (next.y - corner.y) / area;
        sum += read_pixel(image, vec2i(clamp(pixel, vec2f(0.0), draw.source_size - 1.0))) * weight;
        // Step along the row, and then down.
        corner = select(vec2f(low.x, next.y), vec2f(next.x, corner.y), next.x < high.x);
        if !(corner.y < high.y) {
            break;
        }
    }
    return sum;
}

// ---- Decoding

// What `choices.decoder` can be, other than 0 for none. formats.rs explains them.
const FROM_CODES = 1u;
const FROM_HARDWARE = 2u;
const FROM_COMPRESSED = 3u;
const FROM_ROOTS = 4u;

// The constants come first, so that a general module has only the decoders that its formats can need.
fn read_pixel(image: texture_2d<f32>, pixel: vec2i) -> vec4f {
    var color = sanitize(textureLoad(image, draw.source_origin + pixel, 0));
    if SCENE_DECODER == FROM_CODES && choices.decoder == FROM_CODES {
        color = from_codes(color);
    } else if SCENE_DECODER == FROM_HARDWARE && choices.decoder == FROM_HARDWARE {
        color = from_hardware(color);
    } else if COMPRESSES && choices.decoder == FROM_COMPRESSED {
        color = from_srgb(color);
    }
    return color;
}

fn from_srgb(stored: vec4f) -> vec4f {
    return vec4f(srgb_decode(stored.rgb), stored.a);
}

// The hardware may decode an 8-bit texture half a code out, which dither would show. This finds the code again.
fn from_hardware(decoded: vec4f) -> vec4f {
    return vec4f(srgb_decode(round(srgb_encode(decoded.rgb) * 255.0) / 255.0), decoded.a);
}
