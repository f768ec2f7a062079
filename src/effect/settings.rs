//! An effect states its fields once. Reading and setting them by name follows from that.

use std::ops::RangeInclusive;

use super::{Args, Effect, HUGE, Value};
use crate::error::{Error, Result};

/// One of an effect's parameters: what a console or a slider needs to know of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name of its field.
    pub name: String,
    /// What it does, in a sentence or two.
    pub help: String,
    /// How many numbers it takes: 1, or 3 for a colour, or 16 for a `mat4x4`. A choice takes none.
    pub count: usize,
    /// The words that it takes instead: a choice's options, or `"none"`.
    pub words: &'static [&'static str],
    /// Whether its numbers are integers.
    pub is_whole: bool,
    /// What it starts as.
    pub default: Value<'static>,
    /// The numbers that are useful. Others are accepted too.
    pub range: RangeInclusive<f32>,
}

impl Parameter {
    /// `value` as one of this parameter's words, or as exactly its count of numbers.
    pub(crate) fn accept(&self, value: &Value<'_>) -> Result<Value<'static>> {
        let value = match *value {
            Value::Word(word) => match self.words.iter().find(|known| **known == word) {
                Some(known) => return Ok(Value::Word(known)),
                None => &match hex_color(word).filter(|_| self.count == 3) {
                    Some(color) => color.into(),
                    None => word.parse().map_or(Value::Word(word), Value::Number),
                },
            },
            _ => value,
        };
        let numbers = match (value.numbers(), self.count) {
            (&[number], 1..) => return Ok(vec![number; self.count][..].into()),
            (numbers, count @ 1..) if numbers.len() == count => return Ok(numbers.into()),
            (_, 0) => None,
            (_, 1) => Some("a number".into()),
            (_, 3) => Some("one number, or 3, or a colour such as \"#ff8000\"".into()),
            (_, count) => Some(format!("one number, or {count}")),
        };
        let words = self.words.first().map(|_| format!("one of: {}", self.words.join(", ")));
        let expected = numbers.into_iter().chain(words).collect::<Vec<_>>().join(", or ");
        Err(Error::WrongValue { name: self.name.clone(), expected })
    }
}

/// The linear light of an sRGB colour as an image editor shows it: `"#ff8000"`, `"ff8000"` or `"#f80"`.
pub(super) fn hex_color(word: &str) -> Option<[f32; 3]> {
    let digits = word.strip_prefix('#').unwrap_or(word);
    let digits: Vec<_> = digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let rgb = match digits[..] {
        [red, green, blue] if word.starts_with('#') => (red << 16 | green << 8 | blue) * 0x11,
        [_, _, _, _, _, _] => digits.iter().fold(0, |rgb, digit| rgb << 4 | digit),
        _ => return None,
    };
    Some(crate::lighting::emission(rgb, 1.0))
}

/// An effect's parameters, by their place in a list.
pub trait Settings: Clone + 'static {
    /// The effect's type, in lower case with hyphens.
    const KIND: &'static str;

    /// What the name `"preset"` can be set to.
    const PRESETS: &'static [(&'static str, Self)] = &[];

    /// What error messages call it.
    fn name(&self) -> &str {
        Self::KIND
    }

    /// Its parameters.
    fn parameters(&self) -> &[Parameter];

    /// Each parameter's value.
    fn values(&self) -> Vec<Value<'static>>;

    /// Sets one parameter, to a value that it takes.
    fn put(&mut self, index: usize, value: Value<'static>);

    /// For an effect that holds more than its parameters, such as a table: whether another holds the same.
    /// If not, a blend cross-fades between the two.
    fn has_same_data(&self, _other: &Self) -> bool {
        true
    }

    /// Sets a parameter by name, or all of them from a `"preset"`.
    fn set_by_name(&mut self, name: &str, value: &Value<'_>) -> Result<()> {
        if name == "preset" && !Self::PRESETS.is_empty() {
            let Some((_, preset)) = Self::PRESETS.iter().find(|(word, _)| *value == Value::Word(word)) else {
                let words: Vec<_> = Self::PRESETS.iter().map(|(word, _)| *word).collect();
                return Err(Error::WrongValue {
                    name: name.into(),
                    expected: format!("one of: {}", words.join(", ")),
                });
            };
            *self = preset.clone();
            return Ok(());
        }
        let index = find(self.name(), self.parameters(), name)?;
        self.put(index, self.parameters()[index].accept(value)?);
        Ok(())
    }

    /// Each parameter as the argument of that name. A word becomes its place among the words.
    fn args(&self) -> Args {
        let mut args = Args::new();
        for (parameter, value) in self.parameters().iter().zip(self.values()) {
            args = match parameter.words.iter().position(|word| value == Value::Word(word)) {
                Some(place) => args.value(parameter.name.clone(), place as u32),
                None => args.value(parameter.name.clone(), sanitize(&value, &parameter.default)),
            };
        }
        args
    }

    /// A copy with every number finite. A NaN becomes its parameter's default.
    fn sanitized(&self) -> Self {
        let mut copy = self.clone();
        for (index, (parameter, value)) in self.parameters().iter().zip(self.values()).enumerate() {
            copy.put(index, sanitize(&value, &parameter.default));
        }
        copy
    }
}

