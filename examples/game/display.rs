//! An HDR surface where there is one, and how bright its display goes.

use wgpu_bloom::HdrDisplay;
use wgpu_bloom::wgpu::{self, SurfaceColorSpace, SurfaceColorSpaces, TextureFormat};

/// What 1 means on an scRGB surface, on a system that counts in nits.
const SCRGB_NITS: f32 = 80.0;
/// The levels change as the window or the brightness slider moves, but asking for them is not free.
const SECONDS_BETWEEN_ASKING: f32 = 0.5;

/// The chain can encode for other colour spaces too. These two take linear light, so the HUD, which
/// is drawn after the chain, needs no encoding of its own.
pub fn choose(offered: &wgpu::SurfaceCapabilities) -> (TextureFormat, SurfaceColorSpace) {
    if offered.color_spaces(TextureFormat::Rgba16Float).contains(SurfaceColorSpaces::EXTENDED_SRGB_LINEAR) {
        return (TextureFormat::Rgba16Float, SurfaceColorSpace::ExtendedSrgbLinear);
    }
    let srgb = offered.formats.iter().find(|format| **format != format.remove_srgb_suffix());
    (*srgb.unwrap_or(&offered.formats[0]), SurfaceColorSpace::Auto)
}

pub struct Display {
    pub levels: HdrDisplay,
    seconds_until_asking: f32,
}

impl Default for Display {
    fn default() -> Self {
        Self { levels: HdrDisplay { paper_white: SCRGB_NITS, peak: SCRGB_NITS }, seconds_until_asking: 0.0 }
    }
}

impl Display {
    pub fn refresh(&mut self, surface: &wgpu::Surface<'_>, adapter: &wgpu::Adapter, dt: f32) {
        self.seconds_until_asking -= dt;
        if self.seconds_until_asking > 0.0 {
            return;
        }
        let info = surface.display_hdr_info(adapter);
        // Only Windows tells its white in nits. Elsewhere, this leaves white at 1.
        let paper_white = info.luminance.and_then(|nits| nits.sdr_white_nits).unwrap_or(SCRGB_NITS);
        // Only Windows and macOS tell their headroom. A full game would let the player set both numbers.
        let peak = paper_white * info.tone_map_headroom().unwrap_or(1.0);
        *self =
            Self { levels: HdrDisplay { paper_white, peak }, seconds_until_asking: SECONDS_BETWEEN_ASKING };
    }

    /// The number that the surface shows as white. The chain scales the scene by it, and the HUD must match.
    pub fn white(&self) -> f32 {
        self.levels.paper_white / SCRGB_NITS
    }
}
