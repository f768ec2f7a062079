//! The list of effects: adding, switching, moving and removing them.

use eframe::egui::{Align, Atom, Button, Checkbox, Frame, Layout, Margin, RichText, ScrollArea, Sides, Ui};
use wgpu_bloom::AnyEffect;

use super::icon::Icon;
use super::{effect, hints, style, wgsl};
use crate::app::Playground;
use crate::document::{Card, CardId, Consent};

enum Edit {
    Open(Option<CardId>),
    Swap(usize, usize),
    Remove(usize),
}

pub fn show(ui: &mut Ui, app: &mut Playground) {
    let title = match app.document.work.cards.len() {
        0 => "No effects".into(),
        1 => "1 effect".into(),
        count => format!("{count} effects, in order"),
    };
    let heading = |ui: &mut Ui| style::heading(ui, &title);
    if let (_, Some(new)) = Sides::new().show(ui, heading, add_menu) {
        add(app, new);
    }
    hints::for_look(ui, app);

    let mut edit = None;
    for index in 0..app.document.work.cards.len() {
        let id = app.document.work.cards[index].id;
        let is_open = app.document.open == Some(id);
        let card = Frame::new().fill(style::CARD).corner_radius(4).inner_margin(Margin::symmetric(6, 2));
        let card = style::anchored(ui, id, |ui| {
            card.show(ui, |ui| {
                edit = header(ui, app, index).or(edit.take());
                if is_open {
                    effect::show(ui, app, index);
                    ui.add_space(3.0);
                }
            })
        });
        if is_open && std::mem::take(&mut app.document.is_newly_open) {
            card.response.scroll_to_me(None);
        }
        ui.add_space(-1.0);
    }

    match edit {
        None => return,
        Some(Edit::Open(id)) => app.document.open(id),
        Some(Edit::Swap(a, b)) => app.document.work.cards.swap(a, b),
        Some(Edit::Remove(index)) => _ = app.document.work.cards.remove(index),
    }
    ui.ctx().request_repaint();
}

/// For an effect of the playground's own.
pub fn add(app: &mut Playground, effect: AnyEffect) {
    if let Err(error) = app.document.add(Card { consent: Consent::Given, ..Card::new(effect) }) {
        app.host.inbox.failed(format!("Cannot add it: {error}"));
    }
}

fn add_menu(ui: &mut Ui) -> Option<AnyEffect> {
    let most = 0.7 * ui.ctx().content_rect().height();
    let list = |ui: &mut Ui| {
        ui.set_width(230.0);
        ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, choices).inner
    };
    ui.menu_button("+ Add effect", list).inner.flatten()
}

/// In two columns, so that most windows show all of them.
fn choices(ui: &mut Ui) -> Option<AnyEffect> {
    let effects: Vec<_> = AnyEffect::built_in().into_iter().chain(wgsl::starter().map(Into::into)).collect();
    let (rows, mut chosen) = (effects.len().div_ceil(2), None);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.columns(2, |columns| {
        for (place, effect) in effects.into_iter().enumerate() {
            let name = style::title(if effect.kind() == "custom" { "custom-wgsl" } else { effect.kind() });
            if columns[place / rows].button(&name).accessible_name(format!("Add {name}")).clicked() {
                chosen = Some(effect);
            }
        }
    });
    chosen
}

/// A card goes by its file, where it has one.
fn title(card: &Card) -> String {
    let kind = style::title(card.effect.name());
    let title = match &card.file_name {
        Some(file) if card.effect.kind() == "lut" => format!("{kind}: {file}"),
        Some(file) => file.clone(),
        None => kind,
    };
    style::shortened(&title, 40)
}

fn header(ui: &mut Ui, app: &mut Playground, index: usize) -> Option<Edit> {
    let count = app.document.work.cards.len();
    let card = &mut app.document.work.cards[index];
    let (id, name, is_open) = (card.id, title(card), app.document.open == Some(card.id));
    let needs_care =
        card.wait().is_some() || card.fault().is_some() || app.thresholds.unreached_peak(id).is_some();
    let effect = &mut card.effect;

    let mut edit = None;
    ui.horizontal(|ui| {
        ui.add(Checkbox::without_text(&mut effect.enabled)).accessible_name(format!("{name} is on"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (is_enabled, icon, help, action) in [
                (true, Icon::Cross, format!("Remove {name}"), Edit::Remove(index)),
                (index + 1 < count, Icon::Down, format!("Move {name} later"), Edit::Swap(index, index + 1)),
                (
                    index > 0,
                    Icon::Up,
                    format!("Move {name} earlier"),
                    Edit::Swap(index, index.saturating_sub(1)),
                ),
            ] {
                if icon.button(ui, is_enabled, &help).clicked() {
                    edit = Some(action);
                }
            }
            let (fold, text) = (if is_open { Icon::Unfolded } else { Icon::Folded }, RichText::new(&name));
            let text = if effect.enabled { text.strong() } else { text.weak() };
            let mark = if needs_care { Icon::Warning.atom() } else { Atom::default() };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().button_padding.x = 2.0;
                let button =
                    Button::new((fold.atom(), text)).right_text(mark).frame_when_inactive(false).truncate();
                if ui.add(button.min_size(ui.available_size())).accessible_name(&name).clicked() {
                    edit = Some(Edit::Open(Some(id).filter(|_| !is_open)));
                }
            });
        });
    });
    edit
}
