// Depth of field. A lens spreads each point that is out of focus evenly over the shape of its aperture.
//
//   auto_focus.wgsl    follows the distance in the middle of the picture
//   shrink.wgsl        makes a fine and a coarse copy of the picture, with each texel's radius in its alpha
//   ../tiles.wgsl      finds how far each tile must look
//   gather.wgsl        blurs the coarse copy by the wide radii, and the fine one by the narrow radii
//   this file          puts the blur together with the picture's own pixels
//
// The blur is kept in two layers. The near layer is what lies before the focus. It spreads over anything, so its
// alpha is the share of the aperture that it covers. The far layer never spreads over what is before it, so a sharp
// subject keeps its outline.
//
// Where it falls short: a real lens sees round a near edge, and the picture does not hold what is hidden there. The far
// layer makes that up from what lies beside it. A reflection or a pane of glass is blurred by its surface's depth.

struct Params {
    lens: Lens,
    // From the picture's UV to that of a layer, and to that of `tiles`.
    to_layer: vec2f,
    to_tiles: vec2f,
    // In a layer's UV.
    texel_size: vec2f,
}

// Beside a sharp edge, only part of a bilinear tap falls on the far layer. It is made up for by this much at most.
const MOST_FAR_GAIN = 4.0;

var tiles: texture_2d<f32>;
var layers: texture_2d<f32>;
var layers_of_alpha: texture_2d<f32>;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let sharp = input(uv);
    if is_sharp(tap_nearest(tiles, uv * params.to_tiles)) {
        return sharp;
    }
    let in_layer = uv * params.to_layer;
    let near = tap_layer(layers, NEAR, in_layer, params.texel_size);
    let softness = blurriness(abs(radius_at(distance_at(uv), params.lens)));
    if near.a + softness == 0.0 {
        return sharp;
    }
    let far = tap_layer(layers, FAR, in_layer, params.texel_size);

    // The far layer's alpha is 0 where it has nothing to show. What it would have shown is left to the others, and the
    // picture's own pixel shows only as a last resort: a trace of a sharp lamp would outshine that lamp's whole disc.
    let uncovered = max(1.0 - near.a, 0.0);
    let far_weight = min(uncovered * softness / max(far.a, 1e-6), MOST_FAR_GAIN);
    let sharp_weight = uncovered * (1.0 - softness) + max(TRACE - near.a - far.a, 0.0);
    let total = near.a + far_weight * far.a + sharp_weight;

    var blurred = vec4f(near.rgb + far_weight * far.rgb, sharp.a * (total - sharp_weight));
    if alpha_is_coverage {
        blurred.a = tap_layer(layers_of_alpha, NEAR, in_layer, params.texel_size).r
            + far_weight * tap_layer(layers_of_alpha, FAR, in_layer, params.texel_size).r;
    }
    return (blurred + sharp_weight * sharp) / total;
}
