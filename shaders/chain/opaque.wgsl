// A draw for an opaque output, where alpha passes through and changes no colour.
// transparent.wgsl defines the same names.

const ALPHA_IS_COVERAGE = false;
const BAR_COLOR = vec4f(0.0, 0.0, 0.0, 1.0);

fn from_codes(stored: vec4f) -> vec4f {
    return from_srgb(stored);
}

fn read(uv: vec2f, filters: bool) -> vec4f {
    return read_image(source, uv, filters);
}

fn read_enlarged(uv: vec2f) -> vec4f {
    return lanczos(source, uv);
}

fn to_straight(color: vec4f) -> vec4f {
    return color;
}

fn begin_effect() {}

fn end_effect(result: vec4f, mixing: Mixing) {
    if mixing.mode == MIX {
        fade_in(result, mixing);
    } else {
        current_color = result;
    }
}

fn finish_for_texture() -> vec4f {
    run_straight_effects(own_uv);
    return encode_for_texture(current_color);
}

fn finish_for_output(pixel: vec2f) -> vec4f {
    run_straight_effects(own_uv);
    return write_pixel(current_color, pixel);
}
