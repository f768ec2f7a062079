//! The sizes, and what the look costs.

use eframe::egui::{Label, RichText, ScrollArea, Sides, Ui};

use wgpu_bloom::PassCost;
use wgpu_bloom::wgpu::Backend;

use crate::app::Playground;

pub fn show(ui: &mut Ui, app: &Playground) {
    // It is mostly read, so it stays thin even for a finger.
    ui.spacing_mut().interact_size.y = 22.0;
    let (cost, [width, height]) = (app.screen.cost(), app.source.size());
    // The last draw is in the playground's own pass, so the chain does not list it.
    let count = cost.passes.len() + 1;
    let passes = if count == 1 { "pass" } else { "passes" };
    let summary = format!("{count} {passes}, {:.1} MB", cost.texture_bytes as f64 / 1e6);
    let adapter = app.gpu.adapter.get_info();
    let backend = match adapter.backend {
        Backend::BrowserWebGpu => "WebGPU".into(),
        Backend::Gl if cfg!(target_arch = "wasm32") => "WebGL2".into(),
        other => format!("{other:?}"),
    };
    let about = |ui: &mut Ui| {
        let text = RichText::new(format!("{width}×{height}, on {backend}")).small().weak();
        ui.add(Label::new(text).truncate()).on_hover_text(&adapter.name);
    };
    let list = |ui: &mut Ui| {
        let row = |name: &str, pixels: &str, moved: &str| format!("{name:14} {pixels:>10} {moved:>9}\n");
        let mut table = row("Pass", "Pixels", "MB moved");
        for PassCost { label, size: [width, height], bytes, .. } in &cost.passes {
            table += &row(label, &format!("{width}×{height}"), &format!("{:.2}", *bytes as f64 / 1e6));
        }
        table += row("composite", "", "").trim_end();
        let most = 0.7 * ui.ctx().content_rect().height();
        ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, |ui| {
            ui.add(Label::new(RichText::new(table).monospace()).extend());
        });
    };
    Sides::new().shrink_left().show(ui, about, |ui| {
        ui.menu_button(summary, list)
            .response
            .on_hover_text("The look's render passes, and the textures it holds.");
    });
}
