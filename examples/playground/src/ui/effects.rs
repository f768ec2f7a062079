//! The list of effects: adding, switching, moving and removing them.

use eframe::egui::{Align, Atom, Button, Checkbox, Frame, Layout, Margin, RichText, Sides, Ui};
use wgpu_bloom::AnyEffect;

use super::icon::Icon;
use super::{effect, hints, style, wgsl};
use crate::app::Playground;

enum Edit {
    Select(Option<usize>),
    Swap(usize, usize),
    Remove(usize),
}

pub fn show(ui: &mut Ui, app: &mut Playground) {
    let title = match app.document.setup.look.effects.len() {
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
    for index in 0..app.document.setup.look.effects.len() {
        let is_open = app.document.selected == Some(index);
        let card = Frame::new().fill(style::CARD).corner_radius(4).inner_margin(Margin::symmetric(6, 2));
        let card = ui.push_id(index, |ui| {
            card.show(ui, |ui| {
                edit = header(ui, app, index).or(edit.take());
                if is_open {
                    effect::show(ui, app, index);
                    ui.add_space(3.0);
                }
            })
        });
        if is_open && std::mem::take(&mut app.document.is_selection_new) {
            card.response.scroll_to_me(None);
        }
        ui.add_space(-1.0);
    }

    let (effects, selected) = (&mut app.document.setup.look.effects, &mut app.document.selected);
    match edit {
        None => return,
        Some(Edit::Select(index)) => app.document.select(index),
        Some(Edit::Swap(a, b)) => {
            effects.swap(a, b);
            *selected = selected.map(|open| if open == a || open == b { a + b - open } else { open });
        }
        Some(Edit::Remove(index)) => {
            effects.remove(index);
            *selected = selected.filter(|open| *open != index).map(|open| open - usize::from(open > index));
        }
    }
    ui.ctx().request_repaint();
}

pub fn add(app: &mut Playground, effect: AnyEffect) {
    if let Some(custom) = effect.get::<wgpu_bloom::Custom>() {
        app.document.allow(custom.wgsl());
    }
    if let Err(error) = app.document.add(effect) {
        app.host.inbox.failed(format!("Cannot add it: {error}"));
    }
}

/// In two columns, so that a small window shows all of it.
fn add_menu(ui: &mut Ui) -> Option<AnyEffect> {
    let mut chosen = None;
    ui.menu_button("+ Add effect", |ui| {
        let effects: Vec<_> = AnyEffect::built_in().into_iter().chain(wgsl::starter()).collect();
        let rows = effects.len().div_ceil(2);
        ui.set_width(230.0);
        ui.columns(2, |columns| {
            for (place, effect) in effects.into_iter().enumerate() {
                let name =
                    style::title(if effect.kind() == "custom" { "custom-wgsl" } else { effect.kind() });
                if columns[place / rows].button(&name).accessible_name(format!("Add {name}")).clicked() {
                    chosen = Some(effect);
                }
            }
        });
    });
    chosen
}

fn header(ui: &mut Ui, app: &mut Playground, index: usize) -> Option<Edit> {
    let (document, count) = (&app.document, app.document.setup.look.effects.len());
    let is_open = document.selected == Some(index);
    let needs_care = document.wait(&document.setup.look.effects[index]).is_some()
        || hints::unreached_peak(app, index).is_some();
    let effect = &mut app.document.setup.look.effects[index];
    let name = style::shortened(&style::title(effect.name()), 40);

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
                    edit = Some(Edit::Select(Some(index).filter(|_| !is_open)));
                }
            });
        });
    });
    edit
}
