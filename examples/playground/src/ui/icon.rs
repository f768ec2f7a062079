//! Symbols, drawn as lines, since egui's fonts have none of them.

use std::f32::consts::PI;

use eframe::egui::{Atom, Button, Response, Shape, Ui, Vec2, vec2};

/// It grows with a row's height, to fit a finger.
pub fn button_width(ui: &Ui) -> f32 {
    ui.spacing().interact_size.y.max(24.0)
}

#[derive(Clone, Copy)]
pub enum Icon {
    Cross,
    Up,
    Down,
    Undo,
    Redo,
    Folded,
    Unfolded,
    Warning,
}

impl Icon {
    /// Its name is its tooltip.
    pub fn button(self, ui: &mut Ui, is_enabled: bool, name: &str) -> Response {
        let size = vec2(button_width(ui), ui.spacing().interact_size.y);
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(5.0, 0.0));
        let response =
            ui.add_enabled(is_enabled, Button::new(self.atom()).frame_when_inactive(false).min_size(size));
        ui.spacing_mut().button_padding = padding;
        response.accessible_name(name).on_hover_text(name)
    }

    pub fn atom(self) -> Atom<'static> {
        Atom::paint([14.0, 14.0], move |ui, args| {
            let color =
                if let Self::Warning = self { ui.visuals().warn_fg_color } else { ui.visuals().text_color() };
            for line in self.lines() {
                let points = line.into_iter().map(|point| args.rect.center() + point).collect();
                ui.painter().add(Shape::line(points, (1.4, color)));
            }
        })
    }

    /// In points from its centre.
    fn lines(self) -> Vec<Vec<Vec2>> {
        let lines = |lines: &[&[[f32; 2]]]| {
            lines.iter().map(|line| line.iter().map(Vec2::from).collect()).collect::<Vec<Vec<_>>>()
        };
        let scaled = |icon: Self, by: Vec2| {
            icon.lines().into_iter().map(|line| line.into_iter().map(|point| point * by).collect()).collect()
        };
        match self {
            Self::Cross => lines(&[&[[-4.0, -4.0], [4.0, 4.0]], &[[-4.0, 4.0], [4.0, -4.0]]]),
            Self::Up => lines(&[&[[0.0, 5.0], [0.0, -4.5]], &[[-4.0, -1.0], [0.0, -5.0], [4.0, -1.0]]]),
            Self::Down => scaled(Self::Up, vec2(1.0, -1.0)),
            Self::Undo => {
                let turn =
                    (0..=8).map(|step| vec2(1.5, 1.5) + 4.0 * Vec2::angled(PI * (step as f32 / 8.0 - 0.5)));
                let shaft = [vec2(-5.0, -2.5)].into_iter().chain(turn).chain([vec2(-2.0, 5.5)]).collect();
                [lines(&[&[[-2.0, -5.5], [-5.0, -2.5], [-2.0, 0.5]]]), vec![shaft]].concat()
            }
            Self::Redo => scaled(Self::Undo, vec2(-1.0, 1.0)),
            Self::Folded => lines(&[&[[-2.0, -4.0], [2.0, 0.0], [-2.0, 4.0]]]),
            Self::Unfolded => lines(&[&[[-4.0, -2.0], [0.0, 2.0], [4.0, -2.0]]]),
            Self::Warning => lines(&[
                &[[0.0, 5.5], [-6.5, 5.5], [0.0, -6.0], [6.5, 5.5], [0.0, 5.5]],
                &[[0.0, -2.0], [0.0, 1.5]],
                &[[0.0, 2.5], [0.0, 4.0]],
            ]),
        }
    }
}
