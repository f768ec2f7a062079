// Lens flare is light that bounces between a lens's surfaces before it lands. Each bounce gives a
// ghost: an image of the lights, scaled about the centre, tinted by the coatings, and so far out of
// focus that a small light takes the shape of the aperture.
//
//   sides, hexagon   blur a small copy of the bright part by a hexagon, once for each of two sizes
//   halo             spreads each light round a wide ring, a little wider for red than for blue
//   ghosts           adds up scaled copies of the hexagons, and the halo
//
// A hexagon is three rhombi, and a rhombus is a blur along one side and then along the other. That
// takes a few dozen taps, where the whole shape would take hundreds (White and Barre-Brisebois, 2011).

struct Params {
    // The view's size in texels of the small copy, and how far the hexagons' images reach past it.
    extent: vec2f,
    border: f32,
    // The hexagon's radius, in the same texels.
    radius: f32,
    // Three directions, 120 degrees apart, from the hexagon's centre to a corner. Each two are the sides
    // of one rhombus.
    first_side: vec2f,
    second_side: vec2f,
    third_side: vec2f,
    // A ghost of scale s shows the light that is at position / s. This is 1 / s for each channel, before the
    // ghost's own scale.
    ghost_shrink: vec3f,
    halo: f32,
    // roll_off * strength, since the strength is applied later.
    roll_off: f32,
    // In texels. The ring is a little wider for red, and narrower for blue.
    halo_radii: vec3f,
}

var<uniform> params: Params;
// For `sides`, the bright part. For `hexagon`, what `sides` drew.
var source: texture_2d<f32>;
// The lights, blurred by the small hexagon and by the large one.
var small: texture_2d<f32>;
var large: texture_2d<f32>;
var halo_image: texture_2d<f32>;

const TAU = 6.2831853;

// ---- The aperture

// A light fades out over this share of the shorter side, so that nothing pops as it leaves the view.
const EDGE_FADE = 0.15;

// The weight of the tap `distance` along a side. The last one counts in part, so the size can animate.
fn along_side(distance: f32) -> f32 {
    return saturate(params.radius + 0.5 - distance);
}

// Two images side by side: the lights blurred along the first side, and along the second.
@fragment
fn sides(in: Fragment) -> @location(0) vec4f {
    let extent = params.extent;
    let width = ceil(extent.x) + 2.0 * params.border;
    let image_index = floor(in.position.x / width);
    let centre = in.position.xy - vec2f(image_index * width, 0.0) - params.border;
    let direction = select(params.first_side, params.second_side, image_index > 0.0);
    let texel = 1.0 / vec2f(textureDimensions(source));
    let middle = extent / 2.0;
    let fade_slope = 1.0 / (EDGE_FADE * min(extent.x, extent.y));
    // The fade's ramp has this height at the view's centre, and falls to 0 one texel inside each edge.
    let fade_at_middle = (middle - 1.0) * fade_slope;
    var sum = vec3f(0.0);
    for (var distance = 0.5; distance < params.radius + 0.5; distance += 1.0) {
        let at = centre - distance * direction;
        let inside = smoothstep(vec2f(0.0), vec2f(1.0), fade_at_middle - abs(at - middle) * fade_slope);
        sum += tap(source, at * texel) * (inside.x * inside.y * along_side(distance));
    }
    return store_mean(sum / params.radius);
}

// Completes the three rhombi. The first image is blurred along the second side and along the third, and the
// second image along the third.
@fragment
fn hexagon(in: Fragment) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let centre = in.position.xy * texel;
    let second = params.second_side * texel;
    let third = params.third_side * texel;
    var sum = vec3f(0.0);
    for (var distance = 0.5; distance < params.radius + 0.5; distance += 1.0) {
        let along_second = in_first_image(centre - distance * second, texel);
        let along_third = in_first_image(centre - distance * third, texel);
        let rhombi = tap(source, along_second) + tap(source, along_third) + tap(source, along_third + vec2f(0.5, 0.0));
        sum += rhombi * along_side(distance);
    }
    return store_mean(sum / (3.0 * params.radius));
}

