//! The prefilter: the bright part of a picture, at half or quarter size. `prefilter.wgsl` draws it.

use glam::Vec3;

use super::Metric;
use super::pyramid::Pyramid;
use crate::effect::{Args, Frame, Light, Shader, shader};
use crate::error::Result;
use crate::gpu::{HALF_MAX, Image};

/// Chooses the bright part of a colour. [`Bloom`](crate::Bloom) gives the formula.
#[derive(Clone, Copy)]
pub(crate) struct Threshold {
    metric: Metric,
    threshold: f32,
    knee: f32,
    limit: f32,
}

impl Threshold {
    pub fn new(metric: Metric, threshold: f32, knee: f32, limit: Option<f32>) -> Self {
        // The bright part is stored in half floats. A limit keeps a brighter light's hue, where overflow would not.
        let limit = limit.unwrap_or(HALF_MAX).clamp(0.0, HALF_MAX);
        Self { metric, threshold: threshold.max(0.0), knee: knee.max(0.0), limit }
    }

    /// The same formula as `bright_part` in `prefilter.wgsl`, for hosts to ask whether a colour will glow.
    pub fn bright_part(self, color: [f32; 3]) -> Vec3 {
        let light = Vec3::from(color.map(|c| if c == f32::INFINITY { HALF_MAX } else { c.max(0.0) }));
        let metric = match self.metric {
            Metric::Brightest => light.max_element(),
            Metric::Luminance(weights) => light.dot(weights.into()),
        };
        let over = metric - self.threshold;
        let excess = if over < self.knee { over * over / (2.0 * self.knee) } else { over - self.knee / 2.0 };
        if over > 0.0 { light * (excess.min(self.limit) / metric) } else { Vec3::ZERO }
    }

    /// Whether the bright part of every colour is the whole of it.
    pub fn passes_everything(self) -> bool {
        let counts_every_channel =
            self.metric == Metric::Brightest || self.metric.weights().iter().all(|weight| *weight > 0.0);
        counts_every_channel && self.threshold == 0.0 && self.knee == 0.0 && self.limit == HALF_MAX
    }

    /// For a shader whose `Params` has `bright: Bright`.
    pub fn add_to(self, args: Args) -> Args {
        args.value("bright.weights", self.metric.weights())
            .value("bright.by_brightest", u32::from(self.metric == Metric::Brightest))
            .value("bright.threshold", self.threshold)
            .value("bright.knee", self.knee)
            .value("bright.knee_curve", if self.knee > 0.0 { 0.5 / self.knee } else { 0.0 })
            .value("bright.limit", self.limit)
    }
}

/// Which pixels each texel of the result sums, along each axis.
#[derive(Clone, Copy)]
pub(crate) struct Prefilter {
    /// The result's level in the pyramid: its texels are `2^level` pixels apart.
    level: u32,
    /// How many pixels a texel sums.
    width: u32,
    /// The weights of the first four. Any more have the same weights backwards.
    weights: [f32; 4],
    /// How much it blurs, in pixels squared.
    variance: f32,
    /// On the way back up the pyramid, levels up to this one are enlarged by one bilinear tap.
    bilinear_up_to: u32,
}

impl Prefilter {
    /// The default. Its weights are [1 3 3 1] / 8, which keep a thin line's glow exactly on the line.
    pub const HALF: Self =
        Self { level: 1, width: 4, weights: [0.125, 0.375, 0.375, 0.125], variance: 0.75, bilinear_up_to: 2 };
    /// [1 3 5 7 7 5 3 1] / 32, which do the same at quarter size.
    pub const QUARTER: Self = Self {
        level: 2,
        width: 8,
        weights: [0.03125, 0.09375, 0.15625, 0.21875],
        variance: 2.75,
        bilinear_up_to: 2,
    };
    /// [1 1 1 1] / 4, in a quarter of the reads. It keeps the light, but lets the glow wobble. Its variance
    /// is from 0, for a lone pixel, to 1.25, for a light that fills it. The figure here lies between.
    pub const QUARTER_BOX: Self =
        Self { level: 2, width: 4, weights: [0.25; 4], variance: 0.81, bilinear_up_to: 3 };

    pub fn shaders() -> [Shader; 2] {
        [shader!("bloom/prefilter"), shader!("bloom/prefilter_bilinear")]
    }

    /// The pyramid whose first level is this prefilter's result.
    pub fn pyramid(self, source: &Image) -> Pyramid {
        Pyramid::new(source.size(), self.level, self.variance, self.bilinear_up_to)
    }

    /// A full-size copy of the light, exposed, in a texture that the hardware can filter.
    pub fn copy(frame: &mut Frame<'_, '_>, light: &Light) -> Result<Light> {
        let one_pixel = Self { level: 0, width: 1, weights: [1.0, 0.0, 0.0, 0.0], ..Self::HALF };
        let image = one_pixel.draw(frame, light, Threshold::new(Metric::Brightest, 0.0, 0.0, None))?;
        Ok(Light { image, exposure: None })
    }

    pub fn draw(self, frame: &mut Frame<'_, '_>, light: &Light, threshold: Threshold) -> Result<Image> {
        let Light { image, exposure } = light;
        let args = (Args::new().image("source", image).image("exposure", exposure))
            .value("texel_size", 1 << self.level)
            .value("width", self.width)
            .value("weights", self.weights);
        let (size, pixels) = (self.pyramid(image).base_size(), self.width * self.width);

        // With nothing to test in each pixel, the hardware can average four in one read.
        if threshold.passes_everything() && can_tap(frame, image) && self.width > 1 {
            return frame.pass_from(&Self::shaders(), "prefilter_bilinear", size, args.reads(pixels / 4));
        }
        let pass = if image.is_encoded() { "prefilter_srgb" } else { "prefilter" };
        frame.pass_from(&Self::shaders(), pass, size, threshold.add_to(args).reads(pixels.max(4)))
    }
}

/// Whether a plain bilinear tap of an image gives its light.
pub(super) fn can_tap(frame: &Frame<'_, '_>, image: &Image) -> bool {
    frame.can_filter(image) && image.layer.region.is_whole() && !image.is_encoded()
}
