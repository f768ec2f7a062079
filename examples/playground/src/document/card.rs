//! One effect of the look, with what the playground knows of it beside its values.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use wgpu_bloom::{AnyEffect, Custom, Error, Lut, LutLayout};

use super::Origin;
use crate::files::{Part, Table};
use crate::setup::has_table;

/// It follows a card through moves and undos, and no other card ever has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CardId(u64);

#[derive(Clone, PartialEq)]
pub struct Card {
    pub id: CardId,
    pub effect: AnyEffect,
    pub origin: Origin,
    /// The name of the file that its table or its WGSL came from, or is to come from.
    pub file_name: Option<String>,
    pub table: Option<Table>,
    pub draft: Option<Draft>,
    pub consent: Consent,
    /// The WGSL that was running before the present text, in case a browser refuses that.
    pub earlier_wgsl: Option<Arc<str>>,
    /// Why a browser has refused the effect's own WGSL, if there was none to go back to.
    pub refusal: Option<Fault>,
}

/// WGSL that the effect has not taken. The effect keeps the last that had no error.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub text: String,
    /// What the last check found. It stays during the typing that follows, so that the card holds still.
    pub fault: Option<Fault>,
    is_checked: bool,
}

#[derive(Clone, PartialEq)]
pub struct Fault {
    /// It counts from 1.
    pub line: Option<u32>,
    pub message: String,
}

/// Whether a card's WGSL may run. It could hang the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Consent {
    /// The user wrote it or agreed to it, or the effect is built in.
    Given,
    /// It came from a link or a file.
    Awaited,
    /// It was running when the playground had to restart, and may be why.
    Withdrawn,
}

/// Why an effect is left out of the picture for now.
#[derive(Clone, Debug, PartialEq)]
pub enum Wait {
    Consent,
    /// It names this file, of a table or of WGSL, which has not been opened.
    File(String),
    /// Its WGSL has had an error from the start.
    Mending,
    /// This browser cannot compile its WGSL.
    Refused,
}

