// Which layer and which level blur a point. Radii are in fine texels unless they are said not to be, and are
// negative before the focus.

// Each is the sign of its radii. An image of layers has the near one on its left, and the far one on its right.
const NEAR = -1.0;
const FAR = 1.0;

// Between these radii, the blur takes over from the picture's own pixels.
const SHARP = vec2f(0.25, 1.0);
// Between these, the coarse level takes over from the fine one.
const WIDE = vec2f(5.0, 7.0);
// Between these, the coarse level gets ready for that.
const NEARLY_WIDE = WIDE - 2.0;
// The coarse level reaches 16 of its own texels.
const WIDEST = 32.0;

// A level has a border of one texel, which has no light and this radius. So no tap need check where it is.
const BORDER = 1;
const OUTSIDE = 1000.0;

// A radius under this blurs nothing.
const NO_BLUR = 0.125;

// A tile also needs the farthest radius near it, to tell whether a near edge has any ground beside it, and it has no
// channel left. But that matters only if there is no far radius. So the far one's channel holds it, in its range under `NO_BLUR`.
fn as_far_radius(near_radius: f32) -> f32 {
    return NO_BLUR * saturate(1.0 + near_radius / WIDEST);
}

fn farthest_near_radius(tile: vec4f) -> f32 {
    return WIDEST * (min(tile.y / NO_BLUR, 1.0) - 1.0);
}

// Whether no blur reaches a tile.
fn is_sharp(tile: vec4f) -> bool {
    return max(brightest(tile.xyz), tile.w) <= NO_BLUR;
}

// A layer that covers less than this is as good as empty.
const TRACE = 0.01;

fn ramp(edges: vec2f, value: f32) -> f32 {
    return saturate((value - edges.x) / (edges.y - edges.x));
}

fn blurriness(radius: f32) -> f32 {
    return ramp(SHARP, radius);
}

// `uv` and `texel_size` are in one layer's own UV.
fn tap_layer(image: texture_2d<f32>, side: f32, uv: vec2f, texel_size: vec2f) -> vec4f {
    // A tap must not reach into the other layer.
    let x = clamp(uv.x, texel_size.x / 2.0, 1.0 - texel_size.x / 2.0);
    return textureSampleLevel(image, bilinear, vec2f(x / 2.0 + select(0.0, 0.5, side == FAR), uv.y), 0.0);
}
