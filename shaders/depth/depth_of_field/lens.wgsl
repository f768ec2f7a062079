// How far the lens spreads a point.

// The fields of `DepthOfField`, with radii in fine texels.
struct Lens {
    @align(16) focus: f32,
    // 1 over that. A lens's blur is linear in nearness, which is 1 over the distance.
    nearness: f32,
    blur: f32,
    max_radius: f32,
    sharp: f32,
    near: f32,
    auto_focus: f32,
    // Anything nearer than this distance counts as being at it. An orthographic camera even sees behind itself.
    nearest: f32,
}

// What auto_focus.wgsl drew.
var found_focus: texture_2d<f32>;

// As 1 over the prelude's distance, with one division less. A depth that lies past infinity gives 0.
fn nearness_from(uv: vec2f, depth: f32, nearest: f32) -> f32 {
    let position = frame.to_position * vec4f(uv, depth, 1.0);
    return max(position.w, 0.0) / max(max(position.z, nearest * position.w), 1e-20);
}

// The lens, with its focus where auto focus has put it. Beyond the given focus, the aperture stays the same.
fn focused(given: Lens) -> Lens {
    var lens = given;
    if lens.auto_focus > 0.0 {
        let found = textureLoad(found_focus, vec2i(0), 0);
        lens.nearness = (1.0 - lens.auto_focus) * lens.nearness + lens.auto_focus * (found.x + found.y);
        lens.focus = min(lens.focus, 1.0 / max(lens.nearness, 1e-12));
    }
    return lens;
}

// The lens must have been `focused`.
fn radius_from(uv: vec2f, depth: f32, lens: Lens) -> f32 {
    let off_focus = lens.nearness - nearness_from(uv, depth, lens.nearest);
    let past_sharp_range = max(abs(off_focus) - lens.sharp * lens.nearness, 0.0);
    let radius = min(lens.blur * lens.focus * select(1.0, lens.near, off_focus < 0.0) * past_sharp_range, lens.max_radius);
    return select(radius, -radius, off_focus < 0.0);
}
