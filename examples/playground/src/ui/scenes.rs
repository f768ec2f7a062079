//! What the look is shown on, and how.

use common::scenes::Scene;
use eframe::egui::{ComboBox, Ui};
use wgpu_bloom::Scaling;

use super::number::Number;
use super::scale::Scale;
use super::style;
use crate::app::Playground;
use crate::opening::Purpose;
use crate::picture::{Clock, RenderScale, View};

const MOST_NITS: f32 = 4000.0;

pub fn show(ui: &mut Ui, app: &mut Playground) {
    style::heading(ui, "Picture");
    ui.horizontal_wrapped(|ui| {
        for scene in Scene::ALL {
            if style::chip(ui, app.source.scene() == Some(scene), &format!("{scene:?}")).clicked() {
                app.show_scene(scene);
            }
        }
        let name = app.source.image().map(|file| file.name.as_str());
        let chip = style::chip(ui, name.is_some(), &style::shortened(name.unwrap_or("Your image…"), 24));
        if chip.on_hover_text("A PNG, JPEG, HDR or EXR. You can also drop one here.").clicked() {
            app.pick_files(Purpose::Picture);
        }
    });
    ui.horizontal_wrapped(|ui| {
        let stage = &mut app.document.work.stage;
        let help = "Runs the clock, for the scene, the grain and auto exposure.";
        switch(ui, &mut app.clock, [Clock::Stopped, Clock::Running], "Animate", help);
        let help = "Shows the picture without the look, left of a line that you can drag.";
        switch(ui, &mut app.ui.wipe.is_shown, [false, true], "Compare", help);
        let help = "Specks on the lens, which a bloom lights up by its dirt amount.";
        switch(ui, &mut stage.has_dirt, [false, true], "Dirty lens", help);
    });
    ui.horizontal_wrapped(|ui| {
        let stage = &mut app.document.work.stage;
        let help = "How the picture is enlarged: Sharp for pixel art, and Lanczos for a render scale.";
        let scalings = [Scaling::Linear, Scaling::Lanczos, Scaling::Sharp, Scaling::Nearest];
        menu(ui, &mut stage.scaling, scalings.map(|it| (it, format!("{it:?}"))), "Scaling", help);
        if app.source.is_scalable() {
            let help = "Draws the scene at a share of its size on screen, with a game's jagged edges.";
            let text = |scale: RenderScale| {
                scale.of([100; 2]).map_or("Off".into(), |[share, _]| format!("{share}%"))
            };
            menu(
                ui,
                &mut stage.render_scale,
                RenderScale::ALL.map(|it| (it, text(it))),
                "Render scale",
                help,
            );
        }
    });
    ui.horizontal(|ui| {
        let help = "Shows one thing about the look, to tune it by. It is no part of the look.";
        menu(ui, &mut app.ui.view, View::ALL.map(|it| (it, format!("{it:?} view"))), "View", help);
    });
    if let Some(legend) = app.ui.view.legend() {
        ui.label(legend);
    }
    if app.screen.has_hdr() {
        ui.horizontal(|ui| {
            let screen = &mut app.screen;
            switch(ui, &mut screen.wants_hdr, [false, true], "HDR", "Lets highlights go past white.");
            let (display, inbox) = (&mut screen.display, &app.host.inbox);
            let peak = Number { name: "Peak", scale: Scale::straight(display.paper_white, MOST_NITS), inbox };
            ui.label("Peak, in nits");
            ui.add_enabled_ui(screen.wants_hdr, |ui| {
                let help = "A browser does not tell this. Raise it until highlights lose their detail.";
                // The first digits of a number are out of range, so it is held to that only afterwards.
                if !peak.field(ui, &mut display.peak, "", 52.0).on_hover_text(help).has_focus() {
                    display.peak = display.peak.clamp(display.paper_white, MOST_NITS);
                }
            });
        });
    }
    ui.add_space(6.0);
}

fn menu<T: PartialEq>(ui: &mut Ui, value: &mut T, choices: [(T, String); 4], label: &str, help: &str) {
    ui.label(label).on_hover_text(help);
    let chosen = choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, text)| text);
    let menu = ComboBox::from_id_salt(label).width(0.0).selected_text(chosen).show_ui(ui, |ui| {
        for (choice, text) in choices {
            ui.selectable_value(value, choice, text);
        }
    });
    menu.response.accessible_name(label).on_hover_text(help);
}

fn switch<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, [off, on]: [T; 2], label: &str, help: &str) {
    let mut is_on = *value == on;
    if ui.checkbox(&mut is_on, label).on_hover_text(help).changed() {
        *value = if is_on { on } else { off };
    }
}
