// Draws a `Point` for each texel. One that lies across an edge goes with its nearest pixel, so that an object's
// outline moves with the object.

struct Params {
    velocity: View,
    grid: Grid,
    // From a texel's centre to those of its corner pixels, in the picture's UV.
    to_corner: vec2f,
    // From a frame's motion in UV to a streak's reach.
    to_reach: vec2f,
    // The most that a streak reaches each way.
    longest_reach: f32,
    has_velocity: u32,
}

var<uniform> params: Params;
var velocity: texture_2d<f32>;

@fragment
fn find_motion(in: Fragment) -> @location(0) vec4f {
    let centre = in.position.xy * params.grid.texel_size;
    let low = centre - params.to_corner;
    let high = min(centre + params.to_corner, vec2f(1.0));
    var nearest = Sample(low, depth_at(low), 0.0);
    nearest = nearer(nearest, vec2f(high.x, low.y), 1.0);
    nearest = nearer(nearest, vec2f(low.x, high.y), 2.0);
    nearest = nearer(nearest, high, 3.0);

    var moved = motion_from(nearest.uv, nearest.depth);
    if params.has_velocity != 0u && nearest.depth != frame.far_depth {
        moved = load(velocity, params.velocity, vec2i(nearest.uv * vec2f(params.velocity.size))).xy;
    }
    let reach = clamp(moved * params.to_reach, vec2f(-1e9), vec2f(1e9));
    let shortened = reach * min(params.longest_reach * inverseSqrt(dot(reach, reach) + 1e-12), 1.0);
    return vec4f(shortened, to_log_distance(position_from(nearest.uv, nearest.depth).z), nearest.corner);
}

struct Sample {
    uv: vec2f,
    depth: f32,
    corner: f32,
}

fn nearer(so_far: Sample, uv: vec2f, corner: f32) -> Sample {
    let depth = depth_at(uv);
    let wins = is_nearer(depth, so_far.depth);
    return Sample(select(so_far.uv, uv, wins), select(so_far.depth, depth, wins), select(so_far.corner, corner, wins));
}
