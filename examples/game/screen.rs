//! The window's surface, and one frame: scene, bloom, then the HUD.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use common::canvas::{Canvas, Plotter, SIZE};
use common::scenes::FORMAT;
use wgpu_bloom::wgpu::{self, CurrentSurfaceTexture};
use wgpu_bloom::{Bloom, BloomPass, Kernel};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

pub struct Screen {
    pub bloom: BloomPass,
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Configuring waits for the next frame, since it panics while a frame is held.
    must_configure: bool,
    gpu: common::Gpu,
    is_device_lost: Arc<AtomicBool>,
    scene_plotter: Plotter,
    hud_plotter: Plotter,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        Self::on(instance, window)
    }

    fn on(instance: wgpu::Instance, window: Arc<Window>) -> Result<Self> {
        let surface = instance.create_surface(window.clone())?;
        let adapter = pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(
            &instance,
            Some(&surface),
        ))?;
        // The first frame fills in the size.
        let config =
            surface.get_default_config(&adapter, 0, 0).context("this adapter cannot draw to the window")?;
        let config = wgpu::SurfaceConfiguration { present_mode: wgpu::PresentMode::AutoVsync, ..config };
        let gpu = common::Gpu::on(adapter.clone(), wgpu::Features::empty(), adapter.limits())?;
        let is_device_lost = Arc::new(AtomicBool::new(false));
        let flag = is_device_lost.clone();
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));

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
        Ok(Self {
            bloom,
            window,
            instance,
            surface,
            config,
            must_configure: true,
            gpu,
            is_device_lost,
            scene_plotter,
            hud_plotter,
        })
    }

    pub fn draw(&mut self, scene: &Canvas, hud: &Canvas) -> Result<()> {
        let size @ [width, height]: [u32; 2] = self.window.inner_size().into();
        if width == 0 || height == 0 {
            return Ok(());
        }
        let Some(frame) = self.acquire(size)? else { return Ok(()) };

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

    /// The texture to draw to, or `None` if this frame is to be skipped.
    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        if self.is_device_lost.load(Ordering::Relaxed) {
            // Everything made on the device went with it. Only the settings carry over.
            let params = *self.bloom.params();
            *self = Self::on(self.instance.clone(), self.window.clone())?;
            *self.bloom.params_mut() = params;
        }
        if self.must_configure || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.gpu.device, &self.config);
            self.must_configure = false;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            // It can still be drawn to and shown.
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.must_configure = true;
                return Ok(Some(frame));
            }
            // Asking for a redraw would spin. `WindowEvent::Occluded(false)` brings the next frame.
            CurrentSurfaceTexture::Occluded => return Ok(None),
            // Nothing is wrong with the surface.
            CurrentSurfaceTexture::Timeout => {}
            CurrentSurfaceTexture::Outdated => self.must_configure = true,
            // If the device is lost too, the next frame sees to that first.
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(self.window.clone())?;
                self.must_configure = true;
            }
            // The error has gone to the device's error handler, which by default panics. A game with
            // its own handler has been told, and may try again.
            CurrentSurfaceTexture::Validation => self.must_configure = true,
        }
        self.window.request_redraw();
        Ok(None)
    }
}
