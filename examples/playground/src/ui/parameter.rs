//! The control for one parameter, chosen from what the parameter says of itself.

use eframe::egui::{Align, ComboBox, Label, Layout, RichText, Sense, Ui, vec2};
use wgpu_bloom::{AnyEffect, Custom, Parameter, Value};

use super::icon::{self, Icon};
use super::number::Number;
use super::scale::Scale;
use super::style;
use crate::document::Card;
use crate::inbox::Inbox;

const LABEL_WIDTH: f32 = 102.0;
const NUMBER_WIDTH: f32 = 52.0;

/// Of an array in a custom effect.
const MOST_NUMBERS: usize = 64;

/// A parameter, as one card shows it.
struct Row<'a> {
    parameter: &'a Parameter,
    name: String,
    /// What each of its numbers is.
    parts: &'static [&'static str],
    origin: Value<'static>,
    inbox: &'a Inbox,
}

pub fn show(ui: &mut Ui, card: &mut Card, parameter: &Parameter, inbox: &Inbox) {
    let Ok(old) = card.effect.value(&parameter.name) else { return };
    let (name, origin) = (style::title(&parameter.name), card.origin.value(parameter));
    let row = Row { parameter, name, parts: parts(&card.effect, parameter), origin, inbox };
    let (mut value, help) = (old.clone(), parameter.help.replace(['`', '[', ']'], ""));
    // A finger cannot hover, so a click on the label shows the help too.
    let help_id = ui.scope_id().with("help");
    let mut shows_help: bool = ui.data(|data| data.get_temp(help_id)).unwrap_or_default();

    ui.horizontal_top(|ui| {
        column(ui, LABEL_WIDTH, Layout::left_to_right(Align::Center), |ui| {
            let label = ui.add(Label::new(&row.name).truncate().sense(Sense::click()));
            if !help.is_empty() {
                shows_help ^= label.on_hover_text(&help).clicked();
            }
        });
        let width = ui.available_width() - icon::button_width(ui) - ui.spacing().item_spacing.x;
        column(ui, width, Layout::top_down(Align::Min), |ui| row.control(ui, &mut value));
        let reset = |ui: &mut Ui| Icon::Undo.button(ui, true, &format!("Reset {}", row.name)).clicked();
        if old != row.origin && ui.horizontal(reset).inner {
            value = row.origin.clone();
        }
    });
    ui.data_mut(|data| data.insert_temp(help_id, shows_help));
    if shows_help {
        ui.label(RichText::new(help).small());
    }
    if value != old && value.numbers().iter().all(|number| number.is_finite()) {
        // It has the parameter's own words, or its own count of numbers.
        _ = card.effect.set(&parameter.name, value);
    }
}

fn is_color(parameter: &Parameter) -> bool {
    ["color", "colour", "tint"].iter().any(|word| parameter.name.contains(word))
}

/// A parameter tells only how many numbers it has.
fn parts(effect: &AnyEffect, parameter: &Parameter) -> &'static [&'static str] {
    let is_built_in = effect.get::<Custom>().is_none();
    match (effect.kind(), parameter.name.as_str(), parameter.count) {
        ("exposure", "range", _) => &["Least", "Most"],
        ("exposure", "percentiles", _) => &["Dark end", "Bright end"],
        ("exposure", "speed", _) => &["Into light", "Into dark"],
        (.., 3 | 4) if is_built_in || is_color(parameter) => &["R", "G", "B", "A"],
        (.., 2..=4) => &["X", "Y", "Z", "W"],
        _ => &[],
    }
}

