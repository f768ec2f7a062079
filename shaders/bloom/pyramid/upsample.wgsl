// Upsampling: the way back up the pyramid. Each pass enlarges the sum of the coarser levels, and
// adds this level's own share of the glow.
//
// The entry points differ only in what they leave out, so that the large levels take few reads.

struct Params {
    // Texels of the coarser level for each of this one's: 0.5, or 1 on an axis that keeps its size.
    ratio: vec2f,
    // The spare texels before the view's left and top edges. They are 0 on an axis whose edges are mirrors.
    // An axis that has some has open edges, where light is lost.
    near_margin: vec2f,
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
    return store(mix(top, bottom, taps.high_weight.y) * params.coarser_share + sharp(in) + blurred(in));
}

// For when neither the spline nor the blur is needed down the columns.
@fragment
fn upsample_rows(in: Fragment) -> @location(0) vec4f {
    let taps = spline(in);
    let enlarged = mix(tap(coarser, taps.low), tap(coarser, taps.high), taps.high_weight.x);
    return store(enlarged * params.coarser_share + sharp(in) + blurred_row(in.position.xy));
}

@fragment
fn upsample_bilinear(in: Fragment) -> @location(0) vec4f {
    let enlarged = tap(coarser, centre_of(in) / vec2f(textureDimensions(coarser)));
    return store(enlarged * params.coarser_share + sharp(in));
}

@fragment
fn upsample_tail(in: Fragment) -> @location(0) vec4f {
    return store(tail(centre_of(in)) + sharp(in) + blurred(in));
}

// ---- Enlarging the coarser level

// This texel's centre, in texels of the coarser level.
fn centre_of(in: Fragment) -> vec2f {
    return (in.position.xy - params.near_margin) * params.ratio + params.near_margin;
}

// On each axis, two bilinear taps that together give four texels their weights. `low` and `high` are the
// taps' UVs, and the low tap's weight is 1 - `high_weight`.
struct Spline {
    low: vec2f,
    high: vec2f,
    high_weight: vec2f,
}

// A cubic B-spline never overshoots, and leaves no creases (Sigg and Hadwiger, 2005).
fn spline(in: Fragment) -> Spline {
    let centre = centre_of(in);
    let t = fract(centre - 0.5);
    let s = 1.0 - t;

    // The spline's weights for the four texels, from low to high, are outer_low, inner_low, a third that
    // follows from their sum being 1, and outer_high.
    let outer_low = s * s * s / 6.0;
    let outer_high = t * t * t / 6.0;
    let inner_low = 2.0 / 3.0 - t * t + 3.0 * outer_high;
    let low_weight = outer_low + inner_low;
    let high_weight = 1.0 - low_weight;

    // `abs` mirrors at the left and top edges. The level's margin does so at the others.
    let low = abs(centre - params.is_cubic * (t + outer_low / low_weight));
    let high = centre + params.is_cubic * (s + outer_high / high_weight);
    let texel = 1.0 / vec2f(textureDimensions(coarser));
    return Spline(low * texel, high * texel, high_weight);
}

// ---- This level's own share

fn sharp(in: Fragment) -> vec3f {
    return load_texel(level, vec2i(in.position.xy)) * params.sharp_share;
}

// Two taps at ±d give three texels the weights d/2, 1 - d and d/2, whose variance is d.
fn blurred_row(centre: vec2f) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(level));
    let offset = vec2f(params.blur.x, 0.0);
    return (tap(level, (centre - offset) * texel) + tap(level, (centre + offset) * texel)) * params.blurred_share / 2.0;
}

fn blurred(in: Fragment) -> vec3f {
    let offset = vec2f(0.0, params.blur.y);
    return (blurred_row(in.position.xy - offset) + blurred_row(in.position.xy + offset)) / 2.0;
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
    // Four rows at a time, since they have the same weights across. `down` has a column for each of those
    // rows, and a lane for each Gaussian.
    for (var ys = vec4f(0.5, 1.5, 2.5, 3.5); ys.x < end.y; ys += 4.0) {
        let down = mat4x4f(
            mirrored_gaussian(centre.y, ys.x, tail.extent.y, tail.y_sharpness) + tail.y_floor,
            mirrored_gaussian(centre.y, ys.y, tail.extent.y, tail.y_sharpness) + tail.y_floor,
            mirrored_gaussian(centre.y, ys.z, tail.extent.y, tail.y_sharpness) + tail.y_floor,
            mirrored_gaussian(centre.y, ys.w, tail.extent.y, tail.y_sharpness) + tail.y_floor,
        );
        for (var x = 0.5; x < end.x; x += 1.0) {
            let across = mirrored_gaussian(centre.x, x, tail.extent.x, tail.x_sharpness) + tail.x_floor;
            let lights = mat4x4f(
                in_view(vec2f(x, ys.x), tail.extent, size),
                in_view(vec2f(x, ys.y), tail.extent, size),
                in_view(vec2f(x, ys.z), tail.extent, size),
                in_view(vec2f(x, ys.w), tail.extent, size),
            );
            let weights = mat4x4f(down[0] * across, down[1] * across, down[2] * across, down[3] * across);
            sums += lights * transpose(weights);
            flat += lights * vec4f(1.0);
        }
    }
    return mean(sums[0]) * tail.shares[0] + mean(sums[1]) * tail.shares[1]
        + mean(sums[2]) * tail.shares[2] + mean(sums[3]) * tail.shares[3] + mean(flat) * tail.flat_share;
}

// A texel's light, multiplied by the share of the texel that is in the view. Alpha is that share.
fn in_view(at: vec2f, extent: vec2f, size: vec2f) -> vec4f {
    let inside = smoothstep(vec2f(-EDGE_FADE), vec2f(EDGE_FADE), extent - at) * step(at, size);
    return vec4f(textureLoad(coarser, vec2i(min(at, size - 0.5)), 0).rgb, 1.0) * (inside.x * inside.y);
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
