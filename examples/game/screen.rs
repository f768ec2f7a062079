//! The window's surface, and one frame: scene, bloom, then the HUD.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use common::canvas::{Canvas, Plotter, SIZE};
use common::scenes::FORMAT;
use wgpu_bloom::wgpu::{self, CurrentSurfaceTexture};
use wgpu_bloom::{Bloom, BloomPass, Kernel};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

pub struct Screen {
    pub bloom: BloomPass,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: common::Gpu,
    scene_plotter: Plotter,
    hud_plotter: Plotter,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        let surface = instance.create_surface(window.clone())?;
        let adapter = pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(
            &instance,
            Some(&surface),
        ))?;
        // A size of 0 makes the first frame configure it.
        let config =
            surface.get_default_config(&adapter, 0, 0).context("this adapter cannot draw to the window")?;
        let config = wgpu::SurfaceConfiguration { present_mode: wgpu::PresentMode::AutoVsync, ..config };
        let gpu = common::Gpu::on(adapter.clone(), wgpu::Features::empty(), adapter.limits())?;

        // A float scene lets additive sparks pile up past white. With a reference height, the glow
        // keeps its size through any resize or scale factor.
        let mut bloom = BloomPass::new(&gpu.device, FORMAT, config.format)?;
        *bloom.params_mut() = Bloom {
            kernel: Kernel::Glare,
            threshold: 0.3,
            radius: 8.0,
            reference_height: Some(SIZE.y),
            ..Bloom::ARCADE
        };

        let [scene_plotter, hud_plotter] =
            [FORMAT, config.format].map(|format| Plotter::new(&gpu.device, format));
        window.request_redraw();
        Ok(Self { bloom, window, surface, config, gpu, scene_plotter, hud_plotter })
    }

    pub fn draw(&mut self, scene: &Canvas, hud: &Canvas) -> Result<()> {
        let size @ [width, height]: [u32; 2] = self.window.inner_size().into();
        if width == 0 || height == 0 {
            return Ok(());
        }
        if size != [self.config.width, self.config.height] {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let frame = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => frame,
            CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Timeout => {
                self.surface.configure(&self.gpu.device, &self.config);
                self.window.request_redraw();
                return Ok(());
            }
            lost => bail!("the window's surface is gone: {lost:?}"),
        };

        let scene_view = self.bloom.scene_view(width, height)?;
        self.gpu.submit(|encoder| {
            self.scene_plotter.draw(&mut common::begin_pass(encoder, &scene_view, None, None), scene, size);
            self.bloom.prepare(encoder, &scene_view)?;

            let mut pass =
                common::begin_pass(encoder, &frame.texture.create_view(&Default::default()), None, None);
            self.bloom.composite(&mut pass)?;
            self.hud_plotter.draw(&mut pass, hud, size);
            anyhow::Ok(())
        })?;
        self.gpu.queue.present(frame);
        self.window.request_redraw();
        Ok(())
    }
}
