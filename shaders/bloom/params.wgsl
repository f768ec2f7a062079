// Bloom's parameters, as the composite and the one-pass ring need them.

struct Bloom {
    bright: Bright,
    // Where the light comes from: the source, or the selective view.
    light: View,
    dirt: View,
    // strength * tint
    gain: vec3f,
    dirt_amount: f32,
    // The share of the kernel that is narrower than a pixel, and so never left its place.
    unspread: vec3f,
    // 1 to take the bright part out of the scene, 0 to leave it.
    conserve: f32,
    // From a position to a UV in `filtered`.
    glow_scale: vec2f,
    // Of the one-pass ring, in pixels.
    radius: vec2f,
    selective: u32,
}

@group(0) @binding(1) var<uniform> bloom: Bloom;

