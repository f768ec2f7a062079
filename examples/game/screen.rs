//! The window's surface, and one frame: the scene, the chain, then the HUD.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use common::canvas::Plotter;
use common::scenes::FORMAT;
use wgpu_bloom::wgpu::{self, CurrentSurfaceTexture, SurfaceColorSpace, SurfaceColorSpaces, TextureFormat};
use wgpu_bloom::{Layer, Look, PostChain, Quality, Trails};
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::mood::Director;
use crate::world::World;

/// A display's levels change as the window or the brightness slider moves, but asking for them is not free.
const SECONDS_BETWEEN_ASKING: f32 = 0.5;

const SCREENSHOT_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// What the player has asked for.
#[derive(Default)]
pub struct Options {
    pub quality: Quality,
    pub has_trails: bool,
    /// The scene is drawn at twice the window's size.
    pub is_supersampled: bool,
    pub wants_screenshot: bool,
}

pub struct Screen {
    post: PostChain,
    director: Director,
    /// Kept for a new chain, if the device is lost.
    look: Look,
    seconds_until_asking: f32,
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
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle, look: &Look) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        Self::on(instance, window, look)
    }

    fn on(instance: wgpu::Instance, window: Arc<Window>, look: &Look) -> Result<Self> {
        let surface = instance.create_surface(window.clone())?;
        let adapter = pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(
            &instance,
            Some(&surface),
        ))?;
        // The first frame fills in the size.
        let mut config =
            surface.get_default_config(&adapter, 0, 0).context("this adapter cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        (config.format, config.color_space) = choose_format(&surface.get_capabilities(&adapter));
        let gpu = common::Gpu::on(adapter.clone(), wgpu::Features::empty(), adapter.limits())?;
        let is_device_lost = Arc::new(AtomicBool::new(false));
        let flag = is_device_lost.clone();
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));

        // A float scene lets sparks pile up past white. The configuration tells the chain how to encode.
        let mut post = PostChain::new(&gpu.device, FORMAT, &config)?;
        let director = Director::new(&mut post, look);
        // A supersampled scene is shrunk at once, so the effects cost what they would without it.
        post.set_scale_first(true);
        compile(&mut post, &director, &config)?;

        let [scene_plotter, hud_plotter] =
            [FORMAT, config.format].map(|format| Plotter::new(&gpu.device, format));
        window.request_redraw();
        Ok(Self {
            post,
            director,
            look: look.clone(),
            seconds_until_asking: 0.0,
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

    pub fn change_look(&mut self, look: &Look) -> Result<()> {
        self.director.change_look(look);
        self.look = look.clone();
        compile(&mut self.post, &self.director, &self.config)
    }

    pub fn draw(&mut self, world: &World, options: &mut Options, dt: f32) -> Result<()> {
        let size @ [width, height]: [u32; 2] = self.window.inner_size().into();
        if width == 0 || height == 0 {
            return Ok(());
        }
        let Some(frame) = self.acquire(size)? else { return Ok(()) };

        self.seconds_until_asking -= dt;
        if self.seconds_until_asking <= 0.0 {
            // A full game would also let the player set these, since many systems do not tell them.
            self.post.set_display(self.surface.display_hdr_info(&self.gpu.adapter).into());
            self.seconds_until_asking = SECONDS_BETWEEN_ASKING;
        }
        self.post.set_quality(options.quality);
        self.post.set_amount::<Trails>(f32::from(options.has_trails));
        self.director.show(&mut self.post, world.mood);
        self.post.advance(dt);

        let (scene, hud) = (&world.scene(), &world.hud(self.post.paper_white()));
        let (zoom, limits) = (if options.is_supersampled { 2 } else { 1 }, self.gpu.device.limits());
        let scene_size = size.map(|side| (zoom * side).min(limits.max_texture_dimension_2d));
        let scene_view = self.post.scene_view(scene_size[0], scene_size[1])?;
        self.gpu.submit(|encoder| {
            self.scene_plotter.draw(
                &mut common::begin_pass(encoder, &scene_view, None, None),
                scene,
                scene_size,
            );
            self.post.prepare_for(encoder, &scene_view, size)?;

            let mut pass =
                common::begin_pass(encoder, &frame.texture.create_view(&Default::default()), None, None);
            self.post.composite(&mut pass)?;
            self.hud_plotter.draw(&mut pass, hud, size);
            anyhow::Ok(())
        })?;
        self.gpu.queue.present(frame);
        self.window.request_redraw();
        if std::mem::take(&mut options.wants_screenshot) {
            // A full disk is no reason to end the game.
            _ = self
                .save_screenshot(&scene_view, size)
                .inspect_err(|error| eprintln!("no screenshot: {error:#}"));
        }
        Ok(())
    }

    /// Draws the frame again without its HUD, and saves it in the current folder under a name that is free.
    fn save_screenshot(&mut self, scene: &wgpu::TextureView, size @ [width, height]: [u32; 2]) -> Result<()> {
        let shot = self.gpu.target(size, SCREENSHOT_FORMAT);
        self.gpu
            .submit(|encoder| self.post.screenshot(encoder, scene, Layer::new(&shot, SCREENSHOT_FORMAT)))?;

        let pixels = self.gpu.download(&shot)?.pixels;
        let codes = pixels.iter().flat_map(|pixel| (255.0 * pixel.truncate()).round().as_u8vec3().to_array());
        let mut names = (1..).map(|number| format!("screenshot-{number}.png"));
        let name = names.find(|name| !Path::new(name).exists()).context("no name is free")?;
        image::save_buffer(&name, &codes.collect::<Vec<_>>(), width, height, image::ColorType::Rgb8)?;
        println!("wrote {name}");
        Ok(())
    }

    /// The texture to draw to, or `None` if this frame is to be skipped.
    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        if self.is_device_lost.load(Ordering::Relaxed) {
            // Everything made on the device went with it.
            *self = Self::on(self.instance.clone(), self.window.clone(), &self.look)?;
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

/// Readies the screenshots' format too, so that the first of them does not stall the game.
fn compile(post: &mut PostChain, director: &Director, config: &wgpu::SurfaceConfiguration) -> Result<()> {
    post.set_output(SCREENSHOT_FORMAT)?;
    director.compile(post)?;
    post.set_output(config)?;
    Ok(director.compile(post)?)
}

/// An HDR format where there is one, and otherwise an sRGB one.
///
/// The chain can encode for other colour spaces too. These two take linear light, so the HUD, which
/// is drawn after the chain, needs no encoding of its own.
fn choose_format(offered: &wgpu::SurfaceCapabilities) -> (TextureFormat, SurfaceColorSpace) {
    if offered.color_spaces(TextureFormat::Rgba16Float).contains(SurfaceColorSpaces::EXTENDED_SRGB_LINEAR) {
        return (TextureFormat::Rgba16Float, SurfaceColorSpace::ExtendedSrgbLinear);
    }
    let srgb = offered.formats.iter().find(|format| **format != format.remove_srgb_suffix());
    (*srgb.unwrap_or(&offered.formats[0]), SurfaceColorSpace::Auto)
}
