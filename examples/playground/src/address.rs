//! Keeps the setup in the page's address.

use std::collections::HashMap;

use eframe::egui;
use wgpu_bloom::Look;

use crate::document::Work;
use crate::files::Table;
use crate::host::Host;
use crate::link;
use crate::setup::Setup;

/// Safari refuses a page that changes its address more than a few times a second.
const SECONDS_BETWEEN: f64 = 0.35;

#[derive(Default)]
pub struct Address {
    pub is_too_large: bool,
    /// What the address holds, if that is known.
    written: Option<Setup>,
    next_write: f64,
    /// Whether each table by itself fits a link, by its file's key. A large one is slow to write out on every edit.
    fits: HashMap<String, bool>,
}

impl Address {
    /// For work that came from the address, which then stays as it is until the first edit.
    pub fn holding(work: &Work) -> Self {
        Self { written: Some(work.setup()), ..Self::default() }
    }

    pub fn follow(&mut self, context: &egui::Context, work: &Work, host: &Host) {
        let setup = Some(work.setup());
        if !Host::HAS_ADDRESS || setup == self.written {
            return;
        }
        let now = context.input(|input| input.time);
        if now < self.next_write {
            context.request_repaint_after_secs(SECONDS_BETWEEN as f32);
            return;
        }
        let link = self.link(work);
        host.set_address(link.as_deref().unwrap_or(link::TOO_LARGE));
        (self.is_too_large, self.written, self.next_write) = (link.is_none(), setup, now + SECONDS_BETWEEN);
        context.request_repaint();
    }

    /// `None` if it would be too long to share.
    pub fn link(&mut self, work: &Work) -> Option<String> {
        let short_link = |setup| link::write(&setup).filter(|link| link.len() <= link::MOST_CHARACTERS);
        let fits = |Table { lut, file }: &Table| {
            let fits_alone = || short_link(Look::default().with(lut.clone()).into()).is_some();
            *self.fits.entry(file.key.clone()).or_insert_with(fits_alone)
        };
        work.cards
            .iter()
            .filter_map(|card| card.table.as_ref())
            .all(fits)
            .then(|| short_link(work.setup()))?
    }
}
