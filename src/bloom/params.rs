//! Bloom's parameters: plain data.

use glam::Vec3;

/// Finite parameters stop here, far past any visible effect, so that products stay finite.
pub(crate) const HUGE: f32 = 1e12;
const HALF_MAX: f32 = 65504.0;

/// What bloom computes. Every field may change on any frame.
///
/// ```text
/// m = metric(c)
/// x = max(m - threshold, 0)
/// e = x < knee ? x² / (2·knee) : x - knee/2
/// B = c · min(e, limit) / m        the bright part of each source pixel c
/// G = kernel ∗ B                   the kernel sums to 1; the view's edges mirror
///
/// Add:       out = scene + strength · tint · G
/// Conserve:  out = scene + strength · tint · (G - B)
/// ```
///
/// No value is refused. A NaN acts as its field's default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Bloom {
    /// The glow's shape.
    pub kernel: Kernel,
    /// In linear light, so 0.55 is byte 196. At 0 everything glows; at 1 nothing in an ordinary
    /// 0-to-1 frame does. Negative acts as 0.
    pub threshold: f32,
    /// How far above the threshold the glow eases in. At 0 it starts at once; a large knee hides
    /// the outline of what glows. Negative acts as 0.
    pub knee: f32,
    /// The most that one pixel may contribute, against fireflies. A small limit makes all lights
    /// glow alike; `None` lets a light of 1000 glow a thousand times as much as one of 1.
    pub limit: Option<f32>,
    /// 0 is off, 1 adds as much light as passed the threshold, and above 2 blows out.
    /// Negative gives a dark glow.
    pub strength: f32,
    /// Multiplies the glow, per channel. White keeps each light's own colour.
    pub tint: [f32; 3],
    /// In the scene's pixels. 0 does not spread at all, 2 is a tight halo, 100 a haze.
    /// Negative acts as 0.
    pub radius: f32,
    /// Scales the radius horizontally. 1 is round, 20 an anamorphic streak, and below 1 is tall.
    pub stretch: f32,
    /// The scene height at which `radius` is meant, so that the look is the same at any
    /// resolution. For HiDPI, the window's logical height. `None` counts real pixels.
    pub reference_height: Option<f32>,
    /// How fast [`Kernel::Glare`] fades, per channel. 1 veils the frame, 1.5 is the eye's own
    /// glare, and 3 has almost no tail. A lower red gives film halation.
    pub falloff: [f32; 3],
    /// What the threshold is compared with.
    pub metric: Metric,
    /// Whether light is added, or moved.
    pub composite: Composite,
    /// How much the lens dirt shows, if there is any: it adds `strength · tint · dirt_amount ·
    /// dirt · G`. 0 is a clean lens; at 10 a faint glow lights every speck.
    pub dirt_amount: f32,
    /// What happens to alpha.
    pub alpha: Alpha,
    /// Accuracy against cost.
    pub quality: Quality,
}

/// The shape of the glow round one point of light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Kernel {
    /// A 17-tap two-ring blur, run on a smaller texture where its taps merge. It is smooth at
    /// any radius, and close to a Gaussian of σ = 0.81 · radius.
    Ring,
    /// The same 17 taps, straight from the scene: one draw, and no texture held. A small light
    /// shows copies of itself at a large radius. The source must be filterable.
    RingOnePass,
    /// `exp(-r² / 2·radius²)`: a soft halo with a definite edge.
    Gaussian,
    /// `(1 + r²/radius²)^-falloff`, out to the view's longer side: a bright core with a long tail,
    /// as in a lens or an eye.
    Glare,
}

/// How bright a colour counts as.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Metric {
    /// Its largest channel, so that pure blue glows as readily as white.
    Brightest,
    /// Its channels, weighted and summed.
    Luminance([f32; 3]),
}

impl Metric {
    /// Luminance for Rec. 709 and sRGB primaries.
    pub const REC_709: Self = Self::Luminance(REC_709);
    /// Luminance for Display P3 primaries.
    pub const DISPLAY_P3: Self = Self::Luminance([0.2290, 0.6917, 0.0793]);
    /// Luminance for Rec. 2020 primaries.
    pub const REC_2020: Self = Self::Luminance([0.2627, 0.6780, 0.0593]);
}

const REC_709: [f32; 3] = [0.2126, 0.7152, 0.0722];

/// How the glow joins the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Composite {
    /// The glow is added, so the frame gets brighter.
    Add,
    /// The glow is taken from the pixels that give it, so the frame's total light is unchanged.
    Conserve,
}

/// What bloom does to alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Alpha {
    /// Nothing.
    Keep,
    /// For a transparent window with premultiplied colour: alpha rises to the output's largest
    /// channel, so that the compositor shows the glow.
    CoverGlow,
}

/// Accuracy against cost, for the kernels that use the pyramid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Quality {
    /// Within a few percent of the formula, and steady in motion.
    High,
    /// For phones and integrated GPUs. It starts at quarter size and takes fewer passes. The glow
    /// has the same energy and size, but wobbles by up to 1.5 pixels as a small light moves.
    Fast,
}

