// An unsharp mask that adapts to contrast: a pixel may pass its neighbours only by a share of the room that they
// leave to black and to white. So nothing is ever clipped, and the harder an edge is, the less halo it gets.

struct Params {
    pixel_size: vec2f,
    gain: f32,
}

const SHARE_OF_ROOM = 0.25;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let pixels = cross_at(uv, color, params.pixel_size);
    let low = min(pixels.centre, min(min(pixels.north, pixels.south), min(pixels.west, pixels.east)));
    let high = max(pixels.centre, max(max(pixels.north, pixels.south), max(pixels.west, pixels.east)));
    let white = vec4f(vec3f(headroom()), 1.0);
    let room = SHARE_OF_ROOM * max(min(low, white - high), vec4f(0.0));
    let detail = pixels.centre - ((pixels.north + pixels.south) + (pixels.west + pixels.east)) / 4.0;
    return to_result(clamp(pixels.centre + params.gain * detail, low - room, high + room), color.a);
}