impl Row<'_> {
    fn control(&self, ui: &mut Ui, value: &mut Value<'static>) {
        let Self { parameter, name, .. } = self;
        let mut numbers = value.numbers().to_vec();
        let first_numbers = || match (self.origin.numbers(), parameter.default.numbers()) {
            ([], []) => vec![parameter.range.start().midpoint(*parameter.range.end()); parameter.count],
            ([], first) | (first, _) => first.to_vec(),
        };
        if parameter.words == ["none"] {
            ui.horizontal(|ui| {
                let mut is_set = !numbers.is_empty();
                let text = RichText::new(if is_set { "" } else { "not set" }).weak();
                if ui.checkbox(&mut is_set, text).accessible_name(format!("Has {name}")).changed() {
                    (*value, numbers) = ("none".into(), if is_set { first_numbers() } else { Vec::new() });
                }
                ui.vertical(|ui| self.numbers(ui, &mut numbers));
            });
        } else {
            if !parameter.words.is_empty() {
                let chosen =
                    if let Value::Word(word) = value { style::title(word) } else { "Numbers".into() };
                let menu = ComboBox::from_id_salt("word").width(ui.available_width()).truncate();
                let menu = menu.selected_text(chosen).show_ui(ui, |ui| {
                    for word in parameter.words {
                        if ui.selectable_label(*value == Value::Word(word), style::title(word)).clicked() {
                            (*value, numbers) = (Value::Word(word), Vec::new());
                        }
                    }
                    if parameter.count > 0 && ui.selectable_label(!numbers.is_empty(), "Numbers").clicked() {
                        numbers = first_numbers();
                    }
                });
                menu.response.accessible_name(name);
            }
            self.numbers(ui, &mut numbers);
        }
        if !numbers.is_empty() {
            *value = numbers[..].into();
        }
    }

    fn numbers(&self, ui: &mut Ui, numbers: &mut [f32]) {
        match numbers {
            [] => {}
            [number] => self.slider_and_field(ui, &self.name, 0, number),
            [_, _] => {
                for (place, (number, part)) in numbers.iter_mut().zip(self.parts).enumerate() {
                    ui.label(RichText::new(*part).small());
                    ui.add_space(-ui.spacing().item_spacing.y);
                    self.slider_and_field(ui, &format!("{} {part}", self.name), place, number);
                }
            }
            [red, green, blue] if is_color(self.parameter) => {
                let mut rgb = [*red, *green, *blue];
                ui.horizontal(|ui| {
                    ui.spacing_mut().interact_size.x = 28.0;
                    // The picker rounds what it is given, even when nobody touches it.
                    let mut picked = rgb.map(|channel| channel.clamp(0.0, 1.0));
                    if ui.color_edit_button_rgb(&mut picked).accessible_name(&self.name).changed() {
                        rgb = picked;
                    }
                    self.fields(ui, 0, &mut rgb);
                });
                [*red, *green, *blue] = rgb;
            }
            // The slider moves the three channels together, and keeps their differences.
            [_, _, _] => {
                let mean = numbers.iter().map(|number| f64::from(*number) / 3.0).sum::<f64>() as f32;
                let (mut moved, is_even) = (mean, numbers.iter().all(|number| *number == numbers[0]));
                ui.horizontal(|ui| self.number(&self.name, 1).slider(ui, &mut moved, ui.available_width()));
                if moved != mean {
                    for number in &mut *numbers {
                        *number = if is_even { moved } else { *number + moved - mean };
                    }
                }
                ui.horizontal(|ui| self.fields(ui, 0, numbers));
            }
            _ => {
                for (first, row) in (0..MOST_NUMBERS).step_by(4).zip(numbers.chunks_mut(4)) {
                    ui.horizontal(|ui| self.fields(ui, first, row));
                }
            }
        }
    }

    /// The one at this place among the parameter's numbers.
    fn number<'a>(&'a self, name: &'a str, place: usize) -> Number<'a> {
        let origin = self.origin.numbers().get(place).copied().unwrap_or(0.0);
        Number { name, scale: Scale::new(self.parameter, origin), inbox: self.inbox }
    }

    fn slider_and_field(&self, ui: &mut Ui, name: &str, place: usize, value: &mut f32) {
        let number = self.number(name, place);
        ui.horizontal(|ui| {
            number.slider(ui, value, ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x);
            number.field(ui, value, "", NUMBER_WIDTH);
        });
    }

    /// Numbers side by side, which share what is left of the row. `first` is the place of the first.
    fn fields(&self, ui: &mut Ui, first: usize, numbers: &mut [f32]) {
        let (gap, count) = (3.0, numbers.len() as f32);
        ui.spacing_mut().item_spacing.x = gap;
        let width = (ui.available_width() + gap) / count - gap;
        for (place, value) in (first..).zip(numbers) {
            let part = self.parts.get(place);
            let name = format!("{} {}", self.name, part.map_or((place + 1).to_string(), ToString::to_string));
            let caption = part.map_or(String::new(), |part| format!("{part} "));
            self.number(&name, place).field(ui, value, &caption, width);
        }
    }
}

fn column(ui: &mut Ui, width: f32, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(width.max(0.0), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_size(size);
        contents(ui);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pair_of_a_built_in_effect_has_names_of_its_own() {
        for effect in AnyEffect::built_in() {
            for pair in effect.parameters().iter().filter(|parameter| parameter.count == 2) {
                assert_eq!(parts(&effect, pair).len(), 2, "{} of {}", pair.name, effect.kind());
            }
        }
    }
}
