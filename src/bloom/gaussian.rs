//! The Gaussian: one term, blurred along each axis in turn on the level where that takes a few taps.

use glam::{Vec2, Vec3};

use super::pyramid::{Mixture, Term};

/// From this radius up, the glow is smooth enough to start at quarter size. The far edge of a
/// Gaussian is steep, and a bright light shows it.
pub(super) const SMOOTH_RADIUS: f32 = 64.0;

/// In texels. Below this, the pyramid's own filters would give too much of the shape.
const MIN_SIGMA: f32 = 1.5;

pub(super) fn mixture(sigma: Vec2) -> Mixture {
    let terms = vec![Term { variance: sigma * sigma, share: Vec3::ONE }];
    Mixture { terms, narrowest: MIN_SIGMA * MIN_SIGMA, fades_from: 0.8, filter: None }
}
