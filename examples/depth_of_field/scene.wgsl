// Billiard balls on a polished table, under strings of lights. It stands in for a game's renderer:
// all that matters to the effect is that it writes colour and depth.

const EYE = vec3f(0.0, 1.25, 0.0);
const BALLS = 9;
const BALL_RADIUS = 0.5;
const LAMP = vec3f(-0.53, 0.74, -0.41);

struct Hit {
    // It is counted along z, as a depth buffer counts it.
    distance: f32,
    normal: vec3f,
    color: vec3f,
}

fn ball(index: i32) -> vec3f {
    let along = f32(index) * (1.0 + 0.09 * f32(index));
    return vec3f(-1.75 + 0.72 * along, BALL_RADIUS, 3.3 + 1.25 * along);
}

fn trace(origin: vec3f, ray: vec3f) -> Hit {
    var hit = Hit(FAR, vec3f(0.0), vec3f(0.0));
    if ray.y < 0.0 && origin.y / -ray.y < 24.0 {
        let distance = origin.y / -ray.y;
        let square = floor((origin + distance * ray).xz * mat2x2f(1.2, 0.9, -0.9, 1.2));
        let color = vec3f(0.012, 0.016, 0.022) * (1.0 + 14.0 * fract((square.x + square.y) / 2.0));
        hit = Hit(distance, vec3f(0.0, 1.0, 0.0), color);
    }
    for (var i = 0; i < BALLS; i++) {
        let to_centre = ball(i) - origin;
        let middle = dot(to_centre, ray) / dot(ray, ray);
        let miss = to_centre - middle * ray;
        let half_chord = (BALL_RADIUS * BALL_RADIUS - dot(miss, miss)) / dot(ray, ray);
        let distance = middle - sqrt(max(half_chord, 0.0));
        if half_chord > 0.0 && distance > 1e-3 && distance < hit.distance {
            let normal = (distance * ray - to_centre) / BALL_RADIUS;
            let paint = pow(0.52 + 0.48 * cos(1.9 * f32(i) + vec3f(2.3, 0.3, 4.4)), vec3f(2.5));
            let is_stripe = abs(dot(normal, normalize(vec3f(sin(f32(i) + 1.5), 1.0, 0.3)))) < 0.5;
            hit = Hit(distance, normal, select(vec3f(0.8, 0.75, 0.62), paint, is_stripe));
        }
    }
    return hit;
}

// Night, with one large lamp and three sagging strings of bulbs.
fn surroundings(ray: vec3f) -> vec3f {
    var light = vec3f(0.004, 0.008, 0.02) + 40.0 * smoothstep(0.98, 0.985, dot(normalize(ray), LAMP));
    let at = ray.xy / max(ray.z, 1e-3);
    for (var string = 0.0; string < 3.0; string += 1.0) {
        let spacing = 0.075 - 0.013 * string;
        let index = round(at.x / spacing);
        let sag = index * spacing - 0.3 * (string - 1.0);
        let bulb = vec2f(index * spacing, 0.01 + 0.035 * string + 0.25 * sag * sag);
        let color = vec3f(1.0, 0.5, 0.25) + vec3f(0.0, 0.2, 0.2) * sin(index * 2.4 + string);
        light += color * (50.0 - 18.0 * string) * (1.0 - smoothstep(0.0012, 0.0024, distance(at, bulb)));
    }
    return light;
}

fn matt(hit: Hit, point: vec3f) -> vec3f {
    let is_lit = trace(point, LAMP).distance == FAR;
    let lamp = select(0.0, max(dot(hit.normal, LAMP), 0.0), is_lit) * vec3f(1.5, 1.25, 1.0);
    return hit.color * (lamp + vec3f(0.07, 0.09, 0.14)) * exp(-0.006 * point.z * point.z);
}

fn shade(hit: Hit, ray: vec3f) -> vec3f {
    if hit.distance == FAR {
        return surroundings(ray);
    }
    let point = EYE + hit.distance * ray;
    let mirrored = reflect(ray, hit.normal);
    let next = trace(point, mirrored);
    let reflection = select(matt(next, point + next.distance * mirrored), surroundings(mirrored), next.distance == FAR);
    let gloss = 0.04 + 0.2 * pow(saturate(1.0 + dot(normalize(ray), hit.normal)), 5.0);
    return matt(hit, point) + gloss * reflection;
}

@fragment
fn fragment(in: Corner) -> Pixel {
    let pixel = vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    var light = vec3f(0.0);
    var nearest = FAR;
    // Four rays smooth the edges.
    for (var i = 0; i < 4; i++) {
        let uv = in.uv + pixel * (vec2f(f32(i), f32((2 * i + i / 2 + 1) % 4)) - 1.5) / 4.0;
        let ray = vec3f((uv - vec2f(0.5, 0.3)) * vec2f(16.0, -9.0) / 17.0, 1.0);
        let hit = trace(EYE, ray);
        light += shade(hit, ray) / 4.0;
        nearest = min(nearest, hit.distance);
    }
    return pixel_at(light, nearest);
}
