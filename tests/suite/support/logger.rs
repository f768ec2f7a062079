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

thread_local! {
    static MADE: RefCell<Option<Made>> = const { RefCell::new(None) };
}

/// What `work` makes on this thread, whether or not it is still alive afterwards.
pub fn made_by(work: impl FnOnce()) -> Made {
    MADE.set(Some(Made::default()));
    work();
    MADE.take().unwrap()
}

pub(super) fn start() {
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
        } else if record.level() == log::Level::Error {
            // Some of wgpu's errors give their cause only here. A test shows this if it fails.
            eprintln!("{}", record.args());
        } else if record.target().starts_with("wgpu_core") && MADE.with_borrow(Option::is_some) {
            let message = record.args().to_string();
            MADE.with_borrow_mut(|made| {
                let made = made.as_mut().unwrap();
                made.textures += usize::from(message.starts_with("Device::create_texture("));
                made.views += usize::from(message.starts_with("Texture::create_view("));
                made.buffers += usize::from(message.starts_with("Device::create_buffer"));
            });
        }
    }

    fn flush(&self) {}
}
