//! How bright an HDR display is.

use super::{Encoding, Format};
use crate::wgpu::TextureFormat::{R16Unorm, Rg16Unorm, Rgba16Unorm};

/// An HDR display's levels, in nits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HdrDisplay {
    /// How bright a white page is. After the tone curve, this is 1.
    pub paper_white: f32,
    /// The brightest that a small highlight can be.
    pub peak: f32,
}

impl Default for HdrDisplay {
    /// BT.2408's reference white, with no room above it.
    fn default() -> Self {
        Self { paper_white: 203.0, peak: 203.0 }
    }
}

impl HdrDisplay {
    /// PQ ends here.
    const MAX_NITS: f32 = 10_000.0;
    /// scRGB writes this many nits as 1.
    const SCRGB_NITS: f32 = 80.0;

    /// How to scale light for this display and output. `display` is `None` until the host has given one.
    pub(crate) fn levels(display: Option<Self>, output: Format) -> Levels {
        let sanitize = |nits: f32| {
            if nits.is_nan() { Self::default().paper_white } else { nits.clamp(1.0, Self::MAX_NITS) }
        };
        let Self { paper_white, peak } = display.unwrap_or_default();
        let (paper_white, peak) = (sanitize(paper_white), sanitize(peak));
        let headroom = (peak / paper_white).max(1.0);

        // Only floats can hold values above 1. A format that is linear by default is either a float or a
        // 16-bit unorm.
        let is_16_bit_unorm = matches!(output.view, R16Unorm | Rg16Unorm | Rgba16Unorm);
        let is_float = Format::from(output.view).encoding == Encoding::Linear && !is_16_bit_unorm;
        // Apple's systems and Android show scRGB's 1 as paper white, and not as a fixed number of nits.
        let is_in_nits = display.is_some() && !cfg!(any(target_vendor = "apple", target_os = "android"));
        match output.encoding {
            Encoding::Pq => Levels { white: paper_white / Self::MAX_NITS, headroom },
            Encoding::ScRgb if is_float && is_in_nits => {
                Levels { white: paper_white / Self::SCRGB_NITS, headroom }
            }
            Encoding::Srgb | Encoding::DisplayP3 => Levels { white: 1.0, headroom: 1.0 },
            _ => Levels { white: 1.0, headroom: if is_float { headroom } else { 1.0 } },
        }
    }
}

/// A display's brightness, in the terms that the shaders use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    /// What the light is multiplied by before it is encoded, so that 1 shows as paper white.
    pub white: f32,
    /// How many times brighter than paper white the output can go.
    pub headroom: f32,
}
