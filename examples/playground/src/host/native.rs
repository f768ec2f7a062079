//! On a desktop.

use std::cell::RefCell;
use std::path::Path;

use anyhow::Result;
use eframe::egui::{self, Rect, Ui};
use wgpu_bloom::wgpu;

use super::Outcomes;
use crate::app::Playground;
use crate::files::{EXTENSIONS, File};
use crate::inbox::{Arrival, Event, Inbox};

/// Each argument is a file to open, or a link.
pub fn run() -> eframe::Result {
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size([1440.0, 800.0]),
        wgpu_options: super::wgpu_options(),
        // The chain has dithered the picture already.
        dithering: false,
        ..Default::default()
    };
    let create = |context: &eframe::CreationContext<'_>| {
        let (inbox, events) = Inbox::new(&context.egui_ctx);
        let host = Host { inbox, clipboard: RefCell::new(arboard::Clipboard::new().ok()) };
        for argument in std::env::args_os().skip(1) {
            let path = Path::new(&argument);
            match argument.to_string_lossy().split_once('#') {
                Some((_, link)) if !path.exists() => host.inbox.send(Event::Link(link.into())),
                _ => host.open(path, Arrival::Unasked),
            }
        }
        Ok(Box::new(Playground::new(context, host, events, Default::default())?) as _)
    };
    eframe::run_native("wgpu-bloom playground", options, Box::new(create))
}

pub struct Host {
    pub inbox: Inbox,
    /// On X11, what was copied lasts only as long as this does.
    clipboard: RefCell<Option<arboard::Clipboard>>,
}

impl Host {
    pub const HAS_ADDRESS: bool = false;

    fn open(&self, path: &Path, arrival: Arrival) {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        self.inbox.file(name.into(), std::fs::read(path).map_err(|error| error.to_string()), arrival);
    }

    pub fn open_dropped(&self, file: egui::DroppedFileHandle) {
        self.open(file.path(), Arrival::Unasked);
    }

    pub fn pick_files(&self) {
        let dialog = rfd::FileDialog::new().add_filter("Images, looks, LUTs and effects", &EXTENSIONS);
        dialog.pick_files().iter().flatten().for_each(|path| self.open(path, Arrival::Picked));
    }

    pub fn save_file(&self, name: &str, bytes: &[u8], caveats: &[String]) {
        let Some(path) = rfd::FileDialog::new().set_file_name(name).save_file() else { return };
        match std::fs::write(&path, bytes) {
            Ok(()) => self.inbox.done_but(&format!("Saved {}.", path.display()), caveats),
            Err(error) => self.inbox.failed(format!("Cannot save {}: {error}", path.display())),
        }
    }

    /// egui's own copy never tells whether it worked.
    pub fn copy(&self, text: String, outcomes: Outcomes) {
        match self.clipboard.borrow_mut().as_mut().map(|clipboard| clipboard.set_text(text)) {
            Some(Ok(())) => self.inbox.done_but(outcomes.copied, &outcomes.caveats),
            _ => self.inbox.failed(outcomes.refused),
        }
    }

    pub fn address_of(&self, link: &str) -> String {
        format!("#{link}")
    }

    pub fn set_address(&self, _link: &str) {}

    pub fn keep(&self, _record: &str, _files: &[&File]) {}

    pub fn kept_file(&self, _key: &str) -> Option<Vec<u8>> {
        None
    }

    pub fn list_controls(&self, _: &egui::FullOutput) {}

    pub fn hdr_canvas(&self, _: &eframe::CreationContext<'_>) -> Option<HdrCanvas> {
        None
    }
}

/// There is none. eframe gives its window an 8-bit surface, and a window cannot have a second.
pub enum HdrCanvas {}

impl HdrCanvas {
    pub fn is_on_hdr_display(&self) -> bool {
        match *self {}
    }

    pub fn configuration(&self) -> &wgpu::SurfaceConfiguration {
        match *self {}
    }

    pub fn place(&mut self, _: &Ui, _: Rect) {
        match *self {}
    }

    pub fn present(&mut self, _: [u32; 2], _: impl FnOnce(&wgpu::TextureView) -> Result<()>) -> Result<()> {
        match *self {}
    }
}
