// Draws a `Point` for each texel. One that lies across an edge goes with its nearest pixel, so that an object's
// outline moves with the object.

struct Params {
    velocity: View,
    texels_per_uv: vec2f,
    block: f32,
    shutter: f32,
    has_velocity: u32,
}

var<uniform> params: Params;
var velocity: texture_2d<f32>;

@fragment
fn find_motion(in: Fragment) -> @location(0) vec4f {
    var uv = min(in.position.xy / params.texels_per_uv, vec2f(1.0));
    var nearest = frame.far_depth;
    for (var corner = 0; corner < 4; corner++) {
        let to_pixel = (vec2f(vec2i(corner % 2, corner / 2)) - 0.5) * (1.0 - 1.0 / params.block);
        let at = min((in.position.xy + to_pixel) / params.texels_per_uv, vec2f(1.0));
        let depth = depth_at(at);
        if corner == 0 || is_nearer(depth, nearest) {
            uv = at;
            nearest = depth;
        }
    }
    var moved = motion_at(uv);
    if params.has_velocity != 0u && nearest != frame.far_depth {
        moved = load(velocity, params.velocity, vec2i(uv * vec2f(params.velocity.size))).xy;
    }
    let reach = clamp(moved * params.shutter, vec2f(-1e6), vec2f(1e6)) * params.texels_per_uv / 2.0;
    let shortened = reach * (LONGEST_REACH / max(length(reach), LONGEST_REACH));
    return vec4f(shortened, to_log_distance(position_from(uv, nearest).z), 0.0);
}
