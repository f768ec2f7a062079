#![doc = include_str!("../README.md")]
#![warn(missing_docs, missing_debug_implementations)]

mod bloom;
mod chain;
mod effects;
mod error;
mod gpu;
pub mod lighting;
#[cfg(test)]
mod portability;
mod version;

pub use bloom::{Alpha, Bloom, BloomPass, Composite, Glow, Kernel, Metric, Quality};
pub use chain::{EffectId, Handle, PostChain};
pub use effects::{Crt, Curve, Custom, Effect, Pixelate, ToneMap, Value, Vignette};
pub use error::{Error, Role};
pub use gpu::{Cost, Encoding, Format, Layer, PassCost, Region, Scaling, Target, Timestamps, check_adapter};
pub use version::wgpu;

#[cfg(feature = "_dev")]
#[doc(hidden)]
pub use version::texture_descriptor;

/// The manual's code is tested too.
#[cfg(doctest)]
#[doc = include_str!("../docs/integration.md")]
#[doc = include_str!("../docs/parameters.md")]
#[doc = include_str!("../docs/chain.md")]
#[doc = include_str!("../docs/emission.md")]
struct Manual;