impl Card {
    pub fn new(effect: AnyEffect) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let (lut, custom) = (effect.get::<Lut>(), effect.get::<Custom>());
        // A custom effect is named after its file, and a look that holds the WGSL still has that name.
        let own_name = custom.and(Some(effect.name())).filter(|name| name.to_lowercase().ends_with(".wgsl"));
        let own_name = own_name.or_else(|| lut?.name.as_deref());
        let mut card = Self {
            id: CardId(COUNT.fetch_add(1, Ordering::Relaxed)),
            origin: Origin::of(&effect),
            file_name: named_file(&effect).or(own_name).map(|path| without_folder(path).into()),
            table: lut.filter(|lut| has_table(lut)).and_then(|lut| Table::from_look(lut).ok()),
            draft: None,
            earlier_wgsl: None,
            refusal: None,
            consent: if custom.is_some() { Consent::Awaited } else { Consent::Given },
            effect,
        };
        card.forget_file_if_whole();
        card
    }

    /// Whether the effect is of the kind that takes such a part.
    pub fn can_take(&self, part: &Part) -> bool {
        match part {
            Part::Table(_) => self.effect.get::<Lut>().is_some(),
            Part::Wgsl(_) => self.effect.get::<Custom>().is_some(),
        }
    }

    /// From now on the look holds the part itself, so that it is whole when it is saved or sent.
    pub fn take(&mut self, part: &Part) {
        match part {
            Part::Table(table) => {
                if let Some(lut) = self.effect.get_mut::<Lut>() {
                    lut.set_table(&table.lut);
                    lut.name.clone_from(&self.file_name);
                    (lut.file, self.table) = (None, Some(table.clone()));
                }
            }
            Part::Wgsl(text) if self.text() == Some(text) => {}
            Part::Wgsl(text) => {
                self.set_text(text.clone());
                self.check_draft();
                self.consent = Consent::Awaited;
            }
        }
    }

    pub fn rename_file(&mut self, name: &str) {
        // The last image's layout says nothing of this one's.
        if let Some(lut) = self.effect.get_mut::<Lut>().filter(|_| self.file_name.as_deref() != Some(name)) {
            lut.layout = LutLayout::Auto;
        }
        self.file_name = Some(name.into());
    }

    /// The WGSL that the effect has taken.
    pub fn wgsl(&self) -> Option<&str> {
        self.effect.get::<Custom>().map(Custom::wgsl).filter(|wgsl| !wgsl.is_empty())
    }

    /// The same, unless it is waiting. Only such a text may later come back unasked.
    fn running_wgsl(&self) -> Option<Arc<str>> {
        self.wgsl().filter(|_| self.wait().is_none()).map(Into::into)
    }

    /// Takes the effect's WGSL out of the picture. The editor still shows it.
    pub fn refuse(&mut self, fault: Fault) {
        let Some(custom) = self.effect.get_mut::<Custom>() else { return };
        let text = custom.wgsl().to_owned();
        if self.earlier_wgsl.take().is_some_and(|earlier| custom.reload(&earlier).is_ok()) {
            self.draft.get_or_insert(Draft { text, fault: Some(fault), is_checked: true });
        } else {
            self.refusal = Some(fault);
        }
    }

    /// What its editor shows. `None` if it has no WGSL.
    pub fn text(&self) -> Option<&str> {
        self.draft.as_ref().map(|draft| draft.text.as_str()).or(self.wgsl())
    }

    pub fn set_text(&mut self, text: String) {
        let fault = self.draft.take().and_then(|draft| draft.fault);
        self.draft = Some(Draft { text, fault, is_checked: false });
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.draft.as_ref().and_then(|draft| draft.fault.as_ref()).or(self.refusal.as_ref())
    }

    /// Gives the effect its draft, unless that has an error.
    pub fn check_draft(&mut self) {
        let running = self.draft.as_ref().and_then(|_| self.running_wgsl());
        let draft = self.draft.as_mut().filter(|draft| !draft.is_checked);
        let Some((draft, custom)) = draft.zip(self.effect.get_mut::<Custom>()) else { return };
        let mut reloaded = custom.clone();
        let fault = match reloaded.reload(&draft.text) {
            Ok(()) => misspelt_defaults(&draft.text),
            Err(Error::Shader { line, message, .. }) => Some(Fault { line, message }),
            Err(error) => Some(Fault { line: None, message: error.to_string() }),
        };
        let Some(fault) = fault else {
            (*custom, self.earlier_wgsl) = (reloaded, running);
            return (custom.file, self.draft, self.refusal) = (None, None, None);
        };
        (draft.fault, draft.is_checked) = (Some(fault), true);
    }

    /// Whether it is in the middle of a blend between two texts, of which the editor shows one.
    pub fn has_hidden_wgsl(&self) -> bool {
        let Some(custom) = self.effect.get::<Custom>() else { return false };
        let mut alone = AnyEffect::from(custom.clone());
        alone.label.clone_from(&self.effect.label);
        (alone.enabled, alone.weight) = (self.effect.enabled, self.effect.weight);
        alone != self.effect
    }

    pub fn wait(&self) -> Option<Wait> {
        match named_file(&self.effect) {
            Some(file) if self.draft.is_none() => Some(Wait::File(file.into())),
            Some(_) => Some(Wait::Mending),
            None if self.refusal.is_some() => Some(Wait::Refused),
            None => (self.consent != Consent::Given).then_some(Wait::Consent),
        }
    }

    /// What a saved look or a link will lack of this card.
    pub fn caveat(&self) -> Option<String> {
        let name = self.effect.name();
        match (self.wait(), self.fault()) {
            (Some(Wait::File(file)), _) => Some(format!("It only names {file}, which you have not opened.")),
            (Some(Wait::Mending), _) => Some(format!("It lacks the WGSL of {name}, which has an error.")),
            (Some(Wait::Refused), _) => Some(format!("This browser refuses the WGSL of {name}.")),
            (_, Some(_)) => {
                Some(format!("The WGSL of {name} has an error, so it holds the last text that had none."))
            }
            _ => None,
        }
    }

    /// A look may both name a file and hold its contents. Saving that would keep only the name.
    fn forget_file_if_whole(&mut self) {
        if let Some(lut) = self.effect.get_mut::<Lut>().filter(|lut| has_table(lut)) {
            lut.file = None;
        }
        if let Some(custom) = self.effect.get_mut::<Custom>().filter(|custom| !custom.wgsl().is_empty()) {
            custom.file = None;
        }
    }
}

/// WGSL with `DEFAULT` for `DEFAULTS` is valid, but all of its controls would start at 0.
fn misspelt_defaults(wgsl: &str) -> Option<Fault> {
    let words = |text| str::split(text, |sign: char| !sign.is_alphanumeric() && sign != '_');
    let count_of = |name| words(wgsl).filter(|word| *word == name).count();
    (1..).zip(wgsl.lines()).find_map(|(line, text)| {
        let name = words(text.strip_prefix("const ")?.trim_start()).next()?;
        let is_near = ["default", "defaults"].contains(&&*name.to_lowercase());
        let message = format!("line {line}: nothing reads `{name}`. The controls start as in `DEFAULTS`");
        (is_near && count_of(name) == 1 && !wgsl.contains("const DEFAULTS"))
            .then_some(Fault { line: Some(line), message })
    })
}

fn named_file(effect: &AnyEffect) -> Option<&str> {
    let of_lut = effect.get::<Lut>().and_then(|lut| lut.file.as_deref());
    of_lut.or_else(|| effect.get::<Custom>()?.file.as_deref())
}

/// A browser tells a file's name, and not its folder.
fn without_folder(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
