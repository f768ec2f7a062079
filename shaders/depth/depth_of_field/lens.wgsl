// How far the lens spreads a point.

struct Lens {
    @align(16) focus: f32,
    // 1 over that.
    nearness: f32,
    // In fine texels.
    blur: f32,
    auto_focus: f32,
}

// What auto_focus.wgsl drew.
var auto_focus: texture_2d<f32>;

// A lens's blur is linear in nearness, which is 1 over the distance.
fn radius_at(distance: f32, lens: Lens) -> f32 {
    var nearness_in_focus = lens.nearness;
    var focus_for_blur = lens.focus;
    if lens.auto_focus > 0.0 {
        let found = textureLoad(auto_focus, vec2i(0), 0);
        nearness_in_focus = (1.0 - lens.auto_focus) * nearness_in_focus + lens.auto_focus * (found.x + found.y);
        focus_for_blur = min(focus_for_blur, 1.0 / max(nearness_in_focus, 1e-12));
    }
    let nearness = 1.0 / max(distance, 1e-6);
    return clamp(lens.blur * focus_for_blur * (nearness_in_focus - nearness), -WIDEST, WIDEST);
}