// Keeps a tap out of the image beside its own. The border is black, so a clamped tap adds nothing.
fn in_first_image(uv: vec2f, texel: vec2f) -> vec2f {
    return vec2f(clamp(uv.x, texel.x / 2.0, 0.5 - texel.x / 2.0), uv.y);
}

// How a position in texels from the view's centre becomes a UV in `small` or `large`.
struct Mapping {
    texel: vec2f,
    centre: vec2f,
}

fn aperture_mapping() -> Mapping {
    let texel = 1.0 / vec2f(textureDimensions(small));
    return Mapping(texel, (params.extent / 2.0 + params.border) * texel);
}

// Reads each channel at its own distance along one line. `start` and `step` are in UV.
fn dispersed(image: texture_2d<f32>, start: vec2f, step: vec2f, distances: vec3f) -> vec3f {
    return vec3f(
        tap(image, start + distances.r * step).r,
        tap(image, start + distances.g * step).g,
        tap(image, start + distances.b * step).b,
    );
}

// ---- The halo

const HALO_TAPS = 96;
const HALO_STEP = TAU / f32(HALO_TAPS);
const HALO_TURN = mat2x2f(cos(HALO_STEP), sin(HALO_STEP), -sin(HALO_STEP), cos(HALO_STEP));
// Makes up for some of the light that is lost by dimming the ring to an arc.
const HALO_GAIN = 4.0;

@fragment
fn halo(in: Fragment) -> @location(0) vec4f {
    let mapping = aperture_mapping();
    let extent = params.extent;
    let radii = params.halo_radii;
    let position = (in.uv - 0.5) * extent;
    let own_uv = mapping.centre + position * mapping.texel;
    let shorter = min(extent.x, extent.y);
    var sum = vec3f(0.0);
    var outwards = vec2f(1.0, 0.0);
    for (var i = 0; i < HALO_TAPS; i++) {
        outwards = HALO_TURN * outwards;
        // A light one radius inwards from this texel has a ring that passes through it. The further that
        // light is from the view's centre, the more its ring shrinks to an arc that faces the centre.
        let towards_centre = (radii.g - dot(outwards, position)) / shorter;
        let arc = smoothstep(-0.25, 0.6, towards_centre);
        sum += arc * arc * dispersed(small, own_uv, -outwards * mapping.texel, radii);
    }
    return store(sum * (HALO_GAIN / f32(HALO_TAPS)));
}

// ---- The ghosts

// The result has twice the texels of the small copy along each axis, and a margin like a pyramid level's.
@fragment
fn ghosts(in: Fragment) -> @location(0) vec4f {
    let mapping = aperture_mapping();
    let position = in.position.xy / 2.0;
    let from_centre = (position - params.extent / 2.0) * mapping.texel;
    // Each has its scale, which is negative on the far side of the centre, its coating's colour, and
    // its share of the light.
    let sum = ghost(large, mapping, from_centre, -1.05, vec3f(0.1, 0.3, 1.0) * 0.65)
        + ghost(large, mapping, from_centre, -0.52, vec3f(0.2, 0.8, 0.75) * 0.12)
        + ghost(small, mapping, from_centre, -0.78, vec3f(0.9, 0.4, 0.9) * 0.05)
        + ghost(small, mapping, from_centre, -0.36, vec3f(1.0, 0.7, 0.3) * 0.016)
        + ghost(large, mapping, from_centre, -0.14, vec3f(0.3, 0.7, 1.0) * 0.016)
        + ghost(large, mapping, from_centre, 0.3, vec3f(1.0, 0.6, 0.3) * 0.06)
        + ghost(small, mapping, from_centre, 0.58, vec3f(0.4, 1.0, 0.8) * 0.05);
    // A smaller ghost packs its light more densely.
    let density = params.ghost_shrink * params.ghost_shrink;
    let flare = sum * density + params.halo * tap(halo_image, position / params.extent);
    return store(flare / (1.0 + params.roll_off * brightest(abs(flare))));
}

fn ghost(image: texture_2d<f32>, mapping: Mapping, from_centre: vec2f, scale: f32, color: vec3f) -> vec3f {
    return dispersed(image, mapping.centre, from_centre / scale, params.ghost_shrink) * (color / (scale * scale));
}
