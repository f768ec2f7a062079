//! The picture: a scene or an image, through the look, onto the screen.

mod depth;
pub mod dirt;
mod meter;
mod render_scale;
mod renderer;
mod screen;
mod source;
mod view;

pub use depth::Depth;
pub use meter::{Meter, Probe, Reading};
pub use render_scale::RenderScale;
pub use renderer::{Clock, Renderer, Shot};
pub use screen::Screen;
pub use source::Source;
pub use view::{View, warps_after_lens};
