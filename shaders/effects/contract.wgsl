// What an effect may call. These bodies only let naga check the effect; the chain supplies the
// real ones. An effect defines `fn effect(uv: vec2f, params: Params) -> vec4f`.

// The picture so far, in linear light. `uv` runs from (0, 0) at the top left to (1, 1).
fn input(uv: vec2f) -> vec4f { return vec4f(); }

// The scene's size in pixels.
fn source_size() -> vec2f { return vec2f(); }

// The output's size in pixels.
fn output_size() -> vec2f { return vec2f(); }
