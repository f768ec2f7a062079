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

// Between these, light begins to count as a lamp's. A sunlit wall is near 1.
const LAMP = vec2f(2.0, 6.0);

// A texel that lies across an edge goes with its nearest part, and takes the mean colour of them all. So a thin wire
// becomes wider but paler, and blurs to a veil of the right strength. But a lamp behind the wire must not spread with it,
// unless that lamp is about as blurred.
fn across_edge(mean: vec3f, nearest_light: vec3f, nearest_radius: f32, farthest_radius: f32) -> vec3f {
    let radii = abs(vec2f(nearest_radius, farthest_radius));
    let is_edge = ramp(vec2f(1.0, 2.0), max(radii.x, radii.y) - 2.0 * min(radii.x, radii.y));
    return mix(mean, nearest_light, is_edge * ramp(LAMP, brightest(mean - nearest_light)));
}

@fragment
fn shrink(in: Fragment) -> @location(0) vec4f {
    let corner = params.block * (vec2i(in.position.xy) - BORDER);
    if any(corner < vec2i(0)) || any(corner >= params.picture.size) {
        return vec4f(vec3f(0.0), OUTSIDE);
    }
    let pixel_size = 1.0 / vec2f(params.picture.size);
    var sum = vec4f(0.0);
    var nearest_light = vec3f(0.0);
    // How far from the far plane the nearest and the farthest depth are.
    var nearest = -1.0;
    var farthest = 1.0;
    for (var y = 0; y < params.block; y++) {
        for (var x = 0; x < params.block; x++) {
            let pixel = corner + vec2i(x, y);
            let color = load(picture, params.picture, pixel);
            let closeness = abs(depth_at((vec2f(pixel) + 0.5) * pixel_size) - frame.far_depth);
            sum += color;
            nearest_light = select(nearest_light, color.rgb, closeness > nearest);
            nearest = max(nearest, closeness);
            farthest = min(farthest, closeness);
        }
    }
    let mean = sum / f32(params.block * params.block);
    let radius = radius_of(nearest, in.uv);
    var light = select(mean.rgb, mean.aaa, params.takes_alpha != 0u);
    if brightest(light) > LAMP.x {
        light = across_edge(light, nearest_light, radius, radius_of(farthest, in.uv));
    }
    return vec4f(store(max(light, vec3f(0.0))).rgb, radius);
}

fn radius_of(closeness: f32, uv: vec2f) -> f32 {
    return radius_at(position_from(uv, abs(frame.far_depth - closeness)).z, params.lens);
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
    var nearest = vec4f(OUTSIDE);
    var farthest_radius = -WIDEST;
    var favouring_far = vec4f(0.0);
    var total_weight = 0.0;
    for (var index = 0; index < 4; index++) {
        let texel = textureLoad(fine, BORDER + min(corner + vec2i(index % 2, index / 2), size - 1), 0);
        mean += texel.rgb / 4.0;
        nearest = select(nearest, texel, texel.a < nearest.a);
        farthest_radius = max(farthest_radius, texel.a);
        // If none is far, they all count alike.
        let weight = ramp(WIDE, texel.a) + 1e-8;
        favouring_far += weight * texel;
        total_weight += weight;
    }
    let is_near = ramp(NEARLY_WIDE, -nearest.a);
    let texel = mix(favouring_far / total_weight, vec4f(across_edge(mean, nearest.rgb, nearest.a, farthest_radius), nearest.a), is_near);
    return vec4f(nearest_half(texel.rgb), texel.a);
}
