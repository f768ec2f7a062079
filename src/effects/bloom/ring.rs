//! The ring: 17 taps, on the deepest level that does not already blur too much.

use std::f32::consts::FRAC_PI_8;

use glam::{Vec2, Vec3};

use crate::effect::{Args, Frame, Shader, shader};
use crate::effects::pyramid::{Mixture, Term, solve};
use crate::error::Result;
use crate::gpu::Image;

/// The Gaussian's 64, over the ring's σ of 0.81 · radius.
pub(super) const SMOOTH_RADIUS: f32 = 80.0;

pub(super) const TAPS: u32 = 17;
/// The weight of each tap of the inner and outer ring, as in `ring.wgsl`.
const INNER_WEIGHT: f32 = 0.087_460_27;
const OUTER_WEIGHT: f32 = 0.019_515_02;
/// The taps' variance along one axis, at a radius of 1.
const VARIANCE: f32 = 4.0 * INNER_WEIGHT + 16.0 * OUTER_WEIGHT;

pub(super) fn shader() -> Shader {
    shader!("effects/bloom/ring")
}

pub(super) fn mixture(radius: Vec2) -> Mixture {
    let terms = vec![Term { variance: VARIANCE * radius * radius, share: Vec3::ONE }];
    // Taps that are any further apart show as copies, so the next level takes over early.
    Mixture { terms, narrowest: 0.0, fades_from: 0.55, filter: Some(draw) }
}

fn draw(frame: &mut Frame<'_, '_>, level: &Image, variance: Vec2) -> Result<Image> {
    let radius = variance.map(|variance| solve(taps_variance, variance, 0.0, (variance / VARIANCE).sqrt()));
    let args = Args::new().image("source", level).value("radius", radius.to_array());
    frame.pass("ring_on_level", level.size(), args.reads(TAPS))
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