impl Default for Bloom {
    fn default() -> Self {
        Self::ARCADE
    }
}

impl Bloom {
    /// The default: a tight neon halo for a frame whose colours run from 0 to 1.
    pub const ARCADE: Self = Self {
        kernel: Kernel::Ring,
        threshold: 0.55,
        knee: 0.0,
        limit: None,
        strength: 0.9,
        tint: [1.0; 3],
        radius: 2.5,
        stretch: 1.0,
        reference_height: None,
        falloff: [1.5; 3],
        metric: Metric::Brightest,
        composite: Composite::Add,
        dirt_amount: 1.0,
        alpha: Alpha::Keep,
        quality: Quality::High,
    };

    /// Glare as a lens or an eye has it, for an HDR frame. Everything scatters a little, and no
    /// light is made.
    pub const NATURAL: Self = Self {
        kernel: Kernel::Glare,
        threshold: 0.0,
        strength: 0.15,
        radius: 8.0,
        reference_height: Some(1080.0),
        composite: Composite::Conserve,
        ..Self::ARCADE
    };

    /// A wide halo round emitters alone, for an HDR frame whose lit surfaces stay below 10.
    pub const EMISSIVE: Self = Self {
        kernel: Kernel::Gaussian,
        threshold: 10.0,
        strength: 0.5,
        radius: 40.0,
        reference_height: Some(1080.0),
        metric: Metric::REC_709,
        ..Self::ARCADE
    };

    /// Long blue streaks from the brightest lights of an HDR frame.
    pub const ANAMORPHIC: Self = Self {
        kernel: Kernel::Glare,
        threshold: 2.0,
        knee: 2.0,
        strength: 0.3,
        tint: [0.35, 0.6, 1.0],
        radius: 4.0,
        stretch: 24.0,
        reference_height: Some(1080.0),
        falloff: [1.8; 3],
        ..Self::ARCADE
    };

    /// The part of a linear colour that glows: `B` in the formula. Black means that it does not.
    ///
    /// ```
    /// # use wgpu_bloom::Bloom;
    /// assert_eq!(Bloom::EMISSIVE.bright_part([4.0, 4.0, 4.0]), [0.0; 3]);
    /// assert!(Bloom::EMISSIVE.bright_part([0.0, 20.0, 0.0])[1] > 0.0);
    /// ```
    pub fn bright_part(&self, rgb: impl Into<[f32; 3]>) -> [f32; 3] {
        let Self { threshold, knee, limit, metric, .. } = self.mended();
        let color = Vec3::from(rgb.into().map(|c| or(c, 0.0).clamp(0.0, HALF_MAX)));
        let metric = match metric {
            Metric::Brightest => color.max_element(),
            Metric::Luminance(weights) => color.dot(weights.into()),
        };
        let over = metric - threshold;
        if over <= 0.0 {
            return [0.0; 3];
        }
        let excess = if over < knee { over * over / (2.0 * knee) } else { over - knee / 2.0 };
        (color * (excess.min(limit.unwrap_or(excess)) / metric)).into()
    }

    /// The same look, with every number finite and in the range that the formulas need.
    pub(super) fn mended(self) -> Self {
        let default = Self::ARCADE;
        let each = |values: [f32; 3], defaults: [f32; 3]| [0, 1, 2].map(|i| or(values[i], defaults[i]));
        Self {
            threshold: or(self.threshold, default.threshold).max(0.0),
            knee: or(self.knee, default.knee).max(0.0),
            limit: self.limit.map(|limit| or(limit, HUGE).max(0.0)),
            strength: or(self.strength, default.strength),
            tint: each(self.tint, default.tint),
            radius: or(self.radius, default.radius).max(0.0),
            stretch: or(self.stretch, default.stretch).max(0.0),
            reference_height: self.reference_height.filter(|height| *height > 0.0),
            falloff: each(self.falloff, default.falloff),
            metric: match self.metric {
                Metric::Luminance(weights) => Metric::Luminance(each(weights, REC_709)),
                brightest => brightest,
            },
            dirt_amount: or(self.dirt_amount, default.dirt_amount),
            ..self
        }
    }

    /// Whether the bright part of every colour is the whole of it, for mended parameters.
    pub(super) fn everything_glows(&self) -> bool {
        let counts_all = match self.metric {
            Metric::Brightest => true,
            Metric::Luminance(weights) => weights.iter().all(|weight| *weight > 0.0),
        };
        counts_all && self.threshold == 0.0 && self.knee == 0.0 && self.limit.is_none()
    }

    /// Whether the output's alpha must rise to cover the glow.
    pub(crate) fn covers_glow(&self) -> bool {
        self.alpha == Alpha::CoverGlow && self.mended().gain() != Vec3::ZERO
    }

    /// `strength · tint`, of mended parameters.
    pub(super) fn gain(&self) -> Vec3 {
        (self.strength * Vec3::from(self.tint)).clamp(Vec3::splat(-HUGE), Vec3::splat(HUGE))
    }
}

fn or(value: f32, default: f32) -> f32 {
    if value.is_nan() { default } else { value.clamp(-HUGE, HUGE) }
}
