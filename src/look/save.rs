//! Writes the look file, which `file.rs` reads.

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};

use super::Look;
use super::file::VERSION;
use super::kinds::Kind;
use crate::effect::{AnyEffect, Value};
use crate::error::{Error, Result};

impl Look {
    /// The text of a look file. It fails only for an effect of your own type that you have not
    /// [registered](Self::register), since that could not be loaded.
    pub fn to_json(&self) -> Result<String> {
        // One effect to a line.
        let mut lines = Vec::new();
        for entry in self.entries() {
            let line = serde_json::to_string(&entry);
            lines.push(line.map_err(|error| Error::Look { message: error.to_string() })?);
        }
        let effects = lines.join(",\n  ");
        Ok(format!("{{ \"version\": {VERSION}, \"effects\": [\n  {effects}\n] }}\n"))
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.effects
            .iter()
            .flat_map(|effect| (0..effect.forms.len()).map(move |place| Entry { effect, place }))
    }
}

impl Serialize for Look {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("version", &VERSION)?;
        map.serialize_entry("effects", &self.entries().collect::<Vec<_>>())?;
        map.end()
    }
}

/// One form of an effect, as a look file has it. The forms of a cross-fade follow each other there.
struct Entry<'a> {
    effect: &'a AnyEffect,
    place: usize,
}

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let (effect, form) = (self.effect, &self.effect.forms[self.place]);
        let kind = Kind::all().into_iter().find(|kind| kind.name == effect.kind());
        let Some(texts) = kind.and_then(|kind| (kind.texts)(form)) else {
            let problem = match kind {
                Some(_) => "another type is known by that name",
                None => "give its type to `Look::register`",
            };
            let message = format!("a look cannot hold this `{}`: {problem}", effect.kind());
            return Err(S::Error::custom(message));
        };
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("effect", effect.kind())?;
        if let (Some(label), 0) = (&effect.label, self.place) {
            map.serialize_entry("label", label)?;
        }

        // Every value is written, so that a later release's defaults cannot change the picture.
        let names = form.inner.parameters().iter().map(|parameter| parameter.name.as_str());
        let values = Values(names.zip(form.sanitized_values()).collect());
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
        let weight = effect.clamped_weight() * form.share;
        if weight < 1.0 {
            map.serialize_entry("weight", &weight)?;
        }
        if self.place > 0 {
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
