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
    angle: f32,
    spacing: f32,
    dispersion: f32,
    halo: f32,
    // As a share of the view's shorter side.
    halo_radius: f32,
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

// One of three directions, 120 degrees apart, from the hexagon's centre to a corner. Each two are the sides
// of one rhombus.
fn side(index: f32) -> vec2f {
    let angle = params.angle + index * TAU / 3.0;
    return vec2f(cos(angle), -sin(angle));
}

// The weight of the tap `distance` along a side. The last one counts in part, so the size can animate.
fn along_side(distance: f32) -> f32 {
    return saturate(params.radius - distance + 0.5) / params.radius;
}

// Two images side by side: the lights blurred along the first side, and along the second.
@fragment
fn sides(in: Fragment) -> @location(0) vec4f {
    let width = ceil(params.extent.x) + 2.0 * params.border;
    let image_index = floor(in.position.x / width);
    let centre = in.position.xy - vec2f(image_index * width, 0.0) - params.border;
    let direction = side(image_index);
    let texel = 1.0 / vec2f(textureDimensions(source));
    let fade = EDGE_FADE * min(params.extent.x, params.extent.y);
    var sum = vec3f(0.0);
    for (var distance = 0.5; distance < params.radius + 0.5; distance += 1.0) {
        let at = centre - distance * direction;
        let inside = smoothstep(vec2f(0.0), vec2f(fade), min(at, params.extent - at) - 1.0);
        sum += tap(source, at * texel) * (inside.x * inside.y * along_side(distance));
    }
    return store(sum);
}

// Completes the three rhombi. The first image is blurred along the second side and along the third, and the
// second image along the third.
@fragment
fn hexagon(in: Fragment) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(source));
    let second_image = vec2f(size.x / 2.0, 0.0);
    let second = side(1.0);
    let third = side(2.0);
    var sum = vec3f(0.0);
    for (var distance = 0.5; distance < params.radius + 0.5; distance += 1.0) {
        // Each tap is clamped to its own image. The border is black, so a clamped tap adds nothing.
        let last_texel = vec2f(size.x / 2.0, size.y) - 0.5;
        let along_second = clamp(in.position.xy - distance * second, vec2f(0.5), last_texel);
        let along_third = clamp(in.position.xy - distance * third, vec2f(0.5), last_texel);
        let rhombi = tap(source, along_second / size) + tap(source, along_third / size)
            + tap(source, (along_third + second_image) / size);
        sum += rhombi * along_side(distance);
    }
    return store(sum / 3.0);
}

// Reads `small` or `large`, at a position in texels from the view's centre.
fn aperture(image: texture_2d<f32>, size: vec2f, position: vec2f) -> vec3f {
    return tap(image, (position + params.extent / 2.0 + params.border) / size);
}

// ---- The halo

const HALO_TAPS = 96;
const HALO_STEP = TAU / f32(HALO_TAPS);
const HALO_TURN = mat2x2f(cos(HALO_STEP), sin(HALO_STEP), -sin(HALO_STEP), cos(HALO_STEP));
// How much wider the ring is for red, and narrower for blue, at full dispersion.
const HALO_DISPERSION = 0.07;
// Makes up for some of the light that is lost by dimming the ring to an arc.
const HALO_GAIN = 4.0;

@fragment
fn halo(in: Fragment) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(small));
    let position = (in.uv - 0.5) * params.extent;
    let shorter = min(params.extent.x, params.extent.y);
    let radii = params.halo_radius * shorter * (1.0 + HALO_DISPERSION * params.dispersion * vec3f(1.0, 0.0, -1.0));
    var sum = vec3f(0.0);
    var outwards = vec2f(1.0, 0.0);
    for (var i = 0; i < HALO_TAPS; i++) {
        outwards = HALO_TURN * outwards;
        // A light at this position has a ring that passes through this texel.
        let light_position = position - radii.g * outwards;
        // The further a light is from the view's centre, the more its ring shrinks to an arc that faces
        // the centre.
        let towards_centre = -dot(outwards, light_position) / shorter;
        let arc = smoothstep(-0.25, 0.6, towards_centre);
        sum += arc * arc * vec3f(
            aperture(small, size, position - radii.r * outwards).r,
            aperture(small, size, light_position).g,
            aperture(small, size, position - radii.b * outwards).b,
        );
    }
    return store(sum * (HALO_GAIN / f32(HALO_TAPS)));
}

// ---- The ghosts

// How much larger a ghost is in red, and smaller in blue, at full dispersion.
const GHOST_DISPERSION = 0.025;

@fragment
fn ghosts(in: Fragment) -> @location(0) vec4f {
    let at = (in.uv - 0.5) * params.extent;
    let size = vec2f(textureDimensions(large));
    // Each has its scale, which is negative on the far side of the centre, its coating's colour, and
    // its share of the light.
    let sum = ghost(large, size, at, -1.05, vec3f(0.1, 0.3, 1.0) * 0.65)
        + ghost(large, size, at, -0.52, vec3f(0.2, 0.8, 0.75) * 0.12)
        + ghost(small, size, at, -0.78, vec3f(0.9, 0.4, 0.9) * 0.05)
        + ghost(small, size, at, -0.36, vec3f(1.0, 0.7, 0.3) * 0.016)
        + ghost(large, size, at, -0.14, vec3f(0.3, 0.7, 1.0) * 0.016)
        + ghost(large, size, at, 0.3, vec3f(1.0, 0.6, 0.3) * 0.06)
        + ghost(small, size, at, 0.58, vec3f(0.4, 1.0, 0.8) * 0.05);
    return store(sum + params.halo * tap(halo_image, in.uv));
}

fn ghost(image: texture_2d<f32>, size: vec2f, position: vec2f, scale: f32, color: vec3f) -> vec3f {
    let scales = scale * params.spacing * (1.0 + GHOST_DISPERSION * params.dispersion * vec3f(1.0, 0.0, -1.0));
    let light = vec3f(
        aperture(image, size, position / scales.r).r,
        aperture(image, size, position / scales.g).g,
        aperture(image, size, position / scales.b).b,
    );
    // A smaller ghost packs its light more densely.
    return light * color / (scales * scales);
}
