//! Listens to the log. The crate logs each module's WGSL there, and wgpu logs each object that it makes.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Mutex;

use super::portability;

/// The WGSL of every module that any test has built.
pub static MODULES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Made {
    pub textures: usize,
    pub views: usize,
    pub buffers: usize,
}

/// What a thread has logged while a test listens.
#[derive(Default)]
pub struct Heard {
    pub made: Made,
    /// The draw calls in the encoders that it has finished.
    pub draws: usize,
    /// Those of them that a specialised pipeline made.
    pub specialised_draws: usize,
    pub modules: Vec<String>,
}

thread_local! {
    static HEARD: RefCell<Option<Heard>> = const { RefCell::new(None) };
}

pub fn listen_to(work: impl FnOnce()) -> Heard {
    HEARD.set(Some(Heard::default()));
    work();
    HEARD.take().unwrap()
}

/// What `work` makes on this thread, whether or not it is still alive afterwards.
pub fn made_by(work: impl FnOnce()) -> Made {
    listen_to(work).made
}

pub fn start() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Trace);
    }
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        if record.target() == "wgpu_bloom::wgsl" {
            let wgsl = record.args().to_string();
            let is_new = MODULES.lock().unwrap().insert(wgsl.clone());
            if is_new && !wgsl.contains(portability::NOT_PORTABLE) {
                portability::check(&wgsl);
                portability::save(&wgsl);
            }
            HEARD
                .with_borrow_mut(|heard| heard.iter_mut().for_each(|heard| heard.modules.push(wgsl.clone())));
        } else if record.level() == log::Level::Error {
            // Some of wgpu's errors give their cause only here. A test shows this if it fails.
            eprintln!("{}", record.args());
        } else if record.target().starts_with("wgpu_core") && HEARD.with_borrow(Option::is_some) {
            let message = record.args().to_string();
            HEARD.with_borrow_mut(|heard| {
                let Heard { made, draws, specialised_draws, .. } = heard.as_mut().unwrap();
                *draws += usize::from(message.starts_with("RenderPass::draw "));
                let sets_pipeline = message.starts_with("RenderPass::set_pipeline");
                *specialised_draws += usize::from(sets_pipeline && message.contains("(specialised)"));
                made.textures += usize::from(message.starts_with("Device::create_texture("));
                made.views += usize::from(message.starts_with("Texture::create_view("));
                made.buffers += usize::from(message.starts_with("Device::create_buffer"));
            });
        }
    }

    fn flush(&self) {}
}
