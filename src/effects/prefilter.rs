//! The prefilter: the bright part of a picture, at half or quarter size.

use glam::{UVec2, Vec2, Vec3};

use super::pyramid::Pyramid;
use crate::effect::{Args, Field, Frame, Shader, Value, parse, shader};
use crate::error::{Error, Result};
use crate::gpu::Image;

pub(super) const HALF_MAX: f32 = 65504.0;

/// How bright a colour counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Metric {
    /// Its largest channel, so that pure blue glows as readily as white.
    #[default]
    Brightest,
    /// Its channels, weighted and summed.
    Luminance([f32; 3]),
}

impl Metric {
    /// Luminance for Rec. 709 and sRGB primaries.
    pub const REC_709: Self = Self::Luminance([0.2126, 0.7152, 0.0722]);
    /// Luminance for Display P3 primaries.
    pub const DISPLAY_P3: Self = Self::Luminance([0.2290, 0.6917, 0.0793]);
    /// Luminance for Rec. 2020 primaries.
    pub const REC_2020: Self = Self::Luminance([0.2627, 0.6780, 0.0593]);

    /// In the order of their words.
    const NAMED: [Self; 4] = [Self::Brightest, Self::REC_709, Self::DISPLAY_P3, Self::REC_2020];

    fn weights(self) -> [f32; 3] {
        match self {
            Self::Brightest => [0.0; 3],
            Self::Luminance(weights) => weights,
        }
    }
}

impl Field for Metric {
    const COUNT: usize = 3;
    const WORDS: &'static [&'static str] = &["brightest", "luminance", "display-p3", "rec-2020"];

    fn to_value(&self) -> Value<'static> {
        let place = Self::NAMED.iter().position(|named| named == self);
        place.map_or(self.weights().into(), |place| Self::WORDS[place].into())
    }

    fn from_value(value: &Value<'_>) -> Option<Self> {
        let place = Self::WORDS.iter().position(|word| *value == Value::Word(word));
        place.map(|place| Self::NAMED[place]).or_else(|| Field::from_value(value).map(Self::Luminance))
    }
}

impl std::str::FromStr for Metric {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        parse("Metric", word)
    }
}

/// How the bright part of a colour is chosen. [`Bloom`](crate::Bloom) gives the formula.
#[derive(Clone, Copy)]
pub(super) struct Bright {
    metric: Metric,
    threshold: f32,
    knee: f32,
    limit: f32,
}

impl Bright {
    pub fn new(metric: Metric, threshold: f32, knee: f32, limit: Option<f32>) -> Self {
        // Levels are half floats. A limit keeps a brighter light's hue, where their overflow would not.
        let limit = limit.unwrap_or(HALF_MAX).clamp(0.0, HALF_MAX);
        Self { metric, threshold: threshold.max(0.0), knee: knee.max(0.0), limit }
    }

    /// Whether the bright part of every colour is the whole of it.
    pub fn passes_everything(self) -> bool {
        let counts_all =
            self.metric == Metric::Brightest || self.metric.weights().iter().all(|weight| *weight > 0.0);
        counts_all && self.threshold == 0.0 && self.knee == 0.0 && self.limit == HALF_MAX
    }

    /// The same formula as `bright_part` in the prelude.
    pub fn part_of(self, color: [f32; 3]) -> Vec3 {
        let light = Vec3::from(color.map(|c| if c == f32::INFINITY { HALF_MAX } else { c.max(0.0) }));
        let metric = match self.metric {
            Metric::Brightest => light.max_element(),
            Metric::Luminance(weights) => light.dot(weights.into()),
        };
        let over = metric - self.threshold;
        let excess = if over < self.knee { over * over / (2.0 * self.knee) } else { over - self.knee / 2.0 };
        if over > 0.0 { light * (excess.min(self.limit) / metric) } else { Vec3::ZERO }
    }

