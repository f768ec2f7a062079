//! The plumbing under every effect: the host's textures, pipelines, a pool of textures, and a
//! frame that is first listed as passes and then recorded. Nothing here knows an effect.

mod cache;
mod context;
mod cost;
mod display;
mod format;
mod pipeline;
mod pool;
mod recorder;
mod region;
mod stack;
mod submission;
mod upload;

pub use context::check_adapter;
pub use cost::{Cost, PassCost, Timestamps};
pub use display::HdrDisplay;
pub use format::{Encoding, Format, Target, Transparency};
pub use pool::Image;
pub use region::{Layer, Region};
pub use upload::{Texels, Upload};

pub(crate) use cache::{Source, hash_of};
pub(crate) use context::{Context, catch};
pub(crate) use cost::texture_bytes;
pub(crate) use display::Levels;
pub(crate) use format::{HALF_FLOAT, HALF_MAX};
pub(crate) use pipeline::{Binding, EntryPoint, Pipeline, SHARED_BINDINGS, Write};
pub(crate) use pool::Pool;
pub(crate) use recorder::{Pass, PassList, Recorder, Resource};
pub(crate) use region::Place;
pub(crate) use stack::Stack;
pub(crate) use submission::{Pending, Submission, Submissions};
