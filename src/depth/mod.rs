//! The blurs that come from depth and time: a lens's focus, a shutter, and a phosphor's afterglow.

mod depth_of_field;
mod grid;
mod motion_blur;
mod trails;

pub use depth_of_field::{DepthOfField, DepthOfFieldState};
pub use motion_blur::MotionBlur;
pub use trails::Trails;
