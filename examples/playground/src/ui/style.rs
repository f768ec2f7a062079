//! Colours, sizes, and the few widgets that the panels share.

use eframe::egui::{self, Button, Color32, Frame, Response, RichText, Stroke, TextStyle, Ui, vec2};

/// Round the picture. It is neutral, so that it does not tint the eye.
pub const BACKDROP: Color32 = Color32::from_gray(12);
pub const CARD: Color32 = Color32::from_gray(36);
pub const ERROR: Color32 = Color32::from_rgb(150, 28, 28);
pub const SUCCESS: Color32 = Color32::from_rgb(26, 96, 58);
pub const HINT: Color32 = Color32::from_rgb(78, 60, 16);

/// What the controls are sized for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pointer {
    #[default]
    Mouse,
    Finger,
}

pub fn set_style(context: &egui::Context, pointer: Pointer) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(5.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        (style.spacing.interact_size.y, style.spacing.icon_width) = match pointer {
            Pointer::Mouse => (22.0, 14.0),
            Pointer::Finger => (44.0, 20.0),
        };
        style.spacing.slider_rail_height = 5.0;
        // A scroll bar that always shows tells that there is more below.
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Small, egui::FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Monospace, egui::FontId::monospace(11.5));
        style.visuals.panel_fill = Color32::from_gray(26);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        style.visuals.widgets.inactive.weak_bg_fill = Color32::from_gray(54);
        style.visuals.error_fg_color = Color32::from_rgb(255, 130, 120);
        style.visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.55 };
    });
}

/// egui tells widgets apart by their order, so one loses its drag or its keyboard when another appears before it.
/// Those in here go by `name` instead.
pub fn anchored<T>(ui: &mut Ui, name: impl egui::AsIdSalt, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.scope_builder(egui::UiBuilder::new().scope_id(ui.scope_id().with(name)), contents).inner
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(1.0).weak());
}

/// One of several choices, which looks like a button whether or not it is chosen.
pub fn chip(ui: &mut Ui, is_chosen: bool, text: &str) -> Response {
    ui.add(Button::selectable(is_chosen, text).frame_when_inactive(true))
}

/// White text on a colour.
pub fn banner<T>(ui: &mut Ui, fill: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = Frame::new().fill(fill).corner_radius(4).inner_margin(8);
    let shown = frame.stroke(Stroke::new(1.0, Color32::from_white_alpha(30))).show(ui, |ui| {
        ui.visuals_mut().override_text_color = Some(Color32::WHITE);
        contents(ui)
    });
    shown.inner
}

/// From `"blender-agx"` to `"Blender AgX"`, and from `"halo_radius"` to `"Halo radius"`.
pub fn title(name: &str) -> String {
    const SPELLINGS: [&str; 7] = ["ACES", "AgX", "CRT", "LUT", "P3", "sRGB", "WGSL"];
    let word = |(place, word): (usize, &str)| {
        let mut letters = word.chars();
        match SPELLINGS.iter().find(|spelling| spelling.eq_ignore_ascii_case(word)) {
            Some(spelling) => (*spelling).to_owned(),
            None if place > 0 => word.to_owned(),
            None => letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(),
        }
    };
    name.split(['-', '_']).enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// A stranger's file can put any amount of text into a message.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
