//! An effect of any type, as a chain or a look holds it.

use std::any::Any;
use std::fmt;

use super::settings::sanitize;
use super::{Args, Change, Effect, Frame, Parameter, Reads, Shader, Value, find};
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
    pub(crate) kind: &'static str,
    pub(crate) inner: Box<dyn Erased>,
}

impl<E: Effect> From<E> for AnyEffect {
    fn from(effect: E) -> Self {
        let inner = Box::new(Instance { effect, state: E::State::default() });
        Self {
            enabled: true,
            weight: 1.0,
            cross_fades: false,
            reads: E::READS,
            change: E::CHANGE,
            kind: E::KIND,
            inner,
        }
    }
}

/// A clone has the settings, and none of the state.
impl Clone for AnyEffect {
    fn clone(&self) -> Self {
        Self { inner: self.inner.without_state(), ..*self }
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
        self.instance().map(|instance| &instance.effect)
    }

    /// The effect, to change, if it is an `E`.
    pub fn get_mut<E: Effect>(&mut self) -> Option<&mut E> {
        (&mut *self.inner as &mut dyn Any)
            .downcast_mut()
            .map(|instance: &mut Instance<E>| &mut instance.effect)
    }

    pub(crate) fn state<E: Effect>(&self) -> Option<&E::State> {
        self.instance::<E>().map(|instance| &instance.state)
    }

    /// Each parameter's value as the effect will take it, with every number finite.
    pub(crate) fn sanitized_values(&self) -> Vec<Value<'static>> {
        let values = self.inner.values();
        values
            .iter()
            .zip(self.parameters())
            .map(|(value, parameter)| sanitize(value, &parameter.default))
            .collect()
    }

    /// Takes the other's settings, switch and weight, and keeps its own state. False if that is of another type.
    pub(crate) fn assign(&mut self, other: &Self) -> bool {
        let is_assigned = self.inner.assign(other);
        if is_assigned {
            (self.enabled, self.weight, self.cross_fades) = (other.enabled, other.weight, other.cross_fades);
        }
        is_assigned
    }

    /// How much of the effect shows, from 0 to 1: its weight, or 0 if it is off.
    pub(crate) fn shown(&self) -> f32 {
        let weight = if self.weight.is_nan() { 1.0 } else { self.weight.clamp(0.0, 1.0) };
        if self.enabled { weight } else { 0.0 }
    }

    fn instance<E: Effect>(&self) -> Option<&Instance<E>> {
        (&*self.inner as &dyn Any).downcast_ref()
    }
}

/// [`Effect`] in a form that a `Box` can hold.
pub(crate) trait Erased: Any + fmt::Debug + WasmNotSendSync {
    fn name(&self) -> &str;
    fn parameters(&self) -> &[Parameter];
    fn presets(&self) -> Vec<&'static str>;
    fn values(&self) -> Vec<Value<'static>>;
    fn set(&mut self, name: &str, value: &Value<'_>) -> Result<()>;
    fn shaders(&self) -> Vec<Shader>;
    fn shaders_version(&self) -> u64;
    fn textures(&self) -> Vec<&str>;
    fn covers_glow(&self) -> bool;
    fn plan(&mut self, frame: &mut Frame<'_, '_>) -> Result<Option<Args>>;
    fn without_state(&self) -> Box<dyn Erased>;
    fn assign(&mut self, other: &AnyEffect) -> bool;
}

struct Instance<E: Effect> {
    effect: E,
    state: E::State,
}

impl<E: Effect> Erased for Instance<E> {
    fn name(&self) -> &str {
        self.effect.name()
    }

    fn parameters(&self) -> &[Parameter] {
        self.effect.parameters()
    }

    fn presets(&self) -> Vec<&'static str> {
        E::PRESETS.iter().map(|(word, _)| *word).collect()
    }

    fn values(&self) -> Vec<Value<'static>> {
        self.effect.values()
    }

    fn set(&mut self, name: &str, value: &Value<'_>) -> Result<()> {
        self.effect.set_by_name(name, value)
    }

    fn shaders(&self) -> Vec<Shader> {
        self.effect.shaders()
    }

    fn shaders_version(&self) -> u64 {
        self.effect.shaders_version()
    }

    fn textures(&self) -> Vec<&str> {
        self.effect.textures()
    }

    fn covers_glow(&self) -> bool {
        self.effect.covers_glow()
    }

    fn plan(&mut self, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        self.effect.sanitized().plan(&mut self.state, frame)
    }

    fn without_state(&self) -> Box<dyn Erased> {
        AnyEffect::from(self.effect.clone()).inner
    }

    fn assign(&mut self, other: &AnyEffect) -> bool {
        other.get().map(|other| self.effect.clone_from(other)).is_some()
    }
}

impl<E: Effect> fmt::Debug for Instance<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.effect.fmt(f)
    }
}
