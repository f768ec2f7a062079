//! Messages at the foot of the window. Good news goes by itself, a caveat stays until the next message,
//! and a failure stays until it is closed.

use eframe::egui::{self, Align2, Area, Label, Order, vec2};

use super::icon::Icon;
use super::style;
use crate::inbox::Notice;

const SECONDS_SHOWN: f64 = 5.0;
const MOST_NOTICES: usize = 3;

/// Each with the time at which it was first shown.
#[derive(Default)]
pub struct Notices(Vec<(Notice, Option<f64>)>);

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        self.0.retain(|(old, _)| matches!(old, Notice::Failed(_)) && *old != notice);
        self.0.push((notice, None));
        self.0.drain(..self.0.len().saturating_sub(MOST_NOTICES));
    }

    pub fn show(&mut self, context: &egui::Context) {
        if self.0.is_empty() {
            return;
        }
        let now = context.input(|input| input.time);
        let width = (context.content_rect().width() - 90.0).clamp(50.0, 480.0);
        let area = Area::new(egui::Id::unique("notices")).order(Order::Tooltip).fade_in(false);
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -40.0)).show(context, |ui| {
            self.0.retain_mut(|(notice, since)| {
                let (fill, text, seconds) = match notice {
                    Notice::Done(text) => (style::SUCCESS, text, SECONDS_SHOWN),
                    Notice::DoneInPart(text) => (style::HINT, text, f64::INFINITY),
                    Notice::Failed(text) => (style::ERROR, text, f64::INFINITY),
                };
                let row = |ui: &mut egui::Ui| {
                    ui.scope(|ui| {
                        ui.set_max_width(width);
                        ui.add(Label::new(style::shortened(text, 400)).wrap());
                    });
                    Icon::Cross.button(ui, true, "Close the message").clicked()
                };
                let is_closed = style::banner(ui, fill, |ui| ui.horizontal(row).inner);
                let left = *since.get_or_insert(now) + seconds - now;
                if left.is_finite() {
                    context.request_repaint_after_secs(left.max(0.0) as f32);
                }
                !is_closed && left > 0.0
            });
        });
    }
}
