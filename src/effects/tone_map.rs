/// Fits unbounded light into the 0 to 1 that a display shows. Put it after bloom.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct ToneMap {
    /// How highlights are compressed.
    pub curve: Curve,
    /// Multiplies the light first: 0.5 is a stop darker, 2 a stop brighter.
    pub exposure: f32,
}

/// A tone curve. Each takes negative light as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Curve {
    /// AgX, as in three.js: bright colours fade to white without changing hue.
    AgX,
    /// Khronos PBR Neutral: colours below about 0.8 keep their hue and saturation.
    Neutral,
    /// The ACES fit that three.js uses: strong contrast.
    Aces,
    /// `c / (1 + c)` on each channel: soft and flat.
    Reinhard,
    /// Exposure alone.
    None,
}

impl ToneMap {
    /// [`Curve::AgX`] at exposure 1: the default.
    pub const AGX: Self = Self { curve: Curve::AgX, exposure: 1.0 };
    /// [`Curve::Neutral`] at exposure 1.
    pub const NEUTRAL: Self = Self { curve: Curve::Neutral, ..Self::AGX };
    /// [`Curve::Aces`] at exposure 1.
    pub const ACES: Self = Self { curve: Curve::Aces, ..Self::AGX };
    /// [`Curve::Reinhard`] at exposure 1.
    pub const REINHARD: Self = Self { curve: Curve::Reinhard, ..Self::AGX };
    /// [`Curve::None`] at exposure 1.
    pub const NONE: Self = Self { curve: Curve::None, ..Self::AGX };
}

impl Default for ToneMap {
    fn default() -> Self {
        Self::AGX
    }
}

super::choice!(Curve: "agx" => AgX, "neutral" => Neutral, "aces" => Aces, "reinhard" => Reinhard, "none" => None);
super::effect!(ToneMap, "effects/tone_map", curve, exposure);
