//! The window: the picture beside the controls, or above them where it is upright or narrow.

mod code;
mod effect;
mod effects;
mod gesture;
mod hints;
mod icon;
mod looks;
mod notices;
mod number;
mod parameter;
mod picture;
mod scale;
mod scenes;
mod status;
mod style;
mod toolbar;
mod wgsl;

use eframe::egui::scroll_area::{DragScroll, ScrollSource};
use eframe::egui::{CentralPanel, Context, Frame, Margin, Panel, ScrollArea, Ui};

use self::gesture::{ClickGuard, Gesture};
#[cfg(test)]
pub use self::looks::READY_MADE;
pub use self::style::Pointer;
use crate::app::Playground;
use crate::picture::View;

const CONTROLS_WIDTH: f32 = 360.0;
/// Where the picture is on top, the controls keep the rest of the height.
const PICTURE_SHARE: f32 = 0.42;

/// What the controls remember, beside the document.
#[derive(Default)]
pub struct State {
    pointer: Pointer,
    click_guard: ClickGuard,
    pub notices: notices::Notices,
    wipe: picture::Wipe,
    view: View,
    editor: wgsl::Editor,
    /// The Rust that was last copied, while its window is open.
    code: Option<code::Code>,
}

impl State {
    pub fn new(context: &Context, pointer: Pointer) -> Self {
        style::set_style(context, pointer);
        Self { pointer, ..Self::default() }
    }

    /// A screen beside a mouse may turn out to take touches. The controls grow once the finger is off them.
    fn fit_pointer(&mut self, context: &Context) {
        let has_been_touched = context.input(|input| input.has_touch_screen() && !input.any_touches());
        if self.pointer == Pointer::Mouse && has_been_touched {
            self.pointer = Pointer::Finger;
            style::set_style(context, self.pointer);
            context.request_repaint();
        }
    }
}

pub fn show(ui: &mut Ui, app: &mut Playground) {
    Gesture::begin_frame(ui.ctx());
    let window = ui.available_size();
    let frame = Frame::new().fill(ui.visuals().panel_fill);
    let backdrop = Frame::new().fill(style::BACKDROP);
    if window.x > window.y.max(2.0 * CONTROLS_WIDTH) || window.x > 1.5 * window.y {
        let most = 0.55 * window.x;
        let panel = Panel::left("controls").size_range(most.min(300.0)..=most).default_size(CONTROLS_WIDTH);
        panel.frame(frame).show(ui, |ui| controls(ui, app));
        Panel::bottom("status").frame(frame.inner_margin(Margin::symmetric(10, 4))).show(ui, |ui| {
            status::show(ui, app);
        });
        CentralPanel::no_frame().frame(backdrop).show(ui, |ui| picture::show(ui, app));
    } else {
        let [width, height] = app.source.own_size().map(|side| side as f32);
        let height = (window.x * height / width).max(80.0).min(PICTURE_SHARE * window.y).round();
        let panel = Panel::top("picture").exact_size(height).show_separator_line(false);
        panel.frame(backdrop).show(ui, |ui| picture::show(ui, app));
        Panel::bottom("status").frame(frame.inner_margin(Margin::symmetric(10, 4))).show(ui, |ui| {
            status::show(ui, app);
        });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| controls(ui, app));
    }
    code::show(ui.ctx(), &mut app.ui.code, &app.host);
    if app.ui.notices.show(ui.ctx(), &app.document.work) {
        app.open_the_other_way();
    }
    app.ui.click_guard.show(ui);
    app.ui.fit_pointer(ui.ctx());
}

fn controls(ui: &mut Ui, app: &mut Playground) {
    let before = app.document.work.clone();
    app.ui.editor.check_when_quiet(ui.ctx(), &mut app.document);
    let margins = Frame::new().inner_margin(Margin::symmetric(10, 8));
    let command = Panel::top("toolbar").frame(margins).show(ui, |ui| toolbar::show(ui, &app.document)).inner;
    // Left alone, egui waits until it has seen a touch, so a phone's first swipe would do nothing.
    let drag = if app.ui.pointer == Pointer::Finger { DragScroll::Always } else { DragScroll::OnTouch };
    let list = ScrollArea::vertical()
        .scroll_source(ScrollSource { drag, ..ScrollSource::default() })
        .auto_shrink(false)
        .show(ui, |ui| {
            margins.show(ui, |ui| {
                scenes::show(ui, app);
                looks::show(ui, &mut app.document);
                effects::show(ui, app);
            });
            Gesture::of(ui.ctx()).catch_gliding_list(ui);
        });
    Gesture::set_list(ui.ctx(), list.id, list.state.velocity().y);
    if let Some(command) = command {
        command.run(app);
    }
    // What was drawn before the edit must catch up with it.
    if app.document.work != before {
        ui.ctx().request_repaint();
    }
}
