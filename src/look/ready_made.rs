//! The looks that come with the crate.

use super::Look;
use crate::{Bloom, Crt, Exposure, Grade, Grain, LensFlare, Starburst, ToneMap, Vignette};

impl Look {
    /// Neon for a 2D game whose colours run from 0 to 1: the default bloom, which here keeps its
    /// size at any resolution.
    pub fn arcade() -> Self {
        Self::default().with(Bloom { reference_height: Some(360.0), ..Bloom::ARCADE })
    }

    /// For any HDR scene that is already exposed: a lens's glare, and a tone curve.
    pub fn natural() -> Self {
        Self::default().with(Bloom::NATURAL).with(ToneMap::AGX)
    }

    /// The whole camera, for an HDR scene: auto exposure, glare, starbursts, flare, a vignette, a
    /// grade, Blender's curve and grain. Call [`advance`](crate::PostChain::advance) on each frame.
    ///
    /// It adapts only part of the way, so that night stays dark. It expects a sunlit wall to be
    /// near 1, so scale real nits down before they reach it.
    pub fn cinema() -> Self {
        Self::default()
            // Metering the highlights keeps a candle in a black room from burning out.
            .with(Exposure {
                auto: 0.55,
                // In a space scene with no limits, a black sky would burn out a ship, and the sun would
                // black the ship out.
                range: [-2.5, 2.0],
                percentiles: [0.55, 0.98],
                speed: [1.0, 0.7],
                center_weight: 0.4,
                ..Exposure::default()
            })
            // Red spreads furthest, as it does in film.
            .with(Bloom { strength: 0.06, falloff: [1.45, 1.52, 1.58], ..Bloom::NATURAL })
            .with(Starburst {
                strength: 0.015,
                length: 42.0,
                falloff: [1.2, 1.22, 1.25],
                ..Starburst::default()
            })
            .with(LensFlare { strength: 0.0025, ..LensFlare::MODERN })
            .with(Vignette { strength: 0.4, ..Vignette::default() })
            .with(Grade { contrast: 1.13, saturation: 1.12, ..Grade::default() })
            .with(ToneMap::BLENDER_AGX)
            .with(Grain { strength: 0.02, ..Grain::default() })
    }

    /// Pixel art on an arcade monitor. Draw the scene at its own small size.
    pub fn retro() -> Self {
        Self::default()
            .with(Bloom { threshold: 0.4, strength: 0.7, radius: 3.0, ..Bloom::ARCADE })
            .with(Crt::default())
    }
}
