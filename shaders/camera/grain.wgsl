// Film grain: it multiplies the light by noise whose mean is 1. It is strongest in the mid-tones, as on film,
// and never takes a colour below black or above white. So the picture keeps its brightness.

struct Params {
    strength: f32,
    size: f32,
    seed: u32,
}

const TINY = 1e-9;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let level = clamp(brightest(color.rgb) / headroom(), TINY, 1.0);
    // How much brighter the colour can get before it is white, as a share of itself.
    let room = (1.0 - level) / level;
    // `level * sqrt(room)` peaks at a level of a half. The limit keeps the result between black and white.
    let amplitude = min(2.0 * abs(params.strength) * sqrt(room), min(room, 1.0));
    let position = (uv * output_size() + 0.5) / max(params.size, 1.0);
    return vec4f(color.rgb * (1.0 + amplitude * noise(position, params.seed)), color.a);
}

// Smooth noise between -1 and 1.
fn noise(position: vec2f, seed: u32) -> f32 {
    let cell = vec2u(position);
    let far = fract(position);
    let near = 1.0 - far;
    let weights = vec4f(near.x, far.x, near.x, far.x) * vec4f(near.yy, far.yy);
    let corners = vec4f(
        random(cell, seed),
        random(cell + vec2u(1u, 0u), seed),
        random(cell + vec2u(0u, 1u), seed),
        random(cell + 1u, seed),
    );
    // Dividing by the length keeps the noise as strong between the cells' corners as on them.
    return dot(corners, weights) / length(weights);
}

// From -0.5 to 0.5. The multipliers are Chris Wellons's, from his search for integer hashes.
fn random(cell: vec2u, seed: u32) -> f32 {
    var bits = cell.x + (cell.y << 16u) + seed * 0x9e3779b9u;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return f32(bits >> 8u) / 16777216.0 - 0.5;
}
