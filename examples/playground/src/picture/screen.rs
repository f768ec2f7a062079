//! Where the picture is drawn: a texture that egui paints, or on an HDR display a canvas of its own.

use anyhow::Result;
use common::Gpu;
use eframe::egui::{self, Color32, Rect, Ui};
use eframe::egui_wgpu::RenderState;
use wgpu_bloom::wgpu::{FilterMode, TextureFormat, TextureView};
use wgpu_bloom::{Cost, HdrDisplay, Target};

use super::{Clock, Renderer, Shot};
use crate::host::HdrCanvas;

/// egui takes a texture's numbers as sRGB codes.
const TEXTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub struct Screen {
    pub wants_hdr: bool,
    pub display: HdrDisplay,
    /// Why the last picture lacks its look.
    pub fault: Option<String>,
    seconds_without_fault: f32,
    gpu: Gpu,
    state: RenderState,
    renderer: Renderer,
    is_renderer_spoilt: bool,
    texture: (TextureView, egui::TextureId),
    canvas: Option<HdrCanvas>,
}

impl Screen {
    pub fn new(gpu: &Gpu, state: &RenderState, canvas: Option<HdrCanvas>) -> Result<Self> {
        let view = gpu.target([1, 1], TEXTURE_FORMAT);
        let id = state.renderer.write().register_native_texture(&gpu.device, &view, FilterMode::Nearest);
        Ok(Self {
            wants_hdr: true,
            // Most HDR displays reach this.
            display: HdrDisplay { peak: 600.0, ..HdrDisplay::default() },
            fault: None,
            seconds_without_fault: 0.0,
            gpu: gpu.clone(),
            state: state.clone(),
            renderer: Renderer::new(gpu, TEXTURE_FORMAT.into())?,
            is_renderer_spoilt: false,
            texture: (view, id),
            canvas,
        })
    }

    pub fn has_hdr(&self) -> bool {
        self.canvas.as_ref().is_some_and(HdrCanvas::is_on_hdr_display)
    }

    /// The first fault is the cause, and the rest follow from it.
    pub fn refuse(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
        self.seconds_without_fault = 0.0;
    }

    /// The GPU has dropped the frames that had refused WGSL, and any table that they uploaded with them.
    pub fn start_again(&mut self) {
        self.is_renderer_spoilt = true;
    }

    pub fn cost(&self) -> Cost {
        self.renderer.cost()
    }

    /// Fills `rect`, which is `shot.size` pixels. A still picture is drawn only when it changes.
    pub fn show(&mut self, ui: &Ui, rect: Rect, shot: &Shot, seconds: f32) {
        let is_hdr = self.wants_hdr && self.has_hdr();
        let mut canvas = self.canvas.as_mut().filter(|_| is_hdr);
        let target: Target = canvas.as_ref().map_or(TEXTURE_FORMAT.into(), |it| it.configuration().into());
        match &mut canvas {
            Some(canvas) => canvas.place(ui, rect),
            None => {
                let whole = Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
                ui.painter().image(self.texture.1, rect, whole, Color32::WHITE);
            }
        }
        if std::mem::take(&mut self.is_renderer_spoilt) || target != self.renderer.target {
            match Renderer::new(&self.gpu, target) {
                Ok(renderer) => self.renderer = renderer,
                Err(error) => return self.fault = Some(error.to_string()),
            }
        }
        let last = self.renderer.last();
        if last == Some(shot) && shot.clock == Clock::Stopped {
            return;
        }
        // A browser's refusal comes frames later. So it stands until the look changes, or it stops coming.
        self.seconds_without_fault += seconds;
        let is_new = last.is_none_or(|last| last.look != shot.look || last.scene != shot.scene);
        if is_new || self.seconds_without_fault > 1.0 {
            self.fault = None;
        }
        // The fault and the cost show on the next frame.
        ui.ctx().request_repaint();
        let drawn = match canvas {
            Some(canvas) => canvas.present(shot.size, |view| self.renderer.draw(shot, seconds, view)),
            None => self.draw_to_texture(shot, seconds),
        };
        if let Err(error) = drawn {
            self.refuse(error.to_string());
        }
    }

    fn draw_to_texture(&mut self, shot: &Shot, seconds: f32) -> Result<()> {
        let (view, id) = &mut self.texture;
        if shot.size != [view.texture().width(), view.texture().height()] {
            *view = self.gpu.target(shot.size, TEXTURE_FORMAT);
            let mut egui = self.state.renderer.write();
            egui.update_egui_texture_from_wgpu_texture(&self.gpu.device, view, FilterMode::Nearest, *id);
        }
        self.renderer.draw(shot, seconds, view)
    }
}
