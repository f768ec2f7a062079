//! What is being edited, with its history.

mod card;
mod history;
mod origin;
mod refusal;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use common::scenes::Scene;
use wgpu_bloom::{AnyEffect, Custom, Look, Lut, Scaling};

pub use self::card::{Card, CardId, Consent, Fault, Wait};
use self::history::{History, Step};
pub use self::origin::Origin;
pub use self::refusal::Blame;
use crate::files::{File, Part};
use crate::picture::Source;
use crate::setup::{MOST_EFFECTS, Setup, Stage};

/// All that an undo takes back, and that a reload keeps.
#[derive(Clone, Default, PartialEq)]
pub struct Work {
    pub cards: Vec<Card>,
    pub stage: Stage,
    /// The user's own, which is shown instead of the stage's scene.
    pub image: Option<File>,
    /// The scaling to go back to on leaving the pixel art.
    pub scaling_elsewhere: Scaling,
    /// The look that the playground itself has picked. Until the user changes it or reloads, it follows the picture.
    pub unchosen_look: Option<Look>,
}

impl Work {
    pub fn look(&self) -> Look {
        Look { effects: self.cards.iter().map(|card| card.effect.clone()).collect() }
    }

    pub fn setup(&self) -> Setup {
        Setup { look: self.look(), stage: self.stage, had_own_image: self.image.is_some() }
    }

    /// The look as it is drawn. Switching an effect off would not do: a chain compiles those too.
    pub fn shown(&self) -> Look {
        Look { effects: self.shown_cards().map(|card| card.effect.clone()).collect() }
    }

    pub fn shown_cards(&self) -> impl Iterator<Item = &Card> {
        self.cards.iter().filter(|card| card.wait().is_none())
    }

    /// What a saved look or a link will lack.
    pub fn caveats(&self) -> Vec<String> {
        self.cards.iter().filter_map(Card::caveat).collect()
    }

    pub fn show_scene(&mut self, scene: Scene) {
        self.suit_scaling(Source::is_pixel_art(scene));
        (self.stage.scene, self.image) = (scene, None);
    }

    pub fn show_image(&mut self, file: File) {
        self.suit_scaling(false);
        self.image = Some(file);
    }

    /// Only going to or from the pixel art changes the scaling, since otherwise that is the user's choice.
    fn suit_scaling(&mut self, will_be_pixel_art: bool) {
        let is_pixel_art = self.image.is_none() && Source::is_pixel_art(self.stage.scene);
        self.stage.scaling = match (is_pixel_art, will_be_pixel_art, self.stage.scaling) {
            (false, true, chosen) => {
                self.scaling_elsewhere = chosen;
                Scaling::Sharp
            }
            (true, false, Scaling::Sharp) => self.scaling_elsewhere,
            (.., chosen) => chosen,
        };
    }
}

pub struct Document {
    pub work: Work,
    /// The card whose controls are open.
    pub open: Option<CardId>,
    /// Whether those controls have yet to be scrolled into view.
    pub is_newly_open: bool,
    history: History,
    /// The WGSL that has run with consent, which need not be asked for again.
    allowed: HashSet<String>,
    /// The parts opened so far, by their files' names, since a look that names one may come after it.
    parts: HashMap<String, Part>,
}

impl Document {
    pub fn new(setup: Setup) -> Self {
        let mut document = Self::resume(Work::default(), None);
        document.set_setup(setup);
        document.history = History::new(Step { work: document.work.clone(), open: document.open });
        document
    }

    /// With the look for a first visit.
    pub fn unchosen() -> Self {
        let Self { mut work, open, .. } = Self::new(Setup::default());
        work.unchosen_look = Some(work.look());
        Self { is_newly_open: false, ..Self::resume(work, open) }
    }

    pub fn resume(work: Work, open: Option<CardId>) -> Self {
        let history = History::new(Step { work: work.clone(), open });
        Self {
            work,
            open,
            is_newly_open: open.is_some(),
            history,
            allowed: HashSet::new(),
            parts: HashMap::new(),
        }
    }

    pub fn set_setup(&mut self, setup: Setup) {
        self.set_look(setup.look);
        (self.work.stage, self.work.image) = (setup.stage, None);
    }

    pub fn set_look(&mut self, look: Look) {
        self.end_step();
        self.work.unchosen_look = None;
        self.work.cards = look.effects.into_iter().map(Card::new).collect();
        for card in &mut self.work.cards {
            let awaited = card.file_name.as_ref().filter(|_| matches!(card.wait(), Some(Wait::File(_))));
            if let Some(part) =
                awaited.and_then(|name| self.parts.get(name)).filter(|part| card.can_take(part))
            {
                card.take(part);
            }
            if !card.has_hidden_wgsl() && card.text().is_some_and(|text| self.allowed.contains(text)) {
                card.consent = Consent::Given;
            }
        }
        let waiting = self.work.cards.iter().find(|card| card.wait().is_some());
        let bloom = self.work.cards.iter().find(|card| card.effect.kind() == "bloom");
        (self.open, self.is_newly_open) = (waiting.or(bloom).map(|card| card.id), waiting.is_some());
    }

