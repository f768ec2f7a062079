// The sum that makes one texel of a prefilter. This file is appended to each of the prefilter's entry points.
//
// The texel sums a square of pixels. Along each side those make up to four pairs, and the square is read one *quad*
// of 2x2 pixels at a time.

struct Prefilter {
    bright: Bright,
    // The weight of each pair's first pixel, and that of its second.
    first_weights: vec4f,
    second_weights: vec4f,
    // The length of a side.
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
    // A whole pair is read, even for a width of 1.
    let leaves_view = any((top_left < vec2i(0)) | (top_left > view.size - max(settings.width, 2)));
    var sum = vec3f(0.0);
    var down = Weights(settings.first_weights, settings.second_weights);
    // The prelude says why the loops test at their ends.
    for (var y = 0; ; y += 2) {
        let rows = pair_at(top_left.y + y, view.origin.y, view.size.y, leaves_view);
        var across = Weights(settings.first_weights, settings.second_weights);
        for (var x = 0; ; x += 2) {
            let columns = pair_at(top_left.x + x, view.origin.x, view.size.x, leaves_view);
            var pixels = load_quad(image, columns, rows);
            sum = add_quad(sum, &pixels, front(across), front(down), test);
            if x + 2 >= settings.width {
                break;
            }
            across = advance(across);
        }
        if y + 2 >= settings.width {
            break;
        }
        down = advance(down);
    }
    // `store` rounds the light for a half-float target.
    return store(sum * gain);
}

// The pairs' weights as a queue, since indexing by a variable is slow.
struct Weights {
    firsts: vec4f,
    seconds: vec4f,
}

fn front(weights: Weights) -> vec2f {
    return vec2f(weights.firsts.x, weights.seconds.x);
}

fn advance(weights: Weights) -> Weights {
    return Weights(weights.firsts.yzww, weights.seconds.yzww);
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
fn load_quad(image: texture_2d<f32>, columns: vec2i, rows: vec2i) -> mat4x3f {
    return mat4x3f(
        textureLoad(image, vec2i(columns.x, rows.x), 0).rgb,
        textureLoad(image, vec2i(columns.y, rows.x), 0).rgb,
        textureLoad(image, vec2i(columns.x, rows.y), 0).rgb,
        textureLoad(image, vec2i(columns.y, rows.y), 0).rgb,
    );
}

fn add_quad(sum: vec3f, pixels: ptr<function, mat4x3f>, across: vec2f, down: vec2f, test: PixelTest) -> vec3f {
    let peak_bits = max(
        max(largest_bits((*pixels)[0]), largest_bits((*pixels)[1])),
        max(largest_bits((*pixels)[2]), largest_bits((*pixels)[3])),
    );
    var new_sum = sum;
    // Most of a picture is under the threshold, and needs no more work than finding that out.
    if peak_bits > test.dark_bits {
        turn_to_light(pixels, peak_bits, test.is_encoded);
        var weights = across.xyxy * down.xxyy;
        if peak_bits > test.whole_bits {
            weights *= bright_shares(brightness_of(pixels, test.bright), test.bright);
        }
        // A matrix times a vector is a weighted sum of the matrix's columns.
        new_sum += *pixels * weights;
    }
    return new_sum;
}

// Two neighbouring columns or rows of the view, as those of the texture. One that is past the view's edge is
// reflected back inside.
fn pair_at(first: i32, origin: i32, size: i32, may_leave_view: bool) -> vec2i {
    var pair = vec2i(first, first + 1);
    if may_leave_view {
        pair = vec2i(mirror(vec2f(pair) + 0.5, vec2f(f32(size))));
    }
    return origin + pair;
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
