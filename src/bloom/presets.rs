//! Bloom's presets, other than the default.

use super::{Bloom, Composite, Kernel, Metric};

impl Bloom {
    /// Neon for any frame whose colours run from 0 to 1. Bright shapes on a dark ground glow strongly, and
    /// a frame that is bright all over stays as it was.
    pub const NEON: Self = Self {
        kernel: Kernel::Glare,
        threshold: 0.25,
        strength: 1.2,
        radius: 10.8,
        reference_height: Some(1080.0),
        falloff: [1.6; 3],
        composite: Composite::Screen,
        ..Self::ARCADE
    };

    /// Glare as a lens or an eye has it, for an HDR frame. Everything scatters a little, and no
    /// light is made.
    pub const NATURAL: Self = Self {
        kernel: Kernel::Glare,
        threshold: 0.0,
        strength: 0.15,
        radius: 10.0,
        reference_height: Some(1080.0),
        composite: Composite::Conserve,
        ..Self::ARCADE
    };

    /// A glow round emitters alone, for an HDR frame whose lit surfaces stay below 10.
    pub const EMISSIVE: Self = Self {
        kernel: Kernel::Glare,
        threshold: 10.0,
        knee: 10.0,
        strength: 0.2,
        radius: 10.0,
        reference_height: Some(1080.0),
        metric: Metric::REC_709,
        ..Self::ARCADE
    };

    /// Long blue streaks from the brightest lights of an HDR frame.
    pub const ANAMORPHIC: Self = Self {
        kernel: Kernel::Glare,
        threshold: 2.0,
        knee: 2.0,
        strength: 0.15,
        tint: [0.08, 0.35, 1.5],
        radius: 4.0,
        stretch: 24.0,
        reference_height: Some(1080.0),
        falloff: [1.8; 3],
        ..Self::ARCADE
    };

    /// The whole picture out of focus, for behind a pause menu. Fade it in by its radius.
    pub const BLUR: Self = Self { kernel: Kernel::Gaussian, strength: 1.0, radius: 16.0, ..Self::NATURAL };
}
