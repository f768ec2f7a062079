// The villa, from wherever `viewpoint.rs` puts the camera.
//
// Each pixel follows one ray, and one more where that meets the ground. A ray has a width, so it
// can pass partly through an edge. That smooths edges, and a wider ray gives a blurred reflection.

const FAR = 1e4;

struct Ray {
    origin: vec3f,
    direction: vec3f,
    // Its width at the origin, and how much that grows with each metre.
    width: f32,
    spread: f32,
}

// What a ray has met so far, from front to back.
struct Seen {
    light: vec3f,
    // The shares of the ray that go on, and that have met the ground.
    open: f32,
    ground: f32,
    // The z of the first thing that took a fair share of the ray, not counting the ground.
    first_z: f32,
}

// A pixel's depth is that of the nearest thing that covers this much of it, as with four samples.
const FAIR_SHARE = 0.2;

// Where a ray is after `range` metres, with its width there.
fn along(ray: Ray, range: f32) -> vec4f {
    return vec4f(ray.origin + range * ray.direction, ray.width + range * ray.spread);
}

fn range_to(ray: Ray, z: f32) -> f32 {
    return (z - ray.origin.z) / ray.direction.z;
}

fn meet(seen: Seen, light: vec3f, share: f32, z: f32) -> Seen {
    let first_z = min(seen.first_z, select(FAR, z, seen.open * share > FAIR_SHARE));
    return Seen(seen.light + seen.open * share * light, seen.open * (1.0 - share), seen.ground, first_z);
}

// The share of the ray that is underground at `at` met the ground on its way there.
fn meet_ground(seen: Seen, ray: Ray, at: vec4f) -> Seen {
    let share = select(0.0, cover(at.y, at.w), ray.direction.y < 0.0);
    return Seen(seen.light, seen.open * (1.0 - share), seen.ground + seen.open * share, seen.first_z);
}

fn meet_lanterns(before: Seen, ray: Ray, bay: i32) -> Seen {
    let range = range_to(ray, lantern_place(bay, 1.0).z);
    let at = along(ray, range);
    let from_flame = at.xy - lantern_place(bay, sign(at.x)).xy;
    if range <= 0.0 || abs(from_flame.x) > 0.2 + 2.0 * at.w || at.y > CEILING {
        return before;
    }
    let lamp = lantern(from_flame, at.w);
    var seen = meet(before, vec3f(0.0), lamp.a, at.z);
    seen.light += before.open * lamp.rgb;
    return seen;
}

// A bay's side walls and ceiling, and the face of the wall that ends it.
fn meet_walls(before: Seen, ray: Ray, bay: i32) -> Seen {
    let towards = sign(ray.direction.x);
    let to_side = (HALF_WIDTH[bay] - towards * ray.origin.x) / max(abs(ray.direction.x), 1.0 / FAR);
    let to_ceiling = (CEILING - ray.origin.y) / max(ray.direction.y, 1.0 / FAR);
    let to_end = range_to(ray, WALL_Z[bay]);
    let at = along(ray, min(to_end, min(to_side, to_ceiling)));
    let seen = meet_ground(before, ray, at);

    var normal = vec3f(0.0, 0.0, -1.0);
    var color = vec3f(0.12, 0.06, 0.03);
    var solid = 1.0;
    if to_end < min(to_side, to_ceiling) {
        solid -= cover(opening(at.xy, bay), at.w);
        color = arched_wall_color(at.xy, bay, at.w);
    } else if to_side < to_ceiling {
        normal = vec3f(-towards, 0.0, 0.0);
        color = wall_color(at.zy, at.w / abs(ray.direction.x));
    } else {
        normal = vec3f(0.0, -1.0, 0.0);
    }
    if seen.open * solid <= 0.0 {
        return seen;
    }
    // Less light reaches a corner. Adding `FAR` leaves out the distance to this surface itself.
    let gaps = vec3f(HALF_WIDTH[bay] - abs(at.x), min(at.y, CEILING - at.y), WALL_Z[bay] - at.z) + FAR * abs(normal);
    let corner = 1.0 - 0.6 * exp(-2.5 * max(min(gaps.x, min(gaps.y, gaps.z)), 0.0));
    return meet(seen, color * corner * lighting(at.xyz, normal, at.w), solid, at.z);
}

// The sides of a wall's openings, and the screens at the back of them.
fn meet_reveals(before: Seen, ray: Ray, bay: i32) -> Seen {
    let front = along(ray, max(range_to(ray, WALL_Z[bay]), 0.0));
    let back = along(ray, range_to(ray, WALL_Z[bay] + THICKNESS[bay]));
    let inside = min(opening(front.xy, bay), -1e-4);
    // A slanting ray can pass right through a slender column, so look half way too.
    let half_way = opening(mix(front.xy, back.xy, 0.5), bay);
    let outside = max(opening(back.xy, bay), select(half_way, 2.0 * half_way - inside, half_way > 0.0));
    // Where the ray meets the side, or else leaves the wall.
    let point = mix(front.xyz, back.xyz, inside / (inside - max(outside, 0.0)));
    var seen = meet_ground(before, ray, vec4f(point, back.w));
    if outside > -back.w {
        let near = nearest_arch(point.xy, bay);
        let mirrored = select(1.0, sign(point.x), bay == 0 && abs(point.x) > 1.55);
        let normal = -normalize(vec3f(mirrored * (near.x + 0.35 * near.z * sign(near.x)), max(near.y - near.w, 0.0), 1e-4));
        let stone = PLASTER * (0.8 + 0.4 * clouds(point.zy * 7.0));
        seen = meet(seen, stone * lighting(point, normal, back.w + 0.02), 1.0 - cover(outside, back.w), point.z);
    }
    return meet(seen, vec3f(0.004, 0.002, 0.001), 1.0 - screen(back.xy, bay, back.w), back.z);
}

