//! The window: controls on the left, and the picture beside them.

use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use common::scenes::{FORMAT, Painter, Scene};
use common::{Gpu, Range};
use eframe::egui::{self, Ui, mutex::Mutex};
use wgpu_bloom::{Bloom, Layer, PostChain, wgpu};

use crate::links::Links;
use crate::view::{self, SharedChain};
use crate::{sliders, snippet};

const PRESETS: [(&str, Bloom); 4] = [
    ("Arcade", Bloom::ARCADE),
    ("Natural", Bloom::NATURAL),
    ("Emissive", Bloom::EMISSIVE),
    ("Anamorphic", Bloom::ANAMORPHIC),
];

const NEON: Bloom = Bloom { strength: 2.0, radius: 14.0, threshold: 0.4, ..Bloom::ARCADE };

/// A dropped file's bytes, which a browser gives only later.
type Dropped = Result<Vec<u8>, String>;

enum Source {
    Scene(Painter),
    Image(wgpu::TextureView),
}

pub struct Playground {
    gpu: Gpu,
    chain: SharedChain,
    links: Links,
    /// The chain left of the wipe, which has only the tone map.
    before: SharedChain,
    source: Source,
    dirt: Layer,
    has_dirt: bool,
    animated: bool,
    time: f32,
    wipe: f32,
    dropped: (mpsc::Sender<Dropped>, mpsc::Receiver<Dropped>),
    message: String,
}

impl Playground {
    pub fn new(context: &eframe::CreationContext<'_>) -> Result<Self> {
        let state = context.wgpu_render_state.as_ref().context("eframe is not using wgpu")?;
        wgpu_bloom::check_adapter(&state.adapter)?;
        context.egui_ctx.set_theme(egui::Theme::Dark);
        let gpu =
            Gpu { adapter: state.adapter.clone(), device: state.device.clone(), queue: state.queue.clone() };

        let mut chain = PostChain::new(&gpu.device, FORMAT, state.target_format)?;
        let links = Links::new(&mut chain, NEON);
        let mut before = chain.clone();
        for id in chain.ids().filter(|id| *id != links.tone_map.into()) {
            before.remove(id);
        }
        Ok(Self {
            chain: Arc::new(Mutex::new(chain)),
            links,
            before: Arc::new(Mutex::new(before)),
            source: Source::Scene(Painter::new(&gpu.device, Scene::Title)),
            dirt: Layer::new(&gpu.upload(&common::scenes::lens_dirt(), FORMAT), FORMAT),
            has_dirt: false,
            animated: false,
            time: 0.0,
            wipe: 0.33,
            dropped: mpsc::channel(),
            message: format!("Drop a PNG, JPEG, HDR or EXR here.\n{}", gpu.name()),
            gpu,
        })
    }

    fn controls(&mut self, ui: &mut Ui) {
        let chain = &mut *self.chain.lock();
        ui.horizontal_wrapped(|ui| {
            for scene in Scene::ALL {
                let is_shown = matches!(&self.source, Source::Scene(painter) if painter.scene == scene);
                if ui.selectable_label(is_shown, format!("{scene:?}")).clicked() {
                    self.source = Source::Scene(Painter::new(&self.gpu.device, scene));
                    suit(
                        chain,
                        self.links,
                        if scene == Scene::Harbour { Range::Hdr } else { Range::Display },
                    );
                }
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.animated, "Animate");
            ui.checkbox(&mut self.has_dirt, "Dirty lens");
            if ui.button("Copy as Rust").clicked() {
                ui.ctx().copy_text(snippet::rust(chain, self.links));
                self.message = "Copied to the clipboard.".into();
            }
        });
        chain.set_lens_dirt(self.links.bloom, self.has_dirt.then(|| self.dirt.clone()));
        ui.horizontal(|ui| {
            for (name, preset) in PRESETS {
                if let (true, Some(bloom)) = (ui.button(name).clicked(), chain.get_mut(self.links.bloom)) {
                    *bloom = preset;
                }
            }
        });

        for (place, id) in chain.ids().enumerate().collect::<Vec<_>>() {
            ui.separator();
            let mut is_on = chain.is_enabled(id);
            ui.horizontal(|ui| {
                for (label, to) in [("up", place.saturating_sub(1)), ("down", place + 1)] {
                    if ui.small_button(label).clicked() {
                        chain.move_to(id, to);
                    }
                }
                let name = self.links.settings(chain, id).map_or("", |settings| settings.name());
                ui.checkbox(&mut is_on, egui::RichText::new(name).strong());
            });
            chain.set_enabled(id, is_on);
            if let Some(settings) = self.links.settings(chain, id).filter(|_| is_on) {
                sliders::show(ui, settings);
            }
        }
        ui.separator();
        ui.label(&self.message);

        let (before, tone_map) = (&mut *self.before.lock(), self.links.tone_map);
        before.set_enabled(tone_map, chain.is_enabled(tone_map));
        if let (Some(copy), Some(original)) = (before.get_mut(tone_map), chain.get(tone_map)) {
            *copy = *original;
        }
    }

