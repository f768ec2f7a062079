// The sum that makes one texel of a prefilter. This file is appended to each of the prefilter's entry points.

struct Prefilter {
    bright: Bright,
    // The weights of four pixels along a side of the square that each texel sums. A side of eight repeats
    // them backwards.
    weights: vec4f,
    // The length of that side.
    width: i32,
    // A pixel with no channel above this is under the threshold, whatever the metric.
    dark_up_to: f32,
    // A pixel with no channel above this glows with all its light. It is 0 if there is any threshold.
    whole_up_to: f32,
}

// One texel of the result. `centre` is its centre, in the picture's pixels.
fn sum_bright_parts(image: texture_2d<f32>, view: View, centre: vec2f, settings: Prefilter, gain: f32, is_encoded: bool) -> vec4f {
    let test = pixel_test(settings, gain, is_encoded);
    let top_left = vec2i(centre) - settings.width / 2;
    // Four columns are read, even for a width of 1.
    let leaves_view = any((top_left < vec2i(0)) | (top_left > view.size - max(settings.width, 4)));
    var sum = vec3f(0.0);
    // A block is 4x4 pixels. The square is either one block, or four. The prelude says why the loops
    // test at their ends.
    for (var block = 0; ; block++) {
        let is_right = (block & 1) != 0;
        let is_lower = block > 1;
        let first = view.origin + top_left + 4 * vec2i(i32(is_right), i32(is_lower));
        var columns = first.x + vec4i(0, 1, 2, 3);
        var rows = first.y + vec4i(0, 1, 2, 3);
        if leaves_view {
            columns = mirrored(columns, view.origin.x, view.size.x);
            rows = mirrored(rows, view.origin.y, view.size.y);
        }
        let column_weights = select(settings.weights, settings.weights.wzyx, is_right);
        var row_weights = select(settings.weights, settings.weights.wzyx, is_lower);
        for (var y = 0; ; y++) {
            var pixels = load_four(image, columns, rows.x);
            sum = add_four_pixels(sum, &pixels, column_weights, row_weights.x, test);
            if y + 1 >= min(settings.width, 4) {
                break;
            }
            // Bring the next row to the front.
            rows = rows.yzww;
            row_weights = row_weights.yzww;
        }
        if settings.width <= 4 || block == 3 {
            break;
        }
    }
    // `store` rounds the light for a half-float target.
    return store(sum * gain);
}

// A prefilter's threshold, in the terms of the pixels as they are stored.
struct PixelTest {
    bright: Bright,
    // To compare with the prelude's `largest_bits`.
    dark_bits: u32,
    whole_bits: u32,
    is_encoded: bool,
}

fn pixel_test(settings: Prefilter, gain: f32, is_encoded: bool) -> PixelTest {
    // The exposure and the decoding are undone once, here. The third channel is unused.
    let light = vec3f(settings.dark_up_to, settings.whole_up_to, 0.0) / gain;
    let bits = bitcast<vec3u>(select(light, srgb_encode(light), is_encoded));
    return PixelTest(before_exposure(settings.bright, gain), bits.x, bits.y, is_encoded);
}

// The pixels are the matrix's columns. The functions below take it by pointer, for the sake of Qualcomm's drivers.
fn load_four(image: texture_2d<f32>, columns: vec4i, row: i32) -> mat4x3f {
    return mat4x3f(
        textureLoad(image, vec2i(columns.x, row), 0).rgb,
        textureLoad(image, vec2i(columns.y, row), 0).rgb,
        textureLoad(image, vec2i(columns.z, row), 0).rgb,
        textureLoad(image, vec2i(columns.w, row), 0).rgb,
    );
}

fn add_four_pixels(sum: vec3f, pixels: ptr<function, mat4x3f>, column_weights: vec4f, row_weight: f32, test: PixelTest) -> vec3f {
    let peak_bits = max(
        max(largest_bits((*pixels)[0]), largest_bits((*pixels)[1])),
        max(largest_bits((*pixels)[2]), largest_bits((*pixels)[3])),
    );
    var new_sum = sum;
    // Most of a picture is under the threshold, and needs no more work than finding that out.
    if peak_bits > test.dark_bits {
        turn_to_light(pixels, peak_bits, test.is_encoded);
        var weights = column_weights;
        if peak_bits > test.whole_bits {
            weights *= bright_shares(brightness_of(pixels, test.bright), test.bright);
        }
        // A matrix times a vector is a weighted sum of the matrix's columns.
        new_sum += row_weight * (*pixels * weights);
    }
    return new_sum;
}

// Four columns or rows of the texture. One that is past the view's edge is reflected back inside.
fn mirrored(pixels: vec4i, origin: i32, size: i32) -> vec4i {
    let centres = vec4f(pixels - origin) + 0.5;
    return origin + vec4i(vec4f(mirror(centres.xy, vec2f(f32(size))), mirror(centres.zw, vec2f(f32(size)))));
}

fn brightness_of(lights: ptr<function, mat4x3f>, bright: Bright) -> vec4f {
    var brightness = vec4f(brightest((*lights)[0]), brightest((*lights)[1]), brightest((*lights)[2]), brightest((*lights)[3]));
    if bright.by_brightest == 0u {
        brightness = bright.weights * *lights;
    }
    return brightness;
}

// Makes four pixels linear light. NaN and negative channels become 0, since one NaN would spread through the whole blur.
fn turn_to_light(p: ptr<function, mat4x3f>, peak_bits: u32, is_encoded: bool) {
    if peak_bits > bitcast<u32>(BRIGHTEST_LIGHT) {
        *p = mat4x3f(sanitize_light((*p)[0]), sanitize_light((*p)[1]), sanitize_light((*p)[2]), sanitize_light((*p)[3]));
    }
    if is_encoded {
        *p = mat4x3f(srgb_decode((*p)[0]), srgb_decode((*p)[1]), srgb_decode((*p)[2]), srgb_decode((*p)[3]));
    }
}
