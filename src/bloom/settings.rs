//! Bloom's parameters: plain data.

use glam::Vec3;

use super::{Metric, Threshold};
use crate::effect::{HUGE, Quality, Settings, built_in, built_in_choice};
use crate::gpu::HALF_MAX;

built_in! {
    /// What bloom computes. Every field may change on any frame.
    ///
    /// ```text
    /// m = metric(c)
    /// x = max(m - threshold, 0)
    /// e = x < knee ? x² / (2·knee) : x - knee/2
    /// B = c · min(e, limit) / m        the bright part of each source pixel c
    /// G = kernel ∗ B                   the kernel sums to 1; the view's edges mirror
    ///
    /// out = scene + strength · tint · G        or as another `Composite` says
    /// ```
    ///
    /// No value is refused. A NaN acts as its field's default.
    pub struct Bloom = "bloom" {
        /// The glow's shape.
        pub kernel: Kernel = Kernel::Ring;
        /// Only light above this glows. At 0 everything does; at 1 nothing in an ordinary 0-to-1 frame.
        ///
        /// It is in linear light, so 0.55 is byte 196. Negative acts as 0.
        pub threshold: f32 = 0.55, 0.0..=100.0;
        /// How far above the threshold the glow eases in. At 0 it starts at once; a large knee hides
        /// the outline of what glows.
        ///
        /// Negative acts as 0.
        pub knee: f32 = 0.0, 0.0..=100.0;
        /// The most that one pixel may contribute, against fireflies. A small limit makes all lights
        /// glow alike; with none, a light of 1000 glows a thousand times as much as one of 1.
        pub limit: Option<f32> = None, 0.0..=1000.0;
        /// 0 is off, 1 adds as much light as passed the threshold, and above 2 blows out.
        /// Negative gives a dark glow.
        pub strength: f32 = 0.9, -1.0..=5.0;
        /// Multiplies the glow, per channel. White keeps each light's own colour.
        pub tint: [f32; 3] = [1.0; 3];
        /// In the scene's pixels. 0 does not spread at all, 2 is a tight halo, 100 a haze.
        ///
        /// Negative acts as 0.
        pub radius: f32 = 2.5, 0.0..=200.0;
        /// Scales the radius horizontally. 1 is round, 20 an anamorphic streak, and below 1 is tall.
        pub stretch: f32 = 1.0, 0.1..=50.0;
        /// The scene height at which the radius is meant, so that the look is the same at any
        /// resolution. With none, the radius counts real pixels.
        ///
        /// For HiDPI, give the window's logical height.
        pub reference_height: Option<f32> = None, 180.0..=2160.0;
        /// How fast glare fades, per channel. 1 hazes the whole frame, 1.5 is the eye's own glare, and 3 has
        /// almost no tail. A lower red gives film halation.
        pub falloff: [f32; 3] = [1.5; 3], 0.8..=4.0;
        /// What the threshold is compared with.
        pub metric: Metric = Metric::Brightest;
        /// Whether light is added, moved, or fitted under white.
        pub composite: Composite = Composite::Add;
        /// How much the lens dirt shows, if there is any. 0 is a clean lens; at 10 a faint glow lights
        /// every speck.
        ///
        /// It adds `strength · tint · dirt_amount · dirt · G`.
        pub dirt_amount: f32 = 1.0, 0.0..=20.0;
        /// What happens to alpha.
        pub alpha: Alpha = Alpha::Keep;
        /// Accuracy against cost.
        pub quality: Quality = Quality::High;
    }
    presets { "arcade" => ARCADE, "neon" => NEON, "natural" => NATURAL, "emissive" => EMISSIVE, "anamorphic" => ANAMORPHIC, "blur" => BLUR }
}

built_in_choice! {
    /// The shape of the glow round one point of light.
    pub enum Kernel {
        /// A 17-tap two-ring blur, run on a smaller texture where its taps merge. It is smooth at
        /// any radius, and close to a Gaussian of σ = 0.81 · radius.
        #[default]
        Ring = "ring",
        /// The same 17 taps, straight from the scene. A small light shows copies of itself at a large
        /// radius. Its one pass draws the glow at full size, so it costs more than `Ring`.
        RingOnePass = "ring-one-pass",
        /// `exp(-r² / 2·radius²)`: a soft halo with a definite edge.
        Gaussian = "gaussian",
        /// `(1 + r²/radius²)^-falloff`, out to the view's longer side: a bright core with a long tail,
        /// as in a lens or an eye.
        Glare = "glare",
    }
}

built_in_choice! {
    /// How the glow joins the scene. Here `gain` is `strength · tint`.
    pub enum Composite {
        /// The glow is added, so the frame gets brighter.
        #[default]
        Add = "add",
        /// The glow is taken from the pixels that give it, so the frame's total light is unchanged. A pixel gives
        /// no more than it has, so a gain past 1 adds light: `scene + gain · G - min(gain, 1) · min(B, scene)`.
        Conserve = "conserve",
        /// For a frame that runs from 0 to 1. The glow fills the room that a pixel has left under white, so it
        /// never clips, and it is held back where much of the frame is bright.
        ///
        /// ```text
        /// W   = the brightest channel of (B blurred by a Gaussian whose σ is 13% of the height, or 4 radii if that is more)
        /// out = scene + (1 - exp(-gain · G / (1 + 60 · W^1.5))) · saturate(1 - brightest(scene))
        /// ```
        Screen = "screen",
    }
}

built_in_choice! {
    /// What bloom does to alpha.
    pub enum Alpha {
        /// Nothing.
        #[default]
        Keep = "keep",
        /// For a transparent window: the output is taken to be premultiplied, and alpha rises to its
        /// largest channel, so that the compositor shows the glow.
        CoverGlow = "cover-glow",
    }
}

impl Bloom {
    /// The default: a tight halo, for a frame whose colours run from 0 to 1.
    pub const ARCADE: Self = Self::DEFAULT;

    /// The part of a linear colour that glows: `B` in the formula. Black means that it does not.
    ///
    /// ```
    /// # use wgpu_bloom::Bloom;
    /// assert_eq!(Bloom::EMISSIVE.bright_part([4.0, 4.0, 4.0]), [0.0; 3]);
    /// assert!(Bloom::EMISSIVE.bright_part([0.0, 20.0, 0.0])[1] > 0.0);
    /// ```
    pub fn bright_part(&self, rgb: impl Into<[f32; 3]>) -> [f32; 3] {
        let Threshold { metric, threshold, knee, limit } = self.sanitized().bright_threshold();
        // As on the GPU, +Inf counts as the largest half float, and NaN or a negative channel as 0.
        let light = Vec3::from(rgb.into().map(|c| if c == f32::INFINITY { HALF_MAX } else { c.max(0.0) }));
        let brightness = match metric {
            Metric::Brightest => light.max_element(),
            Metric::Luminance(weights) => light.dot(weights.into()),
        };
        let over = brightness - threshold;
        let excess = if over < knee { over * over / (2.0 * knee) } else { over - knee / 2.0 };
        if over > 0.0 { (light * (excess.min(limit) / brightness)).into() } else { [0.0; 3] }
    }

    /// The four fields that choose the bright part.
    pub(super) fn bright_threshold(&self) -> Threshold {
        Threshold::new(self.metric, self.threshold, self.knee, self.limit)
    }

    /// `strength · tint`
    pub(super) fn gain(&self) -> Vec3 {
        (self.strength * Vec3::from(self.tint)).clamp(Vec3::splat(-HUGE), Vec3::splat(HUGE))
    }
}
