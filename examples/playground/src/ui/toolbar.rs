//! Opening, saving, sharing and undoing.

use eframe::egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};

use super::code::Code;
use super::icon::Icon;
use crate::app::Playground;
use crate::host::{Host, Outcomes};
use crate::link;

pub fn show(ui: &mut Ui, app: &mut Playground) {
    // A text field has an undo of its own. Ctrl+Z would match with Shift too, so redo goes first.
    let is_typing = ui.ctx().text_edit_focused();
    let pressed = |modifiers, key| {
        !is_typing && ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
    };
    let redo = pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y);
    let [undo, open, save] = [Key::Z, Key::O, Key::S].map(|key| pressed(Modifiers::COMMAND, key));

    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 5.0;
        let button = |ui: &mut Ui, text, help| ui.add(Button::new(text)).on_hover_text(help).clicked();
        if button(ui, "Open", "An image, a look, a table or a .wgsl. You can also drop one here.") || open {
            app.host.pick_files();
        }
        if button(ui, "Save", "The look as a file, for a game to load.") || save {
            save_look(app);
        }
        if Host::HAS_ADDRESS && button(ui, "Copy link", "An address that opens this look.") {
            copy_link(app);
        }
        if button(ui, "Copy as Rust", "The look as a function, to paste into a game.") {
            app.ui.code = Code::copy(&app.document, app.source.size(), &app.host);
        }
        if Icon::Undo.button(ui, app.document.can_undo(), "Undo").clicked() || undo {
            app.document.undo();
        }
        if Icon::Redo.button(ui, app.document.can_redo(), "Redo").clicked() || redo {
            app.document.redo();
        }
    });
}

fn save_look(app: &Playground) {
    let setup = &app.document.setup;
    let note = if setup.has_dirt { " A look holds no lens dirt: Copy as Rust gives that." } else { "" };
    match setup.look.to_json() {
        Ok(json) => app.host.save_file("look.json", json.as_bytes(), note),
        Err(error) => app.host.inbox.failed(format!("Cannot save: {error}")),
    }
}

fn copy_link(app: &Playground) {
    let Some(link) = link::write(&app.document.setup).filter(|link| link.len() <= link::MOST_CHARACTERS)
    else {
        return app.host.inbox.failed("This look is too large for a link. Save it, and send the file.");
    };
    let note = if app.source.scene().is_some() { "" } else { " It holds the look, but not your image." };
    let outcomes = Outcomes {
        copied: format!("Copied the link.{note}"),
        refused: "The clipboard refused the link. Copy it from the address bar.".into(),
    };
    app.host.copy(app.host.address_of(&link), outcomes);
}
