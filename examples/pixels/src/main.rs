//! Pixel art from the `pixels` crate, on an arcade monitor. The chain takes the place of that crate's own scaler.

mod art;

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use pixels::{Pixels, SurfaceTexture};
use wgpu_bloom::{Fit, Look, PostChain};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use art::{HEIGHT, WIDTH};

struct Screen {
    window: Arc<Window>,
    pixels: Pixels<'static>,
    surface_size: PhysicalSize<u32>,
    post: PostChain,
    start: Instant,
}

impl Screen {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("wgpu-bloom on pixels")
            .with_inner_size(LogicalSize::new(5 * WIDTH, 5 * HEIGHT));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let size = window.inner_size();
        let pixels =
            Pixels::new(WIDTH, HEIGHT, SurfaceTexture::new(size.width, size.height, window.clone()))?;

        let mut post =
            PostChain::new(pixels.device(), pixels.texture().format(), pixels.render_texture_format())?;
        post.set_look(&Look::retro());
        post.set_fit(Fit::Integer);
        Ok(Self { window, pixels, surface_size: size, post, start: Instant::now() })
    }

    /// Asks the window for its size, because the `Resized` event can come a frame late. On X11, `pixels` 0.17
    /// stalls for as long as its surface's size is not the window's. Asking leaves only an instant for that to begin.
    fn fit_surface_to_window(&mut self) -> Result<()> {
        // Resizing a surface is slow enough for the window to have changed again.
        while self.surface_size != self.window.inner_size() {
            self.surface_size = self.window.inner_size();
            // A minimised window reports zero, which no surface can be.
            self.pixels.resize_surface(self.surface_size.width.max(1), self.surface_size.height.max(1))?;
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        art::paint(self.pixels.frame_mut(), self.start.elapsed().as_secs_f32());
        self.fit_surface_to_window()?;
        self.pixels.render_with(|encoder, output, context| {
            let scene = context.texture.create_view(&Default::default());
            Ok(self.post.render(encoder, &scene, output)?)
        })?;
        self.window.request_redraw();
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
        Ok(())
    }
}

/// No window yet, an open one, or the error that ended the program.
struct App(Option<Result<Screen>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| Screen::open(event_loop));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.0 = self.0.take().map(|screen| {
            let mut screen = screen?;
            screen.handle(event_loop, event).map(|()| screen)
        });
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(Err(_)) = self.0 {
            event_loop.exit();
        }
    }
}

fn main() -> Result<()> {
    let mut app = App(None);
    EventLoop::new()?.run_app(&mut app)?;
    app.0.transpose().map(drop)
}
