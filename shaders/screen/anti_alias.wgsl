// Morphological anti-aliasing (Reshetov, 2009; Jimenez and others, 2012), in one pass.
//
// A sloping edge is drawn as a staircase of straight runs. The true edge crosses each step half way up, so the
// length of a run, and a pixel's place in it, tell how much of the pixel lies on the other side:
//
//   B B B B B B B B B B B B        P is 1.5 pixels from the step at the near end of a run of 8.
//   B B A P A A A A A A A A        So B's colour covers 1/2 - 1.5/8 of it.
//   A A A A A A A A A A A A
//
// Each pixel follows only its strongest edge. A short run says little of where the true edge lies, as in
// a fine texture or a thin line, so there the pixel is also mixed with all its neighbours.
//
// Where it falls short: it sees one frame. What is thinner than a pixel still flickers as it moves.

struct Params {
    pixel_size: vec2f,
    is_encoded: u32,
    alpha_weight: f32,
    strength: f32,
    // 1 over the threshold squared.
    sensitivity: f32,
}

// Light under this counts as this much when contrast is judged, so that noise in the dark is no edge.
const DARK = 0.01;
// A run ends where either of its rows changes by this share of the edge's contrast.
const RUN_TOLERANCE = 0.12;
// A run is followed this far each way, in pixels.
const REACH = 32.0;
// The share of a pixel that is mixed with its neighbours is `SOFTENING + SOFTENING_OF_ONE_PIXEL / length`. It falls
// to 0 at the longest softened run. These were fitted to pictures with 64 samples for each pixel.
const SOFTENING = 0.185;
const SOFTENING_OF_ONE_PIXEL = 0.26;
const LONGEST_SOFTENED_RUN = 30.0;
// A longer run than this that ends in a square corner is the side of a box, and is left as it is.
const LONGEST_DETAIL = 5.0;

// The side of a pixel across which the colour changes most.
struct Edge {
    uv: vec2f,
    // One pixel's step across the edge, and one along it.
    across: vec2f,
    along: vec2f,
    // The colours of the pixel, of the one across the edge, and of the one on its other side.
    own: vec4f,
    other: vec4f,
    behind: vec4f,
    // As `difference` gives it: the most that a colour may change along a run.
    tolerance: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let step = params.pixel_size;
    let own = light_at(uv, params);
    let north = light_at(uv + vec2f(0.0, -step.y), params);
    let south = light_at(uv + vec2f(0.0, step.y), params);
    let west = light_at(uv + vec2f(-step.x, 0.0), params);
    let east = light_at(uv + vec2f(step.x, 0.0), params);
    let contrasts = vec4f(difference(own, north), difference(own, south), difference(own, west), difference(own, east));
    // The eye sees a difference of light roughly as a share of that light's square root.
    let contrast = max(brightest(contrasts.xyz), contrasts.w) / (max(brightest(own.rgb), 0.0) + DARK);
    let amount = params.strength * saturate(contrast * params.sensitivity - 1.0);
    if amount <= 0.0 {
        return color;
    }

    // The three rows and the three columns round the pixel, each weighted 1, 2, 1.
    let north_west = light_at(uv - step, params);
    let north_east = light_at(uv + vec2f(step.x, -step.y), params);
    let south_west = light_at(uv + vec2f(-step.x, step.y), params);
    let south_east = light_at(uv + step, params);
    let top = north_west + 2.0 * north + north_east;
    let middle = west + 2.0 * own + east;
    let bottom = south_west + 2.0 * south + south_east;
    let left = north_west + 2.0 * west + south_west;
    let centre = north + 2.0 * own + south;
    let right = north_east + 2.0 * east + south_east;
    let is_level = difference(top, middle) + difference(bottom, middle) >= difference(left, centre) + difference(right, centre);

    let axis = select(vec2f(step.x, 0.0), vec2f(0.0, step.y), is_level);
    let before = select(west, north, is_level);
    let after = select(east, south, is_level);
    let sides = select(contrasts.zw, contrasts.xy, is_level);
    let is_before = sides.x > sides.y;
    let tolerance = RUN_TOLERANCE * RUN_TOLERANCE * max(sides.x, sides.y);
    let edge = Edge(uv, select(axis, -axis, is_before), step - axis, own, select(after, before, is_before), select(before, after, is_before), tolerance);

