//! The ring: a blur of 17 taps. `ring.wgsl` draws it.
//!
//! Taps that lie far apart would show a light 17 times over. So they are taken on a small copy of the bright
//! part, where they lie close enough to merge. Shrinking the picture and enlarging it again blurs it too, and
//! the taps add only what is missing. That is a subtraction, if blurs are measured by their *variance*, the
//! square of their width: when one blur follows another, their variances add.

use std::f32::consts::FRAC_PI_8;

use glam::{Vec2, Vec3};

use super::pyramid::{Mixture, Pyramid, Term, solve};
use crate::effect::{Args, Frame, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;

pub(super) const TAPS: usize = 17;
/// As in `ring.wgsl`.
const CENTRE_WEIGHT: f32 = 0.144_197_61;
const INNER_WEIGHT: f32 = 0.087_460_27;
const OUTER_WEIGHT: f32 = 0.019_515_02;
/// The taps' variance along one axis, at a radius of 1.
const VARIANCE: f32 = 4.0 * INNER_WEIGHT + 16.0 * OUTER_WEIGHT;
/// A ring starts to move to the next smaller copy when it has this share of that copy's own variance.
const MOVES_ON_AT: f32 = 0.55;

pub(super) fn shader() -> Shader {
    shader!("bloom/ring")
}

/// Whether a ring of this radius, in pixels, is drawn on the prefilter's result alone.
pub(super) fn is_narrow(radius: Vec2, pyramid: Pyramid) -> bool {
    let variance = (VARIANCE * radius * radius).max_element();
    pyramid.variance_of(0) < variance && variance <= MOVES_ON_AT * pyramid.variance_of(1)
}

pub(super) fn blur_narrow(
    frame: &mut Frame<'_, '_>,
    bright: &Image,
    radius: Vec2,
    pyramid: Pyramid,
) -> Result<Image> {
    let missing = (VARIANCE * radius * radius - pyramid.variance_of(0)).max(Vec2::ZERO);
    draw_taps(frame, bright, missing / pyramid.base_texel_size().powi(2))
}

/// Blurs an image by a variance, in its texels squared.
fn draw_taps(frame: &mut Frame<'_, '_>, image: &Image, variance: Vec2) -> Result<Image> {
    // A bilinear tap is a small blur in itself, so the radius is a little less than the weights alone suggest.
    let radius = variance.map(|variance| solve(variance_at, variance, 0.0, (variance / VARIANCE).sqrt()));
    let args = Args::new().image("bright", image).value("radius", radius.to_array()).reads(TAPS as u32);
    frame.pass_from(&[shader()], "ring", image.size(), args)
}

/// The variance along one axis, in texels squared, of the taps at `radius` texels.
fn variance_at(radius: f32) -> f32 {
    let mut variance = 0.0;
    for Tap { offset, weight } in taps() {
        let distance = (radius * offset.x).abs();
        let of_bilinear = distance.fract() * (1.0 - distance.fract());
        variance += weight * (distance * distance + of_bilinear);
    }
    variance
}

pub(super) struct Tap {
    /// In radii.
    pub offset: Vec2,
    pub weight: f32,
}

/// The centre, and then 16 even directions, which belong to the inner and the outer ring by turns.
pub(super) fn taps() -> impl Iterator<Item = Tap> {
    let around = (0..16).map(|index| {
        let (distance, weight) = if index % 2 == 0 { (1.0, INNER_WEIGHT) } else { (2.0, OUTER_WEIGHT) };
        Tap { offset: distance * Vec2::from_angle(FRAC_PI_8 * index as f32), weight }
    });
    [Tap { offset: Vec2::ZERO, weight: CENTRE_WEIGHT }].into_iter().chain(around)
}

/// A ring of any radius, for the pyramid. That picks the level, and draws the same taps there.
pub(super) fn mixture(radius: Vec2) -> Mixture {
    let terms = vec![Term { variance: VARIANCE * radius * radius, share: Vec3::ONE }];
    Mixture { terms, narrowest: 0.0, fades_from: MOVES_ON_AT, filter: Some(draw_taps) }
}
