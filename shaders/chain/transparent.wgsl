// A draw for an output whose alpha is coverage. opaque.wgsl defines the same names.
//
// The picture is premultiplied, and a curve must not see premultiplied colour. So a partly covered
// pixel is taken as two areas: one shows the surface under the glow, and the other the glow alone.
// The colour effects run on each by itself. For that, the glow is kept apart from the first draw to the last.

const ALPHA_IS_COVERAGE = true;
const BAR_COLOR = vec4f(0.0);

// What `draw.transparency` can be.
const PREMULTIPLIED = 1u;
const STRAIGHT = 2u;
const MASKED = 3u;

const MIN_ALPHA = 1e-6;
// A surface is taken to be no brighter than this. Any more light is a flame or a glow.
const BRIGHTEST_SURFACE = 16.0;

// The part of `source` that earlier draws added as glow.
@group(0) @binding(6) var source_glow: texture_2d<f32>;

// For an sRGB scene that the hardware does not decode. The host blended its codes, so it is the codes that
// are premultiplied.
fn from_codes(stored: vec4f) -> vec4f {
    let coverage = max(stored.a, brightest(stored.rgb));
    return vec4f(srgb_decode(stored.rgb / max(coverage, MIN_ALPHA)) * coverage, stored.a);
}

var<private> reads_so_far: f32;

fn read(uv: vec2f, filters: bool) -> vec4f {
    if choices.source_has_glow != 0u {
        // An effect may read many times, and weigh its reads in any way. The mean of their glows favours none.
        reads_so_far += 1.0;
        added_glow = mix(added_glow, read_image(source_glow, uv, filters).rgb, 1.0 / reads_so_far);
    }
    return read_image(source, uv, filters);
}

fn read_enlarged(uv: vec2f) -> vec4f {
    added_glow = lanczos(source_glow, uv).rgb;
    return lanczos(source, uv);
}

// ---- The glow fades in with the effect that adds it

var<private> glow_in_input: vec3f;
var<private> glow_of_cross_fade: vec3f;

fn begin_effect() {
    reads_so_far = 0.0;
    glow_in_input = added_glow;
}

fn end_effect(result: vec4f, mixing: Mixing) {
    if mixing.mode == MIX {
        let before = select(glow_in_input, glow_of_cross_fade, mixing.with_previous != 0u);
        glow_of_cross_fade = mix(before, added_glow, fade_in(result, mixing));
        added_glow = select(glow_of_cross_fade, glow_in_input, mixing.with_next != 0u);
    } else {
        current_color = result;
    }
}

// ---- The two areas

// Which area the colour effects are running on, and the share of the pixel that is covered.
var<private> is_covered_area: bool;
var<private> pixel_coverage: f32;

// That area's own colour, from the whole pixel's.
fn to_straight(color: vec4f) -> vec4f {
    pixel_coverage = saturate(color.a);
    let surface = cap(color.rgb - min(added_glow, color.rgb), BRIGHTEST_SURFACE * pixel_coverage);
    let glow = color.rgb - surface;
    return select(vec4f(glow, 0.0), vec4f(surface / max(pixel_coverage, MIN_ALPHA) + glow, 1.0), is_covered_area);
}

struct Areas {
    covered: vec4f,
    uncovered: vec4f,
}

fn run_on_each_area() -> Areas {
    let whole = current_color;
    let glow = added_glow;
    return Areas(run_on_area(true, whole, glow), run_on_area(false, whole, glow));
}

fn run_on_area(is_covered: bool, whole: vec4f, glow: vec3f) -> vec4f {
    is_covered_area = is_covered;
    added_glow = glow;
    current_color = to_straight(whole);
    run_straight_effects(own_uv);
    return current_color;
}

// The chain draws twice: once for the picture, and once for the glow in it.
fn finish_for_texture() -> vec4f {
    let areas = run_on_each_area();
    let coverage = select(pixel_coverage, 0.0, draw.draws_glow_alone != 0u);
    return encode_for_texture(mix(areas.uncovered, areas.covered, coverage));
}

fn finish_for_output(pixel: vec2f) -> vec4f {
    let areas = run_on_each_area();
    let covered = encode(areas.covered);
    let mixed = mix(encode(areas.uncovered), covered, pixel_coverage);
    // A compositor takes no premultiplied colour above its alpha, so alpha rises to cover the glow.
    let alpha = max(mixed.a, saturate(brightest(mixed.rgb)));

    var signal = vec4f(mixed.rgb, alpha);
    if draw.transparency == STRAIGHT {
        signal = vec4f(mixed.rgb / max(alpha, MIN_ALPHA), alpha);
    } else if draw.transparency == MASKED {
        signal = vec4f(covered.rgb, mixed.a);
    }
    signal = dither(signal, pixel);
    if CODES > 0.0 && draw.transparency == PREMULTIPLIED {
        // Dither must not lift a channel above alpha either. Alpha is rounded here, since the hardware may
        // round it the other way.
        let rounded_alpha = round(alpha * CODES) / CODES;
        signal = vec4f(min(signal.rgb, vec3f(rounded_alpha)), rounded_alpha);
    }
    return for_hardware(signal);
}
