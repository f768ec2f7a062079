//! Messages at the foot of the window. Good news goes by itself, and a caveat or an offer stays until the next message.
//! A failure stays until it is closed, or until the user has gone on to do something that worked.

use eframe::egui::{self, Align2, Area, Event, Label, Order, vec2};

use super::icon::Icon;
use super::style;
use crate::document::Work;
use crate::inbox::Notice;

const SECONDS_SHOWN: f64 = 5.0;
/// Room for an offer's button.
const OFFER_WIDTH: f32 = 140.0;
const MOST_NOTICES: usize = 3;

#[derive(Default)]
pub struct Notices {
    list: Vec<Shown>,
    /// As it was in the last frame that had a message.
    work: Work,
}

struct Shown {
    notice: Notice,
    since: Option<f64>,
    /// The user has done something since it appeared. Until then, good news may be of another file of the same drop.
    is_past: bool,
}

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        let is_good_news = !matches!(notice, Notice::Failed(_) | Notice::AtRisk(_));
        let stays = |old: &Shown| match old.notice {
            Notice::Failed(_) => !(old.is_past && is_good_news),
            Notice::AtRisk(_) => true,
            Notice::Done(_) | Notice::DoneInPart(_) | Notice::Guessed { .. } => false,
        };
        self.list.retain(|old| stays(old) && old.notice != notice);
        self.list.push(Shown { notice, since: None, is_past: false });
        self.list.drain(..self.list.len().saturating_sub(MOST_NOTICES));
    }

    /// Returns whether an offer was taken.
    pub fn show(&mut self, context: &egui::Context, work: &Work) -> bool {
        if self.list.is_empty() {
            return false;
        }
        let has_acted = context.input(|input| {
            let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, .. } | Event::Text(_));
            input.pointer.any_pressed()
                || !input.raw.dropped_files.is_empty()
                || input.events.iter().any(is_key)
        });
        self.list.iter_mut().for_each(|shown| shown.is_past |= has_acted && shown.since.is_some());
        if *work != self.work {
            self.list.retain(|shown| !(shown.is_past && matches!(shown.notice, Notice::Failed(_))));
            self.work = work.clone();
        }
        let mut is_offer_taken = false;
        let now = context.input(|input| input.time);
        let width = (context.content_rect().width() - 90.0).clamp(OFFER_WIDTH + 50.0, 480.0);
        let area = Area::new(egui::Id::unique("notices")).order(Order::Tooltip).fade_in(false);
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -40.0)).show(context, |ui| {
            self.list.retain_mut(|Shown { notice, since, .. }| {
                let offer = if let Notice::Guessed { offer, .. } = notice { Some(*offer) } else { None };
                let (fill, text, seconds) = match notice {
                    Notice::Done(text) => (style::SUCCESS, text, SECONDS_SHOWN),
                    Notice::Guessed { text, .. } => (style::SUCCESS, text, f64::INFINITY),
                    Notice::DoneInPart(text) => (style::HINT, text, f64::INFINITY),
                    Notice::Failed(text) | Notice::AtRisk(text) => (style::ERROR, text, f64::INFINITY),
                };
                let row = |ui: &mut egui::Ui| {
                    ui.scope(|ui| {
                        ui.set_max_width(if offer.is_some() { width - OFFER_WIDTH } else { width });
                        ui.add(Label::new(style::shortened(text, 400)).wrap());
                    });
                    is_offer_taken |= offer.is_some_and(|offer| ui.button(offer).clicked());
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
        is_offer_taken
    }
}
