// Moves the focus towards the nearest thing that fills a fair share of the picture's middle. The very nearest point
// might be a blade of grass, and a mean would often lie between the subject and the ground, where nothing is.
//
// One bad frame, as with a wrong projection, would throw the focus so far that it took seconds to come back. So each
// frame first takes the last step again, towards the median of three frames' goals. A goal that lasts loses no time.

struct Params {
    // The share of the way to its goal that the focus has yet to go after this frame.
    kept: f32,
    // As in lens.wgsl.
    nearest: f32,
}

var<uniform> params: Params;
var last: texture_2d<f32>;

// The depth is read at so many points, which lie as a sunflower's seeds do. The radius is in heights of the picture.
const POINTS = 25;
const RADIUS = 0.045;
const GOLDEN_ANGLE = 2.399963;
// The focus goes to the nearest distance that has this many of the points at it or before it.
const FAIR_SHARE = 9;

// What each texel holds. A focus or a goal is a nearness: one over a distance.
const FOCUS = 0;
const FOCUS_BEFORE = 1;
const GOAL = 2;
const GOAL_BEFORE = 3;
const KEPT = 4;

@fragment
fn auto_focus(in: Fragment) -> @location(0) vec4f {
    let goal = find_goal();
    var last_focus = goal;
    var last_goal = goal;
    if params.kept > 0.0 {
        last_goal = recall(GOAL);
        let trusted_goal = median(recall(GOAL_BEFORE), last_goal, goal);
        last_focus = approach(recall(FOCUS_BEFORE), trusted_goal, recall(KEPT));
    }
    var value = approach(last_focus, goal, params.kept);
    let texel = i32(in.position.x);
    value = select(value, last_focus, texel == FOCUS_BEFORE);
    value = select(value, goal, texel == GOAL);
    value = select(value, last_goal, texel == GOAL_BEFORE);
    value = select(value, params.kept, texel == KEPT);
    // One half float is too coarse for a frame's step, so the second holds what the first has lost.
    let coarse = nearest_half(vec3f(value)).x;
    return vec4f(coarse, value - coarse, 0.0, 0.0);
}

fn find_goal() -> f32 {
    var nearness: array<f32, POINTS>;
    for (var index = 0; index < POINTS; index++) {
        nearness[index] = nearness_of_point(f32(index));
    }
    var goal = 0.0;
    for (var index = 0; index < POINTS; index++) {
        var as_near = 0;
        for (var other = 0; other < POINTS; other++) {
            as_near += i32(nearness[other] >= nearness[index]);
        }
        goal = select(goal, max(goal, nearness[index]), as_near >= FAIR_SHARE);
    }
    return goal;
}

fn nearness_of_point(index: f32) -> f32 {
    let angle = GOLDEN_ANGLE * index;
    let offset = RADIUS * sqrt((index + 0.5) / f32(POINTS)) * vec2f(cos(angle), sin(angle));
    let uv = 0.5 + offset / vec2f(aspect_ratio(), 1.0);
    let depth = depth_at(uv);
    let is_finite = (bitcast<u32>(depth) & INFINITY_BITS) != INFINITY_BITS;
    return select(0.0, nearness_from(uv, depth, params.nearest), is_finite);
}

fn recall(texel: i32) -> f32 {
    let halves = textureLoad(last, vec2i(texel, 0), 0);
    return halves.x + halves.y;
}

fn approach(start: f32, goal: f32, kept: f32) -> f32 {
    return goal + kept * (start - goal);
}

fn median(a: f32, b: f32, c: f32) -> f32 {
    return clamp(b, min(a, c), max(a, c));
}
