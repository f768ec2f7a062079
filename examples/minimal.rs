//! The smallest whole program: a window, a glowing ring, and the arrow keys to set the glow's strength.
//!
//! To copy it, add `wgpu-bloom`, `wgpu` 31, `winit` 0.30 and `pollster` to your crate.
//! The three lines that are bloom's own are marked.

use std::error::Error;
use std::sync::Arc;

use wgpu_bloom::{BloomPass, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

/// The "game": one triangle that covers the window, with a thin bright ring on it.
const SHAPE: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[index], 0, 1);
    }
    @fragment fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
        let from_ring = abs(distance(pixel.xy, vec2f(240, 180)) - 100);
        return vec4f(vec3f(0.1, 0.7, 1.0) * saturate(4 - from_ring), 1);
    }";

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    shape: wgpu::RenderPipeline,
    bloom: BloomPass,
}

impl Game {
    async fn new(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let size = winit::dpi::PhysicalSize::new(480, 360);
        let attributes =
            Window::default_attributes().with_title("Up and Down set the glow").with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, Some(&surface)).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let config =
            surface.get_default_config(&adapter, size.width, size.height).ok_or("cannot draw here")?;
        surface.configure(&device, &config);

        let source = wgpu::ShaderSource::Wgsl(SHAPE.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let shape = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(config.format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });

        // Bloom 1: make the pass, for the scene's format and the window.
        let mut bloom = BloomPass::new(&device, config.format, &config)?;
        bloom.set_radius(10.0);
        Ok(Self { window, surface, config, device, queue, shape, bloom })
    }

    fn change_strength(&mut self, step: f32) {
        // Bloom 2: set any parameter, at any time.
        self.bloom.set_strength((self.bloom.params().strength + step).max(0.0));
    }

    fn draw(&mut self) -> Result<(), Box<dyn Error>> {
        let frame = match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => {
                frame
            }
            // Try again on the next frame. `examples/game` handles each cause by itself.
            _ => {
                self.surface.configure(&self.device, &self.config);
                return Ok(());
            }
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());

        // Draw the game to a texture, instead of to the window.
        let scene = self.bloom.scene_view(frame.texture.width(), frame.texture.height())?;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &scene,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.shape);
        pass.draw(0..3, 0..1);
        drop(pass);

        // Bloom 3: draw that texture to the window, with its glow.
        self.bloom.render(&mut encoder, &scene, &frame.texture.create_view(&Default::default()))?;
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}

/// winit gives a window only once its loop is running.
struct App(Option<Game>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(pollster::block_on(Game::new(event_loop)).expect("cannot start"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(game) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => match event.logical_key {
                Key::Named(NamedKey::ArrowUp) => game.change_strength(0.5),
                Key::Named(NamedKey::ArrowDown) => game.change_strength(-0.5),
                Key::Named(NamedKey::Escape) => event_loop.exit(),
                _ => {}
            },
            // A minimised window has no size.
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => {
                (game.config.width, game.config.height) = size.into();
                game.surface.configure(&game.device, &game.config);
            }
            WindowEvent::RedrawRequested => {
                game.draw().expect("cannot draw");
                game.window.request_redraw();
            }
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
