//! The control for one parameter, chosen from what the parameter says of itself.

use eframe::egui::{Align, DragValue, Label, Layout, RichText, Sense, Slider, SliderClamping, Ui, vec2};
use wgpu_bloom::{AnyEffect, Parameter, Value};

use super::icon::{self, Icon};
use super::style;

const LABEL_WIDTH: f32 = 102.0;
const NUMBER_WIDTH: f32 = 52.0;

/// The library takes nothing larger. A custom effect's range follows its defaults, which can be anything.
const LARGEST: f32 = 1e12;
/// Of an array in a custom effect.
const MOST_NUMBERS: usize = 64;

pub fn show(ui: &mut Ui, effect: &mut AnyEffect, parameter: &Parameter) {
    let Ok(old) = effect.value(&parameter.name) else { return };
    let (mut value, name) = (old.clone(), style::title(&parameter.name));
    let help = parameter.help.replace(['`', '[', ']'], "");
    // A finger cannot hover, so a click on the label shows the help too.
    let mut shows_help = remembered(ui, "help");

    ui.horizontal_top(|ui| {
        column(ui, LABEL_WIDTH, Layout::left_to_right(Align::Center), |ui| {
            let label = ui.add(Label::new(&name).truncate().sense(Sense::click()));
            if !help.is_empty() {
                shows_help ^= label.on_hover_text(&help).clicked();
            }
        });
        let width = ui.available_width() - icon::BUTTON_WIDTH - ui.spacing().item_spacing.x;
        column(ui, width, Layout::top_down(Align::Min), |ui| control(ui, parameter, &name, &mut value));
        let reset = |ui: &mut Ui| Icon::Undo.button(ui, true, &format!("Reset {name}")).clicked();
        if old != parameter.default && ui.horizontal(reset).inner {
            value = parameter.default.clone();
        }
    });
    remember(ui, "help", shows_help);
    if shows_help {
        ui.label(RichText::new(help).small());
    }
    // A field takes "inf" and "NaN", which a look file cannot hold.
    if value != old && value.numbers().iter().all(|number| number.is_finite()) {
        // It has the parameter's own words, or its own count of numbers.
        _ = effect.set(&parameter.name, value);
    }
}