pub(super) fn sanitize(value: &Value<'static>, default: &Value<'static>) -> Value<'static> {
    match (value.numbers(), default.numbers()) {
        ([], _) => value.clone(),
        (numbers, []) if numbers.iter().any(|number| number.is_nan()) => default.clone(),
        (numbers, defaults) => {
            let each = |(index, number): (usize, &f32)| {
                if number.is_nan() { defaults[index] } else { number.clamp(-HUGE, HUGE) }
            };
            numbers.iter().enumerate().map(each).collect::<Vec<_>>()[..].into()
        }
    }
}

/// The settings that a file with none of an effect's fields stands for.
pub(crate) fn nothing_stored<E: Effect + Default>() -> E {
    let mut effect = E::default();
    effect.before_loading();
    effect
}

/// The place of the parameter called `name`, or an error that lists the names.
pub(crate) fn find(effect: &str, parameters: &[Parameter], name: &str) -> Result<usize> {
    parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| Error::UnknownParameter {
        effect: effect.into(),
        name: name.into(),
        known: parameters.iter().map(|parameter| parameter.name.clone()).collect(),
    })
}

/// The type of a settings struct's field.
pub trait Field: Sized {
    /// As [`Parameter::count`].
    const COUNT: usize;
    /// As [`Parameter::words`].
    const WORDS: &'static [&'static str] = &[];
    /// As [`Parameter::is_whole`].
    const IS_WHOLE: bool = false;

    /// As [`Settings::values`] gives it.
    fn to_value(&self) -> Value<'static>;
    /// From a word of `WORDS`, or from `COUNT` numbers.
    fn from_value(value: &Value<'_>) -> Option<Self>;

    /// Describes a field of this type. Its help is the first paragraph of `doc`.
    fn parameter(name: &str, doc: &str, default: Self, range: Option<RangeInclusive<f32>>) -> Parameter {
        let help =
            doc.lines().map(str::trim).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let (default, range) = (default.to_value(), range.unwrap_or(0.0..=1.0));
        Parameter {
            name: name.into(),
            help,
            count: Self::COUNT,
            words: Self::WORDS,
            is_whole: Self::IS_WHOLE,
            default,
            range,
        }
    }
}

impl Field for f32 {
    const COUNT: usize = 1;

    fn to_value(&self) -> Value<'static> {
        Value::Number(*self)
    }

    fn from_value(value: &Value<'_>) -> Option<Self> {
        value.numbers().first().copied()
    }
}

impl Field for u32 {
    const COUNT: usize = 1;
    const IS_WHOLE: bool = true;

    fn to_value(&self) -> Value<'static> {
        (*self).into()
    }

    fn from_value(value: &Value<'_>) -> Option<Self> {
        f32::from_value(value).filter(|number| !number.is_nan()).map(|number| number.round() as u32)
    }
}

impl<const N: usize> Field for [f32; N] {
    const COUNT: usize = N;

    fn to_value(&self) -> Value<'static> {
        (*self).into()
    }

    fn from_value(value: &Value<'_>) -> Option<Self> {
        value.numbers().try_into().ok()
    }
}

impl Field for Option<f32> {
    const COUNT: usize = 1;
    const WORDS: &'static [&'static str] = &["none"];

    fn to_value(&self) -> Value<'static> {
        self.map_or(Value::Word("none"), Value::Number)
    }

    fn from_value(value: &Value<'_>) -> Option<Self> {
        Some(f32::from_value(value))
    }
}

