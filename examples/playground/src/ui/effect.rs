//! One effect's controls, made from its own lists of presets and parameters.

use eframe::egui::Ui;
use wgpu_bloom::Lut;

use super::{hints, parameter, style};
use crate::app::Playground;
use crate::document::{Card, Origin, Wait};
use crate::opening::Purpose;

/// A custom effect may declare thousands.
const MOST_PARAMETERS: usize = 64;

pub fn show(ui: &mut Ui, app: &mut Playground, index: usize) {
    let card = &app.document.work.cards[index];
    let purpose = Purpose::Card(card.id);
    if let Some(Wait::File(file)) = card.wait() {
        let text = style::shortened(&format!("It is left out until you open {file}."), 200);
        if hints::hint(ui, &text, Some("Open it")) {
            app.pick_files(purpose);
        }
        return;
    }
    if card.effect.get::<Lut>().is_some() && asks_for_table(ui, card) {
        app.pick_files(purpose);
    }
    let (card, host) = (&mut app.document.work.cards[index], &app.host);
    // The editor goes first, since typing there changes what follows.
    app.ui.editor.show(ui, card);
    presets(ui, card);
    for parameter in card.effect.parameters().to_vec().iter().take(MOST_PARAMETERS) {
        style::anchored(ui, ("parameter", &parameter.name), |ui| {
            parameter::show(ui, card, parameter, &host.inbox)
        });
        // Under the threshold, so that its slider stays where it is.
        if let Some(peak) = app.thresholds.unreached_peak(card.id).filter(|_| parameter.name == "threshold") {
            hints::for_threshold(ui, &mut card.effect, peak);
        }
    }
    // Only a look that was saved in the middle of a blend has one.
    if card.effect.weight < 1.0 {
        ui.horizontal(|ui| {
            ui.label(format!("Faded to {:.0}%", 100.0 * card.effect.weight));
            if ui.button("Fade in").clicked() {
                card.effect.weight = 1.0;
            }
        });
    }
}

/// A preset shows as chosen for as long as every value is the preset's.
fn presets(ui: &mut Ui, Card { effect, origin, .. }: &mut Card) {
    let preset = |word: &'static str| {
        let mut preset = effect.clone();
        preset.set("preset", word).ok().map(|()| (style::title(word), preset))
    };
    let mut presets: Vec<_> = effect.presets().into_iter().filter_map(preset).collect();
    let mut defaults = effect.clone();
    for parameter in effect.parameters() {
        // A parameter always takes its own default.
        _ = defaults.set(&parameter.name, parameter.default.clone());
    }
    if !effect.parameters().is_empty() && presets.iter().all(|(_, preset)| *preset != defaults) {
        presets.insert(0, ("Default".into(), defaults));
    }
    if presets.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        for (name, preset) in presets {
            let chip = style::chip(ui, *effect == preset, &name).accessible_name(format!("{name} preset"));
            if chip.on_hover_text("Sets every value below.").clicked() {
                (*origin, *effect) = (Origin::of(&preset), preset);
            }
        }
    });
}

fn asks_for_table(ui: &mut Ui, card: &Card) -> bool {
    ui.label(match card.table {
        Some(_) => "The table is saved inside the look.",
        None => "It has no table yet, so it changes nothing.",
    });
    ui.button("Open a table").clicked()
}
