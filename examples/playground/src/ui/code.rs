//! The window that shows the copied Rust, and offers what the clipboard could not take.

use eframe::egui::{self, Label, Modal, RichText, ScrollArea};

use super::style;
use crate::document::{Card, Work};
use crate::host::{Host, Outcomes};
use crate::picture::dirt;
use crate::setup::Setup;

/// A LUT's table runs to megabytes.
const MOST_SHOWN: usize = 8000;

pub struct Code {
    text: String,
    has_dirt: bool,
    /// How many effects are left out, as they are from the picture.
    waiting: usize,
}

impl Code {
    pub fn copy(work: &Work, scene_size: [u32; 2], host: &Host) -> Option<Self> {
        let setup = Setup { look: work.shown(), ..work.setup() };
        let text = crate::rust::write(&setup, scene_size);
        let text =
            text.inspect_err(|error| host.inbox.failed(format!("Cannot write the code: {error}"))).ok()?;
        let outcomes = Outcomes {
            copied: "Copied the code.",
            caveats: work.shown_cards().filter_map(Card::caveat).collect(),
            refused: "The clipboard refused the code. Save it as a file instead.",
        };
        host.copy(text.clone(), outcomes);
        let waiting = work.cards.len() - setup.look.effects.len();
        Some(Self { text, has_dirt: work.stage.has_dirt, waiting })
    }
}

pub fn show(context: &egui::Context, open: &mut Option<Code>, host: &Host) {
    let Some(code) = open else { return };
    let window = context.content_rect().size();
    let modal = Modal::new(egui::Id::unique("code")).show(context, |ui| {
        ui.set_width((window.x - 40.0).clamp(100.0, 680.0));
        style::heading(ui, "The look as Rust");
        if code.waiting > 0 {
            style::banner(ui, style::HINT, |ui| {
                ui.label("An effect that is waiting for you is left out, as it is from the picture.")
            });
        }
        egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(6).show(ui, |ui| {
            ScrollArea::both().auto_shrink([false, true]).max_height(0.5 * window.y).show(ui, |ui| {
                let text = RichText::new(style::shortened(&code.text, MOST_SHOWN)).monospace();
                ui.add(Label::new(text).extend().selectable(true));
            });
        });
        ui.horizontal_wrapped(|ui| {
            if ui.button("Save look.rs").clicked() {
                host.save_file("look.rs", code.text.as_bytes(), &[]);
            }
            if code.has_dirt && ui.button(format!("Save {}", dirt::FILE)).clicked() {
                match dirt::png() {
                    Ok(png) => host.save_file(dirt::FILE, &png, &[]),
                    Err(error) => host.inbox.failed(format!("Cannot save {}: {error}", dirt::FILE)),
                }
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
        });
    });
    if modal.should_close() {
        *open = None;
    }
}
