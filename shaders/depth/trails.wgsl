// A phosphor's afterglow: each pixel shows the picture, or what is left of an earlier one if that is brighter.

struct Params {
    picture: View,
    // The share of the last frame's image that the next one keeps. It is a power of two.
    kept: f32,
    // From what an image holds to light.
    to_light: f32,
    // Not 0 if the last image has another size than the picture.
    is_resized: u32,
    // Not 0 if `input` is darker than `picture` at the bright edges of a multisampled scene.
    has_weighted_edges: u32,
}

var<uniform> pass_params: Params;
var picture: texture_2d<f32>;
// One image under two names, since on OpenGL a name is read by only one kind of tap.
var last: texture_2d<f32>;
var last_to_resize: texture_2d<f32>;

// The least half float that every GPU keeps, which is a fifth of an 8-bit code. Anything less becomes black.
const FAINTEST = 0.00006103515625;

fn what_is_left(uv: vec2f, params: Params, is_resized: bool) -> vec4f {
    var left: vec4f;
    if is_resized {
        left = textureSampleLevel(last_to_resize, bilinear, uv, 0.0);
    } else {
        // A filter is not exact even at a texel's centre, and over many frames it would blur the trail.
        left = tap_nearest(last, uv);
    }
    left *= params.kept;
    return select(left, vec4f(0.0), left < vec4f(FAINTEST));
}

@fragment
fn afterglow(in: Fragment) -> @location(0) vec4f {
    return next_afterglow(in, false);
}

@fragment
fn resized_afterglow(in: Fragment) -> @location(0) vec4f {
    return next_afterglow(in, true);
}

fn next_afterglow(in: Fragment, is_resized: bool) -> vec4f {
    let color = load(picture, pass_params.picture, vec2i(in.position.xy)) / pass_params.to_light;
    let brighter = max(vec4f(cap(color.rgb, HALF_MAX), min(color.a, HALF_MAX)), what_is_left(in.uv, pass_params, is_resized));
    // Rounding down keeps the afterglow of a still picture from outshining that picture.
    return bitcast<vec4f>(bitcast<vec4u>(brighter) & vec4u(~HALF_DROPPED_BITS));
}

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let left = what_is_left(uv, params, params.is_resized != 0u) * params.to_light;
    var brighter = max(color, left);
    if params.has_weighted_edges != 0u {
        // The afterglow is of `picture`. Only what outshines that is a trail: the rest would make still edges jagged.
        let own = load(picture, params.picture, vec2i(uv * vec2f(params.picture.size)));
        brighter = color + max(left - own, vec4f(0.0));
    }
    // A colour outside Rec. 709 has a negative channel, which stays where there is no afterglow.
    let shown = select(color, brighter, left > vec4f(0.0));
    return vec4f(shown.rgb, select(color.a, shown.a, alpha_is_coverage));
}
