// Downsampling: from one level of the pyramid to the next, at half the width, the height or both.
//
// The filter is a cubic B-spline, eight texels wide. It keeps both the amount of light and its
// centre, wherever the light falls on the grid, so a moving glow does not shimmer. Two neighbouring
// texels share one bilinear tap.

struct Params {
    // The view's size, in texels of the finer level.
    extent: vec2f,
    // 2 on an axis that is halved, and 1 on one that is not.
    ratio: vec2f,
    // The spare texels before the view's left and top edges. They are 0 on an axis whose edges are mirrors.
    // An axis that has some has open edges, where light is lost.
    near_margin: vec2f,
}

var<uniform> params: Params;
var finer: texture_2d<f32>;

@fragment
fn downsample(in: Fragment) -> @location(0) vec4f {
    let centre = centre_of(in);
    let texel = 1.0 / vec2f(textureDimensions(finer));
    let across = taps(centre.x, params.ratio.x, params.near_margin.x, texel.x);
    let down = taps(centre.y, params.ratio.y, params.near_margin.y, texel.y);
    // Where only the width is halved, one row of taps is enough.
    let rows = select(1, 4, params.ratio.y > 1.0);
    var sum = vec3f(0.0);
    for (var i = 0; i < rows; i++) {
        sum += row(across, down.uv[i]) * select(1.0, down.weights[i], rows > 1);
    }
    return store(sum);
}

// This texel's centre, in texels of the finer level.
//
// A level has a margin past the view's right and bottom edges. A texel there is filtered at its
// mirror image, so that no later pass needs to know where those edges are.
fn centre_of(in: Fragment) -> vec2f {
    let centre = (in.position.xy - params.near_margin) * params.ratio + params.near_margin;
    let is_mirrored = (params.ratio > vec2f(1.0)) & (params.near_margin == vec2f(0.0));
    return select(centre, mirror(centre, params.extent), is_mirrored);
}

// Four taps along one axis.
struct Taps {
    uv: vec4f,
    weights: vec4f,
}

fn taps(centre: f32, ratio: f32, near_margin: f32, texel: f32) -> Taps {
    // The eight texels make four pairs. These are the centres of each pair's first texel.
    let first = floor(centre + 0.5) + vec4f(-3.5, -1.5, 0.5, 2.5);
    let first_weights = b_spline((first - centre) / 2.0);
    let second_weights = b_spline((first + 1.0 - centre) / 2.0);
    let pair_weights = first_weights + second_weights;
    // On an axis that is not halved, all four taps read the same texel.
    let between = select(vec4f(centre), first + second_weights / pair_weights, ratio > 1.0);
    // `abs` mirrors at the left and top edges. Past an open edge, the sampler repeats a black texel.
    return Taps(select(abs(between), between, near_margin > 0.0) * texel, pair_weights / 2.0);
}

fn b_spline(x: vec4f) -> vec4f {
    let outer = max(2.0 - abs(x), vec4f(0.0));
    let inner = max(1.0 - abs(x), vec4f(0.0));
    return (outer * outer * outer - 4.0 * inner * inner * inner) / 6.0;
}

// The weighted sum of four taps at one height.
fn row(across: Taps, v: f32) -> vec3f {
    let us = across.uv;
    return mat4x3f(
        tap(finer, vec2f(us.x, v)),
        tap(finer, vec2f(us.y, v)),
        tap(finer, vec2f(us.z, v)),
        tap(finer, vec2f(us.w, v)),
    ) * across.weights;
}