    fn picture(&mut self, ui: &Ui) -> Result<()> {
        let space = ui.available_rect_before_wrap();
        let fit = |shape: egui::Vec2| {
            egui::Rect::from_center_size(space.center(), shape * (space.size() / shape).min_elem())
        };
        let (rect, scene) = match &self.source {
            Source::Image(view) => {
                (fit(egui::vec2(view.texture().width() as f32, view.texture().height() as f32)), view.clone())
            }
            Source::Scene(painter) => {
                let rect = fit(egui::vec2(16.0, 9.0));
                let size = if painter.scene == Scene::Castle {
                    egui::vec2(320.0, 180.0)
                } else {
                    (rect.size() * ui.pixels_per_point()).round()
                };
                let view = self.chain.lock().scene_view(size.x as u32, size.y as u32)?;
                self.gpu.submit(|encoder| painter.draw(encoder, &view, self.time));
                (rect, view)
            }
        };
        view::show(ui, rect, &scene, [&self.before, &self.chain], &mut self.wipe);
        Ok(())
    }

    fn take_dropped_file(&mut self, context: &egui::Context) -> Result<()> {
        if let Some(file) = context.input(|input| input.raw.dropped_files.first().cloned()) {
            let sender = self.dropped.0.clone();
            #[cfg(not(target_arch = "wasm32"))]
            sender.send(file.bytes())?;
            #[cfg(target_arch = "wasm32")]
            let context = context.clone();
            #[cfg(target_arch = "wasm32")]
            wasm_bindgen_futures::spawn_local(async move {
                _ = sender.send(file.bytes_async().await);
                context.request_repaint();
            });
        }
        let Ok(bytes) = self.dropped.1.try_recv() else { return Ok(()) };
        let (mut picture, range) =
            common::decode(&bytes.map_err(anyhow::Error::msg)?, &self.gpu.device.limits())?;
        // Shown over black.
        picture.pixels.iter_mut().for_each(|pixel| pixel.w = 1.0);
        self.source = Source::Image(self.gpu.upload(&picture, FORMAT));
        suit(&mut self.chain.lock(), self.links, range);
        self.message = format!("Your image, {}×{}.", picture.width, picture.height);
        Ok(())
    }
}

/// Settings for one kind of picture blow the other out, so a change of kind starts afresh.
fn suit(chain: &mut PostChain, links: Links, range: Range) {
    let is_hdr = range == Range::Hdr;
    if chain.is_enabled(links.tone_map) != is_hdr
        && let Some(bloom) = chain.get_mut(links.bloom)
    {
        *bloom = if is_hdr { Bloom::NATURAL } else { NEON };
    }
    chain.set_enabled(links.tone_map, is_hdr);
}

impl eframe::App for Playground {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Err(error) = self.take_dropped_file(ui.ctx()) {
            self.message = format!("Cannot read that file: {error:#}");
        }
        if self.animated {
            self.time += ui.input(|input| input.stable_dt);
            ui.ctx().request_repaint();
        }
        egui::Panel::left("controls").exact_size(320.0).resizable(false).show(ui, |ui| {
            ui.add_space(6.0);
            ui.spacing_mut().slider_width = 150.0;
            egui::ScrollArea::vertical().show(ui, |ui| self.controls(ui));
        });
        egui::CentralPanel::no_frame().show(ui, |ui| {
            if let Err(error) = self.picture(ui) {
                self.message = error.to_string();
            }
        });
    }
}
