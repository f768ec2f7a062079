//! The taps of a Gaussian blur along one axis. Lengths are in texels.

/// The most variance that three texels hold while still shaped like a bell.
pub(super) const MAX_THREE_TEXEL_VARIANCE: f32 = 0.56;
/// As in `blur.wgsl`.
pub(super) const MAX_TAPS: usize = 16;
/// A Gaussian ends this many σ out.
const CUTOFF_SIGMAS: f32 = 4.0;

/// Each tap's offset and weight, for a variance above [`MAX_THREE_TEXEL_VARIANCE`].
///
/// The curve is lowered until it ends at zero, so a tap that joins as the blur widens starts with
/// no weight. At the least variance it is the three-texel blur. So nothing pops.
pub(super) fn gaussian(variance: f32) -> Vec<(f32, f32)> {
    let end = (CUTOFF_SIGMAS * variance.sqrt())
        .min(2.0 + CUTOFF_SIGMAS * (variance - MAX_THREE_TEXEL_VARIANCE))
        .min(MAX_TAPS as f32);
    let last = end.ceil() as i32 - 1;
    let weight = |sigma: f32, distance: i32| {
        let bell = |distance: f32| (-0.5 * (distance / sigma).powi(2)).exp();
        (bell(distance as f32) - bell(end)).max(0.0)
    };
    let total = |sigma| (-last..=last).map(|distance| weight(sigma, distance)).sum::<f32>();
    // Sampling and cutting off both change the variance, so find the σ that gives the right one.
    let spread =
        |sigma| (-last..=last).map(|d| (d * d) as f32 * weight(sigma, d)).sum::<f32>() / total(sigma);
    let sigma = solve(spread, variance, 0.5, variance.sqrt() + 2.0);

    let pair = |first: i32| {
        let [near, far] = [first, first + 1].map(|distance| weight(sigma, distance));
        (first as f32 + far / (near + far).max(f32::MIN_POSITIVE), (near + far) / total(sigma))
    };
    (-last..=last).step_by(2).map(pair).collect()
}

/// Where the rising function `f` reaches `target`, between `low` and `high`.
pub(crate) fn solve(f: impl Fn(f32) -> f32, target: f32, mut low: f32, mut high: f32) -> f32 {
    for _ in 0..16 {
        let middle = (low + high) / 2.0;
        if f(middle) < target { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}
