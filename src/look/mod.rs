//! A whole chain as plain data.

#[cfg(feature = "serde")]
pub(crate) mod binary;
mod blend;
#[cfg(feature = "serde")]
mod file;
pub(crate) mod kinds;
mod ready_made;
#[cfg(feature = "serde")]
pub(crate) mod stored;

pub(crate) use kinds::{HasTexts, Texts};

use crate::{AnyEffect, Custom, Lut, PostChain};

/// A whole chain as plain data: to save, to load, and to blend with another.
///
/// ```
/// use wgpu_bloom::{Bloom, Grade, Look, ToneMap};
///
/// let day = Look::default().with(Bloom::NATURAL).with(ToneMap::AGX);
/// let night = Look::default().with(Bloom::NATURAL).with(Grade::MOONLIGHT).with(ToneMap::AGX);
/// let dusk = day.blend(&night, 0.5);
/// assert_eq!(dusk.effects[1].weight, 0.5);
/// ```
///
/// It holds no texture of the host's. With the `serde` feature it is read from JSON by `str::parse`,
/// and written by `to_json`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    /// In the order that they run.
    pub effects: Vec<AnyEffect>,
}

impl Look {
    /// The same look, with one more effect at its end.
    #[must_use]
    pub fn with(mut self, effect: impl Into<AnyEffect>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// Gives each [`Lut`] that names a file its table. The crate does no I/O, so `load` reads the file.
    pub fn load_luts<E>(&mut self, mut load: impl FnMut(&str) -> Result<Lut, E>) -> Result<(), E> {
        for lut in self.effects.iter_mut().filter_map(AnyEffect::get_mut::<Lut>) {
            if let Some(file) = &lut.file {
                lut.set_table(&load(file)?);
            }
        }
        Ok(())
    }
}

/// Looks.
impl PostChain {
    /// Makes the chain's effects those of a look. It is cheap enough for every frame, and compiles
    /// nothing if the effects and their order are as before.
    ///
    /// An effect of a type that is already in the chain keeps that one's handle, textures and state.
    /// Effects that are not in the look are removed.
    pub fn set_look(&mut self, look: &Look) {
        self.set_effects(&look.effects);
    }

    /// The chain's effects, as they are set now.
    pub fn look(&self) -> Look {
        Look { effects: self.effects().cloned().collect() }
    }
}

impl AnyEffect {
    /// Whether two effects have the same kind, name, WGSL and lookup table, whatever their parameters.
    fn is_like(&self, other: &Self) -> bool {
        let luts = self.get::<Lut>().zip(other.get());
        (self.kind(), self.name()) == (other.kind(), other.name())
            && self.get().map(Custom::wgsl) == other.get().map(Custom::wgsl)
            && luts.is_none_or(|(own, other)| own.has_table_of(other))
    }
}

impl PartialEq for AnyEffect {
    fn eq(&self, other: &Self) -> bool {
        (self.enabled, self.weight, self.cross_fades) == (other.enabled, other.weight, other.cross_fades)
            && self.is_like(other)
            && self.inner.values() == other.inner.values()
    }
}
