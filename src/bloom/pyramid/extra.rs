//! Two more uses of the pyramid's passes: a blur that stays small, and a cross-fade between two levels.

use glam::{UVec2, Vec2};

use super::axis::{Axis, texel_size};
use super::{Levels, Pyramid};
use crate::effect::{Args, Frame, Level};
use crate::error::Result;
use crate::gpu::Image;

impl Pyramid {
    /// Blurs `base` by a wide Gaussian, whose σ is in pixels. The result is left on a small level, which
    /// saves the way back up. One bilinear tap of it is right to a few percent. The levels on the way down are
    /// returned too, for another blur to use.
    pub fn blur_coarsely(
        self,
        frame: &mut Frame<'_, '_>,
        base: Image,
        sigma: f32,
    ) -> Result<(Level, Levels)> {
        /// In the level's texels. With any less, a bilinear tap would show creases.
        const MIN_SIGMA: f32 = 2.0;
        let level = UVec2::splat((sigma / MIN_SIGMA).log2() as u32).max(self.base());
        let (mut small, mut levels) = (base.clone(), Levels::from(base));
        for finer in (self.base().x..level.x).map(UVec2::splat) {
            small = self.downsample(frame, small, finer, finer + 1)?;
            levels.smaller.push((finer + 1, small.clone()));
        }

        let texel_area = texel_size(level.x).powi(2);
        let blurred_already = self.per_axis(level, Axis::variance_down) + texel_area / 6.0;
        let missing = (sigma * sigma - blurred_already).max(Vec2::ZERO);
        let image = self.blur_in_one_pass(frame, &small, level, missing / texel_area)?;
        Ok((Level { image, uv_scale: self.starting_at(level.x).uv_scale() }, levels))
    }

    /// Mixes an image of the base's size with one of the next level's, which has `coarser_share` of the result.
    /// An effect that moves to the next level as the picture grows draws both for a while, so that it does not pop.
    pub fn cross_fade(
        self,
        frame: &mut Frame<'_, '_>,
        finer: &Image,
        coarser: &Image,
        coarser_share: f32,
    ) -> Result<Image> {
        let args = (Args::new().image("level", finer).image("coarser", coarser))
            .value("ratio", [0.5; 2])
            .value("coarser_texel", self.texel(self.base() + 1))
            .value("coarser_share", [coarser_share; 3])
            .value("sharp_share", [1.0 - coarser_share; 3]);
        self.pass(frame, "upsample_bilinear", self.base(), args)
    }
}
