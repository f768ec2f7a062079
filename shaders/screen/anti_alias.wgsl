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
    strength: f32,
    // 1 over the threshold squared.
    sensitivity: f32,
}

// The picture once more, since on OpenGL a name is read by only one kind of tap.
var filtered_picture: texture_2d<f32>;

// Light under this counts as this much when contrast is judged, so that noise in the dark is no edge.
const DARK = 0.01;
// Two pixels are alike if they differ by less than this share of the edge's contrast.
const ALIKE = 0.08;
// A run ends where its colour changes by this share of the edge's contrast, and by more than dither could cause.
// A faint line that meets the edge must not end it: the search would hit that line from some pixels and step over it
// from others, and so stipple the edge.
const RUN_TOLERANCE = 0.05;
// A little more than the difference that one 8-bit code makes, over the square root of the light.
const ONE_CODE = 0.018;
// A run is followed to 1, 2, 3, 4, 6, 8 and so on up to 37 pixels each way. The steps grow, since the end of a long
// run need not be known to the pixel.
const GROWTH = 1.25;
const REACH = 37.0;
// The share of a pixel that is mixed with its neighbours is
// `SOFTENING + (SOFTENING_IF_SHORT + SOFTENING_IF_THIN * thinness) / run_length`.
// These were fitted to pictures with 64 samples for each pixel.
const SOFTENING = 0.12;
const SOFTENING_IF_SHORT = 0.32;
const SOFTENING_IF_THIN = 0.35;
// The share is never more than this, so that small text stays legible.
const MOST_SOFTENING = 0.55;
// A lone pixel, such as a star, is softened by this much less, so that it gives up only what its neighbours take.
const SPARED_IF_LONE = 0.38;
// A pixel's difference from the mean round it, as a share of its edge's contrast: where it starts to count as lone, and where it is.
const STANDING_OUT = vec2f(0.5, 0.5625);
// The share falls to 0 between these lengths, since a run with no end in reach may well lie along the axis.
const LONG_RUN = vec2f(40.0, 80.0);
// A longer run than this that ends in a square corner is the side of a box, and is left as it is.
const LONGEST_DETAIL = 5.0;

// The side of a pixel across which the colour changes most.
struct Edge {
    uv: vec2f,
    // One pixel's step across the edge, and one along it.
    across: vec2f,
    along: vec2f,
    // The colours of the pixel, and of the one across the edge.
    own: vec4f,
    other: vec4f,
    // As `difference` gives them: from the pixel to the one across the edge, and to the one on its other side.
    contrast: f32,
    contrast_behind: f32,
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let pixels = cross_at(uv, color, params.pixel_size);
    let own = pixels.centre;
    let contrasts = vec4f(
        difference(own, pixels.north),
        difference(own, pixels.south),
        difference(own, pixels.west),
        difference(own, pixels.east),
    );
    // The eye sees a difference of light roughly as a share of that light's square root.
    let contrast = max(brightest(contrasts.xyz), contrasts.w) / level_of(own);
    let amount = params.strength * saturate(contrast * params.sensitivity - 1.0);
    if amount <= 0.0 {
        return color;
    }

    let step = params.pixel_size;
    let north_west = light_at(uv - step);
    let north_east = light_at(uv + vec2f(step.x, -step.y));
    let south_west = light_at(uv + vec2f(-step.x, step.y));
    let south_east = light_at(uv + step);
    let corners = north_west + north_east + south_west + south_east;
    let sides = pixels.north + pixels.south + pixels.west + pixels.east;
    let mean = (corners + 2.0 * sides + 4.0 * own) / 16.0;

    // At a stair's step, a pixel differs as much from the one beside it as from the one above. The diagonals then
    // decide: across a level edge, both change the same way from top to bottom.
    let diagonals_agree = dot(north_west - south_east, north_east - south_west);
    let is_level = contrasts.x + contrasts.y + diagonals_agree / 2.0 >= contrasts.z + contrasts.w;

    let axis = select(vec2f(step.x, 0.0), vec2f(0.0, step.y), is_level);
    let before = select(pixels.west, pixels.north, is_level);
    let after = select(pixels.east, pixels.south, is_level);
    let to_both = select(contrasts.zw, contrasts.xy, is_level);
    let is_before = to_both.x > to_both.y;
    let across = select(axis, -axis, is_before);
    let other = select(after, before, is_before);
    let edge = Edge(uv, across, step - axis, own, other, max(to_both.x, to_both.y), min(to_both.x, to_both.y));

    let shares = amount * shares_for(edge, follow_run(edge));
    let smoothed = mix(own, other, shares.x);
    let stands_out = difference(own, mean) / max(edge.contrast, 1e-20);
    let loneness = saturate((stands_out - STANDING_OUT.x) / (STANDING_OUT.y - STANDING_OUT.x));
    return to_result(mix(smoothed, mean, shares.y * (1.0 - SPARED_IF_LONE * loneness)), color.a);
}

// The square of the distance between two colours.
fn difference(a: vec4f, b: vec4f) -> f32 {
    return dot(a - b, a - b);
}

