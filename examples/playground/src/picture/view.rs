//! Views that help to tune a look. Each is a custom effect at the end of that look, and for two of them a second
//! chain draws a *guide* for that effect to read.

use std::sync::LazyLock;

use anyhow::Result;
use wgpu_bloom::{
    AnyEffect, Bloom, Crt, Custom, DepthOfField, Distortion, Error, Grain, LensFlare, Look, Starburst,
    ToneMap,
};

/// The name of the guide's texture, in the WGSL that reads it.
pub const GUIDE: &str = "guide";
/// Finds a view's own effect in the chain.
pub const LABEL: &str = "the playground's view";

/// The effect in a file of WGSL. A view asks for its effects on every frame, so each is parsed only once.
macro_rules! view_effect {
    ($file:literal) => {{
        static EFFECT: LazyLock<Result<Custom, Error>> =
            LazyLock::new(|| Custom::new("view", include_str!($file)));
        EFFECT.clone()
    }};
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Picture,
    Glow,
    Focus,
    Exposure,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Picture, Self::Glow, Self::Focus, Self::Exposure];

    /// How to read it.
    pub fn legend(self) -> Option<&'static str> {
        match self {
            Self::Picture => None,
            Self::Glow => Some("Only what bloom, starburst and lens flare add to the picture."),
            Self::Focus => Some("Green is what the depth of field leaves sharp."),
            Self::Exposure => Some(
                "The light that reaches the tone curve. Green is middle grey. Blue is 3 stops under it and violet 5. \
                 Yellow is past white, and red is 2 stops past.",
            ),
        }
    }

    /// The look to show, and the look of its guide.
    pub fn looks(self, look: &Look) -> Result<(Look, Option<Look>)> {
        Ok(match self {
            Self::Picture => (look.clone(), None),
            Self::Glow => {
                let with = those_of(look, |effect| !is::<Grain>(effect));
                let is_glow = |it: &AnyEffect| is::<Bloom>(it) || is::<Starburst>(it) || is::<LensFlare>(it);
                let without = those_of(&with, |effect| !is_glow(effect));
                (with.with_labeled(LABEL, view_effect!("views/glow.wgsl")?), Some(without))
            }
            Self::Focus => {
                let mut guide = those_of(look, is::<DepthOfField>);
                guide.effects.insert(0, view_effect!("views/chequer.wgsl")?.into());
                let guide = guide.with(view_effect!("views/contrast.wgsl")?);
                let shown = look.clone().with_labeled(LABEL, view_effect!("views/focus.wgsl")?);
                (shown, Some(warps_after_lens(look).fold(guide, Look::with)))
            }
            Self::Exposure => {
                let mut effects = those_of(look, |effect| effect.enabled).effects;
                let curve = effects.iter().position(is::<ToneMap>).unwrap_or(effects.len());
                let exposure = effects
                    .split_off(curve)
                    .first()
                    .and_then(AnyEffect::get::<ToneMap>)
                    .map(|it| it.exposure);
                let mut bands = view_effect!("views/exposure.wgsl")?;
                bands.set("exposure", exposure.unwrap_or(1.0))?;
                (Look { effects }.with(bands), None)
            }
        })
    }
}

/// The built-in effects that bend the picture after its lens has blurred it, changed so that they do nothing else.
pub fn warps_after_lens(look: &Look) -> impl Iterator<Item = AnyEffect> {
    let is_on = |effect: &&AnyEffect| effect.enabled;
    let after_lens = look.effects.iter().filter(is_on).skip_while(|effect| !is::<DepthOfField>(effect));
    after_lens.filter(|effect| is::<Distortion>(effect) || is::<Crt>(effect)).cloned().map(|mut effect| {
        if let Some(crt) = effect.get_mut::<Crt>() {
            (crt.scanlines, crt.mask, crt.corners) = (0.0, 0.0, 0.0);
        }
        effect
    })
}

fn is<E: wgpu_bloom::Effect>(effect: &AnyEffect) -> bool {
    effect.get::<E>().is_some()
}

fn those_of(look: &Look, is_kept: impl Fn(&AnyEffect) -> bool) -> Look {
    Look { effects: look.effects.iter().filter(|effect| is_kept(effect)).cloned().collect() }
}
