//! The effects that a chain fuses. Each is a settings struct and a WGSL function.

mod crt;
mod custom;
mod param;
mod pixelate;
mod reflect;
mod shader;
mod tone_map;
mod vignette;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use glam::Vec4;

pub use crt::Crt;
pub use custom::Custom;
pub use param::Value;
pub use pixelate::Pixelate;
pub use tone_map::{Curve, ToneMap};
pub use vignette::Vignette;

pub(crate) use param::{Param, choice, set_field};
pub(crate) use shader::{Reach, Shader};

use crate::Bloom;
use crate::error::Result;

/// What a [`PostChain`](crate::PostChain) can hold: [`Bloom`], [`ToneMap`], [`Vignette`], [`Crt`],
/// [`Pixelate`], and your own WGSL as a [`Custom`].
pub trait Effect: Link {}

impl<T: Link> Effect for T {}

/// The chain's view of an effect. It is public only in name, which seals [`Effect`].
pub trait Link: Any + Debug + Send + Sync {
    fn code(&self) -> Code<'_>;
    fn set_by_name(&mut self, name: &str, value: Value<'_>) -> Result<()>;
    fn boxed(&self) -> Box<dyn Link>;
}

#[derive(Debug)]
pub enum Code<'a> {
    Bloom(&'a Bloom),
    /// A function, and a value for each member of its `Params`.
    Shader(&'a Arc<Shader>, Vec<Vec4>),
}

/// Makes a settings struct an effect. Its fields are listed in the order of the shader's `Params`.
macro_rules! effect {
    ($type:ident, $path:literal, $($field:ident),+) => {
        impl super::Link for $type {
            fn code(&self) -> super::Code<'_> {
                use super::{Param, Shader};
                static SHADER: std::sync::LazyLock<std::sync::Arc<Shader>> = std::sync::LazyLock::new(|| {
                    Shader::new(stringify!($type), crate::gpu::wgsl!($path)).expect("built-in WGSL is valid")
                });
                debug_assert!(SHADER.fields.iter().map(|field| &field.name).eq([$(stringify!($field)),+]));
                let default = Self::default();
                super::Code::Shader(&SHADER, vec![$(self.$field.slot_or(&default.$field)),+])
            }

            fn set_by_name(&mut self, name: &str, value: super::Value<'_>) -> crate::error::Result<()> {
                super::set_field!(self, stringify!($type), name, value, $($field),+)
            }

            fn boxed(&self) -> Box<dyn super::Link> {
                Box::new(*self)
            }
        }
    };
}
use effect;
