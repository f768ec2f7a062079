//! An effect's stored parameters, in a look file or alone in a host's own config. Both are read by
//! [`set_all`], which takes every spelling that [`AnyEffect::set`] takes. `binary.rs` has the formats without names.

pub(crate) mod binary;
pub(crate) mod json;

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, VariantAccess, Visitor};
use serde_json::{Map, Value as Json};

use self::json::insert_once;
use super::{AnyEffect, Effect, Parameter, Value, nothing_stored};
use crate::error::{Error, Result};

/// Implements `Serialize` and `Deserialize` for a struct that `settings!` declares. If it has gained fields,
/// `$old_fields` is `Some` of how many it had at first.
macro_rules! stored {
    ($old_fields:expr; $(#[$meta:meta])* pub struct $type:ident = $kind:literal {
        $($(#[doc = $doc:literal])+ pub $field:ident: $field_type:ty = $default:expr $(, $range:expr)?;)+
    } $($presets:tt)*) => {
        const _: () = {
            $crate::effect::stored::binary::binary!($type { $($field)+ } $old_fields);

            impl serde::Serialize for $type {
                fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                    // JSON has no infinity or NaN.
                    let finite = $crate::effect::Settings::sanitized(self);
                    if to.is_human_readable() { write(&finite, FIELDS.len(), None, to) } else { write_binary(&finite, to) }
                }
            }

            impl<'de> serde::Deserialize<'de> for $type {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                    if !from.is_human_readable() {
                        return from.deserialize_struct(stringify!($type), FIELDS, BinaryReader);
                    }
                    let by_name = $crate::effect::stored::ByName(std::marker::PhantomData);
                    from.deserialize_struct(stringify!($type), FIELDS, by_name)
                }
            }
        };
    };
}
pub(crate) use stored;

/// Sets each stored value in turn. A preset goes first, so that the other values override it.
pub(crate) fn set_all(effect: &mut AnyEffect, stored: &Map<String, Json>) -> Result<()> {
    let mut stored: Vec<_> = stored.iter().collect();
    stored.sort_by_key(|(name, _)| *name != "preset");
    for &(name, json) in &stored {
        let parameter = effect.parameters().iter().find(|parameter| parameter.name == *name);
        let value = match (json, parameter) {
            (Json::Null, Some(parameter)) if parameter.words.contains(&"none") => "none".into(),
            // JSON writers put `null` for a number that is not finite.
            (Json::Null, Some(parameter)) => parameter.default.clone(),
            (Json::String(word), _) => Value::Word(word),
            // serde writes a variant that holds numbers as `{ "its name": numbers }`.
            (Json::Object(variant), Some(parameter)) if variant.len() == 1 => {
                let held = parameter.words.iter().find_map(|word| variant.get(*word));
                held.and_then(numbers).unwrap_or_default()[..].into()
            }
            // Anything that is not numbers becomes an empty list, which `set` refuses with a proper error.
            _ => numbers(json).unwrap_or_default()[..].into(),
        };
        if let Err(mut error) = effect.set(name, value) {
            // The error lists the valid names, and `preset` is one if the effect has any presets.
            if let Error::UnknownParameter { known, .. } = &mut error {
                known.extend(effect.presets().first().map(|_| "preset".into()));
            }
            return Err(error);
        }
    }
    // What was saved must load, whatever its values. Only an entry that has every number of every field can have been.
    let is_given_in_full = |parameter: &Parameter| {
        let json = stored.iter().find(|(name, _)| **name == parameter.name).map(|(_, json)| json);
        json.is_some_and(|json| parameter.count < 2 || !json.is_number())
    };
    if effect.parameters().iter().all(is_given_in_full) { Ok(()) } else { effect.main().inner.check_typed() }
}

/// A number, or nested lists of numbers, as one flat list. A `null` in a list becomes NaN.
fn numbers(json: &Json) -> Option<Vec<f32>> {
    let element = |json: &Json| if json.is_null() { Some(vec![f32::NAN]) } else { numbers(json) };
    match json {
        Json::Array(elements) => Some(elements.iter().map(element).collect::<Option<Vec<_>>>()?.concat()),
        _ => Some(vec![json.as_f64()? as f32]),
    }
}

/// Reads one effect's settings from any format that names its fields.
pub(crate) struct ByName<E>(pub PhantomData<E>);

impl<'de, E: Effect + Default> Visitor<'de> for ByName<E> {
    type Value = E;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the settings of {}", E::KIND)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<E, A::Error> {
        let (mut effect, mut stored) = (AnyEffect::from(nothing_stored::<E>()), Map::new());
        while let Some(name) = map.next_key_seed(Word::Key)? {
            let choice =
                effect.parameters().iter().find(|parameter| parameter.name == name && parameter.count == 0);
            // Formats such as RON write a choice as a bare name, and give it only when asked for an enum.
            let json = match choice {
                Some(choice) => Json::String(map.next_value_seed(Word::Choice(choice.words))?),
                None => map.next_value()?,
            };
            insert_once(&mut stored, name, json).map_err(de::Error::custom)?;
        }
        set_all(&mut effect, &stored).map_err(de::Error::custom)?;
        Ok(effect.get().cloned().unwrap_or_default())
    }
}

/// Reads a bare name as text.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Key,
    Choice(&'static [&'static str]),
}

impl<'de> DeserializeSeed<'de> for Word {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<String, D::Error> {
        match self {
            Self::Key => from.deserialize_identifier(self),
            Self::Choice(words) => from.deserialize_enum("choice", words, self),
        }
    }
}

impl<'de> Visitor<'de> for Word {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E>(self, word: &str) -> std::result::Result<String, E> {
        Ok(word.into())
    }

    fn visit_bytes<E>(self, word: &[u8]) -> std::result::Result<String, E> {
        Ok(String::from_utf8_lossy(word).into())
    }

    /// A binary format may give a field's place instead of its name.
    fn visit_u64<E>(self, place: u64) -> std::result::Result<String, E> {
        Ok(place.to_string())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, choice: A) -> std::result::Result<String, A::Error> {
        let (word, variant) = choice.variant_seed(Self::Key)?;
        variant.unit_variant().map(|()| word)
    }
}