/// Declares a settings struct, and implements [`Settings`] for it. Each field has its help, its default
/// and, unless that is 0 to 1, its useful range. After the fields may come `presets { "name" => CONSTANT }`.
#[doc(hidden)]
#[macro_export]
macro_rules! __settings {
    ($(#[$meta:meta])* pub struct $type:ident = $kind:literal {
        $($(#[doc = $doc:literal])+ pub $field:ident: $field_type:ty = $default:expr $(, $range:expr)?;)+
    } $(presets { $($word:literal => $preset:ident),+ })?) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $type {
            $($(#[doc = $doc])+ pub $field: $field_type,)+
        }

        impl $type {
            const DEFAULT: Self = Self { $($field: $default,)+ };
        }

        impl Default for $type {
            fn default() -> Self {
                Self::DEFAULT
            }
        }

        impl $crate::effect::Settings for $type {
            const KIND: &'static str = $kind;
            $(const PRESETS: &'static [(&'static str, Self)] = &[$(($word, Self::$preset)),+];)?

            fn parameters(&self) -> &[$crate::effect::Parameter] {
                static LIST: std::sync::OnceLock<Vec<$crate::effect::Parameter>> = std::sync::OnceLock::new();
                LIST.get_or_init(|| vec![$($crate::effect::Field::parameter(
                    stringify!($field),
                    concat!($($doc, "\n"),+),
                    Self::DEFAULT.$field,
                    None$(.or(Some($range)))?,
                )),+])
            }

            fn values(&self) -> Vec<$crate::effect::Value<'static>> {
                vec![$($crate::effect::Field::to_value(&self.$field)),+]
            }

            fn put(&mut self, index: usize, value: $crate::effect::Value<'static>) {
                let mut places = 0..;
                $(if places.next() == Some(index) {
                    self.$field = $crate::effect::Field::from_value(&value).unwrap_or(self.$field);
                })+
            }
        }
    };
}

/// The same for a built-in effect, whose settings users also store. New fields go last, and the declaration
/// then starts with `fields_in_version_1 = N;`.
macro_rules! built_in {
    (fields_in_version_1 = $count:literal; $($declaration:tt)+) => {
        $crate::effect::built_in!(@ Some($count); $($declaration)+);
    };
    (@ $old_fields:expr; $($declaration:tt)+) => {
        $crate::effect::settings!($($declaration)+);
        #[cfg(feature = "serde")]
        $crate::effect::stored::stored!($old_fields; $($declaration)+);
    };
    ($($declaration:tt)+) => {
        $crate::effect::built_in!(@ None; $($declaration)+);
    };
}
pub(crate) use built_in;

/// Declares an enum for a field of [`settings!`](crate::effect::settings). Each variant is `Name = "word",` and
/// one is `#[default]`. A shader receives a variant's place in the list.
#[doc(hidden)]
#[macro_export]
macro_rules! __choice {
    ($(#[$meta:meta])* pub enum $type:ident { $($(#[$own:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $type {
            $($(#[$own])* $variant,)+
        }

        impl $crate::effect::Field for $type {
            const COUNT: usize = 0;
            const WORDS: &'static [&'static str] = &[$($word),+];

            fn to_value(&self) -> $crate::effect::Value<'static> {
                $crate::effect::Value::Word(Self::WORDS[*self as usize])
            }

            fn from_value(value: &$crate::effect::Value<'_>) -> Option<Self> {
                match value {
                    $($crate::effect::Value::Word($word) => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

/// The same for a built-in enum, which users also store and parse, and which may gain variants.
macro_rules! built_in_choice {
    ($(#[$meta:meta])* pub enum $type:ident { $($(#[$own:meta])* $variant:ident = $word:literal,)+ }) => {
        $crate::effect::choice! {
            $(#[$meta])*
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
            #[non_exhaustive]
            pub enum $type {
                $($(#[$own])* #[cfg_attr(feature = "serde", serde(rename = $word))] $variant = $word,)+
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::error::Error;

            fn from_str(word: &str) -> $crate::error::Result<Self> {
                $crate::effect::parse(stringify!($type), word)
            }
        }
    };
}
pub(crate) use built_in_choice;

/// Reads a word as [`PostChain::set`](crate::PostChain::set) would.
pub(crate) fn parse<T: Field + Default>(name: &str, word: &str) -> Result<T> {
    let value = T::parameter(name, "", T::default(), None).accept(&word.into())?;
    Ok(T::from_value(&value).unwrap_or_default())
}
