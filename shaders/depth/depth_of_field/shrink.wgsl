// The copies of the picture that are blurred. A texel's alpha is its radius, in fine texels.

struct Params {
    lens: Lens,
    picture: View,
    // A fine texel's side, in pixels.
    block: i32,
    // Not 0 to blur the picture's alpha, as grey.
    takes_alpha: u32,
}

var<uniform> params: Params;
var picture: texture_2d<f32>;
var fine: texture_2d<f32>;

// A texel that lies across an edge goes with its nearest pixel, and takes the mean colour of them all. So a thin wire
// becomes wider but paler, and blurs to a veil of the right strength.
@fragment
fn shrink(in: Fragment) -> @location(0) vec4f {
    let corner = params.block * (vec2i(in.position.xy) - BORDER);
    if any(corner < vec2i(0)) || any(corner >= params.picture.size) {
        return vec4f(vec3f(0.0), OUTSIDE);
    }
    let pixel_size = 1.0 / vec2f(params.picture.size);
    var sum = vec4f(0.0);
    var nearest = frame.far_depth;
    for (var y = 0; y < params.block; y++) {
        for (var x = 0; x < params.block; x++) {
            let pixel = corner + vec2i(x, y);
            sum += load(picture, params.picture, pixel);
            let depth = depth_at((vec2f(pixel) + 0.5) * pixel_size);
            nearest = select(nearest, depth, is_nearer(depth, nearest));
        }
    }
    let mean = sum / f32(params.block * params.block);
    let light = select(mean.rgb, mean.aaa, params.takes_alpha != 0u);
    return vec4f(store(max(light, vec3f(0.0))).rgb, radius_at(position_from(in.uv, nearest).z, params.lens));
}

// The coarse level blurs only wide radii. Those before the focus are treated as above. Those behind it must not take on
// the colour of something sharper beside them, which would give that thing a halo.
@fragment
fn shrink_again(in: Fragment) -> @location(0) vec4f {
    let corner = 2 * (vec2i(in.position.xy) - BORDER);
    let size = vec2i(textureDimensions(fine)) - 2 * BORDER;
    if any(corner < vec2i(0)) || any(corner >= size) {
        return vec4f(vec3f(0.0), OUTSIDE);
    }
    var mean = vec3f(0.0);
    var nearest = WIDEST;
    var favouring_far = vec4f(0.0);
    var total_weight = 0.0;
    for (var index = 0; index < 4; index++) {
        let texel = textureLoad(fine, BORDER + min(corner + vec2i(index % 2, index / 2), size - 1), 0);
        mean += texel.rgb / 4.0;
        nearest = min(nearest, texel.a);
        // If none is far, they all count alike, since the far layer also makes up hidden ground from them.
        let weight = ramp(WIDE, texel.a) + 1e-8;
        favouring_far += weight * texel;
        total_weight += weight;
    }
    let is_near = ramp(NEARLY_WIDE, -nearest);
    let texel = mix(favouring_far / total_weight, vec4f(mean, nearest), is_near);
    return vec4f(nearest_half(texel.rgb), texel.a);
}
