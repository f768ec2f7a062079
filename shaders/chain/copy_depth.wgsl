// Copies a depth buffer, so that a draw can read it inside a pass that has the buffer itself attached.

struct Params {
    depth: View,
}

var<uniform> params: Params;
var depth: texture_2d<f32>;

@fragment
fn copy_depth(in: Fragment) -> @location(0) vec4f {
    let position = vec2f(params.depth.origin) + in.position.xy;
    return split_depth(tap_nearest(depth, position / vec2f(textureDimensions(depth))).x);
}
