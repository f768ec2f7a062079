//! The ring's plan: the 17 taps, on the deepest level that does not already blur too much.

use std::f32::consts::FRAC_PI_8;

use glam::{UVec2, Vec2, Vec3};

use super::filter::{Filter, solve};
use super::gaussian;
use super::plan::{Builder, NEGLIGIBLE};

pub(super) const RING_TAPS: u32 = 17;
/// The weight of each tap of the inner and outer ring, as in `ring_taps.wgsl`.
const INNER_WEIGHT: f32 = 0.087_460_27;
const OUTER_WEIGHT: f32 = 0.019_515_02;
/// The taps' variance along one axis, at a radius of 1.
const VARIANCE: f32 = 4.0 * INNER_WEIGHT + 16.0 * OUTER_WEIGHT;
/// The taps stop widening at this share of the next level's variance, while they still merge.
/// From there that level fades in.
const WIDEST: f32 = 0.55;

/// Returns the share that is not spread.
pub(super) fn plan(builder: &mut Builder, radius: Vec2) -> f32 {
    let ladder = builder.ladder;
    let variance = VARIANCE * radius * radius;
    let round = variance.min_element().max(ladder.variance(ladder.base()));
    let k = ladder.deepest(round);

    // Stretching the taps would pull them apart, so a Gaussian gives the long axis its excess.
    let excess = (variance - round).max(Vec2::ZERO);
    let level = gaussian::level(builder, excess.map(f32::sqrt)).max(UVec2::splat(k));
    gaussian::spread(builder, level, excess + ladder.variance(k));
    let image = builder.last();

    let next = ladder.variance(k + 1);
    let by_taps = round.min(WIDEST * next);
    let rest = (by_taps - ladder.variance(k)) / ladder.pitch(level).powf(2.0);
    if rest.max_element() > NEGLIGIBLE {
        let radius = rest.map(|rest| solve(taps_variance, rest, 0.0, (rest / VARIANCE).sqrt()));
        builder.push(Filter::Ring { radius }, image, level, excess + by_taps);
    }
    if round > by_taps && k < ladder.top() {
        let fade = (round - by_taps) / (next - by_taps);
        builder.weigh(Vec3::splat(1.0 - fade));
        builder.blur(image, level.max(UVec2::splat(k + 1)), excess + next);
        builder.weigh(Vec3::splat(fade));
    }
    builder.unspread(variance)
}

/// The variance along one axis, in texels squared, of the taps at `radius` texels.
fn taps_variance(radius: f32) -> f32 {
    // A bilinear tap at fraction f is itself a blur, of variance f(1 - f).
    let tap = |offset: f32| offset * offset + offset.fract() * (1.0 - offset.fract());
    let ring = |radius: f32, first: f32| -> f32 {
        (0..8).map(|i| tap((radius * (FRAC_PI_8 * (first + 2.0 * i as f32)).cos()).abs())).sum()
    };
    INNER_WEIGHT * ring(radius, 0.0) + OUTER_WEIGHT * ring(2.0 * radius, 1.0)
}
