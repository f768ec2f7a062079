//! The values that an effect started from: its look's, or those of the preset last chosen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wgpu_bloom::{AnyEffect, Parameter, Value};

/// It leaves out what is at its default, since editing a custom effect's WGSL can change that.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin(BTreeMap<String, Start>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Start {
    Word(String),
    Numbers(Vec<f32>),
}

impl Origin {
    pub fn of(effect: &AnyEffect) -> Self {
        let start = |parameter: &Parameter| {
            let start =
                match effect.value(&parameter.name).ok().filter(|value| *value != parameter.default)? {
                    Value::Word(word) => Start::Word(word.into()),
                    value => Start::Numbers(value.numbers().into()),
                };
            Some((parameter.name.clone(), start))
        };
        Self(effect.parameters().iter().filter_map(start).collect())
    }

    pub fn value(&self, parameter: &Parameter) -> Value<'static> {
        let value = self.0.get(&parameter.name).and_then(|start| match start {
            Start::Word(word) => {
                parameter.words.iter().find(|known| *known == word).map(|word| Value::Word(word))
            }
            Start::Numbers(numbers) => (numbers.len() == parameter.count).then(|| numbers[..].into()),
        });
        value.unwrap_or_else(|| parameter.default.clone())
    }
}
