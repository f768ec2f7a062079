//! Reads the look file. It is a stored format: whatever a release has written, every later one reads.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value as Json};

use super::kinds::Kind;
use super::{Look, identities};
use crate::effect::AnyEffect;
use crate::effect::stored::json::{self, Strict, insert_once};
use crate::effect::stored::set_all;
use crate::error::{Error, Result};

pub(super) const VERSION: u32 = 1;

/// Reads a look file. If it names other files, call [`Look::load_luts`] and [`Look::load_wgsl`] next.
impl std::str::FromStr for Look {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        json::parse(text).and_then(read).map_err(|message| Error::Look { message })
    }
}

impl<'de> Deserialize<'de> for Look {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        read(Strict::deserialize(from)?.0).map_err(de::Error::custom)
    }
}

/// The error is the message for an [`Error::Look`].
type Parsed<T> = std::result::Result<T, String>;

fn read(json: Json) -> Parsed<Look> {
    let mut file = object(json, "a look")?;
    // The version is read as a float, because some tools write 1 as 1.0.
    match file.remove("version").map(|version| version.as_f64()) {
        None => {}
        Some(Some(version)) if version == f64::from(VERSION) => {}
        Some(Some(later)) if later > f64::from(VERSION) => {
            return Err(format!(
                "it is version {later}, and this wgpu-bloom reads up to {VERSION}: update the crate"
            ));
        }
        Some(_) => return Err(format!("`version` must be the number {VERSION}")),
    }
    let start = take::<String>(&mut file, "from")?.map(|name| {
        Look::ready_made(&name).ok_or(format!(
            "`from` is `{name}`, and takes one of: arcade, vector, vivid, natural, cinema, retro"
        ))
    });
    let (start, effects) = (start.transpose()?, file.remove("effects"));
    if let Some(name) = file.keys().next() {
        return Err(format!("a look has no `{name}`; it has: version, from, effects"));
    }
    let entries = match effects {
        Some(Json::Array(entries)) => entries,
        None if start.is_some() => Vec::new(),
        _ => return Err("`effects` must be a list".into()),
    };
    let mut effects = Vec::new();
    for (index, json) in entries.into_iter().enumerate() {
        read_entry(json, &mut effects, start.as_ref())
            .map_err(|message| format!("effects[{index}]: {message}"))?;
    }
    Ok(match start {
        Some(start) => put_into(start, effects),
        None => Look { effects },
    })
}

/// Reads one entry, and adds it to the `effects` before it. The file starts from the look `start`, if from any.
fn read_entry(json: Json, effects: &mut Vec<AnyEffect>, start: Option<&Look>) -> Parsed<()> {
    let mut entry = object(json, "an effect")?;
    let (enabled, weight) = (take(&mut entry, "enabled")?, take(&mut entry, "weight")?);
    let cross_fades = take(&mut entry, "cross_fades")?.unwrap_or(false);
    let label = take(&mut entry, "label")?;
    let name: String = take(&mut entry, "effect")?.ok_or("`effect` is missing")?;
    let kinds = Kind::all();
    let Some(kind) = kinds.iter().find(|kind| kind.name == name) else {
        let names: Vec<_> = kinds.iter().map(|kind| kind.name).collect();
        return Err(format!("there is no effect `{name}`; there are: {}", names.join(", ")));
    };

    let mut texts = HashMap::new();
    for key in kind.text_keys {
        if let Some(text) = take::<String>(&mut entry, key)? {
            texts.insert(*key, text);
        }
    }
    let mut effect = AnyEffect { label, ..(kind.load)(&|key| texts.get(key).cloned())? };
    if let Some(start) = start
        && let Some(place) = place_in(start, effects, &effect)
    {
        effect = start.effects[place].clone();
    }

    // Every key that is left is a parameter. Those of a user's effect are nested under `params`.
    for (name, value) in take::<Map<_, _>>(&mut entry, "params")?.unwrap_or_default() {
        insert_once(&mut entry, name, value)?;
    }
    if let Err(mut error) = set_all(&mut effect, &entry) {
        if let Error::UnknownParameter { known, .. } = &mut error {
            known.extend(
                kind.text_keys.iter().chain(&["label", "enabled", "weight"]).map(ToString::to_string),
            );
        }
        return Err(error.to_string());
    }
    effect.enabled = enabled.unwrap_or(true);
    effect.weight = weight.unwrap_or(1.0);

    match effects.last_mut().filter(|last| cross_fades && last.rust_type() == effect.rust_type()) {
        Some(last) => join_forms(last, effect),
        None => effects.push(effect),
    }
    Ok(())
}

/// Makes one cross-fading effect of two entries. In the file, each has a switch and a weight of its own.
fn join_forms(first: &mut AnyEffect, mut second: AnyEffect) {
    let enabled = first.enabled || second.enabled;
    for entry in [&mut *first, &mut second] {
        let weight = if entry.enabled == enabled { entry.clamped_weight() } else { 0.0 };
        entry.forms.iter_mut().for_each(|form| form.share *= weight);
    }
    first.forms.append(&mut second.forms);
    (first.enabled, first.weight) = (enabled, 1.0);
}

/// The place in `start` of the effect that `effect` is the same as, when it follows `earlier` in a file.
fn place_in(start: &Look, earlier: &[AnyEffect], effect: &AnyEffect) -> Option<usize> {
    let identity = identities(earlier.iter().chain([effect])).pop()?;
    identities(&start.effects).iter().position(|other| *other == identity)
}

/// Each effect takes the place of the same one in `start`. A new one goes where a camera has it, or else last.
fn put_into(start: Look, effects: Vec<AnyEffect>) -> Look {
    let (mut look, mut new) = (start.clone(), Vec::new());
    for (index, effect) in effects.iter().enumerate() {
        match place_in(&start, &effects[..index], effect) {
            Some(place) => look.effects[place] = effect.clone(),
            None => new.push(effect.clone()),
        }
    }
    new.into_iter().fold(look, Look::placing)
}

fn object(json: Json, what: &str) -> Parsed<Map<String, Json>> {
    let Json::Object(object) = json else { return Err(format!("{what} must be an object, in braces")) };
    Ok(object)
}

/// Removes a key from the entry, and reads its value if it had one.
fn take<T: de::DeserializeOwned>(entry: &mut Map<String, Json>, name: &str) -> Parsed<Option<T>> {
    entry.remove(name).map(serde_json::from_value).transpose().map_err(|error| format!("`{name}`: {error}"))
}
