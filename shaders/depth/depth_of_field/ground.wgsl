// A near thing's edge is see-through, and the picture does not hold what it hides. These passes make that up: the hidden
// ground is the mean of the closest pixels that lie behind the thing, as the lens has blurred them. So it goes on in
// the visible ground's colours, and has no detail of its own.
//
//   find_ground      makes a small copy of the picture, in which near pixels count for little
//   spread_ground    makes a smaller one, with the ground carried as far as any near edge is see-through
//   fill_ground      fills the far layer's holes from the first copy, or where that has no ground, from the second

struct Params {
    picture: View,
    source: Source,
}

var<uniform> params: Params;
// What `gather_fine` drew.
var layers: texture_2d<f32>;
// The first copy. A texel's alpha is the mean sharpness of its pixels, and its colour is multiplied by that. So a
// bilinear tap favours the ground too.
var small_copy: texture_2d<f32>;
// The second copy.
var smaller_copy: texture_2d<f32>;

// The sides of those copies' texels, in fine texels.
const SMALL_SIDE = 2.0;
const SMALLER_SIDE = 4.0;

// A near pixel's sharpness is about 1 / (STEEPNESS * its radius), where the ground's is 1.
const STEEPNESS = 12.0;
// One thing comes to lie behind another as it becomes this many times as sharp.
const BEHIND = vec2f(1.1, 1.4);
// As a tap's sharpness rises between these, it comes to be mostly of ground that is not near at all.
const TRUE_GROUND = vec2f(0.15, 0.6);
// Where there is no ground, the near thing itself stands in. It counts for this much.
const LAST_RESORT = 1e-3;
// Light over this is a lamp's, which must not be painted all over the hidden ground.
const LAMP = 1.0;

// It is 1 in focus and behind the focus. Before the focus, it falls steeply as the blur widens.
fn sharpness_of(own_radii: vec4f) -> vec4f {
    return 1.0 / max(-STEEPNESS * (own_radii + SHARP.x) + 1.0, vec4f(1.0));
}

// Whether the near layer has anything at a position, or close to it.
fn is_under_near_layer(position: vec2f) -> bool {
    let tile = tile_at(position, params.source);
    return max(tile.x, tile.z) > SHARP.x;
}

fn far_layer_at(texel: vec2i) -> vec4f {
    let size = vec2i(textureDimensions(layers)) / vec2i(1, 2);
    return textureLoad(layers, min(texel, size - 1) + vec2i(0, size.y), 0);
}

// A texel's colour times its weight as ground, and in alpha that weight. The texel's own colour is multiplied by its alpha.
// A lamp's weight is divided by its brightness, so it gives no more light than white does.
fn weighted(texel: vec4f, share: f32) -> vec4f {
    return texel * (share / max(max(brightest(texel.rgb), LAMP * texel.a), 1e-9));
}

fn mean_of(sum: vec4f) -> vec3f {
    return storable(sum.rgb / max(sum.a, 1e-30));
}

@fragment
fn find_ground(in: Fragment) -> @location(0) vec4f {
    if !is_under_near_layer(in.position.xy) {
        return vec4f(0.0);
    }
    let source = params.source;
    var sum = vec4f(0.0);
    var total_sharpness = 0.0;
    var within = vec2i(0);
    loop {
        let quad = source.quads * vec2i(in.position.xy) + within;
        let own_radii = radii_at(quad);
        let sharpness = sharpness_of(own_radii);
        total_sharpness += sum_of(sharpness);

        // The far layer has the colour of the pixels that are blurred behind the focus.
        let in_far_layer = softness(own_radii);
        if largest_of(in_far_layer) > 0.0 {
            sum += weighted(far_layer_at(i32(SMALL_SIDE) * quad / source.quads), sum_of(in_far_layer));
        }
        let shares = (1.0 - in_far_layer) * sharpness * sharpness * sharpness;
        if largest_of(shares) > 0.0 {
            sum += weighted(light_of(quad, shares, params.picture, source), sum_of(shares));
        }
        within = next_quad(within, source.quads);
        if within.y == source.quads {
            break;
        }
    }
    return vec4f(mean_of(sum), 1.0) * (total_sharpness * source.per_pixel);
}

// A texel's ground is whatever lies behind its near pixels, even if that ground is before the focus too. The ground counts
// for less by the fourth power of its distance, as in Shepard's interpolation.
@fragment
fn spread_ground(in: Fragment) -> @location(0) vec4f {
    if !is_under_near_layer(in.position.xy) {
        return vec4f(0.0);
    }
    let radius = blurred_pixels(vec2i(in.position.xy), NEAR, params.source).radius;
    let to_times_as_sharp = 1.0 / sharpness_of(vec4f(NEAR * radius)).x;
    // From here on, lengths are in this pass's own texels. Ground shows through no further than the radius, but the pixels
    // of two texels may be a texel closer to each other than their centres are.
    let farthest = radius / SMALLER_SIDE + 1.0;
    let reach = ceil(farthest) - 1.0;
    let to_uv = (SMALLER_SIDE / SMALL_SIDE) / vec2f(textureDimensions(small_copy));

    var sum = vec4f(0.0);
    var offset = vec2f(-reach);
    loop {
        let texel = textureSampleLevel(small_copy, bilinear, (in.position.xy + offset) * to_uv, 0.0);
        let share = ramp(BEHIND, texel.a * to_times_as_sharp) * saturate(farthest - length(offset)) + LAST_RESORT;
        let square = dot(offset, offset) + 1.0;
        sum += weighted(texel, share / (square * square));

        offset = select(offset + vec2f(1.0, 0.0), vec2f(-reach, offset.y + 1.0), offset.x >= reach);
        if offset.y > reach {
            break;
        }
    }
    return vec4f(mean_of(sum), 0.0);
}

// Its alpha is the share of the texel's pixels that are blurred, on either side of the focus.
@fragment
fn fill_ground(in: Fragment) -> @location(0) vec4f {
    let position = in.position.xy;
    let far = far_layer_at(vec2i(position));
    if !is_under_near_layer(position) {
        return far;
    }
    let hidden = blurred_pixels(vec2i(position), NEAR, params.source).share;
    let close_by = textureSampleLevel(small_copy, bilinear, position / (SMALL_SIDE * vec2f(textureDimensions(small_copy))), 0.0);
    let ground = mix(carried_ground(position), mean_of(close_by), ramp(TRUE_GROUND, close_by.a));
    return vec4f(storable(far.rgb + hidden * ground), far.a + hidden);
}

// One bilinear tap would show the second copy's texels. Four make them smooth.
fn carried_ground(position: vec2f) -> vec3f {
    let texel_size = 1.0 / vec2f(textureDimensions(smaller_copy));
    let low = (position / SMALLER_SIDE - 0.5) * texel_size;
    let high = low + texel_size;
    return (tap(smaller_copy, low) + tap(smaller_copy, vec2f(high.x, low.y)) + tap(smaller_copy, vec2f(low.x, high.y)) + tap(smaller_copy, high)) / 4.0;
}
