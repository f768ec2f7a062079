// Moves the focus towards the nearest thing in the middle of the picture, as a camera does. A mean of the distances
// there would often lie between the subject and the ground, where nothing is.

struct Params {
    // The share of the way to its goal that the focus has yet to go after this frame.
    kept: f32,
}

var<uniform> params: Params;
var last: texture_2d<f32>;

// The depth is read at 5x5 points that are this far apart, in heights of the picture.
const SPACING = 0.012;
const NEAREST = 1e-4;

// Draws one texel, whose first two channels add up to the nearness that is in focus.
@fragment
fn auto_focus(in: Fragment) -> @location(0) vec4f {
    var goal = 0.0;
    for (var index = 0; index < 25; index++) {
        let offset = SPACING * vec2f(vec2i(index % 5, index / 5) - 2);
        goal = max(goal, 1.0 / max(distance_at(0.5 + offset / vec2f(aspect_ratio(), 1.0)), NEAREST));
    }
    let before = textureLoad(last, vec2i(0), 0);
    // The third channel is 0 until a frame has really been drawn, which one that the host drops is not.
    let nearness = goal + params.kept * before.z * (before.x + before.y - goal);
    // One half float is too coarse for a frame's step, so the second holds what the first has lost.
    let coarse = nearest_half(vec3f(nearness)).x;
    return vec4f(coarse, nearness - coarse, 1.0, 0.0);
}