    /// Changes to this look, unless the present one is the user's choice or has been edited.
    pub fn suit_look(&mut self, look: Look) {
        let present = self.work.look();
        if self.work.unchosen_look.as_ref() == Some(&present) && look != present {
            self.set_look(look);
            self.work.unchosen_look = Some(self.work.look());
        }
    }

    pub fn open(&mut self, id: Option<CardId>) {
        (self.open, self.is_newly_open) = (id, id.is_some());
    }

    /// Puts a card where a camera has its effect, or else last, and opens it.
    pub fn add(&mut self, card: Card) -> Result<()> {
        let (cards, id) = (&mut self.work.cards, card.id);
        ensure!(cards.len() < MOST_EFFECTS, "the playground takes {MOST_EFFECTS} effects");
        let order = AnyEffect::built_in();
        let rank = |card: &Card| order.iter().position(|known| known.kind() == card.effect.kind());
        let later = rank(&card).and_then(|own| cards.iter().position(|other| rank(other) > Some(own)));
        cards.insert(later.unwrap_or(cards.len()), card);
        self.open(Some(id));
        Ok(())
    }

    /// Whether one of the look's LUTs comes from a file of this name.
    pub fn names_table(&self, name: &str) -> bool {
        let is_named = |card: &Card| card.file_name.as_deref() == Some(name);
        self.work.cards.iter().any(|card| is_named(card) && card.effect.get::<Lut>().is_some())
    }

    /// Gives a part to the cards that come from a file of its name, or else to a card that then does.
    /// The `asker` takes that name, unless another card is waiting for it.
    pub fn add_part(&mut self, name: &str, part: Part, asker: Option<CardId>) -> Result<()> {
        self.end_step();
        let takes_it = |card: &Card| card.can_take(&part) && card.file_name.as_deref() == Some(name);
        let cards = &mut self.work.cards;
        if !cards.iter().any(|card| takes_it(card) && matches!(card.wait(), Some(Wait::File(_))))
            && let Some(card) = cards.iter_mut().find(|card| Some(card.id) == asker && card.can_take(&part))
        {
            card.rename_file(name);
        }
        if !self.work.cards.iter().any(takes_it) {
            match part {
                Part::Table(_) => self.make_room_for_table(name)?,
                Part::Wgsl(_) => {
                    // Only a look can give a custom effect that has no WGSL yet.
                    let entry = serde_json::json!({ "effects": [{ "effect": "custom", "file": name }] });
                    self.add(Card::new(entry.to_string().parse::<Look>()?.effects.remove(0)))?;
                }
            }
        }
        let first = self.work.cards.iter().find(|card| takes_it(card)).map(|card| card.id);
        self.work.cards.iter_mut().filter(|card| takes_it(card)).for_each(|card| card.take(&part));
        self.open(first);
        self.parts.insert(name.into(), part);
        Ok(())
    }

    /// Gives the name to an empty LUT, the look's only one if that has no name, or a new one.
    fn make_room_for_table(&mut self, name: &str) -> Result<()> {
        let luts: Vec<_> =
            self.work.cards.iter_mut().filter(|card| card.effect.get::<Lut>().is_some()).collect();
        let is_only_one = luts.len() == 1;
        match luts.into_iter().find(|card| card.file_name.is_none() && (card.table.is_none() || is_only_one))
        {
            Some(card) => card.rename_file(name),
            None => self.add(Card { file_name: Some(name.into()), ..Card::new(Lut::default().into()) })?,
        }
        Ok(())
    }

    /// Stops all WGSL, and no undo starts it again.
    pub fn withdraw_consent(&mut self) {
        for card in self.work.cards.iter_mut().filter(|card| card.text().is_some()) {
            if card.consent == Consent::Given {
                (card.consent, self.open) = (Consent::Withdrawn, Some(card.id));
            }
        }
        *self = Self::resume(std::mem::take(&mut self.work), self.open);
    }

    pub fn check_drafts(&mut self) {
        self.work.cards.iter_mut().for_each(Card::check_draft);
    }

    /// Makes the edits since the last call one step of the history.
    pub fn end_step(&mut self) {
        self.check_drafts();
        let running = self.work.shown_cards().filter_map(|card| card.effect.get::<Custom>());
        self.allowed.extend(running.map(|custom| custom.wgsl().into()));
        self.history.record(&self.work, self.open);
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo(&self.work)
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo(&self.work)
    }

    pub fn undo(&mut self) {
        self.go(History::undo);
    }

    pub fn redo(&mut self) {
        self.go(History::redo);
    }

    fn go(&mut self, way: fn(&mut History) -> Option<Step>) {
        self.end_step();
        if let Some(Step { work, open }) = way(&mut self.history) {
            self.work = work;
            if open != self.open {
                self.open(open);
            }
        }
    }
}
