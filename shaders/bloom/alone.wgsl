// Bloom with nothing after it: the stage that `BloomPass` draws.

const CAN_DITHER = false;

fn picture(uv: vec2f) -> vec4f {
    return head(uv);
}
