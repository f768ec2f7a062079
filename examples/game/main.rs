//! A neon vector shooter. Arrows or WASD fly, Space fires, P pauses, T switches trails, Q changes the quality,
//! R switches supersampling, F12 takes a screenshot, and Escape quits. Edit `look.json` while it runs, or name another look file as its argument.
//!
//! `world.rs` is the game, `mood.rs` turns what happens in it into effects, `look_file.rs` reads the artist's
//! look, and `screen.rs` draws a frame.

mod look_file;
mod mood;
mod screen;
mod world;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use look_file::LookFile;
use screen::{Options, Screen};
use wgpu_bloom::Quality;
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};
use world::{Controls, World};

struct App {
    screen: Option<Screen>,
    look_file: LookFile,
    options: Options,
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
        if self.look_file.reload_if_saved() {
            screen.change_look(&self.look_file.look)?;
        }
        screen.draw(&self.world, &mut self.options, dt)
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
            Screen::new(
                Arc::new(event_loop.create_window(attributes)?),
                event_loop.owned_display_handle(),
                &self.look_file.look,
            )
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
                (KeyCode::KeyQ, true) => {
                    let quality = &mut self.options.quality;
                    *quality = if *quality == Quality::High { Quality::Fast } else { Quality::High };
                    println!("quality: {quality:?}");
                }
                (KeyCode::KeyT, true) => {
                    self.options.has_trails ^= true;
                    println!("trails: {}", self.options.has_trails);
                }
                (KeyCode::KeyR, true) => {
                    self.options.is_supersampled ^= true;
                    println!("supersampled: {}", self.options.is_supersampled);
                }
                (KeyCode::F12, true) => self.options.wants_screenshot = true,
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
    let own_look = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game/look.json");
    let mut app = App {
        screen: None,
        look_file: LookFile::open(std::env::args_os().nth(1).unwrap_or(own_look.into()).into())?,
        options: Options::default(),
        world: World::new(),
        held: HashSet::new(),
        last_frame: Instant::now(),
        result: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.result
}
