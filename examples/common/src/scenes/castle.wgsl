// A platform game at dusk, in whole pixels of a 320x180 screen.

// 12x12, two bits a pixel, with the top row first: clear, armour, cloak, visor.
const KNIGHT = array(
    0x00a800u, 0x029540u, 0x085550u, 0x005ff0u, 0x005550u, 0x029540u,
    0x0a5555u, 0x2a5540u, 0xa89540u, 0xa05140u, 0x005050u, 0x015054u,
);

// Flat bands, with a chequer between them.
fn banded(t: f32, at: vec2f) -> f32 {
    return floor(t * 9.0 + 0.3 * fract((at.x + at.y) / 2.0) * 2.0) / 9.0;
}

fn in_box(at: vec2f, low: vec2f, high: vec2f) -> bool {
    return all(at >= low) && all(at < high);
}

fn distant(at: vec2f) -> vec3f {
    let t = banded(saturate((at.y - 45.0) / 135.0), at);
    var color = mix(mix(vec3f(0.5, 0.1, 0.07), vec3f(0.11, 0.025, 0.17), saturate(t * 2.2)), vec3f(0.008, 0.01, 0.07), saturate(t * 2.0 - 0.9));
    if at.y > 110.0 && random(at) > 0.996 {
        color = vec3f(0.8, 0.85, 1.0) * random(at + 5.0);
    }
    if distance(at, vec2f(70.0, 132.0)) < 17.5 {
        color = vec3f(1.0, 0.92, 0.66) * select(1.0, 0.7, noise(at / 5.0) > 0.62);
    }
    if at.y < 50.0 + 34.0 * ridge(at.x / 30.0, 4.0) + 6.0 * ridge(at.x / 7.0, 1.0) {
        color = vec3f(0.06, 0.02, 0.11);
    }
    for (var i = 0.0; i < 5.0; i += 1.0) {
        let x = at.x - 212.0 - 17.0 * i;
        let top = 126.0 - 17.0 * abs(i - 2.0) + 9.0 * random(vec2f(i, 1.0));
        if (abs(x) < 7.0 && at.y < top) || (at.y >= top && abs(x) < 9.0 - (at.y - top) / 2.0) || (abs(x) < 10.0 && at.y < 84.0) {
            color = select(vec3f(0.016, 0.01, 0.05), vec3f(0.03, 0.02, 0.085), x < -3.0);
            if abs(x) < 1.5 && at.y < top - 4.0 && at.y % 15.0 < 5.0 && random(vec2f(i, at.y / 15.0)) > 0.35 {
                color = vec3f(1.0, 0.6, 0.1);
            }
        }
    }
    if at.y < 40.0 + 14.0 * noise(vec2f(at.x / 40.0, 2.0)) + 9.0 * abs(fract(at.x / 7.0) - 0.5) {
        color = vec3f(0.006, 0.02, 0.04);
    }
    return color;
}

// Brickwork under grass, whose surface is at `top`.
fn wall(at: vec2f, top: f32) -> vec3f {
    if at.y >= top - 2.0 - floor(3.0 * random(vec2f(at.x, top))) {
        return select(vec3f(0.02, 0.2, 0.07), vec3f(0.12, 0.48, 0.1), at.y >= top - 1.0);
    }
    let brick = vec2f(at.x + 6.0 * floor(at.y / 6.0), at.y);
    if brick.x % 12.0 == 0.0 || brick.y % 6.0 == 0.0 {
        return vec3f(0.012, 0.008, 0.025);
    }
    return vec3f(0.11, 0.07, 0.13) * (0.6 + 0.6 * random(brick / vec2f(12.0, 6.0))) * select(1.0, 1.7, brick.y % 6.0 == 5.0);
}

fn backdrop(p: vec2f) -> vec3f {
    let at = floor(p * 180.0 + vec2f(160.0, 90.0));
    var color = distant(at);

    if at.y < 16.0 + 1.5 * sin(at.x / 4.0 + frame.time * 3.0) {
        color = mix(vec3f(0.8, 0.06, 0.01), vec3f(1.0, 0.6, 0.05), banded(noise(at / vec2f(7.0, 2.5)) * at.y / 12.0, at));
    }
    if (at.x < 128.0 || at.x >= 200.0) && at.y < 32.0 {
        color = wall(at, 32.0);
    }
    if in_box(at, vec2f(140.0, 54.0), vec2f(188.0, 66.0)) {
        color = wall(at, 66.0);
    }
    for (var i = 0.0; i < 3.0; i += 1.0) {
        let gem = abs(at - vec2f(150.0 + 14.0 * i, 78.0 + round(2.0 * sin(frame.time * 3.0 + i))));
        if gem.x * 1.3 + gem.y < 5.0 {
            color = select(vec3f(0.05, 0.8, 1.0), vec3f(0.8, 1.0, 1.0), gem.x + gem.y < 2.0);
        }
        let torch = at - vec2f(select(36.0 + 82.0 * i, 226.0, i == 2.0), 32.0);
        if in_box(torch, vec2f(-1.0, 0.0), vec2f(1.0, 16.0)) {
            color = vec3f(0.16, 0.06, 0.02);
        }
        let flame = length((torch - vec2f(-0.5, 19.0)) / vec2f(3.2, 5.0)) + 0.4 * random(at + floor(frame.time * 8.0));
        if flame < 1.15 {
            color = select(vec3f(1.0, 0.25, 0.02), vec3f(1.0, 0.9, 0.3), flame < 0.75);
        }
        let heart = at - vec2f(20.0 + 11.0 * i, 166.0);
        if distance(vec2f(abs(heart.x), heart.y), vec2f(2.0, 1.0)) < 2.3 || (heart.y < 1.0 && abs(heart.x) < heart.y + 4.5) {
            color = vec3f(1.0, 0.04, 0.12);
        }
    }
    if in_box(at, vec2f(80.0, 32.0), vec2f(92.0, 44.0)) {
        var rows = KNIGHT;
        var palette = array(color, vec3f(0.4, 0.46, 0.54), vec3f(0.54, 0.02, 0.04), vec3f(0.01, 0.01, 0.03));
        color = palette[(rows[u32(43.0 - at.y)] >> (2u * u32(91.0 - at.x))) & 3u];
    }
    return select(color, vec3f(0.4, 1.0, 1.0), in_box(at, vec2f(92.0, 38.0), vec2f(93.0, 50.0)));
}
