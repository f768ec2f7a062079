//! An effect of any type, as a chain or a look holds it.

use std::any::Any;
use std::fmt;

use super::settings::sanitize;
use super::{Args, Change, Effect, Frame, Parameter, Reads, Settings, Shader, Value, find};
use crate::error::Result;
use crate::wgpu::WasmNotSendSync;

/// An effect of any type, with its switch and its weight. Every [`Effect`] converts to this.
#[derive(Debug)]
pub struct AnyEffect {
    /// While it is off, the picture and the passes are those of the chain without it.
    pub enabled: bool,
    /// How far it has faded in, from 0 to 1. [`Look::blend`](crate::Look::blend) sets this.
    pub weight: f32,
    /// Whether it is an alternative to the effect before it, so that both take the same input.
    pub(crate) cross_fades: bool,
    pub(crate) reads: Reads,
    pub(crate) change: Change,
    pub(crate) gives_continuous_tones: bool,
    pub(crate) kind: &'static str,
    pub(crate) inner: Box<dyn Erased>,
}

impl<E: Effect> From<E> for AnyEffect {
    fn from(effect: E) -> Self {
        let inner = Box::new(effect);
        Self {
            enabled: true,
            weight: 1.0,
            cross_fades: false,
            reads: E::READS,
            change: E::CHANGE,
            gives_continuous_tones: E::GIVES_CONTINUOUS_TONES,
            kind: E::KIND,
            inner,
        }
    }
}

impl Clone for AnyEffect {
    fn clone(&self) -> Self {
        Self { inner: self.inner.boxed_clone(), ..*self }
    }
}

impl AnyEffect {
    /// Its type, in lower case with hyphens: `"bloom"`, `"tone-map"`, `"custom"`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Its kind, or the name that a custom effect was given.
    pub fn name(&self) -> &str {
        self.inner.name()
    }

    /// What can be set by name.
    pub fn parameters(&self) -> &[Parameter] {
        self.inner.parameters()
    }

    /// What the name `"preset"` can be set to.
    pub fn presets(&self) -> Vec<&'static str> {
        self.inner.presets()
    }

    /// Reads a parameter by its field's name.
    pub fn value(&self, name: &str) -> Result<Value<'static>> {
        Ok(self.inner.values().swap_remove(find(self.name(), self.parameters(), name)?))
    }

    /// Sets a parameter by its field's name. An unknown name is an error that lists the known ones.
    pub fn set<'a>(&mut self, name: &str, value: impl Into<Value<'a>>) -> Result<()> {
        self.inner.set(name, &value.into())
    }

    /// The effect, if it is an `E`.
    pub fn get<E: Effect>(&self) -> Option<&E> {
        (&*self.inner as &dyn Any).downcast_ref()
    }

    /// The effect, to change, if it is an `E`.
    pub fn get_mut<E: Effect>(&mut self) -> Option<&mut E> {
        (&mut *self.inner as &mut dyn Any).downcast_mut()
    }

    /// Each parameter's value as the effect will take it, with every number finite.
    pub(crate) fn sanitized_values(&self) -> Vec<Value<'static>> {
        let values = self.inner.values().into_iter().zip(self.parameters());
        values.map(|(value, parameter)| sanitize(&value, &parameter.default)).collect()
    }

    /// Whether the two are of one Rust type, and have one name.
    pub(crate) fn is_same_sort_as(&self, other: &Self) -> bool {
        (&*self.inner as &dyn Any).type_id() == (&*other.inner as &dyn Any).type_id()
            && self.name() == other.name()
    }

    /// How much of the effect shows, from 0 to 1: its weight, or 0 if it is off.
    pub(crate) fn shown(&self) -> f32 {
        let weight = if self.weight.is_nan() { 1.0 } else { self.weight.clamp(0.0, 1.0) };
        if self.enabled { weight } else { 0.0 }
    }
}

/// An effect's [`Effect::State`], of any type. It is empty at first, and so is a clone.
#[derive(Default)]
pub(crate) struct AnyState(Option<Box<dyn Stored>>);

trait Stored: Any + WasmNotSendSync {}
impl<T: Any + WasmNotSendSync> Stored for T {}

impl AnyState {
    pub fn get<T: Any>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }
}

impl fmt::Debug for AnyState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Clone for AnyState {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// [`Effect`] in a form that a `Box` can hold.
pub(crate) trait Erased: Any + fmt::Debug + Send + Sync {
    fn name(&self) -> &str;
    fn parameters(&self) -> &[Parameter];
    fn presets(&self) -> Vec<&'static str>;
    fn values(&self) -> Vec<Value<'static>>;
    fn set(&mut self, name: &str, value: &Value<'_>) -> Result<()>;
    fn shaders(&self) -> Vec<Shader>;
    fn shaders_version(&self) -> u64;
    fn textures(&self) -> Vec<&str>;
    fn covers_glow(&self) -> bool;
    fn plan(&self, state: &mut AnyState, frame: &mut Frame<'_, '_>) -> Result<Option<Args>>;
    fn boxed_clone(&self) -> Box<dyn Erased>;
}

impl<E: Effect> Erased for E {
    fn name(&self) -> &str {
        Settings::name(self)
    }

    fn parameters(&self) -> &[Parameter] {
        Settings::parameters(self)
    }

    fn presets(&self) -> Vec<&'static str> {
        E::PRESETS.iter().map(|(word, _)| *word).collect()
    }

    fn values(&self) -> Vec<Value<'static>> {
        Settings::values(self)
    }

    fn set(&mut self, name: &str, value: &Value<'_>) -> Result<()> {
        self.set_by_name(name, value)
    }

    fn shaders(&self) -> Vec<Shader> {
        Effect::shaders(self)
    }

    fn shaders_version(&self) -> u64 {
        Effect::shaders_version(self)
    }

    fn textures(&self) -> Vec<&str> {
        Effect::textures(self)
    }

    fn covers_glow(&self) -> bool {
        Effect::covers_glow(self)
    }

    fn plan(&self, state: &mut AnyState, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let state: &mut dyn Any = state.0.get_or_insert_with(|| Box::new(E::State::default())).as_mut();
        state.downcast_mut().map_or(Ok(None), |state| Effect::plan(&self.sanitized(), state, frame))
    }

    fn boxed_clone(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }
}
