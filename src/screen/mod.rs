//! What happens to the finished picture on its way to the screen.

mod crt;
mod display;
mod fade;
mod pixelate;
mod scaling;

pub use crt::Crt;
pub use display::HdrDisplay;
pub use fade::Fade;
pub use pixelate::Pixelate;
pub use scaling::{Fit, Placement, Scaling};

pub(crate) use display::Levels;
