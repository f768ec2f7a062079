//! Keeps the setup in the page's address.

use eframe::egui;

use crate::document::Setup;
use crate::host::Host;
use crate::link;

/// Safari refuses a page that changes its address more than a few times a second.
const SECONDS_BETWEEN: f64 = 0.35;

/// How far the address carries the setup.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Anyone,
    /// It is too long to share, so the tab's history holds it for a reload.
    ThisTab,
    Nowhere,
}

pub struct Address {
    pub reach: Reach,
    written: Setup,
    written_at: f64,
}

impl Address {
    /// The address stays as it came until the first edit.
    pub fn new(setup: &Setup, reach: Reach) -> Self {
        Self { reach, written: setup.clone(), written_at: f64::NEG_INFINITY }
    }

    pub fn follow(&mut self, context: &egui::Context, setup: &Setup, host: &Host) {
        if !Host::HAS_ADDRESS || *setup == self.written {
            return;
        }
        let now = context.input(|input| input.time);
        if now < self.written_at + SECONDS_BETWEEN {
            context.request_repaint_after_secs(SECONDS_BETWEEN as f32);
            return;
        }
        let link = link::write(setup);
        let (reach, shown, kept) = match link.as_deref() {
            Some(link) if link.len() <= link::MOST_CHARACTERS => (Reach::Anyone, link, None),
            Some(link) => (Reach::ThisTab, link::TOO_LARGE, Some(link)),
            None => (Reach::Nowhere, link::TOO_LARGE, None),
        };
        host.set_address(shown, kept);
        *self = Self { reach, written: setup.clone(), written_at: now };
        context.request_repaint();
    }
}
