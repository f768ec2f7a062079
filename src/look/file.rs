//! The look file. It is a stored format: whatever a release has written, every later one reads.

use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value as Json};

use super::Look;
use crate::effect::stored::apply;
use crate::error::{Error, Result};
use crate::{AnyEffect, Custom, Lut, Value};

const VERSION: u32 = 1;

impl Look {
    /// The text of a look file. It fails only for an effect of your own type, which could not be loaded.
    pub fn to_json(&self) -> Result<String> {
        let lines: serde_json::Result<Vec<_>> =
            self.effects.iter().map(|it| serde_json::to_string(&Entry(it))).collect();
        let effects = lines.map_err(|error| Error::Look { message: error.to_string() })?.join(",\n  ");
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

type Read<T> = std::result::Result<T, String>;

fn read(json: Json) -> Read<Look> {
    let mut file = object(json, "a look")?;
    // Some tools write every number with a point.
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
    let placed = |(index, json)| read_effect(json).map_err(|message| format!("effects[{index}]: {message}"));
    Ok(Look { effects: effects.into_iter().enumerate().map(placed).collect::<Read<_>>()? })
}

fn read_effect(json: Json) -> Read<AnyEffect> {
    let mut entry = object(json, "an effect")?;
    let (enabled, weight) = (take(&mut entry, "enabled")?, take(&mut entry, "weight")?);
    let cross_fades = take(&mut entry, "cross_fades")?.unwrap_or(false);
    let kind: String = take(&mut entry, "effect")?.ok_or("`effect` is missing")?;
    let mut effect = if kind == "custom" {
        let name: String = take(&mut entry, "name")?.unwrap_or(kind);
        let wgsl: String = take(&mut entry, "wgsl")?.ok_or("`wgsl` is missing")?;
        let params = take(&mut entry, "params")?.unwrap_or_default();
        if let Some(name) = std::mem::replace(&mut entry, params).keys().next() {
            return Err(format!(
                "a custom effect has no `{name}`; it has: name, wgsl, params, enabled, weight"
            ));
        }
        Custom::new(&name, &wgsl).map_err(|error| error.to_string())?.into()
    } else {
        let built_in = AnyEffect::built_in();
        let kinds = built_in.iter().map(AnyEffect::kind).collect::<Vec<_>>().join(", ");
        let found = built_in.into_iter().find(|effect| effect.kind() == kind);
        found.ok_or_else(|| format!("there is no effect `{kind}`; there are: {kinds}, custom"))?
    };
    if let Some(lut) = effect.get_mut::<Lut>() {
        if let Some(text) = take::<String>(&mut entry, "cube")? {
            *lut = Lut::from_cube(&text).map_err(|error| error.to_string())?;
        }
        lut.file = take(&mut entry, "file")?;
    }
    let parameters = effect.parameters().to_vec();
    if let Err(mut error) = apply(&entry, &parameters, |name, value| effect.set(name, value)) {
        if let Error::UnknownParameter { known, .. } = &mut error {
            let own: &[_] = if effect.kind() == "lut" { &["file", "cube"] } else { &[] };
            let preset = effect.presets().first().map(|_| &"preset");
            known.extend(own.iter().chain(preset).chain(&["enabled", "weight"]).map(ToString::to_string));
        }
        return Err(error.to_string());
    }
    Ok(AnyEffect { enabled: enabled.unwrap_or(true), weight: weight.unwrap_or(1.0), cross_fades, ..effect })
}

fn object(json: Json, what: &str) -> Read<Map<String, Json>> {
    let Json::Object(object) = json else { return Err(format!("{what} must be an object, in braces")) };
    Ok(object)
}

fn take<T: de::DeserializeOwned>(entry: &mut Map<String, Json>, name: &str) -> Read<Option<T>> {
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

struct Entry<'a>(&'a AnyEffect);

impl Serialize for Entry<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(effect) = *self;
        // Every value is written, so that a later release's defaults cannot change the picture.
        let names = effect.parameters().iter().map(|parameter| parameter.name.as_str());
        let values = Values(names.zip(effect.inner.sanitized_values()).collect());
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("effect", effect.kind())?;
        if let Some(custom) = effect.get::<Custom>() {
            map.serialize_entry("name", effect.name())?;
            map.serialize_entry("wgsl", custom.wgsl())?;
            map.serialize_entry("params", &values)?;
        } else if AnyEffect::built_in().iter().any(|known| known.kind() == effect.kind()) {
            values.write(&mut map)?;
        } else {
            return Err(S::Error::custom(format!("`{}` is not a built-in or custom effect", effect.kind())));
        }
        match effect.get::<Lut>() {
            Some(Lut { file: Some(file), .. }) => map.serialize_entry("file", file)?,
            Some(lut) if !lut.is_empty() => map.serialize_entry("cube", &lut.to_cube())?,
            _ => {}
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
