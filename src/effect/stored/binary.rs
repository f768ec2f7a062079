//! An effect's settings in a binary format, such as postcard's, which may hold neither names nor a length.
//!
//! Version 1 is the fields in order. A reader could not tell if a field were added to that list. So when a newer
//! field is not at the value that its absence stands for, version 2 is written: the same list with a NaN in it, which version 1 never has,
//! and then all the settings as JSON text.

use serde::de::{DeserializeOwned, Error};

use crate::effect::{Effect, Settings, Value, nothing_stored};

/// What a format with names calls version 2's text.
pub(crate) const TEXT_FIELD: &str = "json";

/// Implements both versions for a struct that `settings!` declares. Version 1 has its first `$count` fields,
/// or all of them if that is `None`.
macro_rules! binary {
    ($type:ident { $($field:ident)+ } $count:expr) => {
        use serde::ser::{Error as _, SerializeStruct};
        use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
        use $crate::effect::stored::binary::{TEXT_FIELD, from_text, is_version_2, version_2_mark};

        const FIELDS: &[&str] = &[$(stringify!($field)),+];
        const VERSION_1_FIELDS: usize = match $count {
            Some(count) => count,
            None => FIELDS.len(),
        };

        /// Writes the first `count` fields, and then any `text`.
        fn write<S: serde::Serializer>(
            settings: &$type,
            count: usize,
            text: Option<String>,
            to: S,
        ) -> std::result::Result<S::Ok, S::Error> {
            let mut fields = to.serialize_struct(stringify!($type), count + usize::from(text.is_some()))?;
            $(if FIELDS[..count].contains(&stringify!($field)) {
                fields.serialize_field(stringify!($field), &settings.$field)?;
            })+
            if let Some(text) = text {
                fields.serialize_field(TEXT_FIELD, &text)?;
            }
            fields.end()
        }

        fn write_binary<S: serde::Serializer>(settings: &$type, to: S) -> std::result::Result<S::Ok, S::Error> {
            let Some(mark) = version_2_mark(settings, VERSION_1_FIELDS) else { return write(settings, VERSION_1_FIELDS, None, to) };
            write(&mark, VERSION_1_FIELDS, Some(serde_json::to_string(settings).map_err(S::Error::custom)?), to)
        }

        struct BinaryReader;

        impl<'de> Visitor<'de> for BinaryReader {
            type Value = $type;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(concat!("the settings of ", stringify!($type)))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<$type, A::Error> {
                let mut settings: $type = $crate::effect::nothing_stored();
                $(if FIELDS[..VERSION_1_FIELDS].contains(&stringify!($field)) {
                    settings.$field = list.next_element()?.ok_or_else(|| A::Error::missing_field(stringify!($field)))?;
                })+
                if !is_version_2(&settings, VERSION_1_FIELDS) {
                    return Ok(settings);
                }
                from_text(list.next_element()?.ok_or_else(|| A::Error::missing_field(TEXT_FIELD))?)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<$type, A::Error> {
                let mut settings: $type = $crate::effect::nothing_stored();
                while let Some(key) = map.next_key_seed($crate::effect::stored::Word::Key)? {
                    // Some formats give a field's place, and not its name.
                    let by_place = |place: usize| FIELDS[..VERSION_1_FIELDS].get(place).copied().unwrap_or(TEXT_FIELD);
                    match key.parse().map_or(&*key, |place| by_place(place)) {
                        $(stringify!($field) => settings.$field = map.next_value()?,)+
                        TEXT_FIELD => settings = from_text(map.next_value()?)?,
                        _ => _ = map.next_value::<serde::de::IgnoredAny>()?,
                    }
                }
                Ok(settings)
            }
        }
    };
}
pub(crate) use binary;

/// The list that version 2 starts with. `None` if the first `version_1_fields` fields say all there is to say.
pub(crate) fn version_2_mark<E: Effect + Default>(settings: &E, version_1_fields: usize) -> Option<E> {
    let mut mark: E = nothing_stored();
    if settings.values()[version_1_fields..] == mark.values()[version_1_fields..] {
        return None;
    }
    for (place, parameter) in settings.parameters().iter().enumerate() {
        if parameter.count == 1 {
            mark.put(place, Value::Number(f32::NAN));
        }
    }
    Some(mark)
}

pub(crate) fn is_version_2(settings: &impl Settings, version_1_fields: usize) -> bool {
    let values = settings.values();
    values.len() > version_1_fields && values.iter().flat_map(Value::numbers).any(|number| number.is_nan())
}

pub(crate) fn from_text<T: DeserializeOwned, E: Error>(text: String) -> Result<T, E> {
    serde_json::from_str(&text).map_err(E::custom)
}
