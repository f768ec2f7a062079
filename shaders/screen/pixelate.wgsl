// Pixelation: each block shows the source pixel at its centre. That is one read, so small details may flicker.

struct Params {
    size: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let size = max(round(params.size), 1.0);
    // Adding a half keeps a GPU's inexact division from moving a block's edge.
    let block = floor((floor(uv * source_size()) + 0.5) / size);
    let centre = min(block * size + floor(size / 2.0), source_size() - 1.0);
    return input((centre + 0.5) / source_size());
}
