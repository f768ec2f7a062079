//! Glare: a mixture of Gaussians, one for each level.
//!
//! `(1 + r²/radius²)^-f` is exactly the integral over `ln v` of Gaussians of variance `v`, weighted
//! by `t^(f-1) · e^-t` with `t = radius² / 2v`. The levels sample that integral in even steps.
//! Along a line, as for a starburst's spike, the power is `f - ½`.

use std::f32::consts::FRAC_2_PI;

use glam::{Vec2, Vec3};

use super::pyramid::{Mixture, Term};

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

/// Round or stretched glare that ends `reach` pixels from the light. With mirrored edges, all of its
/// light stays in view.
pub(super) fn mixture(radius: Vec2, falloff: Vec3, reach: f32) -> Mixture {
    let radius = radius.max(Vec2::splat(NARROWEST));
    let stretch = (radius / radius.min_element()).powf(2.0);
    let within_reach = |variance: f32| -(-reach * reach / (2.0 * variance)).exp_m1();
    let term =
        |(variance, share)| Term { variance: variance * stretch, share: share * within_reach(variance) };
    of_terms(gaussians(radius.min_element(), falloff, 2.0, within_reach).map(term).collect())
}

/// Glare along the rows, which sums to 1 within `reach` pixels of the light. Its edges are open,
/// so what passes them is gone.
pub(crate) fn line(length: f32, falloff: Vec3, reach: f32) -> Mixture {
    // The error function, to within 1%.
    let within_reach = |variance: f32| (-(-FRAC_2_PI * reach * reach / variance).exp_m1()).sqrt();
    let mut terms: Vec<Term> = Vec::new();
    for (variance, share) in gaussians(length.max(NARROWEST), falloff, 1.0, within_reach) {
        match terms.last_mut() {
            // Within reach a wider Gaussian is much the same shape, only fainter.
            Some(last) if last.variance.x >= reach * reach => {
                last.share += share * (last.variance.x / variance).sqrt()
            }
            _ => terms.push(Term { variance: Vec2::new(variance, 0.0), share }),
        }
    }
    of_terms(terms)
}

fn of_terms(terms: Vec<Term>) -> Mixture {
    Mixture { terms, narrowest: FIRST, fades_from: 0.8, filter: None }
}

/// Each Gaussian's variance and share, scaled so that the light within reach sums to 1.
fn gaussians(
    radius: f32,
    falloff: Vec3,
    dimensions: f32,
    within_reach: impl Fn(f32) -> f32,
) -> impl Iterator<Item = (f32, Vec3)> {
    let power = falloff.clamp(Vec3::splat(FALLOFFS[0]), Vec3::splat(FALLOFFS[1])) - dimensions / 2.0;
    // In logarithms, since t^15 overflows.
    let logs = TERMS.map(move |k| {
        let variance = FIRST * 4f32.powi(k);
        let t = radius * radius / (2.0 * variance);
        (variance, power * t.ln() - t)
    });
    let peak = logs.clone().map(|(_, log)| log).fold(Vec3::NEG_INFINITY, Vec3::max);
    let weights = logs.map(move |(variance, log)| (variance, (log - peak).exp()));
    let total: Vec3 = weights.clone().map(|(variance, weight)| weight * within_reach(variance)).sum();
    weights.map(move |(variance, weight)| (variance, weight / total))
}

/// For `Quality::Fast`: drops the Gaussian that would need a blur on the largest level, and gives its
/// share to the two beside it. Two thirds go inwards, which keeps the radius that holds half the glow.
pub(super) fn skip_blur_at_base(mixture: &mut Mixture) {
    if let Some([inner, term, outer, ..]) = mixture.terms.get_mut((1 - TERMS.start) as usize..) {
        inner.share += term.share * 2.0 / 3.0;
        outer.share += std::mem::take(&mut term.share) / 3.0;
    }
}
