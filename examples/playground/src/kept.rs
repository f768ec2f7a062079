//! The work as a browser's tab keeps it across a reload. It is a stored format, which the manual describes.
//!
//! A small record is written on every edit. Images and tables are too large for that, so each is written
//! once, and the record has its key.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wgpu_bloom::{Lut, Scaling};

use crate::document::{Card, CardId, Consent, Document, Origin, Work};
use crate::files::{File, Part, Table};
use crate::host::Host;
use crate::link;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// The setup, with its tables left out.
    link: String,
    /// One for each of the link's effects.
    cards: Vec<KeptCard>,
    /// A place in `cards`.
    open: Option<usize>,
    image: Option<KeptFile>,
    #[serde(default)]
    scaling_elsewhere: Scaling,
}

#[derive(Serialize, Deserialize)]
struct KeptCard {
    origin: Origin,
    file_name: Option<String>,
    table: Option<KeptFile>,
    draft: Option<String>,
    consent: Consent,
}

#[derive(Serialize, Deserialize)]
struct KeptFile {
    name: String,
    key: String,
}

impl From<&File> for KeptFile {
    fn from(file: &File) -> Self {
        Self { name: file.name.clone(), key: file.key.clone() }
    }
}

/// Hands each change of the work to the host.
pub struct Keeper {
    work: Work,
    open: Option<CardId>,
}

impl Keeper {
    /// There is nothing to keep until the first change.
    pub fn new(document: &Document) -> Self {
        Self { work: document.work.clone(), open: document.open }
    }

    pub fn follow(&mut self, document: &Document, host: &Host) {
        if !Host::HAS_ADDRESS || (&self.work, self.open) == (&document.work, document.open) {
            return;
        }
        *self = Self::new(document);
        let tables = self.work.cards.iter().filter_map(|card| Some(&card.table.as_ref()?.file));
        match write(document) {
            Ok(record) => host.keep(&record, &tables.chain(&self.work.image).collect::<Vec<_>>()),
            Err(error) => host.inbox.failed(format!("This will not outlast a reload, so save it: {error:#}")),
        }
    }
}

fn write(Document { work, open, .. }: &Document) -> Result<String> {
    let mut setup = work.setup();
    for lut in setup.look.effects.iter_mut().filter_map(|effect| effect.get_mut::<Lut>()) {
        lut.set_table(&Lut::default());
    }
    let kept = |card: &Card| KeptCard {
        origin: card.origin.clone(),
        file_name: card.file_name.clone(),
        table: card.table.as_ref().map(|table| (&table.file).into()),
        draft: card.draft.as_ref().map(|draft| draft.text.clone()),
        consent: card.consent,
    };
    Ok(serde_json::to_string(&Record {
        version: VERSION,
        link: link::write(&setup).context("the look is too large")?,
        cards: work.cards.iter().map(kept).collect(),
        open: work.cards.iter().position(|card| Some(card.id) == *open),
        image: work.image.as_ref().map(KeptFile::from),
        scaling_elsewhere: work.scaling_elsewhere,
    })?)
}

/// Also gives the names of the files that `bytes_of` no longer has, by their keys.
pub fn read(json: &str, bytes_of: impl Fn(&str) -> Option<Vec<u8>>) -> Result<(Document, Vec<String>)> {
    let record: Record = serde_json::from_str(json)?;
    ensure!(record.version == VERSION, "another version of the playground wrote it");
    let setup = link::read_any_length(&record.link)?;
    ensure!(setup.look.effects.len() == record.cards.len(), "it is damaged");

    let mut lost = Vec::new();
    let mut file = |KeptFile { name, key }| {
        let Some(bytes) = bytes_of(&key) else {
            lost.push(name);
            return None;
        };
        Some(File { name, bytes: bytes.into(), key })
    };
    let mut cards = Vec::new();
    for (effect, kept) in setup.look.effects.into_iter().zip(record.cards) {
        let KeptCard { origin, file_name, table, draft, consent } = kept;
        let mut card = Card { origin, file_name, consent, ..Card::new(effect) };
        if let Some(file) = table.and_then(&mut file) {
            card.take(&Part::Table(Table::reopen(file)?));
        }
        if let Some(text) = draft {
            card.set_text(text);
            card.check_draft();
        }
        cards.push(card);
    }
    let open = record.open.and_then(|place| cards.get(place)).map(|card| card.id);
    let work = Work {
        cards,
        stage: setup.stage,
        image: record.image.and_then(file),
        scaling_elsewhere: record.scaling_elsewhere,
        unchosen_look: None,
    };
    Ok((Document::resume(work, open), lost))
}

#[cfg(test)]
mod tests {
    use wgpu_bloom::{Custom, Look, Value};

    use super::*;

    const INVERT: &str = "LUT_1D_SIZE 2\n1 1 1\n0 0 0";
    const PLAIN: &str = "fn effect(uv: vec2f) -> vec4f { return input(uv); }";

    #[test]
    fn a_record_of_version_1_stays_readable() {
        let look = Look::natural().with(Lut::default()).with(Custom::new("plain", PLAIN).unwrap());
        let link = link::write(&look.into()).unwrap();
        let json = format!(
            r#"{{ "version": 1, "link": "{link}", "open": 3, "image": {{ "name": "photo.png", "key": "b" }}, "cards": [
            {{ "origin": {{ "strength": [0.5], "kernel": "gaussian" }}, "consent": "given" }},
            {{ "origin": {{}}, "consent": "given" }},
            {{ "origin": {{}}, "consent": "given", "file_name": "invert.cube", "table": {{ "name": "invert.cube", "key": "a" }} }},
            {{ "origin": {{}}, "consent": "awaited", "draft": "fn" }} ] }}"#
        );
        let bytes_of = |key: &str| (key == "a").then(|| INVERT.into());
        let (first, lost) = read(&json, bytes_of).unwrap();
        assert_eq!(lost, ["photo.png"]);
        let (second, _) = read(&write(&first).unwrap(), bytes_of).unwrap();
        for Document { work, open, .. } in [first, second] {
            let [bloom, _, lut, custom] = &work.cards[..] else { panic!("a card is missing") };
            let strength = bloom.effect.parameters().iter().find(|it| it.name == "strength").unwrap();
            assert_eq!(bloom.origin.value(strength), Value::Number(0.5));
            assert_eq!(lut.effect.get(), Some(&Lut::from_cube(INVERT).unwrap()));
            assert_eq!(
                (custom.text(), custom.consent, open),
                (Some("fn"), Consent::Awaited, Some(custom.id))
            );
            assert!(custom.fault().is_some());
        }
        assert!(read(&json.replace(r#""version": 1"#, r#""version": 2"#), bytes_of).is_err());
    }

    #[test]
    fn a_table_that_came_inside_a_look_is_kept_as_a_file() {
        let look = Look::default().with(Lut::from_cube(INVERT).unwrap());
        let document = Document::new(look.clone().into());
        let file = &document.work.cards[0].table.as_ref().unwrap().file;
        let (read, _) = read(&write(&document).unwrap(), |_| Some(file.bytes.to_vec())).unwrap();
        assert_eq!(read.work.look(), look);
    }
}
