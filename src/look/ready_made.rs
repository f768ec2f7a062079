//! The looks that come with the crate.

use super::Look;
use crate::{Bloom, Crt, Exposure, Grade, Grain, LensFlare, Starburst, ToneMap, Vignette};

impl Look {
    /// Neon for a 2D game whose colours run from 0 to 1: the default bloom, and nothing else.
    pub fn arcade() -> Self {
        Self::default().with(Bloom::ARCADE)
    }

    /// For any HDR scene that is already exposed: a lens's glare, and a tone curve.
    pub fn natural() -> Self {
        Self::default().with(Bloom::NATURAL).with(ToneMap::AGX)
    }

    /// The whole camera, for an HDR scene: auto exposure, glare, starbursts, flare, a vignette, a
    /// grade, Blender's curve and grain. Call [`advance`](crate::PostChain::advance) on each frame.
    pub fn cinema() -> Self {
        Self::default()
            .with(Exposure { auto: 0.6, percentiles: [0.5, 0.98], ..Exposure::default() })
            .with(Bloom { strength: 0.1, falloff: [1.45, 1.55, 1.6], ..Bloom::NATURAL })
            .with(Starburst {
                strength: 0.025,
                length: 42.0,
                falloff: [1.2, 1.25, 1.3],
                ..Starburst::default()
            })
            .with(LensFlare { strength: 0.003, ..LensFlare::MODERN })
            .with(Vignette { strength: 0.55, ..Vignette::default() })
            .with(Grade { contrast: 1.08, saturation: 1.05, ..Grade::default() })
            .with(ToneMap::BLENDER_AGX)
            .with(Grain { strength: 0.03, ..Grain::default() })
    }

    /// Pixel art on an arcade monitor. Draw the scene at its own small size.
    pub fn retro() -> Self {
        Self::default()
            .with(Bloom { threshold: 0.4, strength: 0.7, radius: 3.0, ..Bloom::ARCADE })
            .with(Crt::default())
    }
}
