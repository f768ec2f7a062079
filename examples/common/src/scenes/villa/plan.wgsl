// The villa's plan, in metres, with y up and z towards the sea: a dark room, a doorway, a loggia,
// an arcade, and a terrace that ends in a pool. Each wall is a flat shape with some thickness.

// The room and the loggia are bays 0 and 1. Each ends in a wall.
const WALL_Z = vec2f(0.0, 6.4);
const THICKNESS = vec2f(0.5, 0.26);
const HALF_WIDTH = vec2f(3.7, 6.0);
const CEILING = 5.0;
const TERRACE_END = 24.0;
const POOL_START = 8.6;
const POOL_HALF_WIDTH = 7.4;
const ARCH_SPACING = 2.4;

// The signed distance to a pointed arch that stands on x = 0, and curves from the height `spring`.
fn arch(at: vec2f, half_width: f32, spring: f32) -> f32 {
    let offset = 0.35 * half_width;
    return length(vec2f(abs(at.x) + offset, max(at.y - spring, 0.0))) - half_width - offset;
}

// Eight-pointed stars, one to a unit square, that touch at their tips. It is negative in a star.
fn star_grid(at: vec2f) -> f32 {
    let cell = abs(fract(at) - 0.5);
    return min(max(cell.x, cell.y), (cell.x + cell.y) * 0.7071) - 0.3536;
}

// Where `at` lies in the nearest arch of a wall, and that arch's half width and spring.
fn nearest_arch(at: vec2f, bay: i32) -> vec4f {
    if bay == 1 {
        return vec4f(at.x - ARCH_SPACING * round(at.x / ARCH_SPACING), at.y, 1.0, 2.35);
    }
    return select(vec4f(abs(at.x) - 2.45, at.y, 0.56, 2.1), vec4f(at, 0.95, 2.2), abs(at.x) < 1.55);
}

// The signed distance to a wall's openings.
fn opening(at: vec2f, bay: i32) -> f32 {
    let near = nearest_arch(at, bay);
    let plain = arch(near.xy, near.z, near.w);
    if bay == 0 {
        return plain;
    }
    // The arcade has scalloped arches, on slender columns that flare at the head and the foot.
    let above = near.y - near.w;
    let scallops = 0.085 * abs(sin(atan2(above, abs(near.x) + 0.35) * 12.0));
    let shaft = 0.115 * smoothstep(0.06, 0.3, -above) * (0.5 + 0.5 * smoothstep(0.12, 0.24, at.y));
    return plain - select(shaft, scallops, above > 0.0);
}

// How much light passes the carved screens that fill the room's windows.
fn screen(at: vec2f, bay: i32, width: f32) -> f32 {
    const CELL = 0.224;
    const OPEN_SHARE = 0.3;
    let holes = cover((0.095 - abs(star_grid(vec2f(abs(at.x) - 2.45, at.y) / CELL + 0.5))) * CELL, width);
    return select(1.0, mix(holes, OPEN_SHARE, smoothstep(0.1, 0.5, width / CELL)), bay == 0 && abs(at.x) > 1.55);
}

// The share of the sun that a point sees through the walls. `blur` is in metres.
fn sunlit(point: vec3f, blur: f32) -> f32 {
    var seen = 1.0;
    for (var bay = 0; bay < 2; bay++) {
        let reach = (WALL_Z[bay] + THICKNESS[bay] - point.z) / SUN.z;
        if reach > 0.0 {
            let at = point.xy + reach * SUN.xy;
            // The sun is not a point, so a shadow softens with distance.
            let width = blur + reach * SUN_RADIUS;
            seen *= cover(opening(at, bay), width) * screen(at, bay, width) * cover(abs(at.x) - HALF_WIDTH[bay], width);
        }
    }
    return seen;
}

// Each bay has two lanterns. `side` is -1 or 1.
fn lantern_place(bay: i32, side: f32) -> vec3f {
    return select(vec3f(side * 1.56, 2.3, -0.55), vec3f(side * ARCH_SPACING, 2.85, 6.3), bay == 1);
}

// The signed distance to a cypress, as a flat shape. `at` is from its foot.
fn cypress(at: vec2f, seed: f32) -> f32 {
    let up = at.y / (4.1 + 1.0 * random(vec2f(seed, 2.0)));
    let girth = 1.05 * sqrt(saturate(up + 0.05)) * (1.0 - up * sqrt(abs(up)));
    let sprays = clouds(vec2f(at.x * 7.0, (at.y - 1.5 * abs(at.x)) * 3.2) + seed * 9.0)
        + 0.3 * noise(at * vec2f(46.0, 24.0));
    return abs(at.x) - girth + 0.26 * (sprays - 0.6);
}

