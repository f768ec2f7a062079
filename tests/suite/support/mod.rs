//! All that the tests share.

mod depth;
mod devices;
mod effects;
pub mod logger;
mod pictures;
pub mod portability;
pub mod reference;
mod rig;
mod samples;
mod sources;

use wgpu_bloom::wgpu::TextureFormat;

pub use depth::*;
pub use devices::*;
pub use effects::*;
pub use pictures::*;
pub use rig::*;
pub use samples::*;
pub use sources::*;

pub const HALF: TextureFormat = TextureFormat::Rgba16Float;
pub const ODD: [u32; 2] = [257, 129];

/// Fails unless `value` is within `tolerance` of `right`.
macro_rules! near {
    ($value:expr, $right:expr, $tolerance:expr, $($context:tt)+) => {{
        let (value, right) = (f64::from($value), f64::from($right));
        assert!((value - right).abs() <= $tolerance, "{value} is not {right} ± {}: {}", $tolerance, format!($($context)+));
    }};
}
pub(crate) use near;
