// Which layer and which level blur a pixel. Radii are in fine texels unless they are said not to be, and are
// negative before the focus.

// Each is the sign of its radii. An image of layers has the near one above the far one.
const NEAR = -1.0;
const FAR = 1.0;

// Between these radii, the layers take over from the picture's own pixels.
const SHARP = vec2f(0.5, 1.0);
// Between these, the coarse level takes over from the fine one.
const WIDE = vec2f(5.0, 5.5);

// The widest radii that reach each tile, as tiles.wgsl lists them.
var tiles: texture_2d<f32>;

fn ramp(edges: vec2f, value: f32) -> f32 {
    return saturate((value - edges.x) * (1.0 / (edges.y - edges.x)));
}

// Light that an image can hold.
fn storable(light: vec3f) -> vec3f {
    return clamp(light, vec3f(0.0), vec3f(BRIGHTEST_STORED));
}

// How much of each of four pixels is blurred. The radii count away from the focus, on the side that is asked about.
fn softness(radii: vec4f) -> vec4f {
    return saturate((radii - SHARP.x) * (1.0 / (SHARP.y - SHARP.x)));
}

// How much of each the coarse level blurs.
fn wideness(radii: vec4f) -> vec4f {
    return saturate((radii - WIDE.x) * (1.0 / (WIDE.y - WIDE.x)));
}

fn sum_of(values: vec4f) -> f32 {
    return dot(values, vec4f(1.0));
}

fn largest_of(values: vec4f) -> f32 {
    return max(brightest(values.xyz), values.w);
}

// From a layer's own UV to that of an image of both layers. `texel_size` is in the layer's UV too.
fn in_layers(side: f32, uv: vec2f, texel_size: vec2f) -> vec2f {
    // A bilinear tap must not reach into the other layer.
    let y = clamp(uv.y, texel_size.y / 2.0, 1.0 - texel_size.y / 2.0);
    return vec2f(uv.x, y / 2.0 + select(0.0, 0.5, side == FAR));
}
