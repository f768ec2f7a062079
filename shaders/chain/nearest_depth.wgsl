// Gives each pixel of a multisampled depth buffer its nearest sample. A mean would lie on neither surface, and
// the farthest would let an object's edge be blurred with the ground behind it.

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
    return split_depth(nearest);
}
