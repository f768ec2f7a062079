// The 17-tap two-ring blur: the centre, 8 taps at the radius, and 8 between them at twice the
// radius, weighted by exp(-d^2 / 2 radius^2).
//
// `Kernel::Ring` takes the taps on a level of the pyramid, where they lie close enough to merge.
// `Kernel::RingOnePass` takes them from the picture itself, and thresholds each as it is read. A
// small light then shows 17 copies of itself once the radius passes its size.

struct Params {
    source: View,
    bright: Bright,
    // In texels of the source.
    radius: vec2f,
    // strength * tint
    gain: vec3f,
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var exposure: texture_2d<f32>;
@group(0) @binding(2) var<uniform> pass_params: Params;

const CENTRE_WEIGHT = 0.14419761;
const INNER_WEIGHT = 0.08746027;
const OUTER_WEIGHT = 0.01951502;

const INNER_STRAIGHT = vec2f(1.0, 0.0);
const INNER_DIAGONAL = vec2f(0.70710678, 0.70710678);
// At 22.5 degrees.
const OUTER = vec2f(1.84775907, 0.76536686);

// What the source is.
const LEVEL = 0u;
const PICTURE = 1u;
const ENCODED_PICTURE = 2u;

// Keeps a tap's second texel inside the rectangle, whatever the rounding.
const INSET = 0.5 + 1.0 / 512.0;

// What all 17 taps share.
struct Taps {
    params: Params,
    kind: u32,
    texel: vec2f,
}

fn ring(centre: vec2f, params: Params, kind: u32) -> vec3f {
    let taps = Taps(params, kind, 1.0 / vec2f(textureDimensions(source)));
    let inner = four_taps(centre, INNER_STRAIGHT, taps) + four_taps(centre, INNER_DIAGONAL, taps);
    let outer = four_taps(centre, OUTER, taps) + four_taps(centre, OUTER.yx, taps);
    return CENTRE_WEIGHT * one_tap(centre, taps) + INNER_WEIGHT * inner + OUTER_WEIGHT * outer;
}

// The tap at `offset` radii from the centre, and its three quarter turns.
fn four_taps(centre: vec2f, offset: vec2f, taps: Taps) -> vec3f {
    let along = taps.params.radius * offset;
    let across = taps.params.radius * vec2f(-offset.y, offset.x);
    return one_tap(centre + along, taps) + one_tap(centre - along, taps)
        + one_tap(centre + across, taps) + one_tap(centre - across, taps);
}

fn one_tap(position: vec2f, taps: Taps) -> vec3f {
    if taps.kind == LEVEL {
        // `abs` mirrors at the left and top edges. The level's margin does so at the others.
        return tap(source, abs(position) * taps.texel);
    }
    let view = taps.params.source;
    let size = vec2f(view.size);
    let inside = max(min(mirror(position, size), size - INSET), min(vec2f(INSET), size / 2.0));
    let light = sanitize_light(tap(source, (vec2f(view.origin) + inside) * taps.texel));
    return bright_part(select(light, srgb_decode(light), taps.kind == ENCODED_PICTURE), taps.params.bright);
}

fn exposed_ring(centre: vec2f, kind: u32) -> vec3f {
    let gain = exposure_gain(exposure);
    var params = pass_params;
    params.bright = before_exposure(params.bright, gain);
    return gain * ring(centre, params, kind);
}

// ---- As passes

@fragment
fn ring_on_level(in: Fragment) -> @location(0) vec4f {
    return store(ring(in.position.xy, pass_params, LEVEL));
}

@fragment
fn ring_on_picture(in: Fragment) -> @location(0) vec4f {
    return store(exposed_ring(in.position.xy, PICTURE));
}

@fragment
fn ring_on_encoded_picture(in: Fragment) -> @location(0) vec4f {
    return store(exposed_ring(in.position.xy, ENCODED_PICTURE));
}

// A copy of a picture that the device cannot filter, in a format that it can.
@fragment
fn to_half_float(in: Fragment) -> @location(0) vec4f {
    return store(sanitize_light(load(source, pass_params.source, vec2i(in.position.xy)).rgb));
}

// ---- As the whole of a bloom, in one draw

fn effect(uv: vec2f, params: Params) -> vec4f {
    let kind = select(PICTURE, ENCODED_PICTURE, FULL && params.source.is_encoded != 0u);
    return add_glow(input(uv), params.gain * ring(uv * vec2f(params.source.size), params, kind));
}
