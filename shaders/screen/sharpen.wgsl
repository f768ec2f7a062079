// An unsharp mask that adapts to contrast: a pixel may pass its neighbours only by a share of the room that they
// leave to black and to white. So nothing is ever clipped, and the harder an edge is, the less halo it gets.

struct Params {
    pixel_size: vec2f,
    is_encoded: u32,
    alpha_weight: f32,
    gain: f32,
}

const SHARE_OF_ROOM = 0.25;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let step = params.pixel_size;
    let centre = light_at(uv, params);
    let north = light_at(uv + vec2f(0.0, -step.y), params);
    let south = light_at(uv + vec2f(0.0, step.y), params);
    let west = light_at(uv + vec2f(-step.x, 0.0), params);
    let east = light_at(uv + vec2f(step.x, 0.0), params);

    let low = min(centre, min(min(north, south), min(west, east)));
    let high = max(centre, max(max(north, south), max(west, east)));
    let white = vec4f(vec3f(headroom()), 1.0);
    let room = SHARE_OF_ROOM * max(min(low, white - high), vec4f(0.0));
    let detail = centre - ((north + south) + (west + east)) / 4.0;
    return to_result(clamp(centre + params.gain * detail, low - room, high + room), input(uv).a, params);
}
