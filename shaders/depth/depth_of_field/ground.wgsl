// A near thing's edge is see-through, and the picture does not hold what it hides. These passes make that up: the hidden
// ground is the mean of the closest pixels that lie behind the thing, as the lens has blurred them. So it joins the
// visible ground with no seam, and has no detail of its own.
//
//   find_ground      a small copy of the picture, in which near pixels count for little
//   shrink_ground    a much smaller one, with a texel for each tile
//   spread_ground    carries that one's ground as far as any near edge is see-through
//   fill_ground      fills the far layer's holes from the first copy, or where that has no ground, from the last
//
// A texel of a copy holds the colour of its ground, and in alpha the mean sharpness of its pixels. Sharpness is 1 in focus
// and behind the focus. Before the focus, it is 1 over the width of a pixel's blur.

struct Params {
    picture: View,
    source: Source,
}

var<uniform> params: Params;
// What `gather_fine` drew.
var layers: texture_2d<f32>;
// The first copy, and the latest of the smaller ones.
var close: texture_2d<f32>;
var distant: texture_2d<f32>;

// The sides of those copies' texels, in fine texels.
const CLOSE_SIDE = 2.0;
const STEP = 2;
const DISTANT_SIDE = CLOSE_SIDE * f32(STEP);

// One thing comes to lie behind another as it becomes this many times as sharp.
const BEHIND = vec2f(1.1, 1.4);
// As a texel's sharpness rises between these, it comes to be mostly ground that is not near at all.
const TRUE_GROUND = vec2f(0.35, 0.7);
// Where there is no ground, the near thing itself stands in. It counts for this much.
const LAST_RESORT = 1e-3;
// Light over this is a lamp's, which must not be painted all over the hidden ground. A sunlit wall is near 1.
const LAMP = 2.0;

fn sharpness_of(own_radii: vec4f) -> vec4f {
    return 1.0 / (1.0 + max(-own_radii, vec4f(0.0)) / SHARP.x);
}

// The mean radius of the near pixels in a texel of the smaller copies.
fn nearest_in(texel: vec2i) -> f32 {
    return NEAR * blurred_pixels(texel, NEAR, params.source.quads).radius;
}

// How far a texel's ground lies behind a thing of the `nearest` radius, from 0 to 1.
fn lies_behind(texel: vec4f, nearest: f32) -> f32 {
    let times_as_sharp = texel.a / sharpness_of(vec4f(nearest)).x;
    return saturate((times_as_sharp - BEHIND.x) / (BEHIND.y - BEHIND.x));
}

// A colour times its weight as ground, and in alpha that weight.
fn weighted(color: vec3f, share: f32) -> vec4f {
    return vec4f(color, 1.0) * (share / max(brightest(color), LAMP));
}

fn to_texel(sum: vec4f, sharpness: f32) -> vec4f {
    return vec4f(store(max(sum.rgb / sum.a, vec3f(0.0))).rgb, sharpness);
}

fn far_layer_at(texel: vec2i) -> vec4f {
    let size = vec2i(textureDimensions(layers)) / vec2i(1, 2);
    return textureLoad(layers, min(texel, size - 1) + vec2i(0, size.y), 0);
}

@fragment
fn find_ground(in: Fragment) -> @location(0) vec4f {
    let source = params.source;
    let texel = vec2i(in.position.xy);
    var sum = vec4f(0.0);
    var total_sharpness = 0.0;
    var within = vec2i(0);
    loop {
        let place = source.quads * texel + within;
        let quad = quad_at(place, params.picture, source);
        let sharpness = sharpness_of(quad.radii);
        total_sharpness += sum_of(sharpness);

        // The far layer has the colour of the pixels that are blurred behind the focus.
        let in_far_layer = softness(quad.radii);
        let far = far_layer_at(vec2i((vec2f(place) + 0.5) * (CLOSE_SIDE / f32(source.quads))));
        sum += weighted(far.rgb / max(far.a, 1e-9), sum_of(in_far_layer));
        let shares = (1.0 - in_far_layer) * sharpness * sharpness * sharpness;
        let weights = shares / clamp(quad.brightness, vec4f(LAMP), vec4f(HALF_MAX));
        sum += vec4f(light_of(quad, weights), sum_of(weights));

        within = next_quad(within, source.quads);
        if within.y == source.quads {
            break;
        }
    }
    return to_texel(sum, total_sharpness / f32(4 * source.quads * source.quads));
}

