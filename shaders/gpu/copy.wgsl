// A stage that changes nothing: the scratch copy behind `render_in_place`.

const CAN_DITHER = false;

fn picture(uv: vec2f) -> vec4f {
    return read_source(uv);
}
