//! Bloom: its parameters, the plan that each kernel draws, and the pass.

mod filter;
mod gaussian;
mod glare;
mod in_place;
mod ladder;
mod node;
mod params;
mod pass;
mod pipelines;
mod plan;
mod pyramid;
mod ring;
pub(crate) mod uniforms;

pub use node::Glow;
pub use params::{Alpha, Bloom, Composite, Kernel, Metric, Quality};
pub use pass::BloomPass;

pub(crate) use node::{BloomNode, OnePass};
pub(crate) use params::HUGE;
pub(crate) use pipelines::{Pipelines, STORED_HEAD};