fn level_of(color: vec4f) -> f32 {
    return max(brightest(color.rgb), 0.0) + DARK;
}

// How many pixels away the last one is that was found in the run, going backwards along the edge and going forwards.
fn follow_run(edge: Edge) -> vec2f {
    let code_step = ONE_CODE * sqrt(level_of(max(edge.own, edge.other)));
    let edge_height = sqrt(edge.contrast);
    // `probe` multiplies each change by the edge's height.
    let tolerance = edge_height * max(RUN_TOLERANCE * edge_height, code_step);
    var search = Search(probe(edge, 0.0), tolerance, 1.0, vec2f(0.0), vec2(true));
    loop {
        // A GPU waits for each round of reads, and no step's reads depend on what the last one found. So a round has two steps.
        search = take_step(search, edge);
        search = take_step(search, edge);
        if !any(search.goes_on) || search.next > REACH {
            break;
        }
    }
    return search.last_inside;
}

struct Search {
    // What `probe` gives at the pixel itself, and how far from that it may be within the run.
    start: f32,
    tolerance: f32,
    // How many pixels away the next step looks.
    next: f32,
    last_inside: vec2f,
    goes_on: vec2<bool>,
}

fn take_step(search: Search, edge: Edge) -> Search {
    let found = vec2f(probe(edge, -search.next), probe(edge, search.next));
    let goes_on = search.goes_on & (abs(found - search.start) <= vec2f(search.tolerance));
    let last_inside = select(search.last_inside, vec2f(search.next), goes_on);
    return Search(search.start, search.tolerance, step_after(search.next), last_inside, goes_on);
}

fn step_after(pixels: f32) -> f32 {
    return floor(GROWTH * pixels + 1.0);
}

// A number that changes when either row of a run takes the other's colour. One bilinear tap reads both rows, and only
// the part of its colour that lies in the direction between theirs is kept.
fn probe(edge: Edge, pixels_along: f32) -> f32 {
    // The rows must not count equally. At a step of a line one pixel wide they swap colours, which would leave their mean as it is.
    let uv = edge.uv + edge.across / 3.0 + pixels_along * edge.along;
    return dot(to_light(textureSampleLevel(filtered_picture, bilinear, uv, 0.0)), edge.other - edge.own);
}

// `change` is as `difference` gives it.
fn is_slight(change: f32, edge: Edge) -> bool {
    return change <= ALIKE * ALIKE * edge.contrast;
}

// The shares of the pixel that go to the colour across the edge, and to the mean of its neighbours.
fn shares_for(edge: Edge, last_inside: vec2f) -> vec2f {
    let first_outside = vec2f(step_after(last_inside.x), step_after(last_inside.y));
    let to_ends = (last_inside + first_outside) / 2.0;
    let run_length = to_ends.x + to_ends.y;

    // Only the nearer end matters. There, the edge steps into this pixel's row, or into the other one.
    let end = edge.uv + select(first_outside.y, -first_outside.x, to_ends.x < to_ends.y) * edge.along;
    let own_at_end = light_at(end);
    let other_at_end = light_at(end + edge.across);
    let changes = vec2f(difference(own_at_end, edge.own), difference(other_at_end, edge.other));
    // A line one pixel wide changes both rows at once.
    let steps_this_way = (changes.x > changes.y) | !is_slight(changes.x, edge);

    // A stair's step is one pixel high. At a box's corner, the colour beyond it goes on for at least one more.
    let past_step = light_at(end + select(2.0, -1.0, steps_this_way) * edge.across);
    let has_step = !is_slight(max(changes.x, changes.y), edge);
    var is_corner = has_step & is_slight(difference(past_step, select(other_at_end, own_at_end, steps_this_way)), edge);
    if steps_this_way {
        // A line one pixel wide has the other colour on both sides. If it does not go on in the next row, it simply
        // stops. A short one is more likely a piece of something thinner than a pixel.
        let is_solid = is_slight(edge.contrast_behind, edge);
        let stops = is_slight(changes.y, edge) & (run_length > LONGEST_DETAIL);
        is_corner &= is_solid | stops;
    }

    // The step is whole if this pixel's row has taken the other's colour.
    let step_height = saturate(dot(own_at_end - edge.own, edge.other - edge.own) / max(edge.contrast, 1e-20));
    let covered = select(step_height * (0.5 - min(to_ends.x, to_ends.y) / run_length), 0.0, is_corner);

    let shortness = saturate((LONG_RUN.y - run_length) / (LONG_RUN.y - LONG_RUN.x));
    // This is 1 for a pixel that differs as much from both of its sides.
    let thinness = edge.contrast_behind / max(edge.contrast, 1e-20);
    let softened = shortness * min(SOFTENING + (SOFTENING_IF_SHORT + SOFTENING_IF_THIN * thinness) / run_length, MOST_SOFTENING);
    return vec2f(covered, select(softened, 0.0, is_corner & (run_length > LONGEST_DETAIL)));
}
