//! The looks that come with the crate.

use super::Look;
use crate::bloom::{Bloom, Kernel};
use crate::camera::{Exposure, Grain, LensFlare, LocalExposure, Starburst, Vignette};
use crate::color::{Grade, ToneMap};
use crate::depth::Trails;
use crate::screen::Crt;

impl Look {
    /// A ready-made look by its name: `"arcade"`, `"vector"`, `"vivid"`, `"natural"`, `"cinema"` or `"retro"`.
    pub fn ready_made(name: &str) -> Option<Self> {
        Some(match name {
            "arcade" => Self::arcade(),
            "vector" => Self::vector(),
            "vivid" => Self::vivid(),
            "natural" => Self::natural(),
            "cinema" => Self::cinema(),
            "retro" => Self::retro(),
            _ => return None,
        })
    }

    /// Neon for any 2D game whose colours run from 0 to 1.
    pub fn arcade() -> Self {
        Self::default().with(Bloom::NEON)
    }

    /// Neon with a phosphor's afterglow, for a game of bright lines on black. Call
    /// [`advance`](crate::PostChain::advance) on each frame.
    pub fn vector() -> Self {
        Self::default().with(Trails::default()).with(Bloom::NEON)
    }

    /// For an HDR scene that is lit by hand, with surfaces up to 1 and emitters of 2 to 20: a strong glow round
    /// whatever is brighter than white, and a curve that keeps colours strong.
    pub fn vivid() -> Self {
        Self::default()
            .with(Bloom {
                kernel: Kernel::Glare,
                threshold: 1.0,
                knee: 1.0,
                // Without a limit, a sun would veil the whole picture.
                limit: Some(16.0),
                strength: 0.5,
                radius: 14.0,
                reference_height: Some(1080.0),
                ..Bloom::default()
            })
            .with(ToneMap { exposure: 0.7, ..ToneMap::ACES_FILM })
    }

    /// For any HDR scene that is already exposed: a lens's glare, and a tone curve.
    pub fn natural() -> Self {
        Self::default()
            // A cleaner lens than the preset's, whose veil would turn the shadows beside a window grey.
            .with(Bloom { strength: 0.05, radius: 12.0, falloff: [1.65; 3], ..Bloom::NATURAL })
            // At an exposure of 1, this curve shows middle grey lighter than it is.
            .with(ToneMap { exposure: 0.75, ..ToneMap::AGX })
    }

    /// The whole camera, for an HDR scene: auto exposure, glare, starbursts, flare, local exposure, a
    /// vignette, a grade, Blender's curve and grain. Call [`advance`](crate::PostChain::advance) on each frame.
    ///
    /// It adapts only part of the way, so that night stays dark. It expects a sunlit wall to be
    /// near 1, so scale real nits down before they reach it.
    pub fn cinema() -> Self {
        Self::default()
            // Metering the highlights keeps a candle in a black room from burning out.
            .with(Exposure {
                stops: 0.2,
                auto: 0.45,
                // Any further, and night would turn to day, and a bright sky would make a day gloomy.
                range: [-0.5, 0.3],
                percentiles: [0.55, 0.98],
                speed: [1.0, 0.7],
                center_weight: 0.4,
            })
            // Red spreads furthest, as it does in film.
            .with(Bloom { strength: 0.04, falloff: [1.45, 1.52, 1.58], ..Bloom::NATURAL })
            .with(Starburst {
                strength: 0.01,
                length: 42.0,
                falloff: [1.2, 1.22, 1.25],
                ..Starburst::default()
            })
            .with(LensFlare { strength: 0.002, roll_off: 40.0, ..LensFlare::MODERN })
            .with(LocalExposure { shadows: 0.42, highlights: 0.33, ..LocalExposure::default() })
            .with(Vignette { strength: 0.3, ..Vignette::default() })
            // Contrast deepens colours too, enough to clip the blue out of grass unless some is taken back.
            .with(Grade { contrast: 1.12, saturation: 0.93, ..Grade::default() })
            .with(ToneMap::BLENDER_AGX)
            .with(Grain { strength: 0.02, ..Grain::default() })
    }

    /// Pixel art on an arcade monitor. Draw the scene at its own small size.
    pub fn retro() -> Self {
        Self::default()
            .with(Bloom {
                kernel: Kernel::Ring,
                strength: 1.8,
                radius: 3.0,
                reference_height: None,
                ..Bloom::NEON
            })
            .with(Crt::default())
    }
}
