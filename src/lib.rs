#![doc = include_str!("../README.md")]
#![warn(missing_docs, missing_debug_implementations)]

mod bloom;
mod error;
mod gpu;
mod version;

pub use bloom::{Alpha, Bloom, BloomPass, Composite, Glow, Kernel, Metric, Quality};
pub use error::{Error, Role};
pub use gpu::{Cost, Encoding, Format, Layer, PassCost, Region, Scaling, Target, Timestamps, check_adapter};
pub use version::wgpu;

#[cfg(feature = "_dev")]
#[doc(hidden)]
pub use version::texture_descriptor;
