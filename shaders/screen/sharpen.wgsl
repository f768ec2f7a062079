// An unsharp mask that adapts to contrast, in two ways. What is crisp already is left alone, since to steepen an
// anti-aliased edge would bring its staircase back. And a pixel may pass its neighbours only by a share of the room that
// they leave to black and to white, so nothing is ever clipped.

struct Params {
    pixel_size: vec2f,
    gain: f32,
}

const SHARE_OF_ROOM = 0.25;
// The gain is halved where a pixel differs from its neighbours' mean by this much, over the square root of the light.
// That is about 7 codes.
const CRISP = 0.065;
// Light under this counts as this much, so that detail in the dark is not taken to be crisp.
const DARK = 0.01;

fn effect(uv: vec2f, params: Params) -> vec4f {
    let color = input(uv);
    let pixels = cross_at(uv, color, params.pixel_size);
    let low = min(pixels.centre, min(min(pixels.north, pixels.south), min(pixels.west, pixels.east)));
    let high = max(pixels.centre, max(max(pixels.north, pixels.south), max(pixels.west, pixels.east)));
    let white = vec4f(vec3f(headroom()), 1.0);
    let room = SHARE_OF_ROOM * max(min(low, white - high), vec4f(0.0));
    let detail = pixels.centre - ((pixels.north + pixels.south) + (pixels.west + pixels.east)) / 4.0;
    let largest_detail = brightest(abs(detail.rgb));
    let crispness = largest_detail * largest_detail / (CRISP * CRISP * (max(brightest(high.rgb), 0.0) + DARK));
    let gain = params.gain / (1.0 + crispness * crispness);
    return to_result(clamp(pixels.centre + gain * detail, low - room, high + room), color.a);
}
