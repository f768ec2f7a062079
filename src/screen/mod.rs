//! What happens to the finished picture on its way to the screen.

mod anti_alias;
mod crt;
mod display;
mod fade;
mod neighbours;
mod pixelate;
mod scaling;
mod sharpen;

pub use anti_alias::AntiAlias;
pub use crt::Crt;
pub use display::HdrDisplay;
pub use fade::Fade;
pub use pixelate::Pixelate;
pub use scaling::{Fit, Placement, Scaling};
pub use sharpen::Sharpen;

pub(crate) use display::Levels;
