#![doc = include_str!("../README.md")]
#![warn(missing_docs, missing_debug_implementations)]

mod bloom_pass;
mod chain;
pub mod effect;
mod effects;
mod error;
mod gpu;
pub mod lighting;
mod look;
mod version;

pub use bloom_pass::BloomPass;
pub use chain::{EffectId, Fit, Handle, Placement, PostChain};
pub use effect::{AnyEffect, Effect, Parameter, Scaling, Value};
pub use effects::*;
pub use error::{Error, Role};
pub use gpu::{
    Cost, Encoding, Format, HdrDisplay, Layer, PassCost, Region, Target, Timestamps, Transparency,
    check_adapter,
};
pub use look::Look;
pub use version::wgpu;

/// The manual's code is tested too.
#[cfg(doctest)]
#[doc = include_str!("../docs/integration.md")]
#[doc = include_str!("../docs/parameters.md")]
#[doc = include_str!("../docs/chain.md")]
#[doc = include_str!("../docs/emission.md")]
struct Manual;
