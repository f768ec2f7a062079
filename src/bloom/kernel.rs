//! Any kernel at any radius: which prefilter it starts from, and the Gaussians that the pyramid sums for it.

use glam::{Vec2, Vec3};

use super::pyramid::{Levels, Mixture, Pyramid};
use super::{Bloom, Blurred, Composite, Kernel, Prefilter, SELECTIVE, gaussian, glare, ring, sharing};
use crate::effect::{Conditions, Frame, FrameInfo, Light, Quality};
use crate::error::Result;

impl Bloom {
    /// The radius along each axis, in pixels of the image that gives the light, which has this size.
    pub(super) fn radius_in_pixels(&self, size: [u32; 2], info: &FrameInfo) -> Vec2 {
        let stretch = Vec2::new(self.stretch.max(0.0), 1.0);
        self.radius.max(0.0) * stretch * info.pixel_scale(size, self.reference_height)
    }

    /// A glow that is too wide to have any fine detail can start at quarter size.
    pub(super) fn choose_prefilter(&self, radius: Vec2) -> Prefilter {
        match self.quality {
            Quality::Fast => Prefilter::QUARTER_BOX,
            Quality::High if self.quarter_size_share(radius) < 1.0 => Prefilter::HALF,
            Quality::High => Prefilter::QUARTER,
        }
    }

    /// How far a growing glow has moved from half size to quarter size, from 0 to 1.
    fn quarter_size_share(&self, radius: Vec2) -> f32 {
        /// The move takes this share of the radius. Both glows are drawn meanwhile, so it is short.
        const CROSS_FADE: f32 = 0.025;
        let smooth_radius = match self.kernel {
            // A ring is about as wide as a Gaussian of 0.8 times its radius.
            Kernel::Ring | Kernel::RingOnePass => gaussian::SMOOTH_RADIUS / 0.8,
            Kernel::Gaussian => gaussian::SMOOTH_RADIUS,
            Kernel::Glare => glare::smooth_radius(self.falloff.into()),
        };
        (1.0 + (radius.min_element() / smooth_radius - 1.0) / CROSS_FADE).clamp(0.0, 1.0)
    }

    /// Blurs `bright`, the prefilter's result from `light`, by this bloom's kernel. The radius is in pixels.
    pub(super) fn blur_on_pyramid(
        &self,
        frame: &mut Frame<'_, '_>,
        light: &Light,
        bright: Levels,
        radius: Vec2,
        pyramid: Pyramid,
    ) -> Result<Blurred> {
        // Glare holds its base until its last pass anyway, so lending that image takes no more memory.
        if self.kernel == Kernel::Glare {
            sharing::lend_last_image(frame, &bright.base);
        }
        let mut blurred = self.blur_mixture(frame, bright, radius, pyramid)?;
        let share = self.quarter_size_share(radius);
        if self.quality == Quality::High && 0.0 < share && share < 1.0 {
            let bright = Prefilter::QUARTER.draw(frame, light, self.bright_threshold())?;
            let quarter = self.blur_mixture(
                frame,
                bright.into(),
                radius,
                Prefilter::QUARTER.pyramid(light.image.size()),
            )?;
            blurred.image = pyramid.cross_fade(frame, &blurred.image, &quarter.image, share)?;
        }
        Ok(blurred)
    }

    fn blur_mixture(
        &self,
        frame: &mut Frame<'_, '_>,
        bright: Levels,
        radius: Vec2,
        pyramid: Pyramid,
    ) -> Result<Blurred> {
        let (mixture, unspread) = self.mixture(radius, pyramid);
        Ok(Blurred { image: pyramid.blur(frame, bright, &mixture)?, uv_scale: pyramid.uv_scale(), unspread })
    }

    /// The share that `Blurred::unspread` will be, if the picture has the scene's size.
    pub(super) fn expected_unspread(&self, conditions: Conditions<'_>) -> Vec3 {
        if self.composite == Composite::Screen || self.kernel == Kernel::RingOnePass {
            return Vec3::ZERO;
        }
        let size =
            conditions.texture(SELECTIVE).map_or(conditions.info.scene_size.into(), |source| source.size());
        let radius = self.radius_in_pixels(size, conditions.info);
        self.mixture(radius, self.choose_prefilter(radius).pyramid(size)).1
    }

    /// The kernel as Gaussians, and the share of it that is too narrow for any of them.
    fn mixture(&self, radius: Vec2, pyramid: Pyramid) -> (Mixture, Vec3) {
        let longer_side = pyramid.longer_side();
        // With mirrored edges, a blur much wider than the view gives a constant, so the radius can stop there.
        let radius = radius.min(Vec2::splat(4.0 * longer_side));
        let mut mixture = match self.kernel {
            Kernel::Ring | Kernel::RingOnePass => ring::mixture(radius),
            Kernel::Gaussian => gaussian::mixture(radius),
            Kernel::Glare => glare::mixture(radius, self.falloff.into(), longer_side),
        };
        if (self.kernel, self.quality) == (Kernel::Glare, Quality::Fast) {
            glare::skip_blur_at_base(&mut mixture);
        }
        let unspread = take_out_unspread(&mut mixture, pyramid.round_trip_variance(0));
        (mixture, unspread)
    }
}

/// Takes out of a mixture the share that is narrower than the pyramid can blur, and returns that share.
/// The composite leaves that light where it is, so a glow shrinks smoothly to nothing with its radius.
fn take_out_unspread(mixture: &mut Mixture, min_variance: f32) -> Vec3 {
    /// A smaller share than this is not worth the slower composite of `options.wgsl`.
    const NEGLIGIBLE: f32 = 0.002;
    for term in &mut mixture.terms {
        // The share never reaches 0, because the shares are divided by their sum below.
        term.share *= (term.variance.max_element() / min_variance).clamp(1e-9, 1.0);
    }
    let spread: Vec3 = mixture.terms.iter().map(|term| term.share).sum();
    for term in &mut mixture.terms {
        term.share /= spread;
    }
    if spread.min_element() < 1.0 - NEGLIGIBLE { 1.0 - spread } else { Vec3::ZERO }
}
