//! Says why a look does not suit the picture, and offers the usual cure. Nothing changes unasked.

use eframe::egui::Ui;
use wgpu_bloom::{AnyEffect, Exposure, ToneMap};

use super::{effects, style};
use crate::address::Reach;
use crate::app::Playground;

/// Additive sparks go a little past white, and are meant to clip.
const CLEARLY_HDR: f32 = 8.0;

pub fn for_look(ui: &mut Ui, app: &mut Playground) {
    let has_curve = app.document.setup.look.effects.iter().any(|effect| effect.get::<ToneMap>().is_some());
    if !has_curve && app.source.peak().is_some_and(|peak| peak > CLEARLY_HDR) {
        let text = "This picture goes far past white. Without a tone map its highlights clip.";
        if hint(ui, text, Some("Add a tone map")) {
            effects::add(app, ToneMap::default().into());
        }
    }
    match app.address.reach {
        Reach::Anyone => {}
        Reach::ThisTab => _ = hint(ui, "This look is too large for a link. To share it, save it.", None),
        Reach::Nowhere => _ = hint(ui, "This look is too large to outlast a reload. Save it.", None),
    }
}

/// The picture's peak, if an effect's threshold is so high that next to nothing passes.
pub fn unreached_peak(app: &Playground, index: usize) -> Option<f32> {
    let (earlier, rest) = app.document.setup.look.effects.split_at_checked(index)?;
    let effect = rest.first().filter(|effect| effect.enabled)?;
    let mut peak = app.source.peak()?;
    for exposure in earlier.iter().filter(|effect| effect.enabled).filter_map(AnyEffect::get::<Exposure>) {
        // Only the GPU knows how far an automatic one has gone.
        peak *= (exposure.auto == 0.0).then_some(exposure.stops.exp2())?;
    }
    let number = |name| effect.value(name).ok()?.numbers().first().copied();
    let start = number("threshold")? + number("knee").unwrap_or(0.0) / 2.0;
    (peak > 0.0 && start > 0.95 * peak).then_some(peak)
}

pub fn for_threshold(ui: &mut Ui, effect: &mut AnyEffect, peak: f32) {
    let text = format!("Next to nothing passes the threshold: this picture's brightest light is {peak:.1}.");
    if hint(ui, &text, Some("Lower the threshold")) {
        _ = effect.set("threshold", 0.3 * peak.min(1.0));
        // Not every effect with a threshold need have a knee.
        _ = effect.set("knee", 0.0);
    }
}

/// Whether the cure was asked for.
pub fn hint(ui: &mut Ui, text: &str, cure: Option<&str>) -> bool {
    style::banner(ui, style::HINT, |ui| {
        ui.set_width(ui.available_width());
        ui.label(text);
        cure.is_some_and(|cure| ui.button(cure).clicked())
    })
}
