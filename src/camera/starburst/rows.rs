//! Blurs each row of an atlas into a spike. `starburst_rows.wgsl` draws every pass.
//!
//! It is a pyramid, like bloom's, but along one axis, where taps are cheap and passes are not. So each level
//! is a quarter as wide as the last (or half, after an odd first level), and takes two of the kernel's Gaussians. Light that passes a row's ends
//! is gone.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::bloom::glare::Gaussian;
use crate::effect::{Args, Frame, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;
use crate::wgsl::same_in_wgsl;

/// The columns before and after the view, on every level. Shrinking spreads no light to the outermost.
pub(super) const MARGIN: u32 = 4;
/// The coarsest level is the first to be this narrow, so that its taps can span the whole row.
const COARSEST_WIDTH: u32 = 20;
/// How far a blur reaches on any other level: about 3.5 σ of the widest of glare's Gaussians that it can get.
const REACH: i32 = 6;
/// A cubic B-spline's variance, in the texels squared of the coarser of its two levels.
const SPLINE_VARIANCE: f32 = 1.0 / 3.0;

pub(super) fn shader() -> Shader {
    shader!("camera/starburst_rows")
}

/// An atlas's rows, at one level of the pyramid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    /// A row's length in pixels.
    pub length: u32,
    /// How many rows the textures have, and how many of them, from the top, hold any light.
    pub count: u32,
    pub in_use: u32,
    /// How many pixels of a row in use lie inside the view, on average. It is for the cost report.
    pub length_in_view: f32,
    /// The columns are `2^level` pixels apart.
    pub level: u32,
    /// The blur of getting from the picture to this level and back, in pixels squared.
    pub round_trip_variance: f32,
}

impl Rows {
    pub fn size(self) -> [u32; 2] {
        [self.length.div_ceil(1 << self.level) + 2 * MARGIN, self.count]
    }

    /// One texel, in UV.
    pub fn texel(self) -> [f32; 2] {
        self.size().map(|side| 1.0 / side as f32)
    }

    /// Blurs this level's image by the `gaussians`, which run from narrow to wide.
    pub fn blur(self, frame: &mut Frame<'_, '_>, image: Image, gaussians: &[Gaussian]) -> Result<Image> {
        let Some(coarser) = self.coarser() else {
            let taps = self.blur_taps(gaussians, self.size()[0] as i32 - 1);
            return self.filter(frame, &image, self.blur_args(taps.len()).image("coarser", None), &taps);
        };
        // A Gaussian goes to the coarser level if the trip there and back does not blur too much for it.
        let fits_here = gaussians.partition_point(|gaussian| gaussian.variance < coarser.round_trip_variance);
        let (narrow, wide) = gaussians.split_at(fits_here);
        let shrunk = self.shrink(frame, &image, coarser)?;
        let coarser_sum = coarser.blur(frame, shrunk, wide)?;

        let scale = self.spacing() / coarser.spacing();
        let taps = self.blur_taps(narrow, REACH);
        let args = (self.blur_args(taps.len() + 2).image("coarser", &coarser_sum))
            .value("has_coarser", 1)
            .value("coarser_scale", scale)
            .value("coarser_offset", MARGIN as f32 * (1.0 - scale))
            .value("coarser_texel", coarser.texel());
        self.filter(frame, &image, args, &taps)
    }

    /// How many pixels apart the columns are.
    fn spacing(self) -> f32 {
        (1 << self.level) as f32
    }

    /// Every level but the first is an even one. So when a spike grows and its first level changes, the wider
    /// Gaussians stay where they were, and nothing pops.
    fn coarser(self) -> Option<Self> {
        let mut coarser = Self { level: (self.level + 1).next_multiple_of(2), ..self };
        coarser.round_trip_variance += 2.0 * SPLINE_VARIANCE * coarser.spacing().powi(2);
        (self.size()[0] > COARSEST_WIDTH).then_some(coarser)
    }

    /// Draws the `coarser` level's image from this one's, through a cubic B-spline.
    fn shrink(self, frame: &mut Frame<'_, '_>, image: &Image, coarser: Self) -> Result<Image> {
        let stride: i32 = 1 << (coarser.level - self.level);
        let b_spline = |x: f32| ((2.0 - x.abs()).powi(3) - 4.0 * (1.0 - x.abs()).max(0.0).powi(3)) / 6.0;
        let weight =
            |column: i32| Vec3::splat(b_spline((column as f32 + 0.5) / stride as f32) / stride as f32);
        // Both levels have the same number of columns in their margins, though those differ in width.
        let centre = -(MARGIN as f32) * (stride - 1) as f32;
        let pair =
            |first: i32| Tap::for_pair(centre + first as f32 + 0.5, [weight(first), weight(first + 1)]);
        let taps: Vec<_> = (-2 * stride..2 * stride).step_by(2).flat_map(pair).collect();
        let args = Args::new().image("coarser", None).reads(taps.len() as u32).value("stride", stride as f32);
        coarser.filter(frame, image, args, &taps)
    }