fn meet_cypresses(before: Seen, ray: Ray) -> Seen {
    var seen = before;
    for (var row = 0.0; row < 3.0; row += 1.0) {
        let at = along(ray, range_to(ray, 17.5 + 2.9 * row));
        let from_foot = vec2f(abs(at.x) - POOL_HALF_WIDTH - 1.4, at.y);
        if abs(from_foot.x) < 0.8 + at.w && at.y > 0.0 {
            let edge = cypress(from_foot, row + 4.0 * sign(at.x));
            // The sun shines through the thin sprays at its edge.
            let rim = exp(22.0 * min(edge, 0.0)) * exp(-3.0 * distance(ray.direction, SUN));
            let leaves = vec3f(0.016, 0.028, 0.016) * (0.4 + 1.4 * noise(at.xy * vec2f(14.0, 7.0)));
            seen = meet(seen, leaves + vec3f(1.6, 0.8, 0.08) * rim, cover(edge, 1.5 * at.w), at.z);
        }
    }
    return seen;
}

fn trace(ray: Ray) -> Seen {
    var seen = Seen(vec3f(0.0), 1.0, 0.0, FAR);
    for (var bay = 0; bay < 2; bay++) {
        if seen.open > 0.0 && ray.origin.z < WALL_Z[bay] {
            seen = meet_walls(meet_lanterns(seen, ray, bay), ray, bay);
        }
        if seen.open > 0.0 && ray.origin.z < WALL_Z[bay] + THICKNESS[bay] {
            seen = meet_reveals(seen, ray, bay);
        }
    }
    if seen.open > 0.0 {
        seen = meet_ground(meet_cypresses(seen, ray), ray, along(ray, range_to(ray, TERRACE_END)));
    }
    if seen.open > 0.0 {
        seen.light += seen.open * coast(ray.direction, ray.spread);
    }
    return seen;
}

// Sunbeams in the dust of the room.
fn beams(ray: Ray) -> vec3f {
    const STEPS = 10.0;
    const DUST = 0.0003;
    let to_ground = ray.origin.y / max(-ray.direction.y, 1.0 / FAR);
    let range = min(range_to(ray, WALL_Z[0]), to_ground);
    if range <= 0.0 {
        return vec3f(0.0);
    }
    var lit = 0.0;
    for (var i = 0.5; i < STEPS; i += 1.0) {
        let point = along(ray, range * i / STEPS).xyz;
        let at = point.xy + SUN.xy * (THICKNESS[0] - point.z) / SUN.z;
        // Edges as soft as a step is long hide the steps.
        lit += cover(opening(at, 0), 0.5) * screen(at, 0, 1.0);
    }
    return SUNLIGHT * DUST * range * lit / STEPS * (0.3 + 2.0 * exp(-3.0 * distance(ray.direction, SUN)));
}

fn first_ray(p: vec2f) -> Ray {
    let through = vec3f(p + frame.shift, frame.focal_length);
    return Ray(frame.eye, normalize(through), 0.0, 1.3 / (frame.size.y * length(through)));
}

// How far ahead of the camera the pixel's surface is. The sky and the sea are `FAR` or more.
fn distance_ahead(p: vec2f) -> f32 {
    let ray = first_ray(p);
    let seen = trace(ray);
    let to_ground = ray.direction.z * ray.origin.y / max(-ray.direction.y, 1e-6);
    let to_first = select(seen.first_z - ray.origin.z, FAR, seen.first_z == FAR);
    return select(to_first, min(to_first, to_ground), seen.ground > FAIR_SHARE);
}

fn backdrop(p: vec2f) -> vec3f {
    var ray = first_ray(p);
    var light = beams(ray);
    // Only the first ray sees the sun's disc. In the ground, `glitter` stands for it.
    var sun = SUN_DISC * cover(distance(ray.direction, SUN) - SUN_RADIUS, ray.spread);
    var share = 1.0;
    for (var bounce = 0; bounce < 2; bounce++) {
        let seen = trace(ray);
        light += share * (seen.light + seen.open * sun);
        if seen.ground <= 0.0 {
            break;
        }
        let at = along(ray, ray.origin.y / -ray.direction.y);
        let surface = ground(at.xyz, ray.direction, at.w);
        light += seen.ground * ground_light(surface, at.xyz, ray.direction, at.w);
        let mirrored = reflect(ray.direction, normalize(vec3f(surface.tilt.x, 1.0, surface.tilt.y)));
        ray = Ray(at.xyz, vec3f(mirrored.x, abs(mirrored.y), mirrored.z), at.w, ray.spread + surface.roughness);
        share = seen.ground * surface.gloss * fresnel(ray.direction.y);
        sun = vec3f(0.0);
    }
    return light;
}
