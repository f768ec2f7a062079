//! Settings in a config file. A file takes every spelling that `set` takes.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, VariantAccess, Visitor};
use serde_json::Value as Json;

use super::{Parameter, Settings, Value, find};
use crate::error::Result;

/// Implements `Serialize` and `Deserialize` for a struct that `settings!` declares.
macro_rules! stored {
    ($(#[$meta:meta])* pub struct $type:ident = $kind:literal {
        $($(#[doc = $doc:literal])+ pub $field:ident: $field_type:ty = $default:expr $(, $range:expr)?;)+
    } $($presets:tt)*) => {
        const _: () = {
            type Outer = $type;
            const _: () = {
                /// The fields in order, which is all that a binary format holds.
                #[derive(serde::Serialize, serde::Deserialize)]
                #[serde(remote = "Outer")]
                struct $type {
                    $($field: $field_type,)+
                }

                impl serde::Serialize for Outer {
                    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                        // JSON has no infinity or NaN.
                        $type::serialize(&$crate::effect::Settings::sanitized(self), serializer)
                    }
                }

                impl<'de> serde::Deserialize<'de> for Outer {
                    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                        if !from.is_human_readable() {
                            return $type::deserialize(from);
                        }
                        let by_name = $crate::effect::stored::ByName(std::marker::PhantomData);
                        from.deserialize_struct(stringify!($type), &[$(stringify!($field)),+], by_name)
                    }
                }
            };
        };
    };
}
pub(crate) use stored;

/// Gives `set` each stored value in turn. A preset goes first, so that the others change it.
pub(crate) fn apply<'a>(
    stored: impl IntoIterator<Item = (&'a String, &'a Json)>,
    parameters: &[Parameter],
    mut set: impl FnMut(&str, Value<'_>) -> Result<()>,
) -> Result<()> {
    let mut stored: Vec<_> = stored.into_iter().collect();
    stored.sort_by_key(|(name, _)| *name != "preset");
    for (name, json) in stored {
        let parameter = parameters.iter().find(|parameter| parameter.name == *name);
        let value = match (json, parameter) {
            (Json::Null, Some(parameter)) if parameter.words.contains(&"none") => "none".into(),
            // JSON writers put this for a number that is not finite.
            (Json::Null, Some(parameter)) => parameter.default.clone(),
            (Json::String(word), _) => Value::Word(word),
            (Json::Object(tagged), _) if tagged.len() == 1 => {
                numbers(&json["luminance"]).unwrap_or_default()[..].into()
            }
            _ => numbers(json).unwrap_or_default()[..].into(),
        };
        set(name, value)?;
    }
    Ok(())
}

fn numbers(json: &Json) -> Option<Vec<f32>> {
    let element = |json: &Json| if json.is_null() { Some(vec![f32::NAN]) } else { numbers(json) };
    match json {
        Json::Array(elements) => Some(elements.iter().map(element).collect::<Option<Vec<_>>>()?.concat()),
        _ => Some(vec![json.as_f64()? as f32]),
    }
}

pub(crate) struct ByName<S>(pub PhantomData<S>);

impl<'de, S: Settings + Default> Visitor<'de> for ByName<S> {
    type Value = S;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the settings of {}", S::KIND)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<S, A::Error> {
        let (mut settings, mut stored) = (S::default(), Vec::new());
        let parameters = settings.parameters().to_vec();
        while let Some(name) = map.next_key_seed(Word::Key)? {
            let words = match find(S::KIND, &parameters, &name) {
                Ok(index) => Some(&parameters[index]).filter(|it| it.count == 0).map(|it| it.words),
                Err(_) if name == "preset" => None,
                Err(unknown) => return Err(de::Error::custom(unknown)),
            };
            // Formats such as RON write a choice as a bare name, and give it only when asked for an enum.
            let json = match words {
                Some(words) => Json::String(map.next_value_seed(Word::Choice(words))?),
                None => map.next_value()?,
            };
            stored.push((name, json));
        }
        let stored = stored.iter().map(|(name, json)| (name, json));
        apply(stored, &parameters, |name, value| settings.set_by_name(name, &value))
            .map_err(de::Error::custom)?;
        Ok(settings)
    }
}

#[derive(Clone, Copy)]
enum Word {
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

    fn visit_enum<A: EnumAccess<'de>>(self, choice: A) -> std::result::Result<String, A::Error> {
        let (word, variant) = choice.variant_seed(Self::Key)?;
        variant.unit_variant().map(|()| word)
    }
}
