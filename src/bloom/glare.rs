//! Glare's plan: a mixture of Gaussians, one for each level.
//!
//! `(1 + r²/radius²)^-f` is exactly the integral over `ln v` of Gaussians of variance `v`, weighted
//! by `t^(f-1) · e^-t` with `t = radius² / 2v`. The levels sample that integral in even steps.

use glam::{UVec2, Vec2, Vec3};

use super::Quality;
use super::plan::Builder;

/// Term `k` has the variance `FIRST · 4^k`, which level `k` can just reach.
const FIRST: f32 = 8.0 / 9.0;
/// Terms outside these add nothing, at any radius from `NARROWEST` up.
const TERMS: std::ops::Range<i32> = -18..20;
const NARROWEST: f32 = 1e-4;
/// Outside this the curve is as good as flat, or as good as a point.
const FALLOFFS: [f32; 2] = [0.25, 16.0];

/// Returns the share that is not spread.
pub(super) fn plan(builder: &mut Builder, radius: Vec2, falloff: Vec3) -> Vec3 {
    let ladder = builder.ladder;
    // The least share worth a pass, and the largest texture that the tail is drawn from.
    let (negligible, tail_size) = match ladder.quality {
        Quality::High => (0.002, 8),
        Quality::Fast => (0.02, 30),
    };
    if radius.max_element() < NARROWEST {
        return Vec3::ONE;
    }
    let radius = radius.max(Vec2::splat(NARROWEST));
    let aspect = (radius / radius.min_element()).powf(2.0);
    let reach = ladder.source.max_element() as f32;

    let mut unspread = Vec3::ZERO;
    let mut terms: Vec<(Vec2, Vec3)> = Vec::new();
    for (variance, share) in mixture(radius.min_element(), falloff, reach) {
        let stays = builder.unspread(variance * aspect);
        let variance = (variance * aspect).min(Vec2::splat(reach * reach));
        unspread += stays * share;
        // Every term wider than the view is the same flat veil.
        let is_flat = |variance: Vec2| variance.cmpge((ladder.source.as_vec2() / 2.0).powf(2.0)).all();
        match terms.last_mut() {
            Some((last, sum)) if is_flat(*last) => *sum += share,
            _ => terms.push((variance, (1.0 - stays) * share)),
        }
    }
    if ladder.quality == Quality::Fast {
        skip_blur_at_base(&mut terms);
    }
    let total =
        |terms: &[(Vec2, Vec3)]| terms.iter().map(|term| term.1).sum::<Vec3>().max(Vec3::splat(1e-20));
    let spread = total(&terms);
    terms.retain(|(_, share)| (*share / spread).max_element() > negligible);
    let kept = total(&terms);

    // Just above nominal, since rounding must not cost a level.
    let level_for = |variance: Vec2| UVec2::from(variance.to_array().map(|v| ladder.deepest(v * 1.001)));
    // On a tiny level a pass costs more than its pixels, so the last two terms are drawn from one.
    let deepest = terms.last().map_or(0, |(variance, _)| level_for(*variance).min_element());
    let is_tiny = |k: &u32| ladder.size(UVec2::splat(*k)).max_element() <= tail_size && k + 2 >= deepest;
    let tail = UVec2::splat((ladder.base() + 1..deepest).find(is_tiny).unwrap_or(deepest));
    for (variance, share) in terms {
        let level = level_for(variance);
        if level.cmpgt(tail).all() {
            builder.descend(tail, Vec2::ZERO);
            builder.weigh(Vec3::ZERO);
            if builder.can_veil() {
                builder.veil(variance, share / kept);
                continue;
            }
        }
        builder.descend(level, variance);
        builder.weigh(share / kept);
    }
    // A trace of it is not worth the longer composite.
    if unspread.max_element() > negligible { unspread } else { Vec3::ZERO }
}

/// Shares the term that would blur the base, the costliest of all, between its neighbours.
/// Two thirds go inwards, which keeps the radius that holds half the glow.
fn skip_blur_at_base(terms: &mut [(Vec2, Vec3)]) {
    if let Some([inner, term, outer, ..]) = terms.get_mut((1 - TERMS.start) as usize..) {
        inner.1 += term.1 * 2.0 / 3.0;
        outer.1 += std::mem::take(&mut term.1) / 3.0;
    }
}

/// Each term's variance and its share of a kernel that ends at `reach`.
fn mixture(radius: f32, falloff: Vec3, reach: f32) -> Vec<(f32, Vec3)> {
    let falloff = falloff.clamp(Vec3::splat(FALLOFFS[0]), Vec3::splat(FALLOFFS[1]));
    // In logarithms, since t^15 overflows.
    let logs = TERMS.map(|k| {
        let variance = FIRST * 4f32.powi(k);
        let t = radius * radius / (2.0 * variance);
        let within_reach = -(-reach * reach / (2.0 * variance)).exp_m1();
        (variance, (falloff - 1.0) * t.ln() - t + within_reach.ln())
    });
    let peak = logs.clone().map(|(_, log)| log).fold(Vec3::NEG_INFINITY, Vec3::max);
    let weights = logs.map(|(variance, log)| (variance, (log - peak).exp()));
    let sum: Vec3 = weights.clone().map(|(_, weight)| weight).sum();
    weights.map(|(variance, weight)| (variance, weight / sum)).collect()
}
