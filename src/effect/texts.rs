//! Settings that are text, and so are no parameters.

use super::Effect;

/// An effect's settings that are text, such as its WGSL or a file's name, by their keys in a look file.
pub(crate) type Texts = Vec<(&'static str, String)>;

/// An effect that has more settings than its parameters.
#[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only look files use all of it"))]
pub(crate) trait HasTexts: Effect {
    const TEXT_KEYS: &'static [&'static str];

    /// `text` gives the text that is stored under a key, if any is.
    fn from_texts(text: &dyn Fn(&str) -> Option<String>) -> Result<Self, String>;
    fn texts(&self) -> Texts;
}
