//! Says why a look does not suit the picture, and offers the usual cure. Nothing changes unasked.

use common::scenes::Scene;
use eframe::egui::Ui;
use wgpu_bloom::{AnyEffect, Look, ToneMap};

use super::{effects, style};
use crate::app::Playground;
use crate::focus;

/// A little past white may be meant to clip.
const CLEARLY_HDR: f32 = 8.0;

pub fn for_look(ui: &mut Ui, app: &mut Playground) {
    let has_curve = app.document.work.cards.iter().any(|card| card.effect.get::<ToneMap>().is_some());
    if !has_curve && app.source.peak > CLEARLY_HDR {
        let text = "This picture goes far past white. Without a tone map its highlights clip.";
        if hint(ui, text, Some("Add a tone map")) {
            effects::add(app, ToneMap::default().into());
        }
    }
    let has_curve_on = app
        .document
        .work
        .cards
        .iter()
        .map(|card| &card.effect)
        .any(|it| it.enabled && it.get::<ToneMap>().is_some());
    if has_curve_on && app.source.peak <= 1.0 {
        let text = "This picture runs from 0 to 1, so a tone map greys it. The arcade look suits it.";
        if hint(ui, text, Some("Use the arcade look")) {
            app.document.set_look(Look::arcade());
        }
    }
    let needs_depth =
        app.document.work.cards.iter().any(|card| card.effect.enabled && focus::needs_depth(&card.effect));
    if needs_depth && app.source.depth.is_none() {
        let text = "An effect here needs depth, which only the villa has.";
        if hint(ui, text, Some("Show the villa")) {
            app.document.work.show_scene(Scene::Villa);
        }
    }
    if app.address.is_too_large {
        hint(ui, "This look is too large for a link. To share it, save it.", None);
    }
}

pub fn for_threshold(ui: &mut Ui, effect: &mut AnyEffect, peak: f32) {
    let text = format!("Next to nothing passes the threshold: the brightest light here is {peak:.2}.");
    if hint(ui, &text, Some("Lower the threshold")) {
        _ = effect.set("threshold", 0.3 * peak.min(1.0));
        _ = effect.set("knee", 0.0);
    }
}

/// Whether the cure was asked for.
pub fn hint(ui: &mut Ui, text: &str, cure: Option<&str>) -> bool {
    style::anchored(ui, text, |ui| {
        style::banner(ui, style::HINT, |ui| {
            ui.set_width(ui.available_width());
            ui.label(text);
            cure.is_some_and(|cure| ui.button(cure).clicked())
        })
    })
}
