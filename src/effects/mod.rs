//! The built-in effects. Each is a settings struct, its shaders, and its side of the contract in
//! [`crate::effect`]. `prefilter`, `pyramid` and `glare` are steps that several of them share.

mod aberration;
mod bloom;
mod crt;
mod custom;
mod distortion;
mod exposure;
mod fade;
mod glare;
mod grade;
mod grain;
mod lens_flare;
mod lut;
mod pixelate;
mod prefilter;
mod pyramid;
mod starburst;
mod tone_map;
mod vignette;

pub use aberration::Aberration;
pub use bloom::{Alpha, Bloom, Composite, Glow, Kernel, Quality};
pub use crt::Crt;
pub use custom::Custom;
pub use distortion::Distortion;
pub use exposure::Exposure;
pub use fade::Fade;
pub use grade::Grade;
pub use grain::Grain;
pub use lens_flare::LensFlare;
pub use lut::{Lut, LutSpace};
pub use pixelate::Pixelate;
pub use prefilter::Metric;
pub use starburst::Starburst;
pub use tone_map::{Curve, ToneMap};
pub use vignette::Vignette;

pub(crate) use bloom::{DIRT, OnePassRing, SELECTIVE};

use crate::AnyEffect;

impl AnyEffect {
    /// One of each built-in effect at its defaults, in the order that a camera has them.
    pub fn built_in() -> Vec<Self> {
        vec![
            Aberration::default().into(),
            Distortion::default().into(),
            Exposure::default().into(),
            Bloom::default().into(),
            Starburst::default().into(),
            LensFlare::default().into(),
            Vignette::default().into(),
            Grade::default().into(),
            ToneMap::default().into(),
            Lut::default().into(),
            Grain::default().into(),
            Fade::default().into(),
            Pixelate::default().into(),
            Crt::default().into(),
        ]
    }
}
