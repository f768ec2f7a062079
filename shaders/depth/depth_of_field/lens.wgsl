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
    let w = max(position.w, 1e-20);
    return select(w / max(position.z, nearest * w), 0.0, position.w <= 0.0);
}

fn radius_from(uv: vec2f, depth: f32, lens: Lens) -> f32 {
    var nearness_in_focus = lens.nearness;
    var focus_for_blur = lens.focus;
    if lens.auto_focus > 0.0 {
        let found = textureLoad(found_focus, vec2i(0), 0);
        nearness_in_focus = (1.0 - lens.auto_focus) * nearness_in_focus + lens.auto_focus * (found.x + found.y);
        focus_for_blur = min(focus_for_blur, 1.0 / max(nearness_in_focus, 1e-12));
    }
    let off_focus = nearness_in_focus - nearness_from(uv, depth, lens.nearest);
    let past_sharp_range = max(abs(off_focus) - lens.sharp * nearness_in_focus, 0.0);
    let side = select(1.0, -lens.near, off_focus < 0.0);
    return clamp(lens.blur * focus_for_blur * side * past_sharp_range, -lens.max_radius, lens.max_radius);
}
