//! One effect's controls, made from its own lists of presets and parameters.

use eframe::egui::Ui;
use wgpu_bloom::{AnyEffect, Custom, Lut};

use super::{hints, parameter, style};
use crate::app::Playground;
use crate::document::{Wait, has_table};

/// A custom effect may declare thousands.
const MOST_PARAMETERS: usize = 64;

pub fn show(ui: &mut Ui, app: &mut Playground, index: usize) {
    let mut effect = app.document.setup.look.effects[index].clone();
    presets(ui, &mut effect);
    if let Some(peak) = hints::unreached_peak(app, index) {
        hints::for_threshold(ui, &mut effect, peak);
    }
    let wait = app.document.wait(&effect);
    if let Some(lut) = effect.get::<Lut>() {
        table(ui, app, lut, wait.as_ref());
    }
    if let Some(custom) = effect.get_mut::<Custom>() {
        if let Some(Wait::File(file)) = &wait {
            let text = style::shortened(&format!("It is left out until you open {file}."), 200);
            if hints::hint(ui, &text, Some("Open it")) {
                app.host.pick_files();
            }
            return;
        }
        app.ui.editor.show(ui, custom, &mut app.document, wait.as_ref());
    }
    for parameter in effect.parameters().to_vec().iter().take(MOST_PARAMETERS) {
        ui.push_id((effect.kind(), &parameter.name), |ui| parameter::show(ui, &mut effect, parameter));
    }
    // Only a look that was saved in the middle of a blend has one.
    if effect.weight < 1.0 {
        ui.horizontal(|ui| {
            ui.label(format!("Faded to {:.0}%", 100.0 * effect.weight));
            if ui.button("Fade in").clicked() {
                effect.weight = 1.0;
            }
        });
    }
    app.document.setup.look.effects[index] = effect;
}

/// A preset shows as chosen for as long as every value is the preset's.
fn presets(ui: &mut Ui, effect: &mut AnyEffect) {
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
                *effect = preset;
            }
        }
    });
}

fn table(ui: &mut Ui, app: &Playground, lut: &Lut, wait: Option<&Wait>) {
    let row = |ui: &mut Ui, text: &str| {
        ui.label(style::shortened(text, 200));
        if ui.button("Open a table").clicked() {
            app.host.pick_files();
        }
    };
    match (wait, &lut.file) {
        (Some(Wait::File(file)), _) => {
            style::banner(ui, style::HINT, |ui| {
                ui.set_width(ui.available_width());
                row(ui, &format!("It is left out until you open {file}."));
            });
        }
        (_, Some(file)) => row(ui, &format!("The table is from {file}, which goes beside the saved look.")),
        _ if has_table(lut) => row(ui, "The table is saved inside the look."),
        _ => row(ui, "It has no table yet, so it changes nothing."),
    }
}
