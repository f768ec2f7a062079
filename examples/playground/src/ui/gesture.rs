//! What a press is meant for: to move a value, to scroll the list, or nothing at all.

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{Context, Id, InputState, Pos2, Rect, Response, Sense, Ui, Vec2, vec2};

/// A finger moves this many points before its direction counts. A thumb starts its arc sideways.
const SLOP: f32 = 16.0;
/// A finger sets a value only if it has gone this many times as far sideways as up or down.
const FLATNESS: f32 = 2.0;
/// In points a second. A list that is slower than this looks still, so a touch is meant for its control.
const GLIDING: f32 = 30.0;
/// Desktops count two clicks within this time as a double one.
const SECONDS_OF_DOUBLE_CLICK: f64 = 0.5;

#[derive(Clone, Copy, Default, PartialEq)]
enum Press {
    #[default]
    None,
    /// It began here, and has hardly moved.
    Undecided(Pos2),
    /// A click, a drag of the mouse, or a finger that went sideways.
    Adjusting,
    /// A finger that began here, and went up or down.
    Swiping(Pos2),
}

impl Press {
    fn next(self, input: &InputState) -> Self {
        let pointer = &input.pointer;
        let origin = match (self, pointer.press_origin()) {
            (_, Some(origin)) if pointer.any_pressed() => origin,
            _ if !pointer.any_down() && !pointer.any_released() => return Self::None,
            (Self::Undecided(origin), _) => origin,
            _ => return self,
        };
        // A browser tells of a press before it tells that a finger made it, so even a mouse must move first.
        let slop = if input.any_touches() { SLOP } else { 0.0 };
        let moved = pointer.interact_pos().map_or(Vec2::ZERO, |at| at - origin);
        if moved.length() <= slop {
            if pointer.any_down() { Self::Undecided(origin) } else { Self::Adjusting }
        } else if input.any_touches() && FLATNESS * moved.y.abs() > moved.x.abs() {
            Self::Swiping(origin)
        } else {
            Self::Adjusting
        }
    }
}

/// Shared by all sliders and numbers, through egui's memory.
#[derive(Clone, Copy, Default)]
pub struct Gesture {
    press: Press,
    /// The scroll area that they lie in.
    list: Option<Id>,
    is_list_gliding: bool,
    /// The present press came down on the list as it glided.
    is_catching: bool,
}

impl Gesture {
    pub fn begin_frame(context: &Context) {
        let old = Self::of(context);
        let (press, is_new) = context.input(|input| (old.press.next(input), input.pointer.any_pressed()));
        let is_catching = if is_new { old.is_list_gliding } else { old.is_catching && press != Press::None };
        Self { press, is_catching, ..old }.store(context);
    }

    pub fn set_list(context: &Context, scroll_area: Id, speed: f32) {
        Self { list: Some(scroll_area), is_list_gliding: speed.abs() > GLIDING, ..Self::of(context) }
            .store(context);
    }

    /// A touch on a gliding list only stops it. Call this last in the list, so that it lies over every control.
    pub fn catch_gliding_list(self, ui: &Ui) {
        // A fling starts in the frame in which the finger leaves, before its speed is known here.
        let is_being_flung = matches!(self.press, Press::Swiping(_));
        if self.is_list_gliding || self.is_catching || is_being_flung {
            let cover = ui.interact(ui.clip_rect(), Id::unique("gliding list"), Sense::CLICK | Sense::DRAG);
            self.pass_swipe_on(ui, &cover);
            ui.ctx().request_repaint();
        }
        if self.is_catching && self.is_list_gliding {
            // egui has no call that stops a glide, but any scroll to a goal ends one.
            ui.scroll_with_delta(vec2(0.0, f32::EPSILON));
        }
    }

    pub fn of(context: &Context) -> Self {
        context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    fn store(self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    pub fn may_move_values(self) -> bool {
        matches!(self.press, Press::None | Press::Adjusting)
    }

    /// If a swipe began on this control, the list takes it over.
    pub fn pass_swipe_on(self, ui: &Ui, control: &Response) {
        if let (Press::Swiping(origin), Some(list), Some(at)) =
            (self.press, self.list, control.interact_pointer_pos())
        {
            ui.scroll_with_delta_animation(vec2(0.0, at.y - origin.y), ScrollAnimation::none());
            // This is egui's name for a scroll area's background.
            ui.ctx().set_dragged_id(list.with("area"));
        }
    }
}

/// A click may move or remove its control, and another may slide into its place. This takes the second
/// half of a double click, which was not meant for that one.
#[derive(Default)]
pub struct ClickGuard {
    /// The last frame's click.
    click: Option<(Id, Pos2)>,
    /// Where it stands, and until when.
    guard: Option<(Pos2, f64)>,
}

impl ClickGuard {
    /// It goes last, to lie over every control.
    pub fn show(&mut self, ui: &Ui) {
        let (id, now) = (Id::unique("click guard"), ui.input(|input| input.time));
        if let Some((control, at)) = self.click.take() {
            let rect =
                ui.ctx().viewport(|viewport| viewport.this_pass.widgets.get(control).map(|it| it.rect));
            // A click may land a little outside its control.
            let reach = ui.style().interaction.interact_radius;
            if !rect.is_some_and(|rect| rect.expand(reach).contains(at)) {
                self.guard = Some((at, now + SECONDS_OF_DOUBLE_CLICK));
            }
        }
        if let Some((at, until)) = self.guard.filter(|(_, until)| now < *until) {
            ui.interact(
                Rect::from_center_size(at, ui.spacing().interact_size),
                id,
                Sense::CLICK | Sense::DRAG,
            );
            ui.ctx().request_repaint_after_secs((until - now) as f32);
        }
        let clicked =
            ui.ctx().interaction_snapshot(|snapshot| snapshot.clicked).filter(|clicked| *clicked != id);
        self.click = clicked.zip(ui.input(|input| input.pointer.interact_pos()));
    }
}