    /// The taps for the sum of these Gaussians, out to `reach` columns either side.
    fn blur_taps(self, gaussians: &[Gaussian], reach: i32) -> Vec<Tap> {
        let weight = |distance| {
            let mut sum = Vec3::ZERO;
            for Gaussian { variance, share } in gaussians {
                let missing = (variance - self.round_trip_variance).max(0.0) / self.spacing().powi(2);
                sum += *share * gaussian_weight(missing, distance);
            }
            sum
        };
        // The centre has a tap of its own, which keeps the blur symmetric.
        let mut taps = vec![Tap { offset: 0.0, weight: weight(0) }];
        for distance in (1..=reach).step_by(2) {
            for tap in Tap::for_pair(distance as f32, [weight(distance), weight(distance + 1)]) {
                taps.extend([tap, Tap { offset: -tap.offset, ..tap }]);
            }
        }
        taps
    }

    /// A blur reads its own texel, and makes its `reads` only if that is in or near the view.
    fn blur_args(self, reads: usize) -> Args {
        /// About so many of a row's columns are near the view, at its two ends together.
        const NEAR_VIEW: f32 = 5.0;
        let share = ((self.length_in_view / self.spacing() + NEAR_VIEW) / self.size()[0] as f32).min(1.0);
        Args::new().value("stride", 1).reads(1 + (share * reads as f32).round() as u32)
    }

    /// Lists a pass that reads `image`, and draws at this level.
    fn filter(self, frame: &mut Frame<'_, '_>, image: &Image, args: Args, taps: &[Tap]) -> Result<Image> {
        let mut args = (args.image("level", image))
            .value("texel", image.size().map(|side| 1.0 / side as f32))
            .value("count", taps.len() as u32);
        for (place, Tap { offset, weight }) in taps.iter().enumerate() {
            let members = Args::new().value("offset", *offset).value("weight", weight.to_array());
            args = args.inner(&format!("taps[{place}]"), members);
        }
        args.rows = Some(self.in_use);
        frame.pass_from(&[shader()], "filter_rows", self.size(), args)
    }
}

/// `Tap` in `starburst_rows.wgsl`.
#[derive(Clone, Copy)]
struct Tap {
    offset: f32,
    weight: Vec3,
}

impl Tap {
    /// The taps for the column at `first` and the next. One bilinear tap between them serves, if every channel
    /// splits its weight between the two in nearly the same way.
    fn for_pair(first: f32, [first_weight, second_weight]: [Vec3; 2]) -> Vec<Self> {
        /// The most of a channel's weight that may go to the wrong column.
        const MISPLACED: f32 = 0.01;
        let weight = first_weight + second_weight;
        let second_share = second_weight.element_sum() / weight.element_sum().max(f32::MIN_POSITIVE);
        if (second_share * weight - second_weight).abs().cmple(MISPLACED * weight).all() {
            return vec![Self { offset: first + second_share, weight }];
        }
        vec![
            Self { offset: first, weight: first_weight },
            Self { offset: first + 1.0, weight: second_weight },
        ]
    }
}

/// The weight that a blur of this variance gives the texel at this distance.
fn gaussian_weight(variance: f32, distance: i32) -> f32 {
    /// Samples of a narrower bell would have neither its sum nor its variance.
    const MIN_SAMPLED_VARIANCE: f32 = 0.4;
    if variance < MIN_SAMPLED_VARIANCE {
        return match distance.abs() {
            0 => 1.0 - variance,
            1 => variance / 2.0,
            _ => 0.0,
        };
    }
    (-(distance.pow(2) as f32) / (2.0 * variance)).exp() / (TAU * variance).sqrt()
}

same_in_wgsl! {
    "camera/starburst_rows": "MAX_TAPS" => 2 * COARSEST_WIDTH + 1;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gaussians_weights_have_its_sum_and_variance() {
        for variance in (0..=320).map(|step| step as f32 / 100.0) {
            let weights = || (-REACH..=REACH).map(|distance| (distance, gaussian_weight(variance, distance)));
            let sum: f32 = weights().map(|(_, weight)| weight).sum();
            let spread: f32 = weights().map(|(distance, weight)| distance.pow(2) as f32 * weight).sum();
            assert!(
                (sum - 1.0).abs() < 1e-3 && (spread - variance).abs() < 0.015,
                "{sum}, {spread} at {variance}"
            );
        }
    }
}
