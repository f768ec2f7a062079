//! Editing a chain. Nothing here touches the GPU.

use super::slot::{End, Slot};
use super::{EffectId, Handle, PostChain};
use crate::effect::{Effect, HostTexture, Parameter, Value};
use crate::error::{Error, Result, Role};
use crate::gpu::Layer;

/// Edits. Those that take a handle do nothing, or find nothing, once its effect is removed.
impl PostChain {
    /// Adds an effect at the end.
    pub fn add<E: Effect>(&mut self, effect: E) -> Handle<E> {
        self.insert(usize::MAX, effect)
    }

    /// Adds an effect at place `index`, or at the end if that is past it.
    pub fn insert<E: Effect>(&mut self, index: usize, effect: E) -> Handle<E> {
        let slot = Slot::new(effect.into());
        let id = slot.id;
        self.put(index, slot);
        Handle::new(id)
    }

    /// Moves an effect to place `index`, or to the end if that is past it.
    pub fn move_to(&mut self, effect: impl Into<EffectId>, index: usize) {
        if let Some(from) = self.position(effect) {
            let slot = self.slots.remove(from);
            self.put(index, slot);
        }
    }

    /// Removes an effect. Its textures are freed by the next frame.
    pub fn remove(&mut self, effect: impl Into<EffectId>) {
        if let Some(index) = self.position(effect) {
            self.slots.remove(index);
        }
    }

    /// Removes every effect, pinned ones too, and ends any fade.
    pub fn clear(&mut self) {
        self.transition = None;
        self.slots.clear();
    }

    /// The effects, in the order that they run.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = EffectId> {
        self.slots.iter().map(|slot| slot.id)
    }

    /// An effect's place in that order.
    pub fn position(&self, effect: impl Into<EffectId>) -> Option<usize> {
        let id = effect.into();
        self.ids().position(|other| other == id)
    }

    /// Switches an effect on or off. It keeps its place and its parameters.
    /// While it is off, the picture and the passes are those of the chain without it.
    pub fn set_enabled(&mut self, effect: impl Into<EffectId>, enabled: bool) {
        if let Some(slot) = self.slot_mut(effect) {
            slot.effect.enabled = enabled;
        }
    }

    /// Whether an effect is in the chain and switched on.
    pub fn is_enabled(&self, effect: impl Into<EffectId>) -> bool {
        self.slot(effect).is_some_and(|slot| slot.effect.enabled)
    }

    /// An effect's parameters.
    pub fn get<E: Effect>(&self, handle: Handle<E>) -> Option<&E> {
        self.slot(handle)?.effect.get()
    }

    /// An effect's parameters, to change on any frame.
    pub fn get_mut<E: Effect>(&mut self, handle: Handle<E>) -> Option<&mut E> {
        self.slot_mut(handle)?.effect.get_mut()
    }

    /// An effect's name: its [kind](EffectId::kind), or the name that a custom effect was given.
    pub fn name(&self, effect: impl Into<EffectId>) -> Option<&str> {
        Some(self.slot(effect)?.effect.name())
    }

    /// What can be set by name on an effect.
    pub fn parameters(&self, effect: impl Into<EffectId>) -> &[Parameter] {
        self.slot(effect).map_or(&[], |slot| slot.effect.parameters())
    }

    /// Reads a parameter by its field's name.
    pub fn value(&self, effect: impl Into<EffectId>, name: &str) -> Result<Value<'static>> {
        self.slot(effect).ok_or(Error::NoSuchEffect)?.effect.value(name)
    }

    /// Sets a parameter by its field's name. An unknown name is an error that lists the known ones.
    pub fn set<'a>(
        &mut self,
        effect: impl Into<EffectId>,
        name: &str,
        value: impl Into<Value<'a>>,
    ) -> Result<()> {
        self.slot_mut(effect).ok_or(Error::NoSuchEffect)?.effect.set(name, value)
    }

    /// Gives an effect a texture that its WGSL declares, or takes it away. The chain keeps the view,
    /// so set it again when you recreate the texture.
    pub fn set_texture(
        &mut self,
        effect: impl Into<EffectId>,
        name: &str,
        layer: Option<Layer>,
    ) -> Result<()> {
        let effect = effect.into();
        let owner = &self.slot(effect).ok_or(Error::NoSuchEffect)?.effect;
        let known: Vec<_> = owner.forms.iter().flat_map(|form| form.inner.textures()).collect();
        if !known.contains(&name) {
            let problem = format!("there is none of that name; it has: {}", known.join(", "));
            return Err(Error::texture(owner.name(), name, problem));
        }
        self.put_texture(effect, name, layer, Role::Layer);
        Ok(())
    }

    pub(crate) fn put_texture(&mut self, effect: EffectId, name: &str, layer: Option<Layer>, role: Role) {
        if let Some(slot) = self.slot_mut(effect) {
            slot.textures.retain(|texture| texture.name != name);
            slot.textures.extend(layer.map(|layer| HostTexture { name: name.into(), layer, role }));
        }
    }

    pub(crate) fn state<E: Effect>(&self, handle: Handle<E>) -> Option<&E::State> {
        self.slot(handle)?.states.first()?.get()
    }

    fn slot(&self, effect: impl Into<EffectId>) -> Option<&Slot> {
        self.position(effect).map(|index| &self.slots[index])
    }

    pub(super) fn slot_mut(&mut self, effect: impl Into<EffectId>) -> Option<&mut Slot> {
        self.position(effect).map(|index| &mut self.slots[index])
    }

    fn put(&mut self, index: usize, slot: Slot) {
        let put_at = match self.slots.get(..index) {
            Some(earlier) if earlier.iter().all(Slot::is_at_front) => End::Front,
            _ if index >= self.slots.len() => End::Back,
            _ => End::Neither,
        };
        self.slots
            .insert(index.min(self.slots.len()), Slot { rank: None, before_custom: None, put_at, ..slot });
    }
}
