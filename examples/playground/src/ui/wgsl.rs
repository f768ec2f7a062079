//! The live editor for a custom effect's WGSL.

use eframe::egui::accesskit::Role;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{
    self, Align, Align2, Margin, Rect, RichText, ScrollArea, Sense, TextEdit, TextStyle, Ui, WidgetInfo, pos2,
};
use wgpu_bloom::Custom;

use super::{hints, style};
use crate::document::{Card, CardId, Consent, Document, Fault};

/// Compiling on every key would stall the typing.
const SECONDS_OF_QUIET: f64 = 0.4;
const HEIGHT: f32 = 280.0;
/// For the line numbers.
const GUTTER: i8 = 32;

const STARTER: &str = "\
// Each member gets a control.
struct Params { tint: vec3f, amount: f32 }
const DEFAULTS =
  Params(vec3f(1, 0.8, 0.5), 0.8);

// input(uv) is the picture, in linear light.
fn effect(uv: vec2f, p: Params) -> vec4f {
  let c = input(uv);
  let toned = luminance(c.rgb) * p.tint;
  let rgb = mix(c.rgb, toned, p.amount);
  return vec4f(rgb, c.a);
}
";

pub fn starter() -> Option<Custom> {
    Custom::new("custom", STARTER).ok()
}

/// The text itself is the card's.
#[derive(Default)]
pub struct Editor {
    typed_at: Option<f64>,
    /// The fault that has been scrolled into view.
    seen: Option<(CardId, Fault)>,
}

impl Editor {
    pub fn check_when_quiet(&mut self, context: &egui::Context, document: &mut Document) {
        let now = context.input(|input| input.time);
        if self.typed_at.take_if(|time| now >= *time + SECONDS_OF_QUIET).is_some() {
            document.check_drafts();
        } else if self.typed_at.is_some() {
            context.request_repaint_after_secs(SECONDS_OF_QUIET as f32 / 2.0);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, card: &mut Card) {
        let Some(mut text) = card.text().map(String::from) else { return };
        ask_for_consent(ui, card);
        let fault = card.fault().cloned().map(|fault| (card.id, fault));
        let is_fault_new = std::mem::replace(&mut self.seen, fault.clone()) != fault;

        // The warning above comes and goes, which must not take the keyboard from the text.
        style::anchored(ui, "editor", |ui| {
            ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).show(ui, |ui| {
                let edit = TextEdit::multiline(&mut text).code_editor().desired_width(f32::INFINITY);
                let edit = edit.margin(Margin { left: GUTTER, ..Margin::symmetric(4, 2) }).show(ui);
                let response = edit.response.response.clone().accessible_name("WGSL");
                let marked = number_lines(ui, &edit, card.fault().and_then(|fault| fault.line));
                if let Some(rect) = marked.filter(|_| is_fault_new && !response.has_focus()) {
                    ui.scroll_to_rect(rect, Some(Align::Center));
                }
                if response.changed() {
                    card.set_text(text);
                    self.typed_at = Some(ui.input(|input| input.time));
                }
            });
        });
        if let Some((_, fault)) = fault {
            style::banner(ui, style::ERROR, |ui| {
                ui.set_width(ui.available_width());
                ui.label(RichText::new(style::shortened(fault.message.trim_end(), 1000)).monospace());
            });
            if is_fault_new {
                ui.scroll_to_cursor(None);
            }
        }
    }
}

fn ask_for_consent(ui: &mut Ui, card: &mut Card) {
    let warning = match card.consent {
        Consent::Given => return,
        Consent::Awaited if card.has_hidden_wgsl() => {
            "This WGSL came from outside, and cross-fades with more that is not shown. A shader can hang your GPU."
        }
        Consent::Awaited => {
            "This WGSL came from outside, and is not running. Read it first: a shader can hang your GPU."
        }
        Consent::Withdrawn => "This WGSL was running when the playground had to restart, so it is stopped.",
    };
    // The effect still holds an earlier text, and nobody should agree to one that is not shown.
    if card.draft.is_some() {
        hints::hint(ui, "This WGSL is not running. Once it has no error, you can run it.", None);
    } else if hints::hint(ui, warning, Some("Run this WGSL")) {
        card.consent = Consent::Given;
    }
}

/// Also marks the line at fault, and gives its place. A long line wraps into several rows.
fn number_lines(ui: &Ui, edit: &TextEditOutput, faulty: Option<u32>) -> Option<Rect> {
    let (font, origin) = (TextStyle::Monospace.resolve(ui.style()), edit.galley_pos);
    let mut marked = None;
    for (line, rows) in (1..).zip(edit.galley.rows.split_inclusive(|row| row.ends_with_newline)) {
        let heights = origin.y + rows[0].rect().top()..=origin.y + rows[rows.len() - 1].rect().bottom();
        let rect = Rect::from_x_y_ranges(edit.response.response.rect.x_range(), heights);
        let mut color = ui.visuals().weak_text_color();
        if Some(line) == faulty {
            (color, marked) = (ui.visuals().error_fg_color, Some(rect));
            ui.painter().rect_filled(rect, 0, color.gamma_multiply(0.3));
            let mark = ui.interact(rect, ui.scope_id().with("mark"), Sense::hover());
            mark.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("The error is on line {line}"))
            });
        }
        if ui.is_rect_visible(rect) {
            ui.painter().text(pos2(origin.x - 6.0, rect.top()), Align2::RIGHT_TOP, line, font.clone(), color);
        }
    }
    marked
}
