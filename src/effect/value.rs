//! A parameter's value, for consoles, scripts and tweens.

/// A parameter's value. Numbers, `&str`, and arrays or slices of numbers all convert to this.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// For a number, or for every channel of a colour or vector.
    Number(f32),
    /// For a `vec2`.
    Vec2([f32; 2]),
    /// For a colour or a `vec3`.
    Vec3([f32; 3]),
    /// For a `vec4`.
    Vec4([f32; 4]),
    /// For a matrix, column by column, or for an array.
    List(Vec<f32>),
    /// For a choice, such as `"glare"` or `"agx"`; a number as a console gives it, such as `"1.5"`;
    /// an sRGB colour, such as `"#ff8000"`; or `"none"` for an optional number.
    Word(&'a str),
}

impl Value<'_> {
    /// Its numbers, in order. A word has none.
    pub fn numbers(&self) -> &[f32] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Vec2(numbers) => numbers,
            Self::Vec3(numbers) => numbers,
            Self::Vec4(numbers) => numbers,
            Self::List(numbers) => numbers,
            Self::Word(_) => &[],
        }
    }
}

macro_rules! from_number {
    ($($type:ty),+) => {$(
        impl From<$type> for Value<'_> {
            fn from(number: $type) -> Self {
                Self::Number(number as f32)
            }
        }
    )+};
}
from_number!(f32, f64, i32, u32);

impl From<&[f32]> for Value<'_> {
    fn from(numbers: &[f32]) -> Self {
        match *numbers {
            [x] => Self::Number(x),
            [x, y] => Self::Vec2([x, y]),
            [x, y, z] => Self::Vec3([x, y, z]),
            [x, y, z, w] => Self::Vec4([x, y, z, w]),
            _ => Self::List(numbers.into()),
        }
    }
}

impl<const N: usize> From<[f32; N]> for Value<'_> {
    fn from(numbers: [f32; N]) -> Self {
        numbers[..].into()
    }
}

impl<const ROWS: usize, const COLUMNS: usize> From<[[f32; ROWS]; COLUMNS]> for Value<'_> {
    fn from(columns: [[f32; ROWS]; COLUMNS]) -> Self {
        columns.as_flattened().into()
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(word: &'a str) -> Self {
        Self::Word(word)
    }
}
