//! One effect in a chain, with the host's textures for it.

use std::fmt;

use super::EffectId;
use crate::effect::AnyEffect;
use crate::error::{Error, Result, Role};
use crate::gpu::{Layer, Region};
use crate::wgpu::{Device, TextureDimension, TextureUsages};

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub id: EffectId,
    pub effect: AnyEffect,
    /// The host's textures: each one's name, and what an error calls it.
    pub textures: Vec<(String, Layer, Role)>,
}

impl Link {
    pub fn new(effect: AnyEffect) -> Self {
        Self { id: EffectId::new(effect.kind()), effect, textures: Vec::new() }
    }

    /// Checks the host's textures against what the shaders declare. None may be the frame's `output`.
    pub fn check_textures(&self, device: &Device, output: Option<&Region>) -> Result<()> {
        let shaders = self.effect.inner.shaders();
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
                layer.check(device, *role, dimension, TextureUsages::TEXTURE_BINDING)?;
                match output {
                    Some(output) if output.shares_texture_with(&layer.region) => {
                        Err(Error::Aliased { role: *role })
                    }
                    _ => Ok(()),
                }
            };
            let named = |problem: &dyn fmt::Display| Error::texture(self.effect.name(), name, problem);
            check().map_err(|error| if *role == Role::Layer { named(&error) } else { error })?;
            if is_depth && !has_depth {
                return Err(named(&"the shader declares a depth texture: give it one of a depth format"));
            }
        }
        Ok(())
    }
}
