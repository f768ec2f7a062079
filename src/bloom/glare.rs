//! The glare kernel, a bright core with a long tail, as a mixture of one Gaussian for each pyramid level.
//!
//! With `f` for the falloff, `(1 + r²/radius²)^-f` is exactly the integral over `ln v` of Gaussians of
//! variance `v`, weighted by `t^(f-1) · e^-t` with `t = radius² / 2v`. The levels sample that integral in
//! even steps. Along a line, as for a starburst's spike, the power of `t` is `f - ½`.

use std::f32::consts::FRAC_2_PI;

use glam::{Vec2, Vec3};

use super::pyramid::{Mixture, Term};

/// Term `k` has the variance `LEVEL_0_VARIANCE · 4^k`, just over the blur of a round trip to level `k`.
const LEVEL_0_VARIANCE: f32 = 8.0 / 9.0;
/// The values of `k`. Terms outside them add nothing, at any radius from `MIN_RADIUS` up.
const TERMS: std::ops::Range<i32> = -18..20;
const MIN_RADIUS: f32 = 1e-4;
/// With less falloff the curve is as good as flat, and with more it is as good as a point.
const MIN_FALLOFF: f32 = 0.25;
const MAX_FALLOFF: f32 = 16.0;

/// From this radius up, the glow is smooth enough to start at quarter size. At its steepest,
/// glare falls by `falloff / radius` for each pixel.
pub(super) fn smooth_radius(falloff: Vec3) -> f32 {
    6.0 * falloff.max_element().clamp(1.5, MAX_FALLOFF)
}

/// Round or stretched glare that ends `reach` pixels from the light. With mirrored edges, all of its
/// light stays in view.
pub(super) fn mixture(radius: Vec2, falloff: Vec3, reach: f32) -> Mixture {
    let radius = radius.max(Vec2::splat(MIN_RADIUS));
    let stretch = (radius / radius.min_element()).powf(2.0);
    // The share of a round Gaussian's light that lies within reach: 1 - exp(-reach² / 2v).
    let within_reach = |variance: f32| -(-reach * reach / (2.0 * variance)).exp_m1();
    let mut terms = Vec::new();
    for Gaussian { variance, share } in gaussians(radius.min_element(), falloff, 2.0, within_reach) {
        terms.push(Term { variance: variance * stretch, share: share * within_reach(variance) });
    }
    Mixture { terms, min_variance: LEVEL_0_VARIANCE, fades_from: 0.8, custom_blur: None }
}

/// Glare along a line, which sums to 1 within `reach` pixels of the light.
pub(crate) fn line(length: f32, falloff: Vec3, reach: f32) -> Vec<Gaussian> {
    // The share of a 1D Gaussian's light that lies within reach. This is the error function, to within 1%.
    let within_reach = |variance: f32| (-(-FRAC_2_PI * reach * reach / variance).exp_m1()).sqrt();
    gaussians(length.max(MIN_RADIUS), falloff, 1.0, within_reach)
}

/// A term before it is stretched, or laid along a line.
pub(crate) struct Gaussian {
    /// In pixels squared.
    pub variance: f32,
    pub share: Vec3,
}

/// One Gaussian for each of `TERMS`, with shares that make the light within reach sum to 1.
/// `dimensions` is 2 for round glare, and 1 for a line.
fn gaussians(
    radius: f32,
    falloff: Vec3,
    dimensions: f32,
    within_reach: impl Fn(f32) -> f32,
) -> Vec<Gaussian> {
    let power = falloff.clamp(Vec3::splat(MIN_FALLOFF), Vec3::splat(MAX_FALLOFF)) - dimensions / 2.0;
    let variances = TERMS.map(|k| LEVEL_0_VARIANCE * 4f32.powi(k));
    // t^15 overflows, so the weights are worked out as logarithms, and relative to the largest.
    let log_weight = |variance: f32| {
        let t = radius * radius / (2.0 * variance);
        power * t.ln() - t
    };
    let largest_log_weight = variances.clone().map(log_weight).fold(Vec3::NEG_INFINITY, Vec3::max);

    let mut gaussians = Vec::with_capacity(TERMS.len());
    let mut total = Vec3::ZERO;
    for variance in variances {
        let weight = (log_weight(variance) - largest_log_weight).exp();
        total += weight * within_reach(variance);
        gaussians.push(Gaussian { variance, share: weight });
    }
    for gaussian in &mut gaussians {
        gaussian.share /= total;
    }
    gaussians
}

/// For `Quality::Fast`: drops the Gaussian that would need a blur on the base, and gives its share to its two
/// neighbours. Two thirds go to the narrower one, which keeps the radius that holds half the glow.
pub(super) fn skip_blur_at_base(mixture: &mut Mixture) {
    // That quality's base is level 2, so the three terms are those of levels 1, 2 and 3.
    let level_1 = (1 - TERMS.start) as usize;
    if let Some([narrower, dropped, wider, ..]) = mixture.terms.get_mut(level_1..) {
        narrower.share += dropped.share * 2.0 / 3.0;
        wider.share += std::mem::take(&mut dropped.share) / 3.0;
    }
}
