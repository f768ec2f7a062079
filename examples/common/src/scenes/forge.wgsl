// A hall at night that is lit by hand, as most games are. No surface is brighter than white, and its wide emitters
// run from 2 to 10: five cubes that hover over a polished floor, and a ring behind them.

const EYE = vec3f(0.0, 1.7, -9.0);
const FOCAL_LENGTH = 1.25;
const WALL = 7.0;
const FAR = 1e4;

const RING_CENTRE = vec3f(0.0, 3.6, WALL);
const RING_RADIUS = 2.7;
const RING_LIGHT = vec3f(0.5, 1.1, 4.0);

struct Cube {
    centre: vec3f,
    half_side: f32,
    light: vec3f,
}

const CUBE_COUNT = 5;

fn cube(index: i32) -> Cube {
    var cubes = array(
        Cube(vec3f(-4.3, 1.1, -0.6), 0.5, vec3f(0.15, 2.0, 0.5)),
        Cube(vec3f(-2.6, 1.7, 2.2), 0.45, vec3f(4.0, 0.25, 1.6)),
        Cube(vec3f(0.0, 1.3, -1.2), 0.62, vec3f(5.0, 2.2, 1.0)),
        Cube(vec3f(2.9, 1.5, 2.0), 0.4, vec3f(10.0, 0.9, 0.15)),
        Cube(vec3f(4.2, 1.0, -0.8), 0.48, vec3f(0.2, 1.6, 3.0)),
    );
    var chosen = cubes[index];
    chosen.centre.y += 0.12 * sin(frame.time + f32(index));
    return chosen;
}

fn turned(v: vec2f, angle: f32) -> vec2f {
    return vec2f(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle));
}

// From the hall's axes to those of a cube, which is tilted and spins.
fn to_cube(v: vec3f, index: i32) -> vec3f {
    let spun = turned(v.xz, 0.6 + 1.9 * f32(index) + 0.3 * frame.time);
    return vec3f(turned(vec2f(spun.x, v.y), 0.5), spun.y);
}

// The light of the nearest cube along a ray, and how far away that is.
fn trace_cubes(origin: vec3f, direction: vec3f) -> vec4f {
    var nearest = vec4f(vec3f(0.0), FAR);
    for (var index = 0; index < CUBE_COUNT; index++) {
        let it = cube(index);
        let start = to_cube(origin - it.centre, index);
        let along = to_cube(direction, index);
        let enters = -start / along - it.half_side / abs(along);
        let leaves = -start / along + it.half_side / abs(along);
        let entry = max(enters.x, max(enters.y, enters.z));
        if entry > 0.0 && entry < min(nearest.w, min(leaves.x, min(leaves.y, leaves.z))) {
            // A dark frame runs along the edges, where two of the coordinates are near their ends.
            let place = abs(start + entry * along) / it.half_side;
            let second_largest = max(min(place.x, place.y), min(max(place.x, place.y), place.z));
            nearest = vec4f(it.light * select(1.0, 0.01, second_largest > 0.88), entry);
        }
    }
    return nearest;
}

fn light_on(point: vec3f, normal: vec3f) -> vec3f {
    let to_ring = length(vec2f(distance(point.xy, RING_CENTRE.xy) - RING_RADIUS, point.z - WALL));
    var light = vec3f(0.03, 0.035, 0.055) + 0.08 * RING_LIGHT / (1.0 + to_ring * to_ring);
    for (var index = 0; index < CUBE_COUNT; index++) {
        let it = cube(index);
        let to_it = it.centre - point;
        let facing = saturate(dot(normal, normalize(to_it)));
        light += it.light * facing * 2.0 * it.half_side * it.half_side / dot(to_it, to_it);
    }
    return light;
}

// How much light stone gives back, with one block to each unit of `place`.
fn stone(place: vec2f) -> f32 {
    let to_joint = 0.5 - abs(fract(place) - 0.5);
    return (0.2 + 0.12 * random(place)) * mix(0.35, 1.0, smoothstep(0.005, 0.03, min(to_joint.x, to_joint.y)));
}

// What a ray meets if it misses the floor.
fn above_floor(origin: vec3f, direction: vec3f) -> vec3f {
    let cubes = trace_cubes(origin, direction);
    if cubes.w < FAR {
        return cubes.rgb;
    }
    let point = origin + direction * (WALL - origin.z) / direction.z;
    if abs(distance(point.xy, RING_CENTRE.xy) - RING_RADIUS) < 0.14 {
        return RING_LIGHT;
    }
    let block = vec2f(point.x / 2.0 + floor(point.y) / 2.0, point.y);
    return stone(block) * light_on(point, vec3f(0.0, 0.0, -1.0));
}

fn seen(p: vec2f) -> vec3f {
    let direction = normalize(vec3f(p, FOCAL_LENGTH));
    let on_floor = EYE - direction * EYE.y / min(direction.y, -1e-6);
    if on_floor.z > WALL || trace_cubes(EYE, direction).w < FAR {
        return above_floor(EYE, direction);
    }
    let albedo = stone(on_floor.xz / 1.5);
    let mirrored = above_floor(on_floor, direction * vec3f(1.0, -1.0, 1.0));
    return albedo * (light_on(on_floor, vec3f(0.0, 1.0, 0.0)) + 0.05 * mirrored);
}

// Four samples on a rotated grid, as in MSAA.
fn backdrop(p: vec2f) -> vec3f {
    var offset = vec2f(0.125, 0.375) / frame.size.y;
    var sum = vec3f(0.0);
    for (var sample = 0; sample < 4; sample++) {
        sum += seen(p + offset);
        offset = vec2f(-offset.y, offset.x);
    }
    return sum / 4.0;
}
