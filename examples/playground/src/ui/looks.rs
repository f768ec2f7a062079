//! The looks to start from.

use eframe::egui::Ui;
use wgpu_bloom::Look;

use super::style;
use crate::document::Document;

/// A name, the look, and its help.
type ReadyMade = (&'static str, fn() -> Look, &'static str);

pub const READY_MADE: [ReadyMade; 6] = [
    ("Arcade", Look::arcade, "Neon, for a 2D game whose colours run from 0 to 1."),
    ("Vector", Look::vector, "Neon with a phosphor's afterglow. It shows while the picture is animated."),
    ("Vivid", Look::vivid, "A strong glow and strong colours, for an HDR scene that is lit by hand."),
    ("Natural", Look::natural, "A lens's glare and a tone curve, for an HDR scene."),
    ("Cinema", Look::cinema, "The whole camera, for an HDR scene."),
    ("Retro", Look::retro, "An arcade monitor, for pixel art such as the castle."),
];

pub fn show(ui: &mut Ui, document: &mut Document) {
    style::heading(ui, "Start from");
    let present = document.work.look();
    ui.horizontal_wrapped(|ui| {
        let empty: ReadyMade = ("Empty", Look::default, "No effects.");
        for (name, look, help) in READY_MADE.into_iter().chain([empty]) {
            let chip = style::chip(ui, present == look(), name);
            if chip.accessible_name(format!("{name} look")).on_hover_text(help).clicked() {
                document.set_look(look());
            }
        }
    });
    ui.add_space(6.0);
}
