// Depth of field. A lens spreads each point that is out of focus evenly over the shape of its aperture.
//
// The blur is kept in two layers. The near layer is what lies before the focus. It spreads over anything, so its
// alpha is the share of the aperture that it covers. The far layer is what shows behind that. It never spreads over
// what is in focus, so a sharp subject keeps its outline.
//
// Each layer is blurred at two levels: narrow discs on a fine grid, and wide ones on a coarse grid. A fine texel
// is 2x2 pixels at 1080p, and twice that at 4K or for a fast lens. A coarse texel is 2x2 fine ones. The ground is whatever
// lies behind a near thing.
//
// These are the passes, in order:
//
//   auto_focus.wgsl    follows the distance in the middle of the picture
//   radii.wgsl         finds each pixel's radius
//   ../tiles.wgsl      finds how far each tile must look
//   split.wgsl         sorts the pixels into the layers of one level
//   gather.wgsl        blurs those layers
//   ground.wgsl        makes up the ground that near things hide
//   in_focus.wgsl      blurs by a pixel or less, which the layers are too coarse for
//   this file          puts the layers together
//
// They share lens.wgsl, which has the radius's formula, and layers.wgsl, which says where each radius is blurred.
// quads.wgsl reads the picture, panels.wgsl lays out what is to be blurred, and discs.wgsl adds up the discs.
//
// Where it falls short: a real lens sees round a near edge, and the picture does not hold what is hidden there.
// A reflection or a pane of glass is blurred by its surface's depth.

struct Params {
    lens: Lens,
    picture: View,
    // From the picture's UV to that of a layer, and to that of `tiles`.
    to_layer: vec2f,
    to_tiles: vec2f,
    // From pixels to the UV of `radii`.
    to_radii: vec2f,
    // In a layer's UV.
    texel_size: vec2f,
    // The picture's, in pixels.
    size: vec2f,
    // How many pixels away the neighbours are that a pixel trades light with.
    trade_apart: i32,
    // Not 0 to leave out those trades, and the care for multisampled outlines.
    is_fast: u32,
}

// Where the far layer's alpha is over this, no pixel nearby is in focus.
const ALL_BLURRED = 0.999;
// As the near layer comes to cover these shares of the aperture, it closes altogether. Any rounding in the sum of its discs
// would otherwise let a bright sky through.
const OPAQUE = vec2f(0.97, 0.99);

// What `gather_fine` drew. Only its near layer is read here.
var layers: texture_2d<f32>;
// The far layer, with the made-up ground in its holes.
var ground: texture_2d<f32>;
// The same two for the picture's alpha, if the output is transparent.
var layers_of_alpha: texture_2d<f32>;
var ground_of_alpha: texture_2d<f32>;

struct Layer {
    // It is multiplied by the alpha below. Its own fourth channel is the picture's alpha.
    light: vec4f,
    // How much of the sharp picture the layer takes the place of.
    alpha: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let own = input(uv);
    let tile = tap_nearest(tiles, uv * params.to_tiles);
    if max(tile.z, tile.w) <= TRADING.x {
        return own;
    }
    let in_layer = uv * params.to_layer;
    let near = layer_at(layers, layers_of_alpha, in_layers(NEAR, in_layer, params.texel_size));
    let far = layer_at(ground, ground_of_alpha, in_layer);
    var behind = far.light;
    if far.alpha < ALL_BLURRED {
        behind = behind_near_layer(uv, own, near.alpha, far, params);
    }
    var color = behind;
    if near.alpha > 0.0 {
        let cover = mix(near.alpha, 1.0, ramp(OPAQUE, near.alpha));
        color = near.light * (cover / near.alpha) + (1.0 - cover) * behind;
    }
    // On an opaque output, the compiler drops the fourth channel.
    return vec4f(color.rgb, select(own.a, color.a, alpha_is_coverage));
}

fn layer_at(of_color: texture_2d<f32>, of_alpha: texture_2d<f32>, uv: vec2f) -> Layer {
    let texel = textureSampleLevel(of_color, bilinear, uv, 0.0);
    var light = vec4f(texel.rgb, 0.0);
    if alpha_is_coverage {
        light.a = tap(of_alpha, uv).r;
    }
    return Layer(light, texel.a);
}
