//! The look file. It is a stored format: whatever a release has written, every later one reads.

use std::collections::HashMap;

use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value as Json};

use super::Look;
use super::kinds::Kind;
use super::stored::set_all;
use crate::error::{Error, Result};
use crate::{AnyEffect, Value};

const VERSION: u32 = 1;

impl Look {
    /// The text of a look file. It fails only for an effect of your own type that you have not
    /// [registered](Self::register), since that could not be loaded.
    pub fn to_json(&self) -> Result<String> {
        // One effect to a line.
        let mut lines = Vec::new();
        for effect in &self.effects {
            let line = serde_json::to_string(&Entry(effect));
            lines.push(line.map_err(|error| Error::Look { message: error.to_string() })?);
        }
        let effects = lines.join(",\n  ");
        Ok(format!("{{ \"version\": {VERSION}, \"effects\": [\n  {effects}\n] }}\n"))
    }
}

/// Reads a look file. If it names any LUT files, call [`Look::load_luts`] next.
impl std::str::FromStr for Look {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Windows editors add a byte order mark.
        let json = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        json.map_err(|error| error.to_string()).and_then(read).map_err(|message| Error::Look { message })
    }
}

impl<'de> Deserialize<'de> for Look {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        read(Json::deserialize(from)?).map_err(de::Error::custom)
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
    let effects = file.remove("effects");
    if let Some(name) = file.keys().next() {
        return Err(format!("a look has no `{name}`; it has: version, effects"));
    }
    let Some(Json::Array(effects)) = effects else { return Err("`effects` must be a list".into()) };
    let mut look = Look::default();
    for (index, json) in effects.into_iter().enumerate() {
        look.effects.push(read_effect(json).map_err(|message| format!("effects[{index}]: {message}"))?);
    }
    Ok(look)
}

fn read_effect(json: Json) -> Parsed<AnyEffect> {
    let mut entry = object(json, "an effect")?;
    let (enabled, weight) = (take(&mut entry, "enabled")?, take(&mut entry, "weight")?);
    let cross_fades = take(&mut entry, "cross_fades")?.unwrap_or(false);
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
    let mut effect = (kind.load)(&|key| texts.get(key).cloned())?;
    // Every key that is left is a parameter. Those of a user's effect are nested under `params`.
    let nested: Map<_, _> = take(&mut entry, "params")?.unwrap_or_default();
    entry.extend(nested);
    if let Err(mut error) = set_all(&mut effect, &entry) {
        if let Error::UnknownParameter { known, .. } = &mut error {
            known.extend(kind.text_keys.iter().chain(&["enabled", "weight"]).map(ToString::to_string));
        }
        return Err(error.to_string());
    }
    effect.enabled = enabled.unwrap_or(true);
    effect.weight = weight.unwrap_or(1.0);
    effect.cross_fades = cross_fades;
    Ok(effect)
}

fn object(json: Json, what: &str) -> Parsed<Map<String, Json>> {
    let Json::Object(object) = json else { return Err(format!("{what} must be an object, in braces")) };
    Ok(object)
}

/// Removes a key from the entry, and reads its value if it had one.
fn take<T: de::DeserializeOwned>(entry: &mut Map<String, Json>, name: &str) -> Parsed<Option<T>> {
    entry.remove(name).map(serde_json::from_value).transpose().map_err(|error| format!("`{name}`: {error}"))
}

impl Serialize for Look {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("version", &VERSION)?;
        map.serialize_entry("effects", &self.effects.iter().map(Entry).collect::<Vec<_>>())?;
        map.end()
    }
}

/// One effect, as a look file has it.
struct Entry<'a>(&'a AnyEffect);

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(effect) = *self;
        let kind = Kind::all().into_iter().find(|kind| kind.name == effect.kind());
        let Some(texts) = kind.and_then(|kind| (kind.texts)(effect)) else {
            let problem = match kind {
                Some(_) => "another type is known by that name",
                None => "give its type to `Look::register`",
            };
            let message = format!("a look cannot hold this `{}`: {problem}", effect.kind());
            return Err(S::Error::custom(message));
        };
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("effect", effect.kind())?;

        // Every value is written, so that a later release's defaults cannot change the picture.
        let names = effect.parameters().iter().map(|parameter| parameter.name.as_str());
        let values = Values(names.zip(effect.sanitized_values()).collect());
        let is_built_in = Kind::is_built_in(effect);
        if is_built_in {
            values.write(&mut map)?;
        }
        for (key, text) in &texts {
            map.serialize_entry(key, text)?;
        }
        // A user's parameters are nested, since one may have the name of one of the file's own keys, such
        // as `weight`.
        if !is_built_in {
            map.serialize_entry("params", &values)?;
        }
        if !effect.enabled {
            map.serialize_entry("enabled", &false)?;
        }
        if effect.weight < 1.0 {
            map.serialize_entry("weight", &effect.weight.max(0.0))?;
        }
        if effect.cross_fades {
            map.serialize_entry("cross_fades", &true)?;
        }
        map.end()
    }
}

/// An effect's parameters, by name.
struct Values<'a>(Vec<(&'a str, Value<'static>)>);

impl Values<'_> {
    fn write<M: SerializeMap>(&self, map: &mut M) -> std::result::Result<(), M::Error> {
        self.0.iter().try_for_each(|(name, value)| match value {
            Value::Word(word) => map.serialize_entry(name, word),
            Value::Number(number) => map.serialize_entry(name, number),
            _ => map.serialize_entry(name, value.numbers()),
        })
    }
}

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        self.write(&mut map)?;
        map.end()
    }
}
