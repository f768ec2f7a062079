// Upsampling: the way back up the pyramid. Each pass enlarges the sum of the coarser levels, and
// adds this level's own share of the glow.
//
// The entry points differ only in what they leave out, so that the large levels take few reads.

struct Params {
    // Texels of the coarser level for each of this one's: 0.5, or 1 on an axis that keeps its size.
    ratio: vec2f,
    // A texel of each level, in UV.
    coarser_texel: vec2f,
    texel: vec2f,
    // 1 on an axis that is enlarged by a cubic B-spline, and 0 on one that takes a bilinear tap.
    is_cubic: vec2f,
    // What the enlarged sum is multiplied by.
    coarser_share: vec3f,
    // The share that this level gives as it is, and the share that it gives after a small blur.
    sharp_share: vec3f,
    blurred_share: vec3f,
    // The small blur's variance in texels squared, up to about a half.
    blur: vec2f,
    tail: Tail,
}

var<uniform> params: Params;
var coarser: texture_2d<f32>;
var level: texture_2d<f32>;

@fragment
fn upsample(in: Fragment) -> @location(0) vec4f {
    let taps = spline(in);
    let top = mix(tap(coarser, taps.low), tap(coarser, vec2f(taps.high.x, taps.low.y)), taps.high_weight.x);
    let bottom = mix(tap(coarser, vec2f(taps.low.x, taps.high.y)), tap(coarser, taps.high), taps.high_weight.x);
    return store_mean(mix(top, bottom, taps.high_weight.y) * params.coarser_share + sharp(in) + blurred(in));
}

@fragment
fn upsample_bilinear(in: Fragment) -> @location(0) vec4f {
    let enlarged = tap(coarser, centre_of(in) * params.coarser_texel);
    return store_mean(enlarged * params.coarser_share + sharp(in));
}

@fragment
fn upsample_tail(in: Fragment) -> @location(0) vec4f {
    return store_mean(tail(centre_of(in)) + sharp(in) + blurred(in));
}

// ---- Enlarging the coarser level

// This texel's centre, in texels of the coarser level.
fn centre_of(in: Fragment) -> vec2f {
    return in.position.xy * params.ratio;
}

// On each axis, two bilinear taps that together give four texels their weights. The low tap's weight is
// 1 - `high_weight`.
struct Spline {
    low: vec2f,
    high: vec2f,
    high_weight: vec2f,
}

// A cubic B-spline never overshoots, and leaves no creases (Sigg and Hadwiger, 2005).
//
// This texel's centre lies a quarter of a coarser texel from the nearest one's centre. So, starting on the side
// of that nearest texel, the four always have the weights [27 235 121 1] / 384, and the taps are constants.
// Each tap covers one pair: 27 + 235 = 262, and 121 + 1 = 122.
const NEAR_TAP = 0.25 + 27.0 / 262.0;
const FAR_TAP = 0.75 + 1.0 / 122.0;
const NEAR_WEIGHT = 262.0 / 384.0;

// The taps, in UV.
fn spline(in: Fragment) -> Spline {
    let centre = centre_of(in);
    let is_low_nearer = fract(centre) > vec2f(0.5);
    let to_low = select(vec2f(FAR_TAP), vec2f(NEAR_TAP), is_low_nearer);
    let high_weight = select(vec2f(NEAR_WEIGHT), vec2f(1.0 - NEAR_WEIGHT), is_low_nearer);
    let low = centre - params.is_cubic * to_low;
    let high = low + params.is_cubic * (NEAR_TAP + FAR_TAP);
    // `abs` mirrors at the left and top edges. The level's margin does so at the others.
    return Spline(abs(low) * params.coarser_texel, high * params.coarser_texel, high_weight);
}

// ---- This level's own share

fn sharp(in: Fragment) -> vec3f {
    return load_texel(level, vec2i(in.position.xy)) * params.sharp_share;
}

// Two taps at ±d give three texels the weights d/2, 1 - d and d/2, whose variance is d. This is their sum.
fn two_taps(centre: vec2f) -> vec3f {
    let blur = params.blur;
    let offset = vec2f(blur.x, 0.0);
    return tap(level, (centre - offset) * params.texel) + tap(level, (centre + offset) * params.texel);
}

fn blurred(in: Fragment) -> vec3f {
    let blur = params.blur;
    let offset = vec2f(0.0, blur.y);
    return (two_taps(in.position.xy - offset) + two_taps(in.position.xy + offset)) / 4.0 * params.blurred_share;
}