    let shares = amount * shares_for(edge, follow_run(edge, params), params);
    let smoothed = mix(own, edge.other, shares.x);
    return to_result(mix(smoothed, (top + 2.0 * middle + bottom) / 16.0, shares.y), color.a, params);
}

// The square of the distance between two colours.
fn difference(a: vec4f, b: vec4f) -> f32 {
    return dot(a - b, a - b);
}

// Each member is for going backwards along the edge, and then for going forwards.
struct Run {
    // How many pixels away the last one that was found in the run is, and the first that was not.
    last_inside: vec2f,
    first_outside: vec2f,
}

fn follow_run(edge: Edge, params: Params) -> Run {
    var run = Run(vec2f(0.0), vec2f(1.0));
    loop {
        let backwards = is_in_run(edge, edge.uv - run.first_outside.x * edge.along, params);
        let forwards = is_in_run(edge, edge.uv + run.first_outside.y * edge.along, params);
        let goes_on = vec2(backwards, forwards) & (run.first_outside <= vec2f(REACH));
        if !any(goes_on) {
            break;
        }
        run.last_inside = select(run.last_inside, run.first_outside, goes_on);
        // The steps grow, since the end of a long run need not be known to the pixel.
        run.first_outside = floor(1.25 * run.last_inside + 1.0);
    }
    return run;
}

fn is_in_run(edge: Edge, uv: vec2f, params: Params) -> bool {
    let own_change = difference(light_at(uv, params), edge.own);
    return max(own_change, difference(light_at(uv + edge.across, params), edge.other)) <= edge.tolerance;
}

// The shares of the pixel that go to the colour across the edge, and to the mean of its neighbours.
fn shares_for(edge: Edge, run: Run, params: Params) -> vec2f {
    let to_ends = (run.last_inside + run.first_outside) / 2.0;
    let run_length = to_ends.x + to_ends.y;

    // Only the nearer end matters. There, the edge steps into this pixel's row, or into the other one.
    let end = edge.uv + select(run.first_outside.y, -run.first_outside.x, to_ends.x < to_ends.y) * edge.along;
    let own_at_end = light_at(end, params);
    let other_at_end = light_at(end + edge.across, params);
    let steps_this_way = difference(own_at_end, edge.own) > difference(other_at_end, edge.other);

    // A stair's step is one pixel high. At a box's corner, the edge goes on for at least one more.
    let past_step = light_at(end + select(2.0, -1.0, steps_this_way) * edge.across, params);
    var is_corner = max(difference(past_step, edge.own), difference(other_at_end, edge.own)) <= edge.tolerance;
    if steps_this_way {
        // A line one pixel wide has the other colour on both sides. If it does not go on in the next row, it simply
        // stops. A short one is more likely a piece of something thinner than a pixel.
        let is_solid = difference(edge.behind, edge.own) <= edge.tolerance;
        let stops = (difference(other_at_end, edge.other) <= edge.tolerance) & (run_length > LONGEST_DETAIL);
        is_corner = (difference(past_step, edge.other) <= edge.tolerance) & (is_solid | stops);
    }

    // The step is whole if this pixel's row has taken the other's colour.
    let towards_other = edge.other - edge.own;
    let step_height = saturate(dot(own_at_end - edge.own, towards_other) / max(dot(towards_other, towards_other), 1e-20));
    let covered = select(step_height * (0.5 - min(to_ends.x, to_ends.y) / run_length), 0.0, is_corner & steps_this_way);

    let shortness = saturate((LONGEST_SOFTENED_RUN - run_length) / (LONGEST_SOFTENED_RUN - 1.0));
    let softened = shortness * (SOFTENING + SOFTENING_OF_ONE_PIXEL / run_length);
    return vec2f(covered, select(softened, 0.0, is_corner & (run_length > LONGEST_DETAIL)));
}
