//! What a threshold is compared with.

use crate::effect::{Field, Value, parse};
use crate::error::{Error, Result};

/// How bright a colour counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Metric {
    /// Its largest channel, so that pure blue glows as readily as white.
    #[default]
    Brightest,
    /// Its channels, weighted and summed.
    Luminance([f32; 3]),
}

impl Metric {
    /// Luminance for Rec. 709 and sRGB primaries.
    pub const REC_709: Self = Self::Luminance([0.2126, 0.7152, 0.0722]);
    /// Luminance for Display P3 primaries.
    pub const DISPLAY_P3: Self = Self::Luminance([0.2290, 0.6917, 0.0793]);
    /// Luminance for Rec. 2020 primaries.
    pub const REC_2020: Self = Self::Luminance([0.2627, 0.6780, 0.0593]);

    /// The metrics that have a name, in the order of `Field::WORDS` below.
    const NAMED: [Self; 4] = [Self::Brightest, Self::REC_709, Self::DISPLAY_P3, Self::REC_2020];

    pub(super) fn weights(self) -> [f32; 3] {
        match self {
            Self::Brightest => [0.0; 3],
            Self::Luminance(weights) => weights,
        }
    }
}

impl Field for Metric {
    const COUNT: usize = 3;
    const WORDS: &'static [&'static str] = &["brightest", "luminance", "display-p3", "rec-2020"];

    fn to_value(&self) -> Value<'static> {
        let index = Self::NAMED.iter().position(|named| named == self);
        index.map_or(self.weights().into(), |index| Self::WORDS[index].into())
    }

    fn from_value(value: &Value<'_>) -> Option<Self> {
        let index = Self::WORDS.iter().position(|word| *value == Value::Word(word));
        index.map(|index| Self::NAMED[index]).or_else(|| Field::from_value(value).map(Self::Luminance))
    }
}

impl std::str::FromStr for Metric {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        parse("Metric", word)
    }
}
