// The first definition of a link wins, so these two lead the README's links to rustdoc's own copies.
#![cfg_attr(doc, doc = concat!("[hero]: ", include_str!("../docs/images/hero.url")))]
#![doc = include_str!("manual/links.md")]
#![doc = include_str!("../README.md")]
#![warn(missing_docs, missing_debug_implementations, unnameable_types)]

mod bloom;
mod bloom_pass;
mod camera;
mod chain;
mod color;
mod depth;
pub mod effect;
mod error;
mod gpu;
pub mod lighting;
mod look;
// Some of the manual's code needs serde, which the repository's own tests turn on.
#[cfg(any(all(doc, not(doctest)), all(doctest, feature = "serde")))]
pub mod manual;
mod screen;
mod version;
mod wgsl;

pub use bloom::{Alpha, Bloom, Composite, Glow, Kernel, Metric};
pub use bloom_pass::BloomPass;
pub use camera::*;
pub use chain::{EffectId, Fit, Handle, Placement, PostChain};
pub use color::*;
pub use depth::*;
pub use effect::{AnyEffect, Custom, Effect, Parameter, Quality, Scaling, Value};
pub use error::{Error, Role};
pub use gpu::{
    Cost, Encoding, Format, HdrDisplay, Layer, PassCost, Region, Target, Timestamps, Transparency,
    check_adapter,
};
pub use look::Look;
pub use screen::*;
pub use version::wgpu;
