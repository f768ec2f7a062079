// What the villa is made of, and the light that falls on it. `width` is a pixel's, in metres.

const FLAME = vec3f(1.0, 0.52, 0.2);
// A lantern's light on a surface that faces it from a metre away.
const LANTERN_POWER = 0.65;
const PLASTER = vec3f(0.62, 0.51, 0.4);

// The light that a matt white surface gives off.
fn lighting(point: vec3f, normal: vec3f, width: f32) -> vec3f {
    var light = SUNLIGHT * max(dot(normal, SUN), 0.0) * sunlit(point + 0.02 * normal, width) / PI;
    let bay = i32(point.z > THICKNESS[0] / 2.0);
    for (var side = -1.0; side < 2.0; side += 2.0) {
        let to_lamp = lantern_place(bay, side) - point;
        let range = length(to_lamp);
        light += FLAME * (LANTERN_POWER / PI) * max(dot(normal, to_lamp) / range, 0.0) / (range * range);
    }

    // Skylight dwindles with the distance from the openings, and some bounces on into the corners.
    let depth = max(WALL_Z[1] + 1.0 - point.z, 0.0);
    let in_loggia = 1.0 / (1.0 + 0.5 * depth * depth) + 0.04;
    let from_door = length(vec3f(point.x, 0.6 * point.y, point.z - THICKNESS[0]));
    let in_room = 0.16 / (1.0 + 0.08 * from_door * from_door);
    let daylight = mix(in_room * vec3f(0.7, 1.1, 1.4), vec3f(in_loggia), smoothstep(0.0, 1.0, point.z));
    let facing = 0.42 + 0.36 * normal.z + 0.12 * normal.y;
    let bounced = vec3f(0.42, 0.25, 0.13) * (0.5 - 0.4 * normal.y) + vec3f(0.05, 0.06, 0.08);
    return light + daylight * (SKYLIGHT * facing + 0.9 * bounced);
}

// Glazed tiles: blue and green stars, with ochre crosses between them.
fn mosaic(at: vec2f, width: f32) -> vec3f {
    const CELL = 0.2;
    let edge = star_grid(at / CELL) * CELL;
    let is_odd = fract((floor(at.x / CELL) + floor(at.y / CELL)) / 2.0) > 0.25;
    let star = select(vec3f(0.02, 0.1, 0.3), vec3f(0.02, 0.26, 0.24), is_odd) * (0.7 + 0.6 * random(at / CELL));
    let glaze = mix(vec3f(0.4, 0.17, 0.04), star, cover(edge, width));
    return mix(glaze, vec3f(0.6, 0.56, 0.48), cover(abs(edge) - 0.006, width) * min(0.012 / width, 1.0));
}

// Plaster above a band of tiles.
fn wall_color(at: vec2f, width: f32) -> vec3f {
    const TILES_END = 1.2;
    let plaster = PLASTER * (0.72 + 0.4 * clouds(at * 1.7) + 0.1 * noise(at * 31.0));
    let tiled = mix(plaster, mosaic(at, width), cover(at.y - TILES_END, width));
    return mix(tiled, vec3f(0.02, 0.07, 0.1), cover(abs(at.y - TILES_END - 0.03) - 0.03, width));
}

// The face of the wall that ends a bay. Red and white stones ring each arch, under carved plaster.
fn arched_wall_color(at: vec2f, bay: i32, width: f32) -> vec3f {
    let near = nearest_arch(at, bay);
    let above = near.y - near.w;
    let from_arch = arch(near.xy, near.z, near.w);
    let ring = 0.3 * near.z;
    let stone = PLASTER * (0.9 + 0.4 * clouds(at * 5.0));
    let turn = select(above / near.z / 1.5, atan2(above, abs(near.x) + 0.35 * near.z), above > 0.0);
    let stones = mix(stone, stone * vec3f(0.62, 0.24, 0.18), cover(sin(turn * 22.0) * 0.06 * near.z, width));

    let groove = cover(abs(abs(star_grid(at / 0.3)) - 0.07) * 0.3 - 0.009, width);
    let panel = max(abs(near.x) - 1.4 * near.z, abs(above - 0.95 * near.z) - 0.95 * near.z);
    var color = select(wall_color(at, width), stone, bay == 1);
    color *= 1.0 - 0.55 * groove * cover(panel, width);
    color *= 1.0 - 0.6 * cover(abs(panel) - 0.015, width);
    color = mix(color, stones, cover(from_arch - ring, width) * select(1.0, cover(-above, width), bay == 1));
    return color * (1.0 - 0.6 * cover(abs(from_arch - ring) - 0.01, width));
}

