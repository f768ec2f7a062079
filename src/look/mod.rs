//! A whole chain as plain data.

mod blend;
#[cfg(feature = "serde")]
mod file;
mod goal;
mod identity;
mod kinds;
mod rank;
mod ready_made;
#[cfg(feature = "serde")]
mod save;
mod transition;

pub(crate) use goal::Goal;
pub(crate) use identity::identities;
pub(crate) use rank::Rank;
pub(crate) use transition::{MAX_FORMS, Transition};

use crate::effect::{AnyEffect, Custom, Effect, Form};
use crate::error::Error;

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
///
/// # Which effect is which
///
/// An effect of one look is the same as an effect of another if they have the same type and label. With no label,
/// the first bloom is the same as the first bloom, the second as the second, and so on. Custom effects with no
/// label must also have the same name. Handles, blends, fades and a file's `from` all go by this rule.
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

    /// The same, and the effect has a [label](AnyEffect::label).
    #[must_use]
    pub fn with_labeled(self, label: &str, effect: impl Into<AnyEffect>) -> Self {
        self.with(AnyEffect { label: Some(label.into()), ..effect.into() })
    }

    /// The same look, with one more effect where a camera has it, after any others of its type. An effect of your own goes last.
    ///
    /// ```
    /// use wgpu_bloom::{DepthOfField, Look};
    ///
    /// let look = Look::cinema().placing(DepthOfField::lens(1.4, 50.0, 2.0));
    /// assert_eq!(look.effects[0].kind(), "depth-of-field");
    /// ```
    #[must_use]
    pub fn placing(mut self, effect: impl Into<AnyEffect>) -> Self {
        let effect = effect.into();
        let gap = Rank::of(&effect).gap_among(&self.effects.iter().collect::<Vec<_>>());
        self.effects.insert(gap, effect);
        self
    }

    /// Its first effect of this type.
    pub fn get<E: Effect>(&self) -> Option<&E> {
        self.effects.iter().find_map(AnyEffect::get)
    }

    /// Its first effect of this type, to change.
    pub fn get_mut<E: Effect>(&mut self) -> Option<&mut E> {
        self.effects.iter_mut().find_map(AnyEffect::get_mut)
    }

    /// Its effect of this type that has this label.
    pub fn get_labeled<E: Effect>(&self, label: &str) -> Option<&E> {
        self.effects.iter().filter(|effect| effect.label.as_deref() == Some(label)).find_map(AnyEffect::get)
    }

    /// Its effect of this type that has this label, to change.
    pub fn get_labeled_mut<E: Effect>(&mut self, label: &str) -> Option<&mut E> {
        let labeled = self.effects.iter_mut().filter(|effect| effect.label.as_deref() == Some(label));
        labeled.filter_map(AnyEffect::get_mut).next()
    }

    /// Gives each [`Custom`] effect that names a file its WGSL, which `load` reads, and checks that.
    pub fn load_wgsl<E: From<Error>>(
        &mut self,
        mut load: impl FnMut(&str) -> Result<String, E>,
    ) -> Result<(), E> {
        for custom in self.all_mut::<Custom>() {
            if let Some(file) = &custom.file {
                // Windows editors add a byte order mark.
                custom.reload(load(file)?.trim_start_matches('\u{feff}'))?;
            }
        }
        Ok(())
    }

    /// Every effect of a type, in each of its forms.
    fn all_mut<E: Effect>(&mut self) -> impl Iterator<Item = &mut E> {
        self.effects.iter_mut().flat_map(|effect| &mut effect.forms).filter_map(Form::get_mut)
    }
}
