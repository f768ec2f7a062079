//! The Gaussian kernel: a mixture of one term. The pyramid picks a level on which the Gaussian is only a few
//! texels wide, and blurs that level along each axis in turn.

use glam::{Vec2, Vec3};

use super::pyramid::{Mixture, Term};

/// From this radius up, the glow is smooth enough to start at quarter size. The far edge of a
/// Gaussian is steep, and a bright light shows it.
pub(super) const SMOOTH_RADIUS: f32 = 64.0;

/// The least σ on the chosen level, in its texels. Any less, and the glow would take its shape from the
/// filters that shrink and enlarge the level, and not from the Gaussian.
const MIN_SIGMA: f32 = 1.5;

pub(super) fn mixture(sigma: Vec2) -> Mixture {
    let terms = vec![Term { variance: sigma * sigma, share: Vec3::ONE }];
    Mixture { terms, min_variance: MIN_SIGMA * MIN_SIGMA, fades_from: 0.8, custom_blur: None }
}