// A pierced brass lantern on a chain, as a flat shape: its light, and its cover.
fn lantern(at: vec2f, width: f32) -> vec4f {
    let x = abs(at.x);
    let glass = max(x - 0.125 - 0.16 * at.y, abs(at.y) - 0.15);
    let dome = max(x - 0.16 * (1.0 - smoothstep(0.14, 0.4, at.y)) - 0.012, abs(at.y - 0.28) - 0.13);
    let foot = max(x - 0.115 * smoothstep(-0.29, -0.14, at.y) - 0.004, abs(at.y + 0.22) - 0.08);
    let chain = max(x - 0.004 - 0.004 * abs(sin(at.y * 60.0)), 0.3 - at.y);
    let body = cover(min(min(glass - 0.008, chain), min(dome, foot)), width);

    // Round the lantern, from -1 to 1 across the half that shows.
    let turn = asin(clamp(at.x / (0.125 + 0.16 * clamp(at.y, -0.15, 0.15)), -1.0, 1.0)) / (PI / 2.0);
    let pane = arch(vec2f((fract(turn * 1.5 + 0.5) - 0.5) * 0.11, at.y), 0.043, 0.07);
    let panes = cover(max(max(pane, glass), -0.13 - at.y), width);
    let hole = length(fract(at * 28.0 + 0.5) - 0.5) / 28.0 - 0.007;
    let holes = cover(max(hole, min(dome, foot) + 0.018), width);
    let glow = vec3f(1.0, 0.33, 0.045) * (0.16 + 0.011 / (dot(at, at) + 0.001));
    // The flame's light is spread over at least a pixel, so that it does not twinkle.
    let size = max(0.006, 0.7 * width);
    let flame = FLAME * (LANTERN_POWER / (PI * size * size)) * exp(-dot(at, at) / (size * size));
    let brass = vec3f(0.003, 0.0016, 0.0006) * (1.0 + 3.0 * exp(-60.0 * abs(at.x - 0.04)));
    return vec4f(brass * body + glow * (panes + 1.5 * holes) + flame, body);
}

struct Ground {
    color: vec3f,
    // Its slope along x and z.
    tilt: vec2f,
    // How much it mirrors, and the angle by which it blurs that.
    gloss: f32,
    roughness: f32,
}

fn overlay(under: Ground, over: Ground, share: f32) -> Ground {
    let finish = mix(vec2f(under.gloss, under.roughness), vec2f(over.gloss, over.roughness), share);
    return Ground(mix(under.color, over.color, share), mix(under.tilt, over.tilt, share), finish.x, finish.y);
}

// Polished marble, laid on the diagonal.
fn marble(point: vec3f, blur: f32) -> Ground {
    const TILE = 0.62;
    let grid = vec2f(point.x + point.z, point.x - point.z) * (0.7071 / TILE);
    let to_joints = (0.5 - abs(fract(grid) - 0.5)) * TILE;
    let to_joint = min(to_joints.x, to_joints.y);
    let joint = cover(to_joint - 0.005, blur) * min(0.02 / blur, 1.0);
    let inlay = cover(to_joints.x + to_joints.y - 0.085, blur);
    let veins = clouds(point.xz * vec2f(5.0, 2.5) + 40.0 * random(grid));
    let stone = vec3f(0.26, 0.21, 0.17) * (0.5 + 0.45 * random(grid + 7.0) + 0.5 * veins);
    let color = mix(stone, vec3f(0.02, 0.06, 0.08), inlay) * (1.0 - 0.8 * joint);
    // No two tiles lie quite level.
    let lie = (vec2f(random(grid + 3.0), random(grid + 5.0)) - 0.5) * smoothstep(0.0, blur, to_joint);
    return Ground(color, 0.006 * lie + 0.01 * (veins - 0.5), (1.0 - joint) * (0.45 + 0.45 * veins), 0.016);
}

// The floor, and beyond it the pool between two lawns.
fn ground(point: vec3f, direction: vec3f, width: f32) -> Ground {
    const KERB = 0.28;
    // A pixel covers a long strip of the ground.
    let deep = width / max(-direction.y, 0.01);
    let across = width + deep * abs(direction.x);
    let beside_pool = abs(point.x) - POOL_HALF_WIDTH;
    let before_pool = POOL_START - point.z;

    let kerb = Ground(vec3f(0.2, 0.16, 0.13), vec2f(0.0), 0.06, 0.02);
    let lawn = Ground(vec3f(0.085, 0.1, 0.03) * (0.4 + 1.2 * clouds(point.xz * vec2f(6.0, 1.5))), vec2f(0.0), 0.0, 0.02);
    let drift = point.xz * vec2f(1.6, 3.4) + 0.5 * frame.time;
    let ripples = vec2f(noise(drift + 9.0), clouds(drift)) - 0.5;
    let water = Ground(vec3f(0.004, 0.04, 0.055), 0.026 * ripples, 1.0, 0.003);

    var top = overlay(marble(point, 0.7 * (across + deep)), kerb, cover(before_pool - KERB, deep));
    top = overlay(top, lawn, cover(KERB - beside_pool, across) * cover(before_pool, deep));
    return overlay(top, water, cover(beside_pool, across) * cover(before_pool, deep));
}

// What the ground gives off, apart from its reflection of the scene.
fn ground_light(surface: Ground, point: vec3f, direction: vec3f, width: f32) -> vec3f {
    let blur = width * (1.0 + 0.2 / max(-direction.y, 0.01));
    let shine = glitter(direction, 2.0 * surface.tilt, 0.03 + 5.0 * surface.roughness) * sunlit(point, blur);
    // Most of the glitter is left out, or it would rival the sun.
    return surface.color * lighting(point, vec3f(0.0, 1.0, 0.0), blur) + 0.016 * surface.gloss * shine;
}

