// An unsharp mask that adapts to contrast: a pixel may pass its neighbours only by a share of the room that they
// leave to black and to white. So nothing is ever clipped, and the harder an edge is, the less halo it gets.

struct Params {
    picture: View,
    alpha_weight: f32,
    gain: f32,
}

const SHARE_OF_ROOM = 0.25;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let pixel = own_pixel(uv, params);
    let centre = light_at(pixel, params);
    let north = light_at(pixel + vec2i(0, -1), params);
    let south = light_at(pixel + vec2i(0, 1), params);
    let west = light_at(pixel + vec2i(-1, 0), params);
    let east = light_at(pixel + vec2i(1, 0), params);

    let low = min(centre, min(min(north, south), min(west, east)));
    let high = max(centre, max(max(north, south), max(west, east)));
    let white = vec4f(vec3f(headroom()), 1.0);
    let room = SHARE_OF_ROOM * max(min(low, white - high), vec4f(0.0));
    let detail = centre - ((north + south) + (west + east)) / 4.0;
    return to_result(clamp(centre + params.gain * detail, low - room, high + room), input(uv).a, params);
}
