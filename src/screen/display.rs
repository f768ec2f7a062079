//! How bright an HDR display is.

use crate::gpu::{Encoding, Format};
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

    /// `display` is `None` until the host has given one.
    pub(crate) fn levels(display: Option<Self>, output: Format) -> Levels {
        let nits = |nits: f32| {
            if nits.is_nan() { Self::default().paper_white } else { nits.clamp(1.0, Self::MAX_NITS) }
        };
        let Self { paper_white, peak } = display.unwrap_or_default();
        let (white, headroom) = (nits(paper_white), (nits(peak) / nits(paper_white)).max(1.0));
        let is_16_bit_unorm = matches!(output.view, R16Unorm | Rg16Unorm | Rgba16Unorm);
        let is_float = Format::from(output.view).encoding == Encoding::Linear && !is_16_bit_unorm;
        let is_absolute = display.is_some() && !cfg!(any(target_vendor = "apple", target_os = "android"));
        let (white, headroom) = match output.encoding {
            Encoding::Pq => (white / Self::MAX_NITS, headroom),
            Encoding::ScRgb if is_float && is_absolute => (white / 80.0, headroom),
            Encoding::Srgb | Encoding::DisplayP3 => (1.0, 1.0),
            _ => (1.0, if is_float { headroom } else { 1.0 }),
        };
        Levels { white, headroom }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    /// What the light is multiplied by before it is encoded, so that 1 shows as paper white.
    pub white: f32,
    /// How many times brighter than paper white the output can go.
    pub headroom: f32,
}
