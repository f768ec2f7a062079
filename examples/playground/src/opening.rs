//! Opens a file as what its button asked for. Where no button has said, it guesses, and offers the other reading.

use anyhow::Result;
use common::{Picture, Range};
use wgpu_bloom::Lut;

use crate::app::Playground;
use crate::document::{CardId, Work};
use crate::files::{self, Expected, File, Opened, Part};
use crate::inbox::{Event, Notice};
use crate::picture::Source;

/// What a file is opened for. That decides only what its own kind leaves open.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Any,
    Picture,
    Table,
    /// The table or the WGSL of this card, whatever the file is called.
    Card(CardId),
}

/// An image that could have been a picture or a table.
pub struct Guess {
    file: File,
    other_reading: Purpose,
    before: Work,
    after: Work,
}

impl Playground {
    pub fn pick_files(&mut self, purpose: Purpose) {
        self.picking_for = purpose;
        self.host.pick_files();
    }

    pub fn open(&mut self, file: File, purpose: Purpose) {
        let (name, before) = (file.name.clone(), self.document.work.clone());
        let other_reading = match self.try_to_open(file.clone(), purpose) {
            Ok(Some(other_reading)) => other_reading,
            Ok(None) => return self.host.inbox.done(format!("Opened {name}.")),
            Err(error) => return self.host.inbox.failed(format!("Cannot open {name}: {error:#}")),
        };
        let offer =
            if other_reading == Purpose::Table { "Use it as a table" } else { "Show it as a picture" };
        self.host.inbox.send(Event::Notice(Notice::Guessed { text: format!("Opened {name}."), offer }));
        self.guess = Some(Guess { file, other_reading, before, after: self.document.work.clone() });
    }

    /// It also takes the first reading back, unless there have been edits since.
    pub fn open_the_other_way(&mut self) {
        let Some(Guess { file, other_reading, before, after }) = self.guess.take() else { return };
        if self.document.work == after {
            self.document.work = before;
        }
        self.open(file, other_reading);
    }

    /// Gives the other reading, if it had to guess.
    fn try_to_open(&mut self, file: File, purpose: Purpose) -> Result<Option<Purpose>> {
        let (limits, cards) = (self.gpu.device.limits(), &self.document.work.cards);
        let is_table = match purpose {
            Purpose::Any => self.document.names_table(&file.name),
            Purpose::Picture => false,
            Purpose::Table => true,
            Purpose::Card(id) => cards.iter().any(|card| card.id == id && card.effect.get::<Lut>().is_some()),
        };
        let asker = if let Purpose::Card(id) = purpose { Some(id) } else { None };
        match files::open(&file, if is_table { Expected::Table } else { Expected::Picture(&limits) })? {
            Opened::Look(look) => self.document.set_look(look),
            Opened::Part(part) => self.document.add_part(&file.name, part, asker)?,
            Opened::Image(picture, range) => {
                let table = (purpose == Purpose::Any).then(|| files::as_table(&file, &picture)).flatten();
                let other_reading = table.is_some().then_some(Purpose::Table);
                if let Some(table) = table.filter(|_| files::is_strip(&picture)) {
                    self.document.add_part(&file.name, Part::Table(table), None)?;
                    return Ok(Some(Purpose::Picture));
                }
                self.show_image(file, picture, range);
                return Ok(other_reading);
            }
        }
        Ok(None)
    }

    fn show_image(&mut self, file: File, picture: Picture, range: Range) {
        self.source = Source::from_image(&self.gpu, file.clone(), picture, range);
        self.document.suit_look(crate::setup::look_for(range));
        self.document.work.show_image(file);
    }
}