@fragment
fn shrink_ground(in: Fragment) -> @location(0) vec4f {
    let nearest = nearest_in(vec2i(in.position.xy));
    let texel_size = 1.0 / vec2f(textureDimensions(close));
    let corner = f32(STEP) * floor(in.position.xy) + 0.5;
    var sum = vec4f(0.0);
    var total_sharpness = 0.0;
    for (var index = 0; index < STEP * STEP; index++) {
        let texel = tap_nearest(close, (corner + vec2f(vec2i(index % STEP, index / STEP))) * texel_size);
        sum += weighted(texel.rgb, lies_behind(texel, nearest) + LAST_RESORT);
        total_sharpness += texel.a;
    }
    return to_texel(sum, total_sharpness / f32(STEP * STEP));
}

// Ground counts for less by the fourth power of its distance, as in Shepard's interpolation.
@fragment
fn spread_ground(in: Fragment) -> @location(0) vec4f {
    let nearest = nearest_in(vec2i(in.position.xy));
    let texel_size = 1.0 / vec2f(textureDimensions(distant));
    // Ground shows through no further than the near radius. A tile's pixels may be two tiles closer than its centre.
    let farthest = -nearest / DISTANT_SIDE + 2.0;
    var sum = vec4f(0.0);
    let flat_top = 1.0 + nearest * nearest / (9.0 * DISTANT_SIDE * DISTANT_SIDE);
    let reach = i32(ceil(farthest)) - 1;
    for (var y = -reach; y <= reach; y++) {
        for (var x = -reach; x <= reach; x++) {
            let offset = vec2f(vec2i(x, y));
            let texel = tap_nearest(distant, in.uv + offset * texel_size);
            let share = lies_behind(texel, nearest) * saturate(farthest - length(offset)) + LAST_RESORT;
            let square = dot(offset, offset) + flat_top;
            sum += weighted(texel.rgb, share / (square * square));
        }
    }
    return to_texel(sum, 0.0);
}

// Its alpha is the share of the texel's pixels that are blurred, on either side of the focus.
@fragment
fn fill_ground(in: Fragment) -> @location(0) vec4f {
    let texel = vec2i(in.position.xy);
    let far = far_layer_at(texel);
    let hidden = blurred_pixels(texel, NEAR, params.source.quads);
    if hidden.share == 0.0 {
        return far;
    }
    // A bilinear tap of the first copy, which leaves out the texels that have no ground.
    let texel_size = 1.0 / vec2f(textureDimensions(close));
    let position = in.position.xy / CLOSE_SIDE - 0.5;
    let uv = (floor(position) + 0.5) * texel_size;
    let a = tap_nearest(close, uv);
    let b = tap_nearest(close, uv + vec2f(texel_size.x, 0.0));
    let c = tap_nearest(close, uv + vec2f(0.0, texel_size.y));
    let d = tap_nearest(close, uv + texel_size);
    let sides = vec4f(1.0 - fract(position), fract(position));
    let have_ground = saturate((vec4f(a.a, b.a, c.a, d.a) - TRUE_GROUND.x) / (TRUE_GROUND.y - TRUE_GROUND.x));
    let shares = sides.xzxz * sides.yyww * have_ground;
    let from_close_by = shares.x * a.rgb + shares.y * b.rgb + shares.z * c.rgb + shares.w * d.rgb;

    let ground = from_close_by + saturate(1.0 - sum_of(shares)) * distant_ground(in.position.xy);
    return vec4f(store(far.rgb + hidden.share * ground).rgb, far.a + hidden.share);
}

// One bilinear tap would show the tiles. Four make them smooth.
fn distant_ground(position: vec2f) -> vec3f {
    let texel_size = 1.0 / vec2f(textureDimensions(distant));
    let uv = position / DISTANT_SIDE * texel_size;
    let apart = 0.5 * texel_size;
    return (tap(distant, uv - apart) + tap(distant, uv + vec2f(apart.x, -apart.y))
        + tap(distant, uv + vec2f(-apart.x, apart.y)) + tap(distant, uv + apart)) / 4.0;
}
