//! The built-in effects. Each is a settings struct, its shaders, and its side of the contract in
//! [`crate::effect`]. `prefilter` and `pyramid` are steps that several of them share.

mod bloom;
mod crt;
mod custom;
mod pixelate;
mod prefilter;
mod pyramid;
mod tone_map;
mod vignette;

pub use bloom::{Alpha, Bloom, Composite, Glow, Kernel, Quality};
pub use crt::Crt;
pub use custom::Custom;
pub use pixelate::Pixelate;
pub use prefilter::Metric;
pub use tone_map::{Curve, ToneMap};
pub use vignette::Vignette;

pub(crate) use bloom::{DIRT, OnePassRing, SELECTIVE};
