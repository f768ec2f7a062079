//! The taps of a Gaussian blur along one axis. Lengths are in texels.

use crate::wgsl::same_in_wgsl;

/// The most variance that a blur of three texels can have, and still be shaped like a bell.
pub(super) const MAX_THREE_TEXEL_VARIANCE: f32 = 0.56;
pub(super) const MAX_TAPS: usize = 16;
/// A Gaussian ends this many σ out.
const CUTOFF_SIGMAS: f32 = 4.0;

/// One bilinear read, which stands for two neighbouring texels.
pub(super) struct Tap {
    pub offset: f32,
    pub weight: f32,
}

/// The taps for a variance above [`MAX_THREE_TEXEL_VARIANCE`]. Any other gets one tap, and so no blur.
///
/// Nothing may pop as a blur widens. So the curve is lowered until it ends at zero, and a new tap joins with
/// no weight. And at the least variance the curve ends 2 texels out, which makes it the three-texel blur.
pub(super) fn gaussian(variance: f32) -> Vec<Tap> {
    if variance <= MAX_THREE_TEXEL_VARIANCE {
        return vec![Tap { offset: 0.0, weight: 1.0 }];
    }
    let cutoff = (CUTOFF_SIGMAS * variance.sqrt())
        .min(2.0 + CUTOFF_SIGMAS * (variance - MAX_THREE_TEXEL_VARIANCE))
        .min(MAX_TAPS as f32);
    let last_texel = cutoff.ceil() as i32 - 1;
    let texels = || -last_texel..=last_texel;
    let weight = |sigma: f32, distance: i32| {
        let bell = |distance: f32| (-0.5 * (distance / sigma).powi(2)).exp();
        (bell(distance as f32) - bell(cutoff)).max(0.0)
    };
    let total = |sigma| texels().map(|distance| weight(sigma, distance)).sum::<f32>();
    // Sampling and cutting off both change the variance, so find the σ that gives the right one.
    let variance_at = |sigma| texels().map(|d| (d * d) as f32 * weight(sigma, d)).sum::<f32>() / total(sigma);
    let sigma = bisect(variance_at, variance, 0.5, variance.sqrt() + 2.0);

    let tap_for_pair = |first: i32| {
        let [first_weight, second_weight] = [first, first + 1].map(|distance| weight(sigma, distance));
        let both = first_weight + second_weight;
        Tap {
            offset: first as f32 + second_weight / both.max(f32::MIN_POSITIVE),
            weight: both / total(sigma),
        }
    };
    texels().step_by(2).map(tap_for_pair).collect()
}

/// Where the rising function `f` reaches `target`, between `low` and `high`.
pub(crate) fn bisect(f: impl Fn(f32) -> f32, target: f32, mut low: f32, mut high: f32) -> f32 {
    for _ in 0..16 {
        let middle = (low + high) / 2.0;
        if f(middle) < target { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}

same_in_wgsl! {
    "bloom/pyramid/blur": "MAX_TAPS" => MAX_TAPS;
}
