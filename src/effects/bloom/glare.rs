//! Glare: a mixture of Gaussians, one for each level.
//!
//! `(1 + r²/radius²)^-f` is exactly the integral over `ln v` of Gaussians of variance `v`, weighted
//! by `t^(f-1) · e^-t` with `t = radius² / 2v`. The levels sample that integral in even steps.

use glam::{Vec2, Vec3};

use crate::effects::pyramid::{Mixture, Term};

/// Term `k` has the variance `FIRST · 4^k`, which is just over what a trip to level `k` gives.
const FIRST: f32 = 8.0 / 9.0;
/// Terms outside these add nothing, at any radius from `NARROWEST` up.
const TERMS: std::ops::Range<i32> = -18..20;
const NARROWEST: f32 = 1e-4;
/// Outside this the curve is as good as flat, or as good as a point.
const FALLOFFS: [f32; 2] = [0.25, 16.0];

/// From this radius up, the glow is smooth enough to start at quarter size. At its steepest,
/// glare falls by `falloff / radius` for each pixel.
pub(super) fn smooth_radius(falloff: Vec3) -> f32 {
    6.0 * falloff.max_element().clamp(1.5, FALLOFFS[1])
}

/// Glare that ends `reach` pixels from the light.
pub(super) fn mixture(radius: Vec2, falloff: Vec3, reach: f32) -> Mixture {
    let radius = radius.max(Vec2::splat(NARROWEST));
    let falloff = falloff.clamp(Vec3::splat(FALLOFFS[0]), Vec3::splat(FALLOFFS[1]));
    // In logarithms, since t^15 overflows.
    let logs = TERMS.map(|k| {
        let variance = FIRST * 4f32.powi(k);
        let t = radius.min_element().powi(2) / (2.0 * variance);
        let within_reach = -(-reach * reach / (2.0 * variance)).exp_m1();
        (variance, (falloff - 1.0) * t.ln() - t + within_reach.ln())
    });
    let peak = logs.clone().map(|(_, log)| log).fold(Vec3::NEG_INFINITY, Vec3::max);
    let total: Vec3 = logs.clone().map(|(_, log)| (log - peak).exp()).sum();
    let stretch = (radius / radius.min_element()).powf(2.0);
    let term = |(variance, log): (f32, Vec3)| Term {
        variance: variance * stretch,
        share: (log - peak).exp() / total,
    };
    Mixture { terms: logs.map(term).collect(), narrowest: FIRST, fades_from: 0.8, filter: None }
}

/// Shares the term that would blur a quarter-size base, the costliest of all, between its
/// neighbours. Two thirds go inwards, which keeps the radius that holds half the glow.
pub(super) fn skip_blur_at_base(mixture: &mut Mixture) {
    if let Some([inner, term, outer, ..]) = mixture.terms.get_mut((1 - TERMS.start) as usize..) {
        inner.share += term.share * 2.0 / 3.0;
        outer.share += std::mem::take(&mut term.share) / 3.0;
    }
}
