// A full-size draw: it reads one picture, runs some effects on each pixel, and writes the result.
//
// One module has all of a chain's effects, each behind a switch, and a draw turns on those that it runs.
// So switching an effect, or splitting the chain in another place, compiles nothing.
//
//   read.wgsl, lanczos.wgsl            read the picture, and scale it
//   opaque.wgsl or transparent.wgsl    says what alpha means
//   encode.wgsl                        makes the output's signal
//
// The chain writes the rest: `parameters`, the effects, the functions that call them, and the functions
// that depend on the textures' formats.

struct Draw {
    // The rectangle of `source` that holds the picture.
    // (The alignment pads the struct to a multiple of 16 bytes, as WebGL2 needs.)
    @align(16) source_origin: vec2i,
    source_size: vec2f,
    // From the viewport's UV to the picture's. They differ where there are bars.
    picture_corner: vec2f,
    picture_scale: vec2f,
    // When enlarging, a read averages a box whose side is `.x` source pixels plus `.y` drawn pixels.
    enlarging_box: vec2f,
    // What the light is multiplied by, for an output in nits.
    white: f32,
    // These are 0 for no, and 1 for yes.
    source_is_scene: u32,
    // The source is a texture between draws that holds sRGB codes.
    source_is_encoded: u32,
    // The source holds square roots, for Lanczos's filter. Or this draw writes those.
    reads_roots: u32,
    writes_roots: u32,
    // The source is linear light in floats, and fills its texture.
    can_tap: u32,
    scales: u32,
    // The first effect is a warp, or reads its neighbours.
    reads_elsewhere: u32,
    reads_own_pixel: u32,
    // A float, because it multiplies the noise.
    dithers: f32,
    draws_glow_alone: u32,
    // In the order of `Transparency`.
    transparency: u32,
}

@group(0) @binding(4) var<uniform> draw: Draw;
@group(0) @binding(5) var source: texture_2d<f32>;

// The pixel that is being drawn, and its colour after the effects so far.
var<private> own_uv: vec2f;
var<private> current_color: vec4f;

// ---- Entry points

// Any draw but the last.
@fragment
fn to_texture(in: Fragment) -> @location(0) vec4f {
    start_pixel(in.uv);
    return finish_for_texture();
}

// The last draw.
@fragment
fn to_output(in: Fragment) -> @location(0) vec4f {
    start_pixel((in.uv - draw.picture_corner) * draw.picture_scale);
    let is_in_picture = all(saturate(own_uv) == own_uv);
    return select(BAR_COLOR, finish_for_output(in.position.xy), is_in_picture);
}

// The same for the usual frame, which is opaque, has one draw, and neither scales nor fades. It is
// for a software rasteriser, which runs both sides of every branch, so that unused code costs it time.
@fragment
fn lean(in: Fragment) -> @location(0) vec4f {
    compiles_rare_options = false;
    let scene = decode_lean_scene(load_pixel(source, vec2i(in.uv * draw.source_size)));
    return write_lean_pixel(scene, run_lean_effects(scene, in.uv), in.position.xy);
}

// In place. The hardware adds the scene's own share, so only the glow's light is drawn.
@fragment
fn blend(in: Fragment) -> @location(0) vec4f {
    compiles_rare_options = false;
    // Only the glows run on this constant. FXC would fold it through a tone curve too, and fail on a 1 / 0.
    return run_glows(vec4f(0.0), in.uv);
}

// Reads the pixel, and runs the effects whose result depends on several pixels. Those are always first in a draw.
fn start_pixel(uv: vec2f) {
    own_uv = uv;
    if HAS_LANCZOS && draw.reads_roots != 0u {
        current_color = read_enlarged(uv);
    } else {
        // Only a read that scales or warps needs a box.
        if draw.scales != 0u || draw.reads_elsewhere != 0u {
            choose_box(uv);
        }
        if draw.reads_own_pixel != 0u {
            current_color = read(uv, draw.scales != 0u);
        }
    }
    run_premultiplied_effects(uv);
}

// ---- Switching and fading effects
//
// Each effect has a row of `parameters` before its own, which says whether it is on, and how to mix it in.
// The effects of a cross-fade all take the same input, and their results are mixed one by one.

struct Mixing {
    // 0 if the effect is off.
    weight: f32,
    // False if its result simply replaces the colour.
    must_mix: bool,
    // Whether it cross-fades with the effect before it, and with the one after it.
    with_previous: bool,
    with_next: bool,
}

var<private> cross_fade_so_far: vec4f;

fn parameter_row(row: i32) -> vec4u {
    return parameters[row];
}

fn is_on(row: i32) -> bool {
    return parameter_row(row).x != 0u;
}

fn mixing_in(row: vec4u) -> Mixing {
    return Mixing(bitcast<f32>(row.x), row.y != 0u, row.z != 0u, row.w != 0u);
}

// A warp's `input`. A warp fades in by moving its read, and fades from the colour that it finds there.
fn read_warped(uv: vec2f, row: i32) -> vec4f {
    let weight = mixing_in(parameters[row]).weight;
    let faded_uv = select(mix(own_uv, uv, weight), uv, weight >= 1.0);
    current_color = to_straight(read(faded_uv, true));
    return current_color;
}

// A fade mixes c / (c + FADE_KNEE) instead of c. In a plain mix, a lamp would stay white until the very end.
const FADE_KNEE = 0.5;

// Mixes an effect's result into the colour, and returns the share of the result that each channel took.
fn fade_in(result: vec4f, mixing: Mixing) -> vec3f {
    let before = select(current_color, cross_fade_so_far, mixing.with_previous);
    let towards = mixing.weight * (abs(before.rgb) + FADE_KNEE);
    let away = (1.0 - mixing.weight) * (abs(result.rgb) + FADE_KNEE);
    let share = towards / (towards + away);
    // Some GPUs' `mix` is a + t * (b - a), which at a weight of 1 would lose a small result beside a huge input.
    cross_fade_so_far = select(mix(before, result, vec4f(share, mixing.weight)), result, mixing.weight >= 1.0);
    current_color = select(cross_fade_so_far, current_color, mixing.with_next);
    return share;
}
