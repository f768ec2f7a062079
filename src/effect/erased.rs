//! [`Effect`] and its state, in forms that a `Box` can hold.

use std::any::Any;
use std::fmt;

use super::{Args, Conditions, Effect, Frame, Parameter, Quality, Settings, Shader, Value};
use crate::error::Result;
use crate::wgpu::WasmNotSendSync;

/// An effect's [`Effect::State`], or anything else whose type the chain does not know. It is empty at first, and so is a clone.
#[derive(Default)]
pub(crate) struct AnyState(Option<Box<dyn Stored>>);

trait Stored: Any + WasmNotSendSync {}
impl<T: Any + WasmNotSendSync> Stored for T {}

impl AnyState {
    pub fn get<T: Any>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }

    /// What it holds, which is a new `T` if it held none.
    pub fn get_or_default<T: Any + Default + WasmNotSendSync>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.0 = Some(Box::new(T::default()));
        }
        self.0
            .as_deref_mut()
            .and_then(|held| (held as &mut dyn Any).downcast_mut())
            .expect("it now holds a `T`")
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

pub(crate) trait Erased: Any + fmt::Debug + Send + Sync {
    fn name(&self) -> &str;
    fn parameters(&self) -> &[Parameter];
    fn presets(&self) -> Vec<&'static str>;
    fn values(&self) -> Vec<Value<'static>>;
    fn set(&mut self, name: &str, value: &Value<'_>) -> Result<()>;
    fn has_same_data(&self, other: &dyn Erased) -> bool;
    fn blend_progress(&self, to: &dyn Erased, parameter: &str, t: f32) -> Option<f32>;
    fn shaders(&self) -> Vec<Shader>;
    fn shaders_version(&self) -> u64;
    fn textures(&self) -> Vec<&str>;
    fn covers_glow(&self) -> bool;
    /// A copy in which every number is finite, at this quality. The next three are asked of such a copy.
    fn as_drawn(&self, quality: Quality) -> Box<dyn Erased>;
    fn is_idle(&self, conditions: Conditions<'_>) -> bool;
    fn choices(&self, conditions: Conditions<'_>) -> Args;
    fn plan(&self, state: &mut AnyState, frame: &mut Frame<'_, '_>) -> Result<Option<Args>>;
    fn reset(&self, state: &mut AnyState);
    #[cfg(feature = "serde")]
    fn check_typed(&self) -> Result<()>;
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

    fn has_same_data(&self, other: &dyn Erased) -> bool {
        (other as &dyn Any).downcast_ref().is_some_and(|other| Settings::has_same_data(self, other))
    }

    fn blend_progress(&self, to: &dyn Erased, parameter: &str, t: f32) -> Option<f32> {
        let to: &E = (to as &dyn Any).downcast_ref()?;
        Effect::blend_progress(&self.sanitized(), &to.sanitized(), parameter, t)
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

    fn as_drawn(&self, quality: Quality) -> Box<dyn Erased> {
        let mut effect = self.sanitized();
        if quality == Quality::Fast {
            effect.make_fast();
        }
        Box::new(effect)
    }

    fn is_idle(&self, conditions: Conditions<'_>) -> bool {
        Effect::is_idle(self, conditions)
    }

    fn choices(&self, conditions: Conditions<'_>) -> Args {
        Effect::choices(self, conditions)
    }

    fn plan(&self, state: &mut AnyState, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        Effect::plan(self, state.get_or_default(), frame)
    }

    fn reset(&self, state: &mut AnyState) {
        if let Some(state) = state.0.as_deref_mut().and_then(|state| (state as &mut dyn Any).downcast_mut()) {
            E::reset(state);
        }
    }

    #[cfg(feature = "serde")]
    fn check_typed(&self) -> Result<()> {
        Effect::check_typed(self)
    }

    fn boxed_clone(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }
}
