//! One effect in a chain, whatever its type.

use std::any::Any;
use std::fmt;

use super::EffectId;
use crate::effect::{Args, Change, Effect, Frame, Parameter, Reads, Shader, Value};
use crate::error::{Error, Result, Role};
use crate::gpu::{Layer, Region};
use crate::wgpu::{Device, TextureDimension, TextureUsages, WasmNotSendSync};

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub id: EffectId,
    pub enabled: bool,
    pub effect: Box<dyn AnyEffect>,
    /// The host's textures: each one's name, and what an error calls it.
    pub textures: Vec<(String, Layer, Role)>,
}

impl Link {
    /// Checks the host's textures against what the shaders declare. None may be the frame's `output`.
    pub fn check_textures(&self, device: &Device, output: Option<&Region>) -> Result<()> {
        let shaders = self.effect.shaders();
        for (name, layer, role) in &self.textures {
            let mut resources = shaders.iter().flat_map(|shader| &shader.interface().resources);
            let declared = resources.find(|resource| resource.name == *name);
            // After a hot reload, the shader may no longer have it.
            let Some((Some(dimension), is_depth)) = declared.map(|it| (it.dimension, it.is_depth)) else {
                continue;
            };
            let has_depth = layer.format.view.has_depth_aspect();
            let check = || {
                if !has_depth || dimension == TextureDimension::D3 || *role != Role::Layer {
                    layer.format.check_readable(device, *role)?;
                }
                layer.check(*role, dimension, TextureUsages::TEXTURE_BINDING)?;
                match output {
                    Some(output) if output.shares_texture_with(&layer.region) => {
                        Err(Error::Aliased { role: *role })
                    }
                    _ => Ok(()),
                }
            };
            let named = |problem: &dyn fmt::Display| Error::texture(self.effect.name(), name, problem);
            check().map_err(|fault| if *role == Role::Layer { named(&fault) } else { fault })?;
            if is_depth && !has_depth {
                return Err(named(&"the shader declares a depth texture: give it one of a depth format"));
            }
        }
        Ok(())
    }
}

/// An [`Effect`] with its state, in a form that a list can hold.
pub(super) trait AnyEffect: Any + fmt::Debug + WasmNotSendSync {
    fn name(&self) -> &str;
    fn parameters(&self) -> &[Parameter];
    fn values(&self) -> Vec<Value<'static>>;
    fn put(&mut self, index: usize, value: Value<'static>);
    fn contract(&self) -> (Reads, Change);
    fn shaders(&self) -> Vec<Shader>;
    fn textures(&self) -> Vec<&str>;
    fn covers_glow(&self) -> bool;
    fn plan(&mut self, frame: &mut Frame<'_, '_>) -> Result<Option<Args>>;
    /// The same effect, with its state as new.
    fn fresh(&self) -> Box<dyn AnyEffect>;
}

pub(super) struct Instance<E: Effect> {
    pub effect: E,
    pub state: E::State,
}

impl<E: Effect> Instance<E> {
    pub fn boxed(effect: E) -> Box<dyn AnyEffect> {
        Box::new(Self { effect, state: E::State::default() })
    }
}

impl<E: Effect> AnyEffect for Instance<E> {
    fn name(&self) -> &str {
        self.effect.name()
    }

    fn parameters(&self) -> &[Parameter] {
        self.effect.parameters()
    }

    fn values(&self) -> Vec<Value<'static>> {
        self.effect.values()
    }

    fn put(&mut self, index: usize, value: Value<'static>) {
        self.effect.put(index, value);
    }

    fn contract(&self) -> (Reads, Change) {
        (E::READS, E::CHANGE)
    }

    fn shaders(&self) -> Vec<Shader> {
        self.effect.shaders()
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

    fn fresh(&self) -> Box<dyn AnyEffect> {
        Self::boxed(self.effect.clone())
    }
}

impl Clone for Box<dyn AnyEffect> {
    fn clone(&self) -> Self {
        self.fresh()
    }
}

impl<E: Effect> fmt::Debug for Instance<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.effect.fmt(f)
    }
}
