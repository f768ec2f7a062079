use crate::effect::{Effect, Shader, choice, settings, shader};

settings! {
    /// Fits unbounded light into the 0 to 1 that a display shows. Put it after bloom.
    pub struct ToneMap = "tone-map" {
        /// How highlights are compressed.
        pub curve: Curve = Curve::AgX;
        /// Multiplies the light first: 0.5 is a stop darker, 2 a stop brighter.
        pub exposure: f32 = 1.0, 0.03..=32.0;
    }
}

choice! {
    /// A tone curve. Each takes negative light as 0.
    pub enum Curve {
        /// AgX, as in three.js: bright colours fade to white without changing hue.
        #[default]
        AgX = "agx",
        /// Khronos PBR Neutral: colours below about 0.8 keep their hue and saturation.
        Neutral = "neutral",
        /// The ACES fit that three.js uses: strong contrast.
        Aces = "aces",
        /// `c / (1 + c)` on each channel: soft and flat.
        Reinhard = "reinhard",
        /// Exposure alone.
        None = "none",
    }
}

impl ToneMap {
    /// [`Curve::AgX`] at exposure 1: the default.
    pub const AGX: Self = Self::DEFAULT;
    /// [`Curve::Neutral`] at exposure 1.
    pub const NEUTRAL: Self = Self { curve: Curve::Neutral, ..Self::AGX };
    /// [`Curve::Aces`] at exposure 1.
    pub const ACES: Self = Self { curve: Curve::Aces, ..Self::AGX };
    /// [`Curve::Reinhard`] at exposure 1.
    pub const REINHARD: Self = Self { curve: Curve::Reinhard, ..Self::AGX };
    /// [`Curve::None`] at exposure 1.
    pub const NONE: Self = Self { curve: Curve::None, ..Self::AGX };
}

impl Effect for ToneMap {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("effects/tone_map")]
    }
}
