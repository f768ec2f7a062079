//! The Gaussian's plan: shrink, blur each axis in turn, grow.

use glam::{UVec2, Vec2};

use super::plan::Builder;

/// The least sigma, in texels of the level that blurs. Below this the pyramid's own filters give
/// too much of the shape.
const LEAST_SIGMA: f32 = 1.5;

/// Returns the share that is not spread.
pub(super) fn plan(builder: &mut Builder, sigma: Vec2) -> f32 {
    spread(builder, level(builder, sigma), sigma * sigma);
    builder.unspread(sigma * sigma)
}

/// The level on which to blur by `sigma`.
pub(super) fn level(builder: &Builder, sigma: Vec2) -> UVec2 {
    let [base, top] = [builder.ladder.base(), builder.ladder.top()].map(UVec2::splat);
    (sigma / LEAST_SIGMA).map(f32::log2).as_uvec2().clamp(base, top)
}

/// Goes down to `level`, and blurs there until the image has `variance`.
pub(super) fn spread(builder: &mut Builder, level: UVec2, variance: Vec2) {
    builder.descend(level, Vec2::ZERO);
    builder.descend(level, variance.with_y(0.0));
    builder.descend(level, variance);
}
