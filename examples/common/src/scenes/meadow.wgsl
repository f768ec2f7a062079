// A platform game at noon, in flat pastel colours with dark outlines. Its only dark place is a cave, with a gem in it.

const INK = vec3f(0.02, 0.015, 0.04);
const OUTLINE = 0.0035;
const GROUND = -0.3;

// Each shape is a signed distance: negative inside it.
fn disc(p: vec2f, centre: vec2f, radius: f32) -> f32 {
    return distance(p, centre) - radius;
}

fn rounded_box(p: vec2f, centre: vec2f, half_size: vec2f, corner: f32) -> f32 {
    let outside = abs(p - centre) - half_size + corner;
    return length(max(outside, vec2f(0.0))) + min(max(outside.x, outside.y), 0.0) - corner;
}

fn cloud(p: vec2f) -> f32 {
    let puffs = min(disc(p, vec2f(-0.035, 0.025), 0.042), disc(p, vec2f(0.03, 0.035), 0.055));
    return min(puffs, rounded_box(p, vec2f(0.0), vec2f(0.125, 0.028), 0.028));
}

fn filled(under: vec3f, shape: f32, color: vec3f) -> vec3f {
    return mix(under, color, inside(shape));
}

fn outlined(under: vec3f, shape: f32, color: vec3f) -> vec3f {
    return filled(filled(under, shape - OUTLINE, INK), shape, color);
}

fn distant(p: vec2f) -> vec3f {
    var color = mix(vec3f(0.55, 0.8, 0.98), vec3f(0.2, 0.48, 0.95), saturate(p.y + 0.4));
    color = filled(color, disc(p, vec2f(-0.66, 0.33), 0.075), vec3f(1.0, 0.9, 0.42));
    let drift = vec2f(0.04 * sin(0.3 * frame.time), 0.0);
    let near_clouds = min(cloud(p - vec2f(-0.33, 0.27) - drift), cloud(p - vec2f(0.5, 0.33) - drift));
    color = filled(color, min(near_clouds, cloud(1.5 * (p - vec2f(0.1, 0.38))) / 1.5), vec3f(0.96));
    color = filled(color, p.y + 0.05 - 0.07 * sin(5.0 * p.x + 1.0), vec3f(0.58, 0.56, 0.88));
    return filled(color, p.y + 0.16 - 0.05 * sin(7.0 * p.x + 4.0), vec3f(0.42, 0.78, 0.6));
}

// A block of earth with grass on it, whose top is at the height `top`.
fn turf(under: vec3f, p: vec2f, shape: f32, top: f32) -> vec3f {
    let is_chequered = fract((floor(p.x / 0.05) + floor(p.y / 0.05)) / 2.0) > 0.0;
    let earth = select(vec3f(0.8, 0.5, 0.3), vec3f(0.72, 0.42, 0.25), is_chequered);
    let grass_edge = top - 0.022 - 0.01 * abs(sin(70.0 * p.x));
    return outlined(under, shape, filled(earth, grass_edge - p.y, vec3f(0.35, 0.78, 0.2)));
}

fn cave(under: vec3f, p: vec2f) -> vec3f {
    var color = outlined(under, disc(p, vec2f(0.72, GROUND), 0.36), vec3f(0.5, 0.42, 0.55));
    color = outlined(color, rounded_box(p, vec2f(0.68, GROUND), vec2f(0.18, 0.26), 0.17), vec3f(0.008, 0.006, 0.02));
    let from_gem = abs(p - vec2f(0.68, GROUND + 0.11));
    return filled(color, dot(from_gem, vec2f(0.83, 0.55)) - 0.024, vec3f(0.15, 0.95, 1.0));
}

fn hero(under: vec3f, p: vec2f) -> vec3f {
    let mirrored = vec2f(abs(p.x - 0.008), p.y);
    var color = outlined(under, rounded_box(mirrored, vec2f(0.022, 0.008), vec2f(0.018, 0.009), 0.008), vec3f(0.1, 0.2, 0.6));
    color = outlined(color, rounded_box(p, vec2f(0.005, 0.056), vec2f(0.036, 0.044), 0.012), vec3f(1.0, 0.5, 0.2));
    return filled(color, rounded_box(vec2f(abs(p.x - 0.018), p.y), vec2f(0.013, 0.066), vec2f(0.004, 0.011), 0.004), INK);
}

fn backdrop(p: vec2f) -> vec3f {
    var color = cave(distant(p), p);
    color = turf(color, p, p.y - GROUND, GROUND);
    color = turf(color, p, rounded_box(p, vec2f(-0.2, -0.11), vec2f(0.15, 0.035), 0.015), -0.075);
    color = turf(color, p, rounded_box(p, vec2f(0.2, 0.04), vec2f(0.125, 0.035), 0.015), 0.075);
    for (var i = 0.0; i < 3.0; i += 1.0) {
        let coin = vec2f(0.13 + 0.07 * i, 0.135 + 0.008 * sin(3.0 * frame.time + i));
        color = outlined(color, disc(p, coin, 0.02), vec3f(1.0, 0.72, 0.08));
    }
    return hero(color, p - vec2f(-0.22, -0.072 + 0.05 * abs(sin(2.0 * frame.time))));
}