    /// For a shader whose `Params` has `bright: Bright`.
    pub fn args(self) -> Args {
        Args::new()
            .value("bright.weights", self.metric.weights())
            .value("bright.by_brightest", u32::from(self.metric == Metric::Brightest))
            .value("bright.threshold", self.threshold)
            .value("bright.knee", self.knee)
            .value("bright.knee_curve", if self.knee > 0.0 { 0.5 / self.knee } else { 0.0 })
            .value("bright.limit", self.limit)
    }
}

/// The pixels that one texel of the base sums, along each axis.
#[derive(Clone, Copy)]
pub(super) struct Prefilter {
    /// The base's level: its texels are `2^level` pixels apart.
    level: u32,
    /// The weights of four pixels. If `is_wide`, four more follow with the same weights backwards.
    weights: [f32; 4],
    is_wide: bool,
    /// How much it blurs, in pixels squared.
    variance: f32,
    /// Levels up to this one are upsampled bilinearly, and coarser ones with a B-spline.
    bilinear_up_to: u32,
}

impl Prefilter {
    /// [1 3 3 1], which keeps a thin line's glow exactly on the line.
    pub const HALF: Self = Self {
        level: 1,
        weights: [0.125, 0.375, 0.375, 0.125],
        is_wide: false,
        variance: 0.75,
        bilinear_up_to: 2,
    };
    /// [1 3 5 7 7 5 3 1], which does the same at quarter size, in as many reads.
    pub const QUARTER: Self = Self {
        level: 2,
        weights: [0.03125, 0.09375, 0.15625, 0.21875],
        is_wide: true,
        variance: 2.75,
        bilinear_up_to: 2,
    };
    /// A box, in a quarter of the reads. It keeps the light, but lets the glow wobble. Its variance is
    /// from 0, for a lone pixel, to 1.25, for a light that fills it. The figure here lies between.
    pub const QUARTER_BOX: Self =
        Self { level: 2, weights: [0.25; 4], is_wide: false, variance: 0.81, bilinear_up_to: 3 };

    pub fn shader() -> Shader {
        shader!("effects/prefilter")
    }

    /// The pyramid that stands on this prefilter's result.
    pub fn pyramid(self, source: &Image) -> Pyramid {
        Pyramid::new(source.size(), self.level, self.variance, self.bilinear_up_to)
    }

    pub fn draw(
        self,
        frame: &mut Frame<'_, '_>,
        source: &Image,
        exposure: &Option<Image>,
        bright: Bright,
    ) -> Result<Image> {
        let is_encoded = source.is_encoded();
        let can_filter = frame.can_filter(source) && source.layer.region.is_whole() && !is_encoded;
        let (pass, reads) = match (bright.passes_everything() && can_filter, self.is_wide, is_encoded) {
            (true, false, _) => ("prefilter_bilinear", 4),
            (true, true, _) => ("prefilter_wide_bilinear", 16),
            (false, false, false) => ("prefilter", 16),
            (false, false, true) => ("prefilter_srgb", 16),
            (false, true, false) => ("prefilter_wide", 64),
            (false, true, true) => ("prefilter_wide_srgb", 64),
        };
        let args = (bright.args().image("source", source).image("exposure", exposure))
            .value("weights", self.weights)
            .value("width", if self.is_wide { 8 } else { 4 })
            .value("texel_size", 1 << self.level);
        frame.pass(pass, self.pyramid(source).base_size(), args.reads(reads))
    }
}

/// From a length in the scene's pixels, or in those of `reference_height`, to the pixels of `image`.
pub(super) fn pixel_scale(frame: &Frame<'_, '_>, image: &Image, reference_height: Option<f32>) -> Vec2 {
    let [image, scene] = [image.size(), frame.scene_size()].map(|size| UVec2::from(size).as_vec2());
    image / scene
        * reference_height.filter(|height| *height > 0.0).map_or(1.0, |height| scene.y / height.max(1e-3))
}
