// The pyramid's base: each texel is a weighted sum of the bright parts of 4x4 source pixels.
//
// At half size the weights are [1 3 3 1], which keeps a thin line's glow exactly on the line.
// At quarter size they are a box, which keeps the energy but lets the glow wobble.

struct Base {
    bright: Bright,
    view: View,
    // Of the first and last of four pixels in a line.
    outer_weight: f32,
    // Source pixels per texel.
    pitch: i32,
}

@group(0) @binding(0) var<uniform> base: Base;

