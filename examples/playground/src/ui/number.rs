//! The two ways to set one number: a slider, and a field to type in.

use std::cell::Cell;

use eframe::egui::{DragValue, Key, Response, RichText, Slider, SliderClamping, StrokeKind, Ui};

use super::gesture::Gesture;
use super::scale::Scale;
use super::{style, toolbar};
use crate::inbox::Inbox;

/// Dragging a field this far does as much as the whole of its slider.
const POINTS_FOR_RANGE: f64 = 600.0;

pub struct Number<'a> {
    /// For screen readers and messages.
    pub name: &'a str,
    pub scale: Scale,
    pub inbox: &'a Inbox,
}

/// What a field remembers while it has the keyboard.
#[derive(Clone)]
struct Typing {
    before: f32,
    /// Its text, if that is no number.
    unread: Option<String>,
}

impl Number<'_> {
    pub fn slider(&self, ui: &mut Ui, number: &mut f32, width: f32) {
        let (gesture, scale, width) = (Gesture::of(ui.ctx()), self.scale, width.max(10.0));
        let place = |moved_to: Option<f64>| {
            if let Some(place) = moved_to.filter(|_| gesture.may_move_values()) {
                *number = scale.value(place, 0.49 / f64::from(width));
            }
            scale.place(*number)
        };
        let [least, most] = scale.ends();
        let slider = Slider::from_get_set(0.0..=1.0, place).clamping(SliderClamping::Never).smart_aim(false);
        ui.spacing_mut().slider_width = width;
        let slider = slider.step_by(if scale.is_whole() { 1.0 / (most - least) } else { 0.0 });
        let response = ui.add(slider.show_value(false)).accessible_name(self.name);
        gesture.pass_swipe_on(ui, &response);
    }

    /// Any number can be typed, inside the slider's range or not. It counts at once, with no Enter, and
    /// while the text is no number the value is as it was before.
    pub fn field(&self, ui: &mut Ui, number: &mut f32, caption: &str, width: f32) -> Response {
        let (gesture, id) = (Gesture::of(ui.ctx()), ui.next_auto_id());
        let typing = ui.data_mut(|data| data.remove_temp::<Option<Typing>>(id)).flatten();
        let Typing { before, unread } = typing.unwrap_or(Typing { before: *number, unread: None });

        let alarm = unread.is_some().then(|| ui.visuals().error_fg_color);
        let (mut edited, unread) = (*number, Cell::new(unread));
        let read = |typed: &str| {
            // The field opens with a rounded text, and leaving that as it is must not round the value.
            let number = if typed == text(before) { Some(before) } else { parse(typed) };
            unread.set(number.is_none().then(|| typed.into()));
            Some(number.unwrap_or(before).into())
        };
        let speed = if self.scale.is_whole() { 0.05 } else { self.scale.slope(*number) / POINTS_FOR_RANGE };
        let field =
            DragValue::new(&mut edited).speed(speed).clip_text(true).prefix(RichText::new(caption).weak());
        let field = field.custom_formatter(|number, _| text(number as f32)).custom_parser(read);
        ui.spacing_mut().button_padding.x = 2.0;
        ui.spacing_mut().interact_size.x = width.max(10.0);
        let response = ui.add(field).accessible_name(format!("{} number", self.name));
        if let Some(color) = alarm {
            ui.painter().rect_stroke(response.rect, 2, (1.5, color), StrokeKind::Inside);
        }
        gesture.pass_swipe_on(ui, &response);

        let (before, mut unread) =
            if response.gained_focus() { (*number, None) } else { (before, unread.take()) };
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            (edited, unread) = (before, None);
        }
        if edited != *number && (gesture.may_move_values() || response.has_focus()) {
            *number = if self.scale.is_whole() { edited.round() } else { edited };
        }
        let is_final = response.lost_focus() || toolbar::is_saving_by_key(ui);
        if let Some(typed) = unread.as_ref().filter(|typed| is_final && !typed.trim().is_empty()) {
            let (typed, name) = (style::shortened(typed, 40), self.name);
            self.inbox.failed(format!("\"{typed}\" is not a number, so {name} is still {}.", text(before)));
        }
        if response.has_focus() || response.lost_focus() {
            ui.data_mut(|data| data.insert_temp(id, Some(Typing { before, unread })));
        }
        response
    }
}

/// A comma is a decimal point, as half the world writes it. A look file holds only finite numbers.
fn parse(text: &str) -> Option<f32> {
    // "1,080" is about one in half of the world, and about a thousand in the rest.
    let is_ambiguous =
        |(whole, rest): (&str, &str)| rest.len() == 3 && whole.parse::<i16>().is_ok_and(|it| it != 0);
    if text.trim().split_once(',').is_some_and(is_ambiguous) {
        return None;
    }
    let text = text.split_whitespace().collect::<String>().replace(',', ".").replace('−', "-");
    text.parse().ok().filter(|number: &f32| number.is_finite())
}

/// Three digits are enough to tune by, and fit.
fn text(number: f32) -> String {
    if number.abs() >= 1e6 {
        return format!("{number:.1e}");
    }
    let decimals = (2.0 - number.abs().log10().floor()).clamp(0.0, 5.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_people_write_it() {
        for (typed, number) in
            [("0,5", 0.5), (" 3.25 ", 3.25), ("−2", -2.0), ("1 080", 1080.0), (",5", 0.5), ("0,125", 0.125)]
        {
            assert_eq!(parse(typed), Some(number));
        }
        for typed in ["", "-", "inf", "NaN", "1e99", "1,000.5", "1,080", "2x"] {
            assert_eq!(parse(typed), None, "{typed}");
        }
    }
}
