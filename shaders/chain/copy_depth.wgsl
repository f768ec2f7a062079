// Copies a depth buffer, so that a draw can read it inside a pass that has the buffer itself attached.

var depth: texture_2d<f32>;

@fragment
fn copy_depth(in: Fragment) -> @location(0) vec4f {
    return split_depth(tap_nearest(depth, in.position.xy / vec2f(textureDimensions(depth))).x);
}
