// What the backdrops share. Each defines `fn backdrop(p: vec2f) -> vec3f`, where p is in heights
// from the centre, with y up.

struct Frame {
    size: vec2f,
    // The villa's camera, as `Viewpoint` describes it.
    shift: vec2f,
    eye: vec3f,
    focal_length: f32,
    @size(16) time: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

fn from_centre(uv: vec2f) -> vec2f {
    return (uv - 0.5) * vec2f(frame.size.x / frame.size.y, -1.0);
}

// In integers, so that every GPU draws the same picture.
fn random(cell: vec2f) -> f32 {
    let id = bitcast<vec2u>(vec2i(floor(cell)));
    var bits = id.x * 0x9e3779b1u + id.y * 0x85ebca77u + 12345u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}

fn noise(p: vec2f) -> f32 {
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(p));
    let low = mix(random(p), random(p + vec2f(1.0, 0.0)), t.x);
    return mix(low, mix(random(p + vec2f(0.0, 1.0)), random(p + 1.0), t.x), t.y);
}

fn clouds(p: vec2f) -> f32 {
    return 0.55 * noise(p) + 0.3 * noise(2.1 * p + 7.0) + 0.15 * noise(4.7 * p + 3.0);
}

// Jagged, from 0 to 1.
fn ridge(x: f32, seed: f32) -> f32 {
    return mix(random(vec2f(x, seed)), random(vec2f(x + 1.0, seed)), fract(x));
}

// The share of this pixel that lies where a signed distance is negative.
fn inside(distance: f32) -> f32 {
    return saturate(0.5 - distance * frame.size.y);
}

fn stars(p: vec2f) -> f32 {
    const CELLS = 26.0;
    let cell = floor(p * CELLS);
    let at = (cell + 0.1 + 0.8 * vec2f(random(cell), random(cell + 91.0))) / CELLS;
    let size = random(cell + 37.0);
    return inside(distance(p, at) - 0.0011 * size) * size * size * size * step(0.6, random(cell + 53.0));
}

