//! The prefilter: the bright part of a picture, at half or quarter size. `prefilter.wgsl` draws it.

use glam::Vec3;

use super::pyramid::Pyramid;
use super::taps::Taps;
use super::{Metric, sharing};
use crate::effect::{Args, Frame, Light, Shader, shader};
use crate::error::Result;
use crate::gpu::{HALF_MAX, Image};

/// Chooses the bright part of a colour. [`Bloom`](crate::Bloom) gives the formula.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threshold {
    pub metric: Metric,
    pub threshold: f32,
    /// The glow eases in over this much light above the threshold.
    pub knee: f32,
    /// The most that one pixel may contribute.
    pub limit: f32,
}

impl Threshold {
    pub const NONE: Self = Self { metric: Metric::Brightest, threshold: 0.0, knee: 0.0, limit: HALF_MAX };

    pub fn new(metric: Metric, threshold: f32, knee: f32, limit: Option<f32>) -> Self {
        // The bright part is stored in half floats. A limit keeps a brighter light's hue, where overflow would not.
        let limit = limit.unwrap_or(HALF_MAX).clamp(0.0, HALF_MAX);
        // The shader compares the threshold's bits, by which -0.0 would be the largest number of all.
        Self { metric, threshold: threshold.max(0.0).abs(), knee: knee.max(0.0), limit }
    }

    /// Whether the bright part of every colour is the whole of it.
    pub fn passes_everything(self) -> bool {
        let counts_every_channel =
            self.metric == Metric::Brightest || self.metric.weights().iter().all(|weight| *weight > 0.0);
        counts_every_channel && self.threshold == 0.0 && self.knee == 0.0 && self.limit == HALF_MAX
    }

    /// A colour with no channel above this has no bright part.
    pub(super) fn dark_up_to(self) -> f32 {
        match self.metric {
            Metric::Brightest => self.threshold,
            Metric::Luminance(weights) => self.threshold / Vec3::from(weights).abs().element_sum(),
        }
    }

    /// The members of the shader's `Bright`.
    pub fn args(self) -> Args {
        (Args::new().value("weights", self.metric.weights()))
            .flag("by_brightest", self.metric == Metric::Brightest)
            .value("threshold", self.threshold)
            .value("knee", self.knee)
            .value("knee_curve", if self.knee > 0.0 { 0.5 / self.knee } else { 0.0 })
            .value("limit", self.limit)
    }
}

/// A filter that shrinks the picture. Each texel of its result is a weighted sum of a square of pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prefilter {
    /// The result's level in the pyramid: its texels are `2^level` pixels apart.
    level: u32,
    /// The side of that square, in pixels.
    pub(super) width: u32,
    /// The weights of the first four pixels along a side. A side of eight repeats them backwards.
    pub(super) weights: [f32; 4],
    /// How much the sum blurs: the variance of the weights, in pixels squared.
    variance: f32,
    /// For wider blurs only. Levels up to this one are enlarged by one bilinear tap, and smaller copies by a
    /// smoother filter that costs more.
    bilinear_up_to: u32,
}

impl Prefilter {
    /// The default. Its weights are [1 3 3 1] / 8, which keep a thin line's glow centred on the line.
    /// A plain 2x2 average would move the glow to the centre of the nearest texel.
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
    /// [1 1 1 1] / 4: a quarter of the reads of `QUARTER`, but the glow wobbles as a small light moves.
    /// The true variance runs from 0, for a lone pixel, to 1.25, for a light that fills the square.
    /// The figure here lies between.
    pub const QUARTER_BOX: Self =
        Self { level: 2, width: 4, weights: [0.25; 4], variance: 0.81, bilinear_up_to: 3 };

    pub fn shaders() -> [Shader; 2] {
        [
            shader!("bloom/prefilter", "bloom/prefilter_sum"),
            shader!("bloom/prefilter_bilinear", "bloom/prefilter_taps", "bloom/prefilter_sum"),
        ]
    }

    /// The pyramid whose base is this prefilter's result.
    pub fn pyramid(self, source_size: [u32; 2]) -> Pyramid {
        Pyramid::new(source_size, self.level, self.variance, self.bilinear_up_to)
    }

    /// A full-size copy of the light, exposed, in a texture that the hardware can filter.
    pub fn copy(frame: &mut Frame<'_, '_>, light: &Light) -> Result<Light> {
        let one_pixel = Self { level: 0, width: 1, weights: [1.0, 0.0, 0.0, 0.0], ..Self::HALF };
        let image = one_pixel.draw(frame, light, Threshold::NONE)?;
        Ok(Light { image, exposure: None })
    }

    /// Lists the prefilter's pass, and returns the image that the pass will draw.
    pub fn draw(self, frame: &mut Frame<'_, '_>, light: &Light, threshold: Threshold) -> Result<Image> {
        let size = self.pyramid(light.image.size()).base_size();
        let args = self.source_args(light).inner("prefilter", self.args(threshold));
        let (entry_point, args) = match Taps::choose(self, threshold, frame.can_tap(&light.image)) {
            Some(taps) => {
                ("prefilter_bilinear", args.inner("taps", taps.args(light)).reads(taps.typical_reads()))
            }
            None if light.image.is_encoded() => ("prefilter_srgb", args.reads(self.reads())),
            None => ("prefilter", args.reads(self.reads())),
        };
        let bright = frame.pass_from(&Self::shaders(), entry_point, size, args)?;
        // A later glow may add its own prefilter to this pass.
        sharing::offer_last_pass(frame, light, self, threshold);
        Ok(bright)
    }

    pub fn level(self) -> u32 {
        self.level
    }

    /// For the cost report. The shader reads four columns at a time, even for a width of 1.
    pub(super) fn reads(self) -> u32 {
        self.width * self.width.max(4)
    }

    /// What every prefilter's shader needs to know of the picture.
    pub(super) fn source_args(self, Light { image, exposure }: &Light) -> Args {
        Args::new().image("source", image).image("exposure", exposure).value("texel_size", 1 << self.level)
    }

    /// The members of the shader's `Prefilter`.
    pub(super) fn args(self, threshold: Threshold) -> Args {
        (Args::new().inner("bright", threshold.args()))
            .value("weights", self.weights)
            .value("width", self.width)
            .value("dark_up_to", threshold.dark_up_to())
            .value("whole_up_to", if threshold.passes_everything() { HALF_MAX } else { 0.0 })
    }
}
