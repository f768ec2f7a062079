//! What happens to the finished picture on its way to the screen.

mod anti_alias;
mod crt;
mod fade;
mod neighbours;
mod pixelate;
mod sharpen;

pub use anti_alias::AntiAlias;
pub use crt::Crt;
pub use fade::Fade;
pub use pixelate::Pixelate;
pub use sharpen::Sharpen;
