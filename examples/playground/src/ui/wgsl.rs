//! The live editor for a custom effect's WGSL.

use eframe::egui::{RichText, ScrollArea, TextEdit, Ui};
use wgpu_bloom::{AnyEffect, Custom};

use super::{hints, style};
use crate::document::{Document, Wait};

/// Compiling on every key would stall the typing.
const SECONDS_OF_QUIET: f64 = 0.4;

const STARTER: &str = "\
// Each member gets a control.
struct Params { tint: vec3f, amount: f32 }
const DEFAULTS = Params(vec3f(1, 0.8, 0.5), 0.8);

// input(uv) is the picture, in linear light.
fn effect(uv: vec2f, p: Params) -> vec4f {
  let c = input(uv);
  let toned = luminance(c.rgb) * p.tint;
  return vec4f(mix(c.rgb, toned, p.amount), c.a);
}
";

pub fn starter() -> Option<AnyEffect> {
    Custom::new("custom", STARTER).ok().map(AnyEffect::from)
}

/// While the text has an error, the effect keeps the last WGSL that had none.
#[derive(Default)]
pub struct Editor {
    /// The effect's WGSL, when the text was last taken from it or given to it.
    running: String,
    text: String,
    typed_at: Option<f64>,
    error: Option<String>,
}

impl Editor {
    pub fn show(&mut self, ui: &mut Ui, custom: &mut Custom, document: &mut Document, wait: Option<&Wait>) {
        // It is another effect, or an undo has changed this one.
        if self.running != custom.wgsl() {
            *self = Self { running: custom.wgsl().into(), text: custom.wgsl().into(), ..Self::default() };
        }
        let is_held = wait == Some(&Wait::Consent);
        let warning =
            "This WGSL came from outside, and is not running. Read it first: a shader can hang your GPU.";
        if is_held && hints::hint(ui, warning, Some("Run this WGSL")) {
            document.allow(custom.wgsl());
            ui.ctx().request_repaint();
        }

        let now = ui.input(|input| input.time);
        ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).show(ui, |ui| {
            let edit = TextEdit::multiline(&mut self.text).code_editor().desired_width(f32::INFINITY);
            if ui.add(edit.interactive(!is_held)).accessible_name("WGSL").changed() {
                self.typed_at = Some(now);
            }
        });
        let is_due = self.typed_at.take_if(|time| now >= *time + SECONDS_OF_QUIET).is_some();
        if is_due {
            self.error = custom.reload(&self.text).err().map(|error| error.to_string());
            self.running = custom.wgsl().into();
            document.allow(custom.wgsl());
        } else if self.typed_at.is_some() {
            ui.ctx().request_repaint_after_secs(SECONDS_OF_QUIET as f32 / 2.0);
        }
        if let Some(error) = &self.error {
            let text = RichText::new(style::shortened(error.trim_end(), 1000)).monospace();
            style::banner(ui, style::ERROR, |ui| {
                ui.set_width(ui.available_width());
                ui.label(text);
            });
            if is_due {
                ui.scroll_to_cursor(None);
            }
        }
    }
}
