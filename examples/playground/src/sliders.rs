//! A control for every parameter of every effect.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use eframe::egui::{Slider, SliderClamping, Ui};
use wgpu_bloom::{Alpha, Bloom, Composite, Curve, Kernel, Metric, Quality};

use crate::links::Settings;

pub fn show(ui: &mut Ui, settings: Settings<'_>) {
    match settings {
        Settings::Bloom(settings) => bloom(ui, settings),
        Settings::ToneMap(tone_map) => {
            choice(
                ui,
                &mut tone_map.curve,
                [Curve::AgX, Curve::Neutral, Curve::Aces, Curve::Reinhard, Curve::None],
            );
            ui.add(slider(&mut tone_map.exposure, 0.03..=32.0, "exposure").logarithmic(true));
        }
        Settings::Vignette(vignette) => {
            ui.add(slider(&mut vignette.strength, 0.0..=1.0, "strength"));
            ui.add(slider(&mut vignette.radius, 0.0..=1.0, "radius"));
            ui.add(slider(&mut vignette.softness, 0.0..=1.5, "softness"));
            color(ui, &mut vignette.color, "colour");
        }
        Settings::Pixelate(pixelate) => _ = ui.add(slider(&mut pixelate.size, 1.0..=32.0, "size").integer()),
        Settings::Crt(crt) => {
            ui.add(slider(&mut crt.curvature, 0.0..=0.3, "curvature"));
            ui.add(slider(&mut crt.scanlines, 0.0..=1.0, "scanlines"));
            ui.add(slider(&mut crt.mask, 0.0..=1.0, "mask"));
            ui.add(slider(&mut crt.corners, 0.0..=1.0, "corners"));
        }
    }
}

fn bloom(ui: &mut Ui, bloom: &mut Bloom) {
    choice(ui, &mut bloom.kernel, [Kernel::Ring, Kernel::RingOnePass, Kernel::Gaussian, Kernel::Glare]);
    ui.add(slider(&mut bloom.strength, -1.0..=5.0, "strength"));
    ui.add(wide(&mut bloom.radius, 200.0, "radius"));
    ui.add(wide(&mut bloom.threshold, 100.0, "threshold"));
    ui.add(wide(&mut bloom.knee, 100.0, "knee"));
    ui.add(slider(&mut bloom.stretch, 0.1..=50.0, "stretch").logarithmic(true));
    for (falloff, name) in bloom.falloff.iter_mut().zip(["falloff, red", "falloff, green", "falloff, blue"]) {
        ui.add_enabled(bloom.kernel == Kernel::Glare, slider(falloff, 0.8..=4.0, name));
    }
    ui.add(slider(&mut bloom.dirt_amount, 0.0..=20.0, "lens dirt"));
    optional(ui, &mut bloom.limit, 10.0, 1000.0, "limit");
    optional(ui, &mut bloom.reference_height, 1080.0, 2160.0, "at height");
    color(ui, &mut bloom.tint, "tint");
    ui.horizontal(|ui| {
        let metrics = [
            (Metric::Brightest, "Brightest"),
            (Metric::REC_709, "Rec. 709"),
            (Metric::DISPLAY_P3, "P3"),
            (Metric::REC_2020, "Rec. 2020"),
        ];
        for (metric, name) in metrics {
            ui.selectable_value(&mut bloom.metric, metric, name);
        }
    });
    ui.horizontal(|ui| {
        choice(ui, &mut bloom.composite, [Composite::Add, Composite::Conserve]);
        ui.separator();
        choice(ui, &mut bloom.quality, [Quality::High, Quality::Fast]);
    });
    choice(ui, &mut bloom.alpha, [Alpha::Keep, Alpha::CoverGlow]);
}

/// The range is only for dragging: any number can be typed.
fn slider<'a>(value: &'a mut f32, range: RangeInclusive<f32>, name: &str) -> Slider<'a> {
    Slider::new(value, range).text(name).clamping(SliderClamping::Never)
}

fn wide<'a>(value: &'a mut f32, most: f32, name: &str) -> Slider<'a> {
    slider(value, 0.0..=most, name).logarithmic(true).smallest_positive(f64::from(most) / 2000.0)
}

fn optional(ui: &mut Ui, value: &mut Option<f32>, usual: f32, most: f32, name: &str) {
    ui.horizontal(|ui| {
        let (mut is_on, mut number) = (value.is_some(), value.unwrap_or(usual));
        ui.add_enabled(is_on, wide(&mut number, most, ""));
        ui.checkbox(&mut is_on, name);
        *value = is_on.then_some(number);
    });
}

fn color(ui: &mut Ui, rgb: &mut [f32; 3], name: &str) {
    ui.horizontal(|ui| {
        ui.color_edit_button_rgb(rgb);
        ui.label(name);
    });
}

fn choice<T: Copy + Debug + PartialEq, const N: usize>(ui: &mut Ui, value: &mut T, options: [T; N]) {
    ui.horizontal(|ui| {
        for option in options {
            ui.selectable_value(value, option, format!("{option:?}"));
        }
    });
}
