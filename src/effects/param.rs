//! Parameters by name, for consoles, scripts and tweens.

use glam::Vec4;

use crate::bloom::HUGE;
use crate::error::{Error, Result};

/// A parameter's value, for [`PostChain::set`](crate::PostChain::set). Numbers, arrays of them and
/// `&str` all convert to this.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// For a number, or for every channel of a colour or vector.
    Number(f32),
    /// For a `vec2`.
    Vec2([f32; 2]),
    /// For a colour or a `vec3`.
    Vec3([f32; 3]),
    /// For a `vec4`.
    Vec4([f32; 4]),
    /// For a choice, such as `"glare"` or `"agx"`; a number as a console gives it, such as `"1.5"`;
    /// or `"none"` for an optional number.
    Word(&'a str),
}

macro_rules! value_from {
    ($($from:ty => $variant:ident as $held:ty),+) => {$(
        impl<'a> From<$from> for Value<'a> {
            fn from(value: $from) -> Self {
                Self::$variant(value as $held)
            }
        }
    )+};
}
value_from! {
    f32 => Number as f32, f64 => Number as f32, i32 => Number as f32, u32 => Number as f32,
    [f32; 2] => Vec2 as _, [f32; 3] => Vec3 as _, [f32; 4] => Vec4 as _, &'a str => Word as _
}

impl Value<'_> {
    /// As a vector of `width` numbers, or else what was expected.
    pub(crate) fn numbers(self, width: usize) -> Parsed<Vec4> {
        let value = match self {
            Self::Word(word) => word.parse().map_or(self, Self::Number),
            _ => self,
        };
        match (value, width) {
            (Self::Number(x), _) => Ok(Vec4::splat(x)),
            (Self::Vec2([x, y]), 2) => Ok(Vec4::new(x, y, 0.0, 0.0)),
            (Self::Vec3([x, y, z]), 3) => Ok(Vec4::new(x, y, z, 0.0)),
            (Self::Vec4(xyzw), 4) => Ok(xyzw.into()),
            (_, 1) => Err("a number".into()),
            _ => Err(format!("one number, or {width}")),
        }
    }
}

/// The error says what was expected.
type Parsed<T> = std::result::Result<T, String>;

/// The type of a field that can be set by name.
pub(crate) trait Param: Sized {
    fn parse(value: Value<'_>) -> Parsed<Self>;

    /// As a shader receives it.
    fn slot(&self) -> Vec4;

    fn slot_or(&self, default: &Self) -> Vec4 {
        mend(self.slot(), default.slot())
    }
}

/// A NaN acts as its default.
pub(super) fn mend(slot: Vec4, default: Vec4) -> Vec4 {
    Vec4::select(slot.is_nan_mask(), default, slot).clamp(Vec4::splat(-HUGE), Vec4::splat(HUGE))
}

impl Param for f32 {
    fn parse(value: Value<'_>) -> Parsed<Self> {
        Ok(value.numbers(1)?.x)
    }

    fn slot(&self) -> Vec4 {
        Vec4::splat(*self)
    }
}

impl Param for [f32; 3] {
    fn parse(value: Value<'_>) -> Parsed<Self> {
        Ok(value.numbers(3)?.truncate().into())
    }

    fn slot(&self) -> Vec4 {
        glam::Vec3::from(*self).extend(0.0)
    }
}

impl Param for Option<f32> {
    fn parse(value: Value<'_>) -> Parsed<Self> {
        match value {
            Value::Word("none") => Ok(None),
            _ => f32::parse(value).map(Some).or(Err("a number, or none".into())),
        }
    }

    fn slot(&self) -> Vec4 {
        self.unwrap_or(0.0).slot()
    }
}

/// Names an enum's values. A shader receives a value's place in the list.
macro_rules! choice {
    ($type:ty: $($word:literal => $value:ident),+ $(; $other:pat => $made:expr)?) => {
        impl crate::effects::Param for $type {
            fn parse(value: crate::Value<'_>) -> std::result::Result<Self, String> {
                match value {
                    $(crate::Value::Word($word) => Ok(Self::$value),)+
                    $($other => Ok($made),)?
                    _ => Err(format!("one of: {}", [$($word),+].join(", "))),
                }
            }

            fn slot(&self) -> glam::Vec4 {
                glam::Vec4::splat([$(Self::$value),+].iter().take_while(|value| *value != self).count() as f32)
            }
        }
    };
}
pub(crate) use choice;

/// Sets whichever of the listed fields is called `$name`.
macro_rules! set_field {
    ($settings:ident, $effect:expr, $name:ident, $value:ident, $($field:ident),+) => {
        match $name {
            $(stringify!($field) => crate::effects::Param::parse($value)
                .map(|value| $settings.$field = value)
                .map_err(|expected| crate::Error::WrongValue { name: $name.into(), expected }),)+
            _ => crate::Error::unknown_parameter($effect, $name, [$(stringify!($field)),+]),
        }
    };
}
pub(crate) use set_field;

impl Error {
    pub(crate) fn unknown_parameter<'a>(
        effect: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let known = known.into_iter().map(String::from).collect();
        Err(Self::UnknownParameter { effect: effect.into(), name: name.into(), known })
    }
}
