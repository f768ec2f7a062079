//! The plumbing that bloom and the chain share: the host's textures, full-screen pipelines,
//! and a frame that is first listed as draws and then recorded.

mod context;
mod cost;
mod format;
mod frame;
mod recorder;
mod region;
mod renderer;
mod stage;

pub use context::check_adapter;
pub use cost::{Cost, PassCost, Timestamps};
pub use format::{Encoding, Format, Target};
pub use region::{Layer, Region};
pub use stage::Scaling;

pub(crate) use context::{Context, HALF_FLOAT, UNIFORM_WINDOW};
pub(crate) use frame::{Bindings, Draw, Frame, Load};
pub(crate) use region::ViewUniform;
pub(crate) use renderer::{Destination, Renderer};
#[cfg(test)]
pub(crate) use stage::StageUniform;
pub(crate) use stage::{Reading, Sink, Stage, Variant};

/// A shader's text, by its path under `shaders/`.
macro_rules! wgsl {
    ($($path:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))),+)
    };
}
pub(crate) use wgsl;
