//! When a prefilter reads its quads by bilinear taps first. `prefilter_taps.wgsl` explains that short cut.

use glam::Vec4;

use super::{Prefilter, Threshold};
use crate::effect::{Args, Light};
use crate::gpu::HALF_MAX;

const MIDDLE_GREY: f32 = 0.18;
/// A quad's mean is at least a quarter of its brightest pixel. This leaves room for the filter's rounding too.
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
    /// A tap that is no brighter than `up_to` holds no pixel above the threshold.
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
        purpose.filter(|_| can_tap && prefilter.pairs() > 1).map(|purpose| Self { prefilter, purpose })
    }

    /// For the cost report, which cannot see the picture.
    pub fn typical_reads(self) -> u32 {
        // Of eight HDR pictures, this much was read again on average: 50% at a threshold of 1, 39% at 2, 16% at 4 and
        // 12% at 8.
        let share_read_again = match self.purpose {
            Purpose::Sum => 0.0,
            Purpose::FindDark { up_to } => 0.25 / up_to.sqrt(),
        };
        self.prefilter.pairs().pow(2) + (share_read_again * self.prefilter.reads() as f32).round() as u32
    }

    /// The members of the shader's `Taps`.
    pub fn args(self, light: &Light) -> Args {
        let [firsts, seconds] = self.prefilter.weights_of_pairs();
        let both = firsts + seconds;
        let (past_first, weights, trusted_up_to) = match self.purpose {
            Purpose::Sum => (seconds / both.max(Vec4::splat(f32::MIN_POSITIVE)), both, HALF_MAX),
            Purpose::FindDark { up_to } => (Vec4::splat(0.5), Vec4::ZERO, up_to),
        };
        let first_centres = Vec4::new(0.5, 2.5, 4.5, 6.5) - self.prefilter.pairs() as f32;
        (Args::new().value("offsets", (first_centres + past_first).to_array()))
            .value("weights", weights.to_array())
            .value("count", self.prefilter.pairs())
            .value("trusted_up_to", trusted_up_to)
            .value("pixel", light.image.size().map(|side| 1.0 / side as f32))
    }
}
