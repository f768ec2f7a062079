//! An effect of any type, as a chain or a look holds it.

use std::any::{Any, TypeId};

use super::settings::sanitize;
use super::{Change, Effect, Erased, Parameter, Reads, Value, find};
use crate::error::Result;

/// An effect of any type, with its label, its switch and its weight. Every [`Effect`] converts to this.
///
/// In the middle of a [blend](crate::Look::blend) it may be cross-fading between several settings, such as two
/// curves. Its methods then read and change whichever shows most.
#[derive(Clone, Debug)]
pub struct AnyEffect {
    /// A name by which to find it, and by which [it is known](crate::Look#which-effect-is-which) in other looks.
    pub label: Option<String>,
    /// While it is off, the picture and the passes are those of the chain without it.
    pub enabled: bool,
    /// How far it has faded in, from 0 to 1. [`Look::blend`](crate::Look::blend) sets this.
    pub weight: f32,
    /// There is one, except in a cross-fade. All are of one type, and take the same input.
    pub(crate) forms: Vec<Form>,
    /// `Some` while a blend is fading it out. It then holds how many effects of its sort came before it in its look.
    pub(crate) leaving_place: Option<usize>,
    pub(crate) reads: Reads,
    pub(crate) change: Change,
    pub(crate) gives_continuous_tones: bool,
    pub(crate) kind: &'static str,
}

/// One of the settings that an effect is cross-fading between.
#[derive(Debug)]
pub(crate) struct Form {
    /// Its share of the effect's weight.
    pub share: f32,
    pub inner: Box<dyn Erased>,
}

impl<E: Effect> From<E> for AnyEffect {
    fn from(effect: E) -> Self {
        Self {
            label: None,
            enabled: true,
            weight: 1.0,
            forms: vec![Form { share: 1.0, inner: Box::new(effect) }],
            leaving_place: None,
            reads: E::READS,
            change: E::CHANGE,
            gives_continuous_tones: E::GIVES_CONTINUOUS_TONES,
            kind: E::KIND,
        }
    }
}

impl AnyEffect {
    /// Its type, in lower case with hyphens: `"bloom"`, `"tone-map"`, `"custom"`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Its kind, or the name that a custom effect was given.
    pub fn name(&self) -> &str {
        self.main().inner.name()
    }

    /// What can be set by name.
    pub fn parameters(&self) -> &[Parameter] {
        self.main().inner.parameters()
    }

    /// What the name `"preset"` can be set to.
    pub fn presets(&self) -> Vec<&'static str> {
        self.main().inner.presets()
    }

    /// Reads a parameter by its field's name.
    pub fn value(&self, name: &str) -> Result<Value<'static>> {
        Ok(self.main().inner.values().swap_remove(find(self.name(), self.parameters(), name)?))
    }

    /// Sets a parameter by its field's name. An unknown name is an error that lists the known ones.
    pub fn set<'a>(&mut self, name: &str, value: impl Into<Value<'a>>) -> Result<()> {
        self.main_mut().inner.set(name, &value.into())
    }

    /// The effect, if it is an `E`.
    pub fn get<E: Effect>(&self) -> Option<&E> {
        self.main().get()
    }

    /// The effect, to change, if it is an `E`.
    pub fn get_mut<E: Effect>(&mut self) -> Option<&mut E> {
        self.main_mut().get_mut()
    }

    /// The form that shows most.
    pub(crate) fn main(&self) -> &Form {
        &self.forms[self.main_index()]
    }

    fn main_mut(&mut self) -> &mut Form {
        let index = self.main_index();
        &mut self.forms[index]
    }

    fn main_index(&self) -> usize {
        (0..self.forms.len())
            .max_by(|a, b| self.forms[*a].share.total_cmp(&self.forms[*b].share))
            .unwrap_or(0)
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.leaving_place.is_some()
    }

    pub(crate) fn rust_type(&self) -> TypeId {
        (&*self.main().inner as &dyn Any).type_id()
    }

    pub(crate) fn clamped_weight(&self) -> f32 {
        if self.weight.is_nan() { 1.0 } else { self.weight.clamp(0.0, 1.0) }
    }

    /// How much of the effect shows, from 0 to 1: its weight, or 0 if it is off.
    pub(crate) fn shown(&self) -> f32 {
        if self.enabled { self.clamped_weight() } else { 0.0 }
    }
}

impl Form {
    pub fn get<E: Effect>(&self) -> Option<&E> {
        (&*self.inner as &dyn Any).downcast_ref()
    }

    pub fn get_mut<E: Effect>(&mut self) -> Option<&mut E> {
        (&mut *self.inner as &mut dyn Any).downcast_mut()
    }

    /// Whether two forms of one type have the same name and data, whatever their parameters.
    fn is_like(&self, other: &Self) -> bool {
        self.inner.name() == other.inner.name() && self.inner.has_same_data(&*other.inner)
    }

    /// Whether two forms of one type differ only in values that can be interpolated. Whole numbers and words cannot.
    pub fn can_interpolate_to(&self, other: &Self) -> bool {
        let values = self.sanitized_values().into_iter().zip(other.sanitized_values());
        self.is_like(other)
            && values.zip(self.inner.parameters()).all(|((start, end), parameter)| {
                let is_word = matches!(start, Value::Word(_)) || matches!(end, Value::Word(_));
                start == end || !(parameter.is_whole || is_word)
            })
    }

    /// Each parameter's value as the effect will take it, with every number finite.
    pub fn sanitized_values(&self) -> Vec<Value<'static>> {
        let values = self.inner.values().into_iter().zip(self.inner.parameters());
        values.map(|(value, parameter)| sanitize(&value, &parameter.default)).collect()
    }
}

impl Clone for Form {
    fn clone(&self) -> Self {
        Self { share: self.share, inner: self.inner.boxed_clone() }
    }
}

impl PartialEq for AnyEffect {
    fn eq(&self, other: &Self) -> bool {
        let have_same_form = |(own, others): (&Form, &Form)| {
            self.clamped_weight() * own.share == other.clamped_weight() * others.share
                && own.is_like(others)
                && own.sanitized_values() == others.sanitized_values()
        };
        (self.rust_type(), &self.label, self.enabled) == (other.rust_type(), &other.label, other.enabled)
            && self.forms.len() == other.forms.len()
            && self.forms.iter().zip(&other.forms).all(have_same_form)
    }
}
