//! What the examples, tests and benchmarks share. None of it is needed to use the crate.

mod gpu;
mod picture;
pub mod timing;

pub use gpu::Gpu;
pub use picture::Picture;
