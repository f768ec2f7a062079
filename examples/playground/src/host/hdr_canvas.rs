//! A float canvas for the picture, under egui's own, which eframe always makes 8-bit.

use anyhow::{Result, bail};
use eframe::egui::{self, Rect, Ui};
use eframe::egui_wgpu::RenderState;
use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;
use wgpu_bloom::wgpu::{self, CurrentSurfaceTexture, SurfaceColorSpaces, TextureFormat};

pub struct HdrCanvas {
    state: RenderState,
    element: HtmlCanvasElement,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
}

impl HdrCanvas {
    /// `None` on WebGL2, and where WebGPU has no float canvas.
    pub fn new(context: &eframe::CreationContext<'_>) -> Option<Self> {
        let is_webgpu =
            |state: &RenderState| state.adapter.get_info().backend == wgpu::Backend::BrowserWebGpu;
        let state = context.wgpu_render_state.clone().filter(is_webgpu)?;
        let container = context.embedded_views().container().ok()?;
        let element: HtmlCanvasElement =
            container.owner_document()?.create_element("canvas").ok()?.dyn_into().ok()?;
        let surface = state.instance.create_surface(wgpu::SurfaceTarget::Canvas(element.clone())).ok()?;
        let format = TextureFormat::Rgba16Float;
        let spaces = surface.get_capabilities(&state.adapter).color_spaces(format);
        spaces.contains(SurfaceColorSpaces::EXTENDED_SRGB).then_some(())?;
        let configuration = wgpu::SurfaceConfiguration {
            format,
            color_space: wgpu::SurfaceColorSpace::ExtendedSrgb,
            ..surface.get_default_config(&state.adapter, 0, 0)?
        };
        element.set_id("hdr");
        container.append_child(&element).ok()?;
        Some(Self { state, element, surface, configuration })
    }

    /// It changes as the window moves between monitors. A browser does not tell how bright they are.
    pub fn is_on_hdr_display(&self) -> bool {
        let coarse = self.surface.display_hdr_info(&self.state.adapter).coarse;
        coarse.and_then(|range| range.high_dynamic_range) == Some(true)
    }

    pub fn configuration(&self) -> &wgpu::SurfaceConfiguration {
        &self.configuration
    }

    /// Moves it under `rect`, and has egui leave a hole there. A point is a CSS pixel.
    pub fn place(&mut self, ui: &Ui, rect: Rect) {
        egui::EmbeddedView::new(egui::Id::unique("hdr")).show_in(ui, rect);
        let (left, top, width, height) = (rect.left(), rect.top(), rect.width(), rect.height());
        let style =
            format!("position: absolute; left: {left}px; top: {top}px; width: {width}px; height: {height}px");
        self.element.style().set_css_text(&style);
    }

    pub fn present(
        &mut self,
        size: [u32; 2],
        draw: impl FnOnce(&wgpu::TextureView) -> Result<()>,
    ) -> Result<()> {
        if size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(&self.state.device, &self.configuration);
        }
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            bail!("the browser gave no HDR canvas: switch HDR off");
        };
        let drawn = draw(&frame.texture.create_view(&Default::default()));
        self.state.queue.present(frame);
        drawn
    }
}
