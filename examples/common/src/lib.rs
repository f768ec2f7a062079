//! What the examples, tests and benchmarks share. None of it is needed to use the crate.

pub mod bench;
pub mod canvas;
pub mod cards;
mod decode;
mod draw;
pub mod edges;
mod gpu;
pub mod measure;
mod picture;
pub mod scenes;
mod texels;
pub mod timing;

pub use decode::{Range, decode, decode_distances, decode_table};
pub use draw::{FULL_SCREEN, Pipeline, begin_pass, bind, buffer};
pub use gpu::{Gpu, NO_ADAPTER};
pub use picture::{Picture, srgb_decode, srgb_encode};
