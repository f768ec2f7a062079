//! Every type of effect that a look can name. This is the one list of the built-in ones.
#![cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only look files use most of a kind"))]

use std::sync::{PoisonError, RwLock};

use super::Look;
use crate::bloom::Bloom;
use crate::camera::*;
use crate::color::*;
use crate::depth::*;
use crate::effect::{AnyEffect, Custom, Effect, Form, HasTexts, Texts, nothing_stored};
use crate::screen::*;

/// In the order that light meets them in a camera: lens, then sensor, then screen.
const BUILT_IN: [Kind; 20] = [
    Kind::plain::<DepthOfField>(),
    Kind::plain::<MotionBlur>(),
    Kind::plain::<Trails>(),
    Kind::plain::<Aberration>(),
    Kind::plain::<Distortion>(),
    Kind::plain::<Exposure>(),
    Kind::plain::<Bloom>(),
    Kind::plain::<Starburst>(),
    Kind::plain::<LensFlare>(),
    Kind::plain::<LocalExposure>(),
    Kind::plain::<Vignette>(),
    Kind::plain::<Grade>(),
    Kind::plain::<ToneMap>(),
    Kind::with_texts::<Lut>(),
    Kind::plain::<AntiAlias>(),
    Kind::plain::<Sharpen>(),
    Kind::plain::<Fade>(),
    Kind::plain::<Pixelate>(),
    Kind::plain::<Crt>(),
    Kind::plain::<Grain>(),
];

/// The types that the host has given to `Look::register`.
static REGISTERED: RwLock<Vec<Kind>> = RwLock::new(Vec::new());

type Load = fn(&dyn Fn(&str) -> Option<String>) -> Result<AnyEffect, String>;

/// One type of effect: its name in a look file, and how to load and save its texts.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub name: &'static str,
    pub text_keys: &'static [&'static str],
    pub default: fn() -> Option<AnyEffect>,
    /// Makes an effect of this type from its stored texts, ready for its stored parameters.
    pub load: Load,
    /// Gives an effect's texts, or `None` if the effect is of another type.
    pub texts: fn(&Form) -> Option<Texts>,
}

impl Kind {
    const fn plain<E: Effect + Default>() -> Self {
        Self {
            name: E::KIND,
            text_keys: &[],
            default: || Some(E::default().into()),
            load: |_| Ok(nothing_stored::<E>().into()),
            texts: |effect| effect.get::<E>().map(|_| Texts::new()),
        }
    }

    const fn with_texts<E: HasTexts>() -> Self {
        Self {
            name: E::KIND,
            text_keys: E::TEXT_KEYS,
            default: || E::from_texts(&|_| None).ok().map(Into::into),
            load: |text| {
                let mut effect = E::from_texts(text)?;
                effect.before_loading();
                Ok(effect.into())
            },
            texts: |effect| effect.get::<E>().map(E::texts),
        }
    }

    /// Every kind that a look can hold. A registered kind replaces a built-in one of the same name.
    pub fn all() -> Vec<Self> {
        let registered = REGISTERED.read().unwrap_or_else(PoisonError::into_inner);
        let mut kinds: Vec<_> = BUILT_IN.into_iter().chain([Self::with_texts::<Custom>()]).collect();
        kinds.retain(|kind| registered.iter().all(|own| own.name != kind.name));
        kinds.extend(registered.iter());
        kinds
    }

    /// The name is not enough to tell, because a registered type may have a built-in one's name.
    pub fn is_built_in(effect: &AnyEffect) -> bool {
        BUILT_IN.iter().any(|kind| kind.name == effect.kind() && (kind.texts)(effect.main()).is_some())
    }
}

impl AnyEffect {
    /// One of each built-in effect at its defaults, in the order that a camera has them.
    pub fn built_in() -> Vec<Self> {
        BUILT_IN.iter().filter_map(|kind| (kind.default)()).collect()
    }

    /// This effect's place in [`BUILT_IN`], which is in a camera's order. `None` for any other effect.
    pub(super) fn place_in_camera(&self) -> Option<usize> {
        BUILT_IN.iter().position(|kind| kind.name == self.kind())
    }

    /// How much it matters that this effect keeps its place among the others.
    ///
    /// Where two looks have their effects in different orders, a blend must fade some out in one place and in at another.
    /// Two half vignettes are much like a whole one, but two half curves are not, and nor quite are two half
    /// tables or exposures. Each figure outweighs any likely number of the next.
    pub(super) fn worth_of_order(&self) -> u32 {
        match self {
            _ if self.get::<ToneMap>().is_some() => 1000,
            _ if self.get::<Lut>().is_some() || self.get::<Exposure>().is_some() => 30,
            _ => 1,
        }
    }
}

impl Look {
    /// Gives each [`Lut`] that names a file its table. The crate does no I/O, so `load` reads the file.
    pub fn load_luts<E>(&mut self, mut load: impl FnMut(&str) -> Result<Lut, E>) -> Result<(), E> {
        for lut in self.all_mut::<Lut>() {
            if let Some(file) = &lut.file {
                lut.set_table(&load(file)?);
            }
        }
        Ok(())
    }
}

#[cfg(feature = "serde")]
impl Look {
    /// Lets look files hold an effect of your own type, under the name that its `settings!` gives it.
    /// Call it once, before you read or write any. It holds for the whole program.
    ///
    /// Your type takes the place of any other of that name. So your files still open if a later
    /// release adds a built-in effect of the same name.
    pub fn register<E: Effect + Default>() {
        let mut registered = REGISTERED.write().unwrap_or_else(PoisonError::into_inner);
        registered.retain(|kind| kind.name != E::KIND);
        registered.push(Kind::plain::<E>());
    }
}
