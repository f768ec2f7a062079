//! Tone mapping: the choice of curve. `tone_map.wgsl` has the curves.

use crate::effect::{Args, Conditions, Effect, Frame, Shader, built_in, built_in_choice, shader};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

built_in! {
    /// Fits unbounded light into what the display shows: 0 to 1, or up to an HDR display's headroom.
    /// Put it after bloom.
    pub struct ToneMap = "tone-map" {
        /// How highlights are compressed.
        pub curve: Curve = Curve::AgX;
        /// Multiplies the light first: 0.5 is a stop darker, 2 a stop brighter.
        pub exposure: f32 = 1.0, 0.03..=32.0;
    }
    presets { "agx" => AGX, "blender-agx" => BLENDER_AGX, "neutral" => NEUTRAL, "aces" => ACES, "aces-film" => ACES_FILM, "reinhard" => REINHARD, "none" => NONE }
}

built_in_choice! {
    /// A tone curve. Each takes negative light as 0.
    pub enum Curve {
        /// AgX, as in three.js: bright colours fade to white, and their hue shifts a little as they do.
        #[default]
        AgX = "agx",
        /// Khronos PBR Neutral: a matte material below about 0.8 keeps its base colour.
        Neutral = "neutral",
        /// The ACES fit that three.js uses: strong contrast.
        Aces = "aces",
        /// `c / (1 + c)` on each channel: soft and flat.
        Reinhard = "reinhard",
        /// Exposure alone.
        None = "none",
        /// AgX close to Blender 4's, so that a game matches what its artists saw. It has more contrast than
        /// three.js's, and holds hue better. Saturated blues and greens differ from Blender's by up to 21 codes.
        BlenderAgX = "blender-agx",
        /// Narkowicz's fit to ACES on each channel, which many games have written for themselves. Bright colours stay
        /// strong, and reds turn yellow on their way to white. An exposure of 0.6 gives the brightness of ACES itself.
        AcesFilm = "aces-film",
    }
}

impl ToneMap {
    /// [`Curve::AgX`] at exposure 1: the default.
    pub const AGX: Self = Self::DEFAULT;
    /// [`Curve::BlenderAgX`] at exposure 1.
    pub const BLENDER_AGX: Self = Self { curve: Curve::BlenderAgX, ..Self::AGX };
    /// [`Curve::Neutral`] at exposure 1.
    pub const NEUTRAL: Self = Self { curve: Curve::Neutral, ..Self::AGX };
    /// [`Curve::Aces`] at exposure 1.
    pub const ACES: Self = Self { curve: Curve::Aces, ..Self::AGX };
    /// [`Curve::AcesFilm`] at exposure 1.
    pub const ACES_FILM: Self = Self { curve: Curve::AcesFilm, ..Self::AGX };
    /// [`Curve::Reinhard`] at exposure 1.
    pub const REINHARD: Self = Self { curve: Curve::Reinhard, ..Self::AGX };
    /// [`Curve::None`] at exposure 1.
    pub const NONE: Self = Self { curve: Curve::None, ..Self::AGX };
}

impl Effect for ToneMap {
    type State = ();
    const GIVES_CONTINUOUS_TONES: bool = true;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("color/tone_map")]
    }

    fn choices(&self, conditions: Conditions<'_>) -> Args {
        let has_curve = self.curve != Curve::None;
        let mut choices = Args::new()
            .value("curve", self.curve as u32)
            .flag("fills_headroom", has_curve && conditions.headroom() > 1.0);
        choices.curve_gain = has_curve.then_some(self.exposure.max(0.0));
        choices
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        Ok(Some(self.choices(frame.conditions()).value("exposure", self.exposure.max(0.0))))
    }
}

same_in_wgsl! {
    "color/tone_map":
        "AGX" => Curve::AgX as u32,
        "NEUTRAL" => Curve::Neutral as u32,
        "ACES" => Curve::Aces as u32,
        "REINHARD" => Curve::Reinhard as u32,
        "BLENDER_AGX" => Curve::BlenderAgX as u32,
        "ACES_FILM" => Curve::AcesFilm as u32;
}
