//! JSON as people type it: its commonest slips get a message that names them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value as Json};

pub(crate) fn parse(text: &str) -> Result<Json, String> {
    // Windows editors add a byte order mark.
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).map(|Strict(json)| json).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        // A string that runs past its line's end is reported at column 0 of the next.
        let (line, column) = if column == 0 && line > 1 { (line - 1, usize::MAX) } else { (line, column) };
        let line_text = text.split('\n').nth(line.saturating_sub(1)).unwrap_or_default();
        let at_fault = line_text.get(column.saturating_sub(1)..).and_then(|rest| rest.chars().next());
        let place = format!("line {line} column {column}");
        // A curly quote that should have ended a string is taken for part of it, and the fault shows later.
        let curly_quote = line_text.char_indices().find(|(at, sign)| *at < column && is_curly_quote(*sign));
        if let Some((_, quote)) = curly_quote.filter(|_| error.is_syntax() || error.is_eof()) {
            return format!(
                "line {line} has a curly quote, {quote}, where JSON takes only a straight one ({error})"
            );
        }
        match at_fault.filter(|_| error.is_syntax()) {
            Some('/' | '#') => format!("JSON has no comments: remove the one at {place}"),
            Some('\u{a0}' | '\u{202f}') => format!("the no-break space at {place} must be a plain space"),
            Some(other) if !other.is_ascii() => {
                format!("the character `{other}`, U+{:04X}, at {place} is no part of JSON", u32::from(other))
            }
            _ => error.to_string(),
        }
    })
}

/// Word processors and web pages put these in.
fn is_curly_quote(sign: char) -> bool {
    matches!(sign, '\u{2018}'..='\u{201f}')
}

/// Any JSON in which no object has a key twice. `serde_json` would keep the last value, and say nothing.
pub(crate) struct Strict(pub Json);

impl<'de> Deserialize<'de> for Strict {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(StrictVisitor).map(Self)
    }
}

/// Adds a key to an object, or says that it is there already.
pub(crate) fn insert_once(object: &mut Map<String, Json>, key: String, value: Json) -> Result<(), String> {
    let message = format!("`{key}` is given twice");
    object.insert(key, value).map_or(Ok(()), |_| Err(message))
}

struct StrictVisitor;

macro_rules! visit_as_it_is {
    ($($method:ident $type:ty),+) => {$(
        fn $method<E>(self, value: $type) -> Result<Json, E> {
            Ok(value.into())
        }
    )+};
}

impl<'de> Visitor<'de> for StrictVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a look")
    }

    visit_as_it_is!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_none<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Json, D::Error> {
        from.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        let mut elements = Vec::new();
        while let Some(Strict(element)) = list.next_element()? {
            elements.push(element);
        }
        Ok(elements.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json, A::Error> {
        let mut object = Map::new();
        while let Some((key, Strict(value))) = map.next_entry()? {
            insert_once(&mut object, key, value).map_err(A::Error::custom)?;
        }
        Ok(object.into())
    }
}
