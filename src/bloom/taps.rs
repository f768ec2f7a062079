//! When a prefilter reads the picture by bilinear taps first. `prefilter_taps.wgsl` explains that short cut.

use glam::{Vec4, Vec4Swizzles};

use super::{Prefilter, Threshold};
use crate::effect::{Args, Light};
use crate::gpu::HALF_MAX;

const MIDDLE_GREY: f32 = 0.18;
/// The mean of 2x2 pixels is at least a quarter of the brightest. This leaves room for the filter's rounding too.
const LEAST_MEAN: f32 = 0.245;

/// A prefilter's taps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Taps {
    prefilter: Prefilter,
    purpose: Purpose,
}

#[derive(Clone, Copy, Debug)]
enum Purpose {
    /// There is no threshold, so the taps give the sum.
    Sum,
    /// A tap that is no brighter than `up_to` holds no pixel above the threshold, unless another is negative.
    FindDark { up_to: f32 },
}

impl Taps {
    /// Taps are reads too. They pay only if an ordinary surface, of middle grey, is dark enough to stop at them.
    pub fn choose(prefilter: Prefilter, threshold: Threshold, can_tap: bool) -> Option<Self> {
        let up_to = LEAST_MEAN * threshold.dark_up_to();
        let purpose = if threshold.passes_everything() {
            Some(Purpose::Sum)
        } else {
            (up_to >= MIDDLE_GREY).then_some(Purpose::FindDark { up_to })
        };
        purpose.filter(|_| can_tap && prefilter.width > 1).map(|purpose| Self { prefilter, purpose })
    }

    /// For the cost report, which cannot see the picture.
    pub fn typical_reads(self) -> u32 {
        // Of eight HDR pictures, this much was read again on average: 50% at a threshold of 1, 39% at 2, 16% at 4 and
        // 12% at 8.
        let share_read_again = match self.purpose {
            Purpose::Sum => 0.0,
            Purpose::FindDark { up_to } => 0.25 / up_to.sqrt(),
        };
        let pixels = self.prefilter.reads();
        pixels / 4 + (share_read_again * pixels as f32).round() as u32
    }

    /// The members of the shader's `Taps`.
    pub fn args(self, light: &Light) -> Args {
        let Prefilter { width, weights, .. } = self.prefilter;
        // Along each axis, the pixels make up to four pairs.
        let (firsts, seconds) = (Vec4::from(weights).xzwy(), Vec4::from(weights).ywzx());
        let both = firsts + seconds;
        let (past_first, weights, trusted_up_to) = match self.purpose {
            Purpose::Sum => (seconds / both, both, HALF_MAX),
            Purpose::FindDark { up_to } => (Vec4::splat(0.5), Vec4::ZERO, up_to),
        };
        let first_centres = Vec4::new(0.5, 2.5, 4.5, 6.5) - width as f32 / 2.0;
        (Args::new().value("offsets", (first_centres + past_first).to_array()))
            .value("weights", weights.to_array())
            .value("blocks", width * width / 16)
            .value("trusted_up_to", trusted_up_to)
            .value("pixel", light.image.size().map(|side| 1.0 / side as f32))
    }
}
