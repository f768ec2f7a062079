// Film grain: it multiplies the light by noise whose mean is 1. It is strongest in the mid-tones, as on film,
// and never takes a colour below black or above paper white. So the picture keeps its brightness.

struct Params {
    // How far the noise reaches at half of white: twice `Grain::strength`.
    amplitude: f32,
    grains_per_pixel: f32,
    // Moves the noise's grid, in grains.
    offset: f32,
    seed: u32,
}

const TINY = 1e-9;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let level = clamp(brightest(color.rgb), TINY, 1.0);
    // How much brighter the colour can get before it is white, as a share of itself.
    let room = max(1.0 - level, 0.0) / level;
    // `level * sqrt(room)` peaks at a level of a half. The limit keeps the result between black and white.
    let amplitude = min(params.amplitude * sqrt(room), min(room, 1.0));
    let position = (uv * output_size() + 0.5) * params.grains_per_pixel + params.offset;
    return vec4f(color.rgb * (1.0 + amplitude * noise(position, params.seed)), color.a);
}

// Smooth noise between -1 and 1.
fn noise(position: vec2f, seed: u32) -> f32 {
    let cell = vec2u(position);
    let far = fract(position);
    let near = 1.0 - far;
    let weights = vec4f(near.x, far.x, near.x, far.x) * vec4f(near.yy, far.yy);
    // The cell's four corners are numbered with y in the high 16 bits.
    let first = cell.x + (cell.y << 16u) + seed * 0x9e3779b9u;
    let corners = hash(first + vec4u(0u, 1u, 0x10000u, 0x10001u));
    // Dividing by the length keeps the noise as strong between the cells' corners as on them.
    return (dot(vec4f(corners), weights) / HASH_RANGE - 0.5) * inverseSqrt(dot(weights, weights));
}

const HASH_RANGE = 4294967296.0;

// Only the result's high bits matter. The multipliers are Chris Wellons's, from his search for integer hashes.
fn hash(numbers: vec4u) -> vec4u {
    let mixed = (numbers ^ (numbers >> vec4u(16u))) * 0x7feb352du;
    return (mixed ^ (mixed >> vec4u(15u))) * 0x846ca68bu;
}