fn control(ui: &mut Ui, parameter: &Parameter, name: &str, value: &mut Value<'static>) {
    let mut numbers = value.numbers().to_vec();
    let first_numbers = || match parameter.default.numbers() {
        [] => vec![(parameter.range.start() + parameter.range.end()) / 2.0; parameter.count],
        default => default.to_vec(),
    };
    if parameter.words == ["none"] {
        ui.horizontal(|ui| {
            let mut is_set = !numbers.is_empty();
            let text = RichText::new(if is_set { "" } else { "not set" }).weak();
            if ui.checkbox(&mut is_set, text).accessible_name(format!("Has {name}")).changed() {
                (*value, numbers) = ("none".into(), if is_set { first_numbers() } else { Vec::new() });
            }
            ui.vertical(|ui| edit_numbers(ui, parameter, name, &mut numbers));
        });
    } else {
        if !parameter.words.is_empty() {
            let chosen = if let Value::Word(word) = value { style::title(word) } else { "Numbers".into() };
            let menu = eframe::egui::ComboBox::from_id_salt("word").width(ui.available_width()).truncate();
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
        edit_numbers(ui, parameter, name, &mut numbers);
    }
    if !numbers.is_empty() {
        *value = numbers[..].into();
    }
}

fn edit_numbers(ui: &mut Ui, parameter: &Parameter, name: &str, numbers: &mut [f32]) {
    let is_color = ["color", "colour", "tint"].iter().any(|word| parameter.name.contains(word));
    match numbers {
        [] => {}
        [number] => slider(ui, parameter, name, number),
        [red, green, blue] if is_color => {
            let mut rgb = [*red, *green, *blue];
            ui.horizontal(|ui| {
                ui.spacing_mut().interact_size.x = 28.0;
                // The picker rounds what it is given, even when nobody touches it.
                let mut picked = rgb.map(|channel| channel.clamp(0.0, 1.0));
                if ui.color_edit_button_rgb(&mut picked).accessible_name(name).changed() {
                    rgb = picked;
                }
                fields(ui, parameter, name, &mut rgb);
            });
            [*red, *green, *blue] = rgb;
        }
        // The slider moves the three channels together, and keeps their differences.
        [_, _, _] => {
            let mean = numbers.iter().map(|number| f64::from(*number) / 3.0).sum::<f64>() as f32;
            let (mut moved, is_even) = (mean, numbers.iter().all(|number| *number == numbers[0]));
            ui.horizontal(|ui| rail(ui, parameter, name, &mut moved, ui.available_width()));
            if moved != mean {
                numbers
                    .iter_mut()
                    .for_each(|number| *number = if is_even { moved } else { *number + moved - mean });
            }
            ui.horizontal(|ui| fields(ui, parameter, name, numbers));
        }
        [_, _] => {
            for (place, number) in (1..).zip(numbers) {
                slider(ui, parameter, &format!("{name} {place}"), number);
            }
        }
        _ => {
            for row in numbers.chunks_mut(4).take(MOST_NUMBERS / 4) {
                ui.horizontal(|ui| fields(ui, parameter, name, row));
            }
        }
    }
}

fn slider(ui: &mut Ui, parameter: &Parameter, name: &str, number: &mut f32) {
    ui.horizontal(|ui| {
        rail(ui, parameter, name, number, ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x);
        field(ui, parameter, &format!("{name} number"), number, NUMBER_WIDTH);
    });
}

fn rail(ui: &mut Ui, parameter: &Parameter, name: &str, number: &mut f32, width: f32) {
    let (least, most) = (parameter.range.start().max(-LARGEST), parameter.range.end().min(LARGEST));
    // Where the usual value is a sliver of the range, a straight scale leaves no room to tune it.
    let usual = parameter.default.numbers().first().copied().unwrap_or(least);
    let is_logarithmic = least >= 0.0 && most >= 20.0 && usual <= most / 10.0 && parameter.name != "angle";
    ui.spacing_mut().slider_width = width.max(10.0);
    let slider = Slider::new(number, least..=most).clamping(SliderClamping::Never).show_value(false);
    let slider = slider.logarithmic(is_logarithmic).smallest_positive(f64::from(most) / 2000.0);
    ui.add(if parameter.is_whole { slider.integer() } else { slider }).accessible_name(name);
}

/// Numbers side by side, which share what is left of the row.
fn fields(ui: &mut Ui, parameter: &Parameter, name: &str, numbers: &mut [f32]) {
    let (gap, count) = (3.0, numbers.len() as f32);
    ui.spacing_mut().item_spacing.x = gap;
    let width = (ui.available_width() + gap) / count - gap;
    for (place, number) in (1..).zip(numbers) {
        field(ui, parameter, &format!("{name} {place} number"), number, width);
    }
}

/// Any number can be typed, inside the slider's range or not.
fn field(ui: &mut Ui, parameter: &Parameter, name: &str, number: &mut f32, width: f32) {
    let step = if parameter.is_whole { 0.05 } else { (number.abs() / 200.0).max(span(parameter) / 2000.0) };
    let mut edited = *number;
    let field = DragValue::new(&mut edited).speed(step).custom_formatter(|number, _| text(number as f32));
    ui.spacing_mut().button_padding.x = 2.0;
    ui.spacing_mut().interact_size.x = width.max(10.0);
    let response = ui.add(field.update_while_editing(false).clip_text(true)).accessible_name(name);
    // Leaving the field reads its rounded text back, which is no edit.
    if response.dragged() || text(*number).parse() != Ok(edited) {
        *number = if parameter.is_whole && edited != *number { edited.round() } else { edited };
    }
}

/// Three digits are enough to tune by, and fit.
fn text(number: f32) -> String {
    if number.abs() >= 1e6 {
        return format!("{number:.1e}");
    }
    let decimals = (2.0 - number.abs().log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number).to_string()
}

fn span(parameter: &Parameter) -> f32 {
    (parameter.range.end() - parameter.range.start()).min(LARGEST)
}

fn column(ui: &mut Ui, width: f32, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(width.max(0.0), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_size(size);
        contents(ui);
    });
}

fn remembered(ui: &Ui, name: &str) -> bool {
    ui.data(|data| data.get_temp(ui.scope_id().with(name))).unwrap_or_default()
}

fn remember(ui: &Ui, name: &str, value: bool) {
    ui.data_mut(|data| data.insert_temp(ui.scope_id().with(name), value));
}
