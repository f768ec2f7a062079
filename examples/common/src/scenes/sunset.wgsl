// A striped sun behind mountains, and a neon grid running to meet it.

const HORIZON = -0.04;
const PINK = vec3f(1.0, 0.04, 0.55);
const CYAN = vec3f(0.03, 0.8, 1.0);

fn sky(p: vec2f) -> vec3f {
    let height = p.y - HORIZON;
    var color = vec3f(0.002, 0.001, 0.012) + vec3f(0.2, 0.008, 0.13) * exp(-height * 9.0 - abs(p.x));
    color += stars(p) * smoothstep(0.12, 0.4, height);

    let gap = (0.27 - height) * 0.04 - abs(fract(height * 30.0 + frame.time * 0.3) - 0.5) / 30.0;
    let sun = mix(vec3f(1.0, 0.02, 0.3), vec3f(1.0, 0.72, 0.05), smoothstep(0.06, 0.4, height));
    color = mix(color, sun, inside(max(distance(p, vec2f(0.0, HORIZON + 0.19)) - 0.215, gap)));

    for (var layer = 0.0; layer < 2.0; layer += 1.0) {
        let rough = 0.7 * ridge(p.x * (7.0 - 2.0 * layer), layer + 3.0) + 0.3 * ridge(p.x * 19.0, layer);
        let peak = smoothstep(0.1 + 0.15 * layer, 0.7, abs(p.x)) * (0.05 + rough * (0.2 - 0.1 * layer)) - 0.004;
        let rock = mix(vec3f(0.03, 0.003, 0.06), vec3f(0.004, 0.001, 0.018), saturate(layer * 0.7 + height * 3.0));
        color = mix(color, rock, inside(height - peak));
        color = mix(color, mix(vec3f(0.75, 0.1, 1.0), CYAN, layer), inside(abs(height - peak) - 0.0016));
    }
    return color;
}

// The coverage of lines `distance` away, where one pixel spans `pixel` and they are `width` wide.
fn lines(distance: f32, pixel: f32, width: f32) -> f32 {
    return saturate((max(width, pixel) - distance) / pixel + 0.5) * min(width / pixel, 1.0);
}

fn ground(p: vec2f) -> vec3f {
    let below = max(HORIZON - p.y, 1e-4);
    let world = vec2f(p.x, 0.75) / below * 1.6;
    let pixel = vec2f(length(vec2f(1.6, world.x)), world.y) / below / frame.size.y;
    let cell = abs(fract(world + vec2f(0.0, frame.time * 2.0) + 0.5) - 0.5);
    let far = smoothstep(0.01, 0.1, below);
    let road = step(abs(world.x), 1.5);

    var color = vec3f(0.004, 0.001, 0.016) + vec3f(0.3, 0.02, 0.2) * exp(-below * 22.0 - abs(p.x));
    color += vec3f(0.3, 0.04, 0.06) * exp(-below * 7.0 - p.x * p.x * 40.0);
    let grid = max(lines(cell.x, pixel.x, 0.02), lines(cell.y, pixel.y, 0.03));
    color = mix(color * (1.0 - 0.6 * road * far), PINK, grid * far * (1.0 - road));
    color = mix(color, CYAN, lines(abs(abs(world.x) - 1.5), pixel.x, 0.04) * smoothstep(0.0, 0.03, below));
    let dash = smoothstep(-1.0, 1.0, (0.22 - cell.y) / pixel.y) * lines(abs(abs(world.x) - 0.5), pixel.x, 0.014);
    return mix(color, vec3f(1.0, 0.75, 0.9), dash * far);
}

fn backdrop(p: vec2f) -> vec3f {
    let color = mix(sky(p), ground(p), inside(p.y - HORIZON));
    return mix(color, vec3f(1.0, 0.3, 0.8), inside(abs(p.y - HORIZON) - 0.001));
}
