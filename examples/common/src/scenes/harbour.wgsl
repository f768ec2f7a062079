// A city across the water at night, in nits: a sky of 0.02, windows of about 1, lamps of 900.

const SHORE = -0.14;

fn disc(p: vec2f, at: vec2f, radius: f32) -> f32 {
    return inside(distance(p, at) - radius);
}

// Three rows of towers, each nearer and darker.
fn towers(p: vec2f, behind: vec3f) -> vec3f {
    var color = behind;
    for (var row = 0.0; row < 3.0; row += 1.0) {
        let width = 0.055 + 0.022 * row;
        let id = vec2f(floor(p.x / width + 0.3 * row), 11.0 * row + 2.0);
        let x = (fract(p.x / width + 0.3 * row) - 0.5) * width;
        let downtown = exp(-pow(abs((id.x * width + 0.2) * 1.7), 2.0));
        let top = (0.04 + (0.1 + 0.3 * downtown) * random(id)) * (1.15 - 0.3 * row);
        let half = width * (0.36 + 0.14 * random(id + 5.0));

        let grid = vec2f(x, p.y) / (vec2f(0.0075, 0.011) * (1.0 + 0.2 * row));
        let room = floor(grid) + id * 31.0;
        let pane = abs(fract(grid) - 0.5);
        let glass = saturate((0.3 - max(pane.x, pane.y * 1.2)) * 6.0 + 0.5) * inside(max(abs(x) - half, p.y - top) + 0.005);
        let lamp = mix(vec3f(1.0, 0.5, 0.16), vec3f(0.4, 0.75, 1.0), step(0.65, random(id + 9.0)));
        let lit = step(0.62, random(room)) * pow(random(room + 3.0), 3.0) * (1.0 + 1.2 * row);
        let wall = mix(vec3f(0.016, 0.02, 0.045), vec3f(0.002, 0.003, 0.007), row / 2.0);
        color = mix(color, wall + lamp * lit * glass, inside(max(abs(x) - half, p.y - top)));

        if top > 0.24 {
            color = mix(color, wall, inside(max(abs(x) - 0.0008, p.y - top - 0.03)) * step(top, p.y));
            color += vec3f(160.0, 2.0, 1.0) * disc(vec2f(x, p.y), vec2f(0.0, top + 0.03), 0.0018);
        }
        if row > 0.0 && random(id + 17.0) > 0.72 {
            let neon = mix(vec3f(14.0, 0.3, 6.0), vec3f(0.3, 8.0, 14.0), step(0.5, random(id + 23.0)));
            color += neon * inside(max(abs(x) - half, abs(p.y - top) - 0.0016));
        }
    }
    return color;
}

// `p` is from the shore.
fn land(p: vec2f) -> vec3f {
    let cloud = smoothstep(0.4, 0.9, clouds(p * vec2f(2.0, 7.0) + vec2f(frame.time * 0.02, 4.0)));
    var color = vec3f(0.003, 0.007, 0.026) + vec3f(0.075, 0.035, 0.06) * exp(-p.y * 6.0);
    color += vec3f(0.014, 0.013, 0.02) * cloud + stars(p) * (1.0 - cloud) * p.y * 2.0;
    let moon = vec2f(0.52, 0.46);
    color += vec3f(26.0, 29.0, 34.0) * disc(p, moon, 0.04) * (1.0 - disc(p, moon + vec2f(-0.017, 0.01), 0.037));
    color = towers(p, color);

    const SPACING = 0.23;
    let along = vec2f((fract(p.x / SPACING + 0.2) - 0.5) * SPACING, p.y);
    color = mix(color, vec3f(0.002), inside(min(p.y - 0.012, max(abs(along.x) - 0.001, p.y - 0.05))));
    return color + vec3f(900.0, 440.0, 130.0) * disc(along, vec2f(0.0, 0.052), 0.003);
}

fn backdrop(p: vec2f) -> vec3f {
    let depth = SHORE - p.y;
    if depth <= 0.0 {
        return land(vec2f(p.x, -depth));
    }
    // Ripples smear each reflection into a broken column.
    let wave = vec2f(p.x * 1.3, 9.0) / (depth + 0.1);
    let sway = (clouds(wave * vec2f(1.0, 1.6) + frame.time * 0.4) - 0.5) * (0.008 + depth * 0.16);
    var color = vec3f(0.0);
    for (var i = 0.0; i < 6.0; i += 1.0) {
        let tilt = noise(wave * vec2f(2.0, 3.0) + i * 13.0) * 0.8 + i / 12.0;
        color += min(land(vec2f(p.x + sway, depth * (0.35 + tilt))), vec3f(1.2, 0.9, 1.0));
    }
    let lamp = (fract((p.x + sway) / 0.23 + 0.2) - 0.5) * 0.23 / (0.004 + depth * 0.035);
    let glints = smoothstep(0.35, 0.9, noise(wave * vec2f(3.0, 2.4))) * exp(-lamp * lamp - depth * 12.0);
    return vec3f(0.001, 0.002, 0.005) + color / 6.0 * 0.4 + vec3f(5.0, 2.2, 0.6) * glints;
}