// ---- The tail
//
// Once a level is only a few texels wide, a pass costs more than its pixels. So the widest Gaussians
// get no levels of their own. Four of them, and a constant that stands for all wider ones, are
// summed straight from every texel of the smallest level.

struct Tail {
    // The view's size, in texels of that level.
    extent: vec2f,
    // One lane for each Gaussian. The sharpness is 1 / (2 * variance). The floor is added to the Gaussian, to
    // make it flatter than `mirrored_gaussian` alone could.
    x_sharpness: vec4f,
    x_floor: vec4f,
    y_sharpness: vec4f,
    y_floor: vec4f,
    // Each Gaussian's share of the glow, and then the constant's.
    shares: mat4x3f,
    flat_share: vec3f,
}

// The view's far edge falls inside a texel, and the margin past it holds a mirror image of each light. To
// fade out over this many texels either side of the edge counts a light and its image once between them.
const EDGE_FADE = 1.5;

fn tail(centre: vec2f) -> vec3f {
    let tail = params.tail;
    let size = vec2f(textureDimensions(coarser));
    let end = min(size, tail.extent + EDGE_FADE);
    // Each column is one Gaussian's sum, with the sum of its weights in alpha.
    var sums = mat4x4f();
    var flat = vec4f(0.0);
    // Four rows at a time, since they have the same weights across. `down` has a column for each Gaussian,
    // and a lane for each of those rows.
    for (var ys = vec4f(0.5, 1.5, 2.5, 3.5); ; ys += 4.0) {
        let rows = vec4i(min(ys, vec4f(size.y - 0.5)));
        let rows_in_view = in_view(ys, tail.extent.y) * step(ys, vec4f(size.y));
        // Each row's weights push the earlier ones along. A loop compiles `mirrored_gaussian` only once.
        var by_row = mat4x4f();
        for (var y = ys.x; y <= ys.w; y += 1.0) {
            let weights = mirrored_gaussian(centre.y, y, tail.extent.y, tail.y_sharpness) + tail.y_floor;
            by_row = mat4x4f(by_row[1], by_row[2], by_row[3], weights);
        }
        let down = transpose(by_row);
        for (var x = 0.5; x < end.x; x += 1.0) {
            let column_in_view = in_view(vec4f(x), tail.extent.x).x;
            let across = mirrored_gaussian(centre.x, x, tail.extent.x, tail.x_sharpness) + tail.x_floor;
            let lights = mat4x4f(light_at(x, rows.x), light_at(x, rows.y), light_at(x, rows.z), light_at(x, rows.w));
            let shares = rows_in_view * column_in_view;
            let weights = mat4x4f(down[0] * across.x, down[1] * across.y, down[2] * across.z, down[3] * across.w);
            sums += lights * mat4x4f(weights[0] * shares, weights[1] * shares, weights[2] * shares, weights[3] * shares);
            flat += lights * shares;
        }
        if !(ys.w + 1.0 < end.y) {
            break;
        }
    }
    return mean(sums[0]) * tail.shares[0] + mean(sums[1]) * tail.shares[1]
        + mean(sums[2]) * tail.shares[2] + mean(sums[3]) * tail.shares[3] + mean(flat) * tail.flat_share;
}

// The share of each texel that is in the view, along one axis.
fn in_view(positions: vec4f, extent: f32) -> vec4f {
    return smoothstep(vec4f(-EDGE_FADE), vec4f(EDGE_FADE), extent - positions);
}

// Alpha is 1, so that a weighted sum carries the sum of its weights.
fn light_at(x: f32, row: i32) -> vec4f {
    return vec4f(textureLoad(coarser, vec2i(i32(x), row), 0).rgb, 1.0);
}

// How much of the light at `source`, and of its three nearest mirror images, reaches `centre`.
fn mirrored_gaussian(centre: f32, source: f32, extent: f32, sharpness: vec4f) -> vec4f {
    let near = mirror(vec2f(centre - source, centre + source), vec2f(extent));
    let far = 2.0 * extent - near;
    let squares = vec4f(near * near, far * far);
    return exp(-squares.x * sharpness) + exp(-squares.y * sharpness)
        + exp(-squares.z * sharpness) + exp(-squares.w * sharpness);
}

fn mean(sum: vec4f) -> vec3f {
    return sum.rgb / sum.a;
}
