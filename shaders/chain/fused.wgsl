// What a run of fused effects shares. fuse.rs writes the rest.
//
// An effect is a function of `input`, the picture before it. Nesting those calls would copy the
// whole chain into both sides of every on/off switch, so each effect runs twice instead. Back to
// front, `input` only notes which position is asked for. Front to back, it answers with the colour
// so far. The compiler drops the unused half of each run.

const CAN_DITHER = true;

// For each effect: whether it is on, and then one slot for each parameter.
@group(0) @binding(2) var<uniform> slots: array<vec4f, 64>;

var<private> asked: vec2f;
var<private> answer: vec4f;

fn ask(uv: vec2f) -> vec4f {
    asked = uv;
    return answer;
}

