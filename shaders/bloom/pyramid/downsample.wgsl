// Downsampling: from one level of the pyramid to the next, at half the width, the height or both.
//
// The filter is a cubic B-spline, eight texels wide. It keeps both the amount of light and its
// centre, wherever the light falls on the grid, so a moving glow does not shimmer. Two neighbouring
// texels share one bilinear tap.

struct Params {
    // The view's size, in texels of the finer level.
    extent: vec2f,
    // One such texel, in UV.
    texel: vec2f,
    // 2 on an axis that is halved, and 1 on one that is not.
    ratio: vec2f,
    // The rows of taps: 4, or 1 if only the width is halved.
    rows: i32,
}

var<uniform> params: Params;
var finer: texture_2d<f32>;

// The eight texels have the weights [1 27 121 235 235 121 27 1] / 768. Each tap covers one pair:
// 1 + 27 = 28, and 121 + 235 = 356.
const OFFSETS = vec4f(-2.5 - 1.0 / 28.0, -0.5 - 121.0 / 356.0, 0.5 + 121.0 / 356.0, 2.5 + 1.0 / 28.0);
const WEIGHTS = vec4f(28.0, 356.0, 356.0, 28.0) / 768.0;

@fragment
fn downsample(in: Fragment) -> @location(0) vec4f {
    let ratio = params.ratio;
    let extent = params.extent;
    let texel = params.texel;
    let centre = in.position.xy * ratio;
    let across = taps(centre.x, ratio.x, extent.x);
    // A queue, with the current row at the front.
    var down = taps(centre.y, ratio.y, extent.y);
    // `abs` mirrors at the left and top edges.
    let us = abs(across.positions) * texel.x;
    var sum = vec3f(0.0);
    for (var row = 0; ; row++) {
        let v = abs(down.positions.x) * texel.y;
        let four_taps = mat4x3f(
            tap(finer, vec2f(us.x, v)),
            tap(finer, vec2f(us.y, v)),
            tap(finer, vec2f(us.z, v)),
            tap(finer, vec2f(us.w, v)),
        );
        sum += four_taps * across.weights * down.weights.x;
        if row + 1 >= params.rows {
            break;
        }
        down = Taps(down.positions.yzww, down.weights.yzww);
    }
    return store_mean(sum);
}

// Four taps along one axis, in texels of the finer level.
struct Taps {
    positions: vec4f,
    weights: vec4f,
}

fn taps(centre: f32, ratio: f32, extent: f32) -> Taps {
    if ratio == 1.0 {
        return Taps(vec4f(centre), vec4f(1.0, 0.0, 0.0, 0.0));
    }
    // A level has a margin past the view's right and bottom edges. A texel there is filtered at its
    // mirror image, so that no later pass needs to know where those edges are.
    if centre > extent {
        return taps_anywhere(mirror(vec2f(centre), vec2f(extent)).x);
    }
    return Taps(centre + OFFSETS, WEIGHTS);
}

// A mirror image need not lie on the grid, so its weights must be worked out.
fn taps_anywhere(centre: f32) -> Taps {
    // The eight texels make four pairs. These are the centres of each pair's first texel.
    let first = floor(centre + 0.5) + vec4f(-3.5, -1.5, 0.5, 2.5);
    let first_weights = b_spline((first - centre) / 2.0);
    let second_weights = b_spline((first + 1.0 - centre) / 2.0);
    let pair_weights = first_weights + second_weights;
    return Taps(first + second_weights / pair_weights, pair_weights / 2.0);
}

fn b_spline(x: vec4f) -> vec4f {
    let outer = max(2.0 - abs(x), vec4f(0.0));
    let inner = max(1.0 - abs(x), vec4f(0.0));
    return (outer * outer * outer - 4.0 * inner * inner * inner) / 6.0;
}
