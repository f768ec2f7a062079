// What the filters between the pyramid's levels share. Positions are in texels of the level read.

struct Edges {
    // Twice the view's size. At the base, the view may end inside the last texel.
    period: vec2f,
    // 1 / the texture's size.
    texel: vec2f,
}

struct Step {
    edges: Edges,
    // Texels read per texel written.
    ratio: vec2f,
    // The filter's own size; each filter says what it means.
    width: vec2f,
    gain: vec3f,
    // For blur.wgsl: bilinear taps along each axis.
    taps: vec2f,
    // For aligned.wgsl: its taps, the same on both axes.
    offsets: vec4f,
    weights: vec4f,
}

@group(0) @binding(0) var<uniform> level: Step;

// Reflects a position at the view's edges, however far out it lies, and makes it a UV.
fn mirror(position: vec2f, edges: Edges) -> vec2f {
    return abs(position - edges.period * round(position * (1.0 / edges.period))) * edges.texel;
}

