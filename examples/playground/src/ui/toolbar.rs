//! Opening, saving, sharing and undoing.

use eframe::egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui};
use wgpu_bloom::Scaling;

use super::code::Code;
use super::icon::Icon;
use crate::app::Playground;
use crate::document::Document;
use crate::host::{Host, Outcomes};
use crate::opening::Purpose;

/// It is run after all the controls, so that it has what was typed in the same frame.
#[derive(Clone, Copy)]
pub enum Command {
    Open,
    Save,
    CopyLink,
    CopyRust,
    Undo,
    Redo,
}

pub fn show(ui: &mut Ui, document: &Document) -> Option<Command> {
    let mut chosen = shortcut(ui);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 5.0;
        for (command, text, help) in [
            (Command::Open, "Open", "An image, a look, a table or a .wgsl. You can also drop one here."),
            (Command::Save, "Save", "The look as a file, for a game to load."),
            (Command::CopyLink, "Copy link", "An address that opens this look."),
            (Command::CopyRust, "Copy as Rust", "The look as a function, to paste into a game."),
        ] {
            let is_offered = Host::HAS_ADDRESS || !matches!(command, Command::CopyLink);
            if is_offered && ui.add(Button::new(text)).on_hover_text(help).clicked() {
                chosen = Some(command);
            }
        }
        if Icon::Undo.button(ui, document.can_undo(), "Undo").clicked() {
            chosen = Some(Command::Undo);
        }
        if Icon::Redo.button(ui, document.can_redo(), "Redo").clicked() {
            chosen = Some(Command::Redo);
        }
    });
    chosen
}

fn shortcut(ui: &Ui) -> Option<Command> {
    // Ctrl+Z would match with Shift too, so redo goes first.
    let shortcuts = [
        (Modifiers::NONE, Key::O, Command::Open),
        (Modifiers::NONE, Key::S, Command::Save),
        (Modifiers::SHIFT, Key::Z, Command::Redo),
        (Modifiers::NONE, Key::Y, Command::Redo),
        (Modifiers::NONE, Key::Z, Command::Undo),
    ];
    // A text field has an undo of its own.
    let is_typing = ui.ctx().text_edit_focused();
    shortcuts.into_iter().find_map(|(modifiers, key, command)| {
        let keys = KeyboardShortcut::new(Modifiers::COMMAND | modifiers, key);
        let is_the_fields = is_typing && matches!(command, Command::Undo | Command::Redo);
        (!is_the_fields && ui.input_mut(|input| input.consume_shortcut(&keys))).then_some(command)
    })
}

/// Whether Ctrl+S was pressed in this frame, though the toolbar has taken the key by now.
pub fn is_saving_by_key(ui: &Ui) -> bool {
    let is_save = |event: &Event| matches!(event, Event::Key { key: Key::S, pressed: true, modifiers, .. } if modifiers.command);
    ui.input(|input| input.raw.events.iter().any(is_save))
}

impl Command {
    pub fn run(self, app: &mut Playground) {
        app.document.end_step();
        match self {
            Self::Open => app.pick_files(Purpose::Any),
            Self::Save => save_look(app),
            Self::CopyLink => copy_link(app),
            Self::CopyRust => app.ui.code = Code::copy(&app.document.work, app.source.size(), &app.host),
            Self::Undo => app.document.undo(),
            Self::Redo => app.document.redo(),
        }
    }
}

fn save_look(app: &Playground) {
    let work = &app.document.work;
    let mut caveats = work.caveats();
    caveats.extend(work.stage.has_dirt.then(|| "A look holds no lens dirt: Copy as Rust gives that.".into()));
    let is_by_lanczos = work.stage.scaling == Scaling::Lanczos;
    caveats.extend(is_by_lanczos.then(|| "A look holds no scaling: Copy as Rust gives that.".into()));
    match work.look().to_json() {
        Ok(json) => app.host.save_file("look.json", json.as_bytes(), &caveats),
        Err(error) => app.host.inbox.failed(format!("Cannot save: {error}")),
    }
}

fn copy_link(app: &mut Playground) {
    let work = &app.document.work;
    let Some(link) = app.address.link(work) else {
        return app.host.inbox.failed("This look is too large for a link. Save it, and send the file.");
    };
    let mut caveats = work.caveats();
    caveats.extend(work.image.is_some().then(|| "It holds the look, but not your image.".into()));
    let refused = "The clipboard refused the link. Copy it from the address bar.";
    app.host.copy(app.host.address_of(&link), Outcomes { copied: "Copied the link.", caveats, refused });
}
