// A full-size draw: it reads one picture, runs some effects on each pixel, and writes the result.
//
// The general module has all of a chain's effects, each behind a switch, and a draw turns on those that it runs.
// So switching an effect, or splitting the chain in another place, compiles nothing. A specialised module is the same
// code for one draw alone, with its `Choices` and each effect's `Mixing` overwritten by constants.
//
//   read.wgsl                          reads the picture, and scales it
//   lanczos.wgsl or no_lanczos.wgsl    enlarges it by Lanczos's filter
//   opaque.wgsl or transparent.wgsl    says what alpha means
//   encode.wgsl                        makes the output's signal
//
// formats.rs writes the constants that depend on the textures' formats. program.rs writes the rest: `parameters`, the
// effects, and the functions that call them.

// What the draw does, as recipe.rs chooses it. A flag is 0 for no, and 1 for yes.
struct Choices {
    // One of the decoders in read.wgsl.
    decoder: u32,
    // The source has another size than the picture, or the picture lies between bars.
    scales: u32,
    // The first effect is a warp, or reads its neighbours.
    reads_elsewhere: u32,
    reads_own_pixel: u32,
    // The source is linear light in floats, and fills its texture.
    can_tap: u32,
    source_has_glow: u32,
    // What a texture between draws is to hold, and how the output is rounded. encode.wgsl has the values.
    stored: u32,
    rounding: u32,
    // A pixel that no effect has changed gets no dither.
    keeps_unchanged: u32,
}

struct Draw {
    // The rectangle of `source` that holds the picture.
    source_origin: vec2i,
    source_size: vec2f,
    // 1 over that size.
    source_pixel: vec2f,
    // From the viewport's UV to the picture's. They differ where there are bars.
    picture_corner: vec2f,
    picture_scale: vec2f,
    // When enlarging, a read averages a box whose side is `.x` source pixels plus `.y` drawn pixels.
    enlarging_box: vec2f,
    // What the light is multiplied by, for an output in nits.
    white: f32,
    // 0 or 1. It is a float because it multiplies the noise.
    dithers: f32,
    draws_glow_alone: u32,
    // transparent.wgsl has the values.
    transparency: u32,
    // The alignment also pads the struct to a multiple of 16 bytes, as WebGL2 needs.
    @align(16) choices: Choices,
}

@group(0) @binding(4) var<uniform> draw: Draw;
@group(0) @binding(5) var source: texture_2d<f32>;
// It is bilinear, unless the scene's format cannot be filtered.
@group(0) @binding(7) var source_sampler: sampler;

var<private> choices: Choices;
// The pixel that is being drawn, its colour in the source, and its colour after the effects so far.
var<private> own_uv: vec2f;
var<private> source_color: vec4f;
var<private> current_color: vec4f;

// ---- Entry points

// A draw before the last.
@fragment
fn to_texture(in: Fragment) -> @location(0) vec4f {
    make_choices();
    start_pixel(in.uv);
    return finish_for_texture();
}

// The same, to a texture of 8-bit sRGB. The output is opaque.
@fragment
fn to_eight_bits(in: Fragment) -> @location(0) vec4f {
    make_choices();
    start_pixel(in.uv);
    run_straight_effects(in.uv);
    return dither_light(current_color, in.position.xy);
}

// The last draw.
@fragment
fn to_output(in: Fragment) -> @location(0) vec4f {
    make_choices();
    let may_have_bars = choices.scales != 0u;
    start_pixel(select(in.uv, (in.uv - draw.picture_corner) * draw.picture_scale, may_have_bars));
    let is_on_bar = may_have_bars && any(saturate(own_uv) != own_uv);
    return select(finish_for_output(in.position.xy), BAR_COLOR, is_on_bar);
}

// In place, for a glow that takes no light from the scene. The hardware adds the result to what is there.
@fragment
fn onto_scene(in: Fragment) -> @location(0) vec4f {
    make_choices();
    start_pixel(in.uv);
    return with_room_to_add(finish_for_output(in.position.xy).rgb);
}

// Reads the pixel, and runs the effects whose result depends on several pixels. Those are always first in a draw.
fn start_pixel(uv: vec2f) {
    own_uv = uv;
    alpha_is_coverage = ALPHA_IS_COVERAGE;
    if HAS_LANCZOS && choices.decoder == FROM_ROOTS {
        source_color = read_enlarged(uv);
    } else {
        // Only a read that scales or warps needs a box.
        if choices.scales != 0u || choices.reads_elsewhere != 0u {
            choose_box(uv);
        }
        if choices.reads_own_pixel != 0u {
            source_color = read(uv, choices.scales != 0u);
        }
    }
    current_color = source_color;
    run_premultiplied_effects(uv);
}

// ---- Switching and fading effects
//
// Each effect has a row of `parameters` before its own, which says whether it is on, and how to mix it in.
// The effects of a cross-fade all take the same input, and their results are mixed one by one.

struct Mixing {
    // `OFF`, `MIX`, or else its result simply replaces the colour.
    mode: u32,
    weight: f32,
    // Not 0 if it cross-fades with the effect before it, and with the one after it.
    with_previous: u32,
    with_next: u32,
}

const OFF = 0u;
const MIX = 2u;

var<private> cross_fade_so_far: vec4f;

fn parameter_row(row: i32) -> vec4u {
    return parameters[row];
}

// A warp's `input`. A warp fades in by moving its read, and fades from the colour that it finds there.
fn read_warped(uv: vec2f, weight: f32) -> vec4f {
    let faded_uv = select(mix(own_uv, uv, weight), uv, weight >= 1.0);
    current_color = to_straight(read(faded_uv, true));
    return current_color;
}

// A fade mixes c / (c + FADE_KNEE) instead of c. In a plain mix, a lamp would stay white until the very end.
const FADE_KNEE = 0.5;

// Mixes an effect's result into the colour, and returns the share of the result that each channel took.
fn fade_in(result: vec4f, mixing: Mixing) -> vec3f {
    let before = select(current_color, cross_fade_so_far, mixing.with_previous != 0u);
    let towards = mixing.weight * (abs(before.rgb) + FADE_KNEE);
    let away = (1.0 - mixing.weight) * (abs(result.rgb) + FADE_KNEE);
    let share = towards / (towards + away);
    // Some GPUs' `mix` is a + t * (b - a), which at a weight of 1 would lose a small result beside a huge input.
    cross_fade_so_far = select(mix(before, result, vec4f(share, mixing.weight)), result, mixing.weight >= 1.0);
    current_color = select(cross_fade_so_far, current_color, mixing.with_next != 0u);
    return share;
}
