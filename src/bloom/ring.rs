//! The ring: a blur of 17 taps. `ring.wgsl` draws it.
//!
//! Taps that lie far apart would show a light 17 times over. So they are taken on a small copy of the bright
//! part, where they lie close enough to merge.
//!
//! The *round trip* of shrinking the picture and enlarging it again is a blur too, so the taps add only the
//! blur that is still missing. Blurs are measured by their *variance*, σ², because the variances of two blurs
//! in a row add up. The missing blur is then a subtraction.

use std::f32::consts::FRAC_PI_8;

use glam::{UVec2, Vec2, Vec3};

use super::pyramid::{Mixture, Pyramid, Term, bisect};
use crate::effect::{Args, Frame, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;
use crate::wgsl::same_in_wgsl;

pub(super) const TAPS: usize = 17;
const CENTRE_WEIGHT: f32 = 0.144_197_61;
const INNER_WEIGHT: f32 = 0.087_460_27;
const OUTER_WEIGHT: f32 = 0.019_515_02;
/// The taps' variance along one axis, at a radius of 1. Eight taps at a distance d add 4·d² times their weight.
const UNIT_VARIANCE: f32 = 4.0 * INNER_WEIGHT + 16.0 * OUTER_WEIGHT;
/// A growing ring starts to cross-fade to the next smaller level when its variance reaches this fraction of
/// that level's round trip.
const FADES_FROM: f32 = 0.55;

pub(super) fn shader() -> Shader {
    shader!("bloom/ring")
}

/// Whether a ring of this radius, in pixels, can be drawn on the base alone. It must be wider than the base's
/// round trip, and too narrow to need the next level.
pub(super) fn fits_base(radius: Vec2, pyramid: Pyramid) -> bool {
    let variance = (UNIT_VARIANCE * radius * radius).max_element();
    pyramid.round_trip_variance(0) < variance && variance <= FADES_FROM * pyramid.round_trip_variance(1)
}

/// Blurs the prefilter's result by a ring whose radius is in pixels.
pub(super) fn blur_base(
    frame: &mut Frame<'_, '_>,
    bright: &Image,
    radius: Vec2,
    pyramid: Pyramid,
) -> Result<Image> {
    let wanted = UNIT_VARIANCE * radius * radius;
    let missing = (wanted - pyramid.round_trip_variance(0)).max(Vec2::ZERO);
    let missing_in_texels = missing / pyramid.base_texel_size().powi(2);
    draw_taps(frame, bright, missing_in_texels)
}

/// Blurs an image by a variance, in its texels squared.
fn draw_taps(frame: &mut Frame<'_, '_>, image: &Image, variance: Vec2) -> Result<Image> {
    let radius = variance.map(radius_for) / UVec2::from(image.size()).as_vec2();
    let args = Args::new().image("bright", image).value("radius", radius.to_array()).reads(TAPS as u32);
    frame.pass_from(&[shader()], "ring", image.size(), args)
}

/// The radius, in texels, at which the taps have this variance.
fn radius_for(variance: f32) -> f32 {
    // A bilinear tap is a small blur in itself, so the radius is a little less than point samples would need.
    let for_point_samples = (variance / UNIT_VARIANCE).sqrt();
    bisect(variance_at, variance, 0.0, for_point_samples)
}

/// The variance along one axis, in texels squared, of the taps at `radius` texels.
fn variance_at(radius: f32) -> f32 {
    let mut variance = 0.0;
    for Tap { offset, weight } in taps() {
        let distance = (radius * offset.x).abs();
        // A tap that lies a fraction f of the way between two texels has a variance of its own, f·(1 - f).
        let bilinear_variance = distance.fract() * (1.0 - distance.fract());
        variance += weight * (distance * distance + bilinear_variance);
    }
    variance
}

pub(super) struct Tap {
    /// From the centre, as a multiple of the radius.
    pub offset: Vec2,
    pub weight: f32,
}

/// The centre, and then 16 evenly spaced directions, which belong to the inner and the outer ring by turns.
pub(super) fn taps() -> impl Iterator<Item = Tap> {
    let around = (0..16).map(|index| {
        let (distance, weight) = if index % 2 == 0 { (1.0, INNER_WEIGHT) } else { (2.0, OUTER_WEIGHT) };
        Tap { offset: distance * Vec2::from_angle(FRAC_PI_8 * index as f32), weight }
    });
    [Tap { offset: Vec2::ZERO, weight: CENTRE_WEIGHT }].into_iter().chain(around)
}

/// Describes a ring that does not fit the base. The pyramid picks a level for it, and calls `draw_taps`
/// on that level. The default bloom does not come here.
pub(super) fn mixture(radius: Vec2) -> Mixture {
    let terms = vec![Term { variance: UNIT_VARIANCE * radius * radius, share: Vec3::ONE }];
    Mixture { terms, min_variance: 0.0, fades_from: FADES_FROM, custom_blur: Some(draw_taps) }
}

same_in_wgsl! {
    "bloom/ring": "CENTRE_WEIGHT" => CENTRE_WEIGHT, "INNER_WEIGHT" => INNER_WEIGHT, "OUTER_WEIGHT" => OUTER_WEIGHT;
    "bloom/one_pass": "TAPS" => TAPS;
}
