// Gives each pixel of a multisampled depth buffer its nearest sample. A mean would lie on neither surface, and
// the farthest would let an object's edge be blurred with the ground behind it. The pixel also keeps the share of its
// samples that see that ground, as surface.wgsl reads it.

struct Params {
    depth: View,
    samples: i32,
}

var<uniform> params: Params;
var depth: texture_multisampled_2d<f32>;

@fragment
fn copy_depth(in: Fragment) -> @location(0) vec4f {
    let pixel = params.depth.origin + vec2i(in.position.xy);
    var nearest = frame.far_depth;
    for (var index = 0; index < params.samples; index++) {
        let sample = textureLoad(depth, pixel, index).x;
        nearest = select(nearest, sample, is_nearer(sample, nearest));
    }
    var behind = 0.0;
    for (var index = 0; index < params.samples; index++) {
        behind += f32(is_well_behind(textureLoad(depth, pixel, index).x, nearest));
    }
    return vec4f(split_depth(nearest).xy, behind / f32(params.samples), 0.0);
}
