//! A neon vector shooter. Arrows or WASD fly, Space fires, P pauses, Escape quits.
//!
//! `world.rs` is the game, `mood.rs` turns what happens in it into a look, `screen.rs` draws a frame
//! through that look, and `display.rs` asks for HDR.

mod mood;
mod screen;
mod world;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use screen::Screen;
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};
use world::{Controls, World};

struct App {
    screen: Option<Screen>,
    world: World,
    held: HashSet<KeyCode>,
    last_frame: Instant,
    result: Result<()>,
}

impl App {
    fn frame(&mut self) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let held = |keys: [KeyCode; 2]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        let controls = Controls {
            turn: held([KeyCode::ArrowRight, KeyCode::KeyD]) - held([KeyCode::ArrowLeft, KeyCode::KeyA]),
            thrust: held([KeyCode::ArrowUp, KeyCode::KeyW]) - held([KeyCode::ArrowDown, KeyCode::KeyS]),
            fire: self.held.contains(&KeyCode::Space),
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let dt = elapsed.as_secs_f32().min(0.1);
        self.world.update(dt, controls);
        screen.draw(&self.world, dt)
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let size = winit::dpi::LogicalSize::new(1280, 720);
        let attributes = Window::default_attributes().with_title("wgpu-bloom game").with_inner_size(size);
        let open = || {
            Screen::new(Arc::new(event_loop.create_window(attributes)?), event_loop.owned_display_handle())
        };
        let result = open().map(|screen| self.screen = Some(screen));
        self.stop_on_error(event_loop, result);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => match (key, state.is_pressed()) {
                (KeyCode::Escape, true) => event_loop.exit(),
                (KeyCode::KeyP, true) => self.world.paused ^= true,
                (_, true) => _ = self.held.insert(key),
                (_, false) => _ = self.held.remove(&key),
            },
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) | WindowEvent::Occluded(false) => {
                let result = self.frame();
                self.stop_on_error(event_loop, result);
            }
            _ => {}
        }
    }
}

fn main() -> Result<()> {
    let mut app = App {
        screen: None,
        world: World::new(),
        held: HashSet::new(),
        last_frame: Instant::now(),
        result: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.result
}
