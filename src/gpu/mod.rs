//! The plumbing under every effect: the host's textures, pipelines, a pool of textures, and a
//! frame that is first listed as draws and then recorded. Nothing here knows an effect.

mod context;
mod cost;
mod format;
mod pool;
mod recorder;
mod region;
mod upload;

pub use context::check_adapter;
pub use cost::{Cost, PassCost, Timestamps};
pub use format::{Encoding, Format, HdrDisplay, Target, Transparency};
pub use pool::Image;
pub use region::{Layer, Region};
pub use upload::{Texels, Upload};

pub(crate) use context::{Binding, Context, HALF_FLOAT, Pipeline, PipelineSource, with_compiler_stack};
pub(crate) use cost::texture_bytes;
pub(crate) use pool::Pool;
pub(crate) use recorder::{Draw, DrawList, Recorder, Resource};

/// A shader's text, by its path under `shaders/`.
macro_rules! wgsl {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))
    };
}
pub(crate) use wgsl;
