//! One effect's place in a chain, with its state and the host's textures for it.

use super::EffectId;
use crate::effect::{AnyEffect, AnyState, HostTexture, Shader};
use crate::error::{Error, Result, Role};
use crate::gpu::Region;
use crate::look::Rank;
use crate::wgpu::{Device, TextureDimension, TextureUsages};

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub id: EffectId,
    pub effect: AnyEffect,
    /// One for each of the effect's forms.
    pub states: Vec<AnyState>,
    pub textures: Vec<HostTexture>,
    pub is_pinned: bool,
    /// Where it goes in a look, if it is pinned. Unless it was placed, that is settled when the look next changes.
    pub rank: Option<Rank>,
    /// The name of the look's custom effect that it was put before, since no rank can tell that place.
    pub before_custom: Option<String>,
    pub put_at: End,
}

/// Where in the list an effect was put. That tells a pinned effect's rank, where no effect of a look does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    /// Before all but other effects that were put there.
    Front,
    Back,
    Neither,
}

impl Slot {
    pub fn new(effect: AnyEffect) -> Self {
        Self {
            id: EffectId::new(effect.kind()),
            states: vec![AnyState::default(); effect.forms.len()],
            effect,
            textures: Vec::new(),
            is_pinned: false,
            rank: None,
            before_custom: None,
            put_at: End::Back,
        }
    }

    pub fn is_at_front(&self) -> bool {
        self.rank.map_or(self.put_at == End::Front, |rank| rank == Rank::First)
    }

    /// Takes the states of an earlier slot of the same effect. Each form takes that of the old form that it has grown
    /// from, so that a table is not uploaded again. One that has grown from none takes any state that is left.
    pub fn take_states_of(&mut self, earlier: &mut Self) {
        let mut old: Vec<_> = earlier.effect.forms.iter().zip(earlier.states.drain(..)).collect();
        let mut own_states = Vec::new();
        for form in &self.effect.forms {
            let place = old.iter().position(|(old_form, _)| old_form.can_interpolate_to(form));
            own_states.push(place.map(|place| old.remove(place).1));
        }
        let mut any_state = || old.pop().map(|(_, state)| state).unwrap_or_default();
        self.states = own_states.into_iter().map(|state| state.unwrap_or_else(&mut any_state)).collect();
    }

    pub fn reset(&mut self) {
        for (form, state) in self.effect.forms.iter().zip(&mut self.states) {
            form.inner.reset(state);
        }
    }

    /// Checks the host's textures against what the `shaders` declare. None may be the frame's `output`.
    pub fn check_textures(&self, device: &Device, shaders: &[Shader], output: Option<&Region>) -> Result<()> {
        for texture @ HostTexture { name, layer, role } in &self.textures {
            let mut globals = shaders.iter().flat_map(|shader| &shader.interface().globals);
            let declared = globals.find(|global| global.name == *name);
            // An effect may bind the texture under another name, and a hot reload may have removed this one.
            let dimension =
                declared.and_then(|it| it.dimension).unwrap_or(layer.region.view.texture().dimension());
            let problem = match check(device, texture, dimension, output) {
                // An error about one of bloom's layers already names it.
                Err(error) if *role != Role::Layer => return Err(error),
                Err(error) => error.to_string(),
                Ok(()) if declared.is_some_and(|it| it.is_depth) && !layer.format.view.has_depth_aspect() => {
                    "the shader declares a depth texture: give it one of a depth format".into()
                }
                Ok(()) => continue,
            };
            return Err(Error::texture(self.effect.name(), name, problem));
        }
        Ok(())
    }
}

fn check(
    device: &Device,
    texture: &HostTexture,
    dimension: TextureDimension,
    output: Option<&Region>,
) -> Result<()> {
    let HostTexture { ref layer, role, .. } = *texture;
    let may_be_depth = dimension == TextureDimension::D2 && role == Role::Layer;
    if !(may_be_depth && layer.format.view.has_depth_aspect()) {
        layer.format.check_is_color(device, role)?;
    }
    layer.check(device, role, dimension, TextureUsages::TEXTURE_BINDING)?;
    let is_output = output.is_some_and(|output| output.shares_texture_with(&layer.region));
    if is_output { Err(Error::Aliased { role }) } else { Ok(()) }
}
