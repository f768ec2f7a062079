//! Editing a chain. Nothing here touches the GPU.

use super::link::Link;
use super::{EffectId, Handle, PostChain};
use crate::effect::{AnyEffect, Effect, Parameter, Value};
use crate::error::{Error, Result, Role};
use crate::gpu::Layer;

/// Edits. Those that take a handle do nothing, or find nothing, once its effect is removed.
impl PostChain {
    /// Adds an effect at the end.
    pub fn add<E: Effect>(&mut self, effect: E) -> Handle<E> {
        self.insert(self.links.len(), effect)
    }

    /// Adds an effect at place `index`, or at the end if that is past it.
    pub fn insert<E: Effect>(&mut self, index: usize, effect: E) -> Handle<E> {
        let link = Link::new(effect.into());
        let id = link.id;
        self.put(index, link);
        Handle::new(id)
    }

    /// Moves an effect to place `index`, or to the end if that is past it.
    pub fn move_to(&mut self, effect: impl Into<EffectId>, index: usize) {
        if let Some(from) = self.position(effect) {
            let link = self.links.remove(from);
            self.put(index, link);
        }
    }

    /// Removes an effect. Its textures are freed by the next frame.
    pub fn remove(&mut self, effect: impl Into<EffectId>) {
        if let Some(index) = self.position(effect) {
            self.links.remove(index);
        }
    }

    /// Removes every effect.
    pub fn clear(&mut self) {
        self.links.clear();
    }

    /// The effects, in the order that they run.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = EffectId> {
        self.links.iter().map(|link| link.id)
    }

    /// An effect's place in that order.
    pub fn position(&self, effect: impl Into<EffectId>) -> Option<usize> {
        let id = effect.into();
        self.ids().position(|other| other == id)
    }

    /// Switches an effect on or off. It keeps its place and its parameters.
    /// While it is off, the picture and the passes are those of the chain without it.
    pub fn set_enabled(&mut self, effect: impl Into<EffectId>, enabled: bool) {
        if let Some(link) = self.link_mut(effect) {
            link.effect.enabled = enabled;
        }
    }

    /// Whether an effect is in the chain and switched on.
    pub fn is_enabled(&self, effect: impl Into<EffectId>) -> bool {
        self.link(effect).is_some_and(|link| link.effect.enabled)
    }

    /// An effect's parameters.
    pub fn get<E: Effect>(&self, handle: Handle<E>) -> Option<&E> {
        self.link(handle)?.effect.get()
    }

    /// An effect's parameters, to change on any frame.
    pub fn get_mut<E: Effect>(&mut self, handle: Handle<E>) -> Option<&mut E> {
        self.link_mut(handle)?.effect.get_mut()
    }

    /// An effect's name: its [kind](EffectId::kind), or the name that a custom effect was given.
    pub fn name(&self, effect: impl Into<EffectId>) -> Option<&str> {
        Some(self.link(effect)?.effect.name())
    }

    /// What can be set by name on an effect.
    pub fn parameters(&self, effect: impl Into<EffectId>) -> &[Parameter] {
        self.link(effect).map_or(&[], |link| link.effect.parameters())
    }

    /// Reads a parameter by its field's name.
    pub fn value(&self, effect: impl Into<EffectId>, name: &str) -> Result<Value<'static>> {
        self.link(effect).ok_or(Error::NoSuchEffect)?.effect.value(name)
    }

    /// Sets a parameter by its field's name. An unknown name is an error that lists the known ones.
    pub fn set<'a>(
        &mut self,
        effect: impl Into<EffectId>,
        name: &str,
        value: impl Into<Value<'a>>,
    ) -> Result<()> {
        self.link_mut(effect).ok_or(Error::NoSuchEffect)?.effect.set(name, value)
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
        let owner = &self.link(effect).ok_or(Error::NoSuchEffect)?.effect;
        if !owner.inner.textures().contains(&name) {
            let problem =
                format!("there is none of that name; it has: {}", owner.inner.textures().join(", "));
            return Err(Error::texture(owner.name(), name, problem));
        }
        self.put_texture(effect, name, layer, Role::Layer);
        Ok(())
    }

    pub(crate) fn put_texture(&mut self, effect: EffectId, name: &str, layer: Option<Layer>, role: Role) {
        if let Some(link) = self.link_mut(effect) {
            link.textures.retain(|(given, ..)| given != name);
            link.textures.extend(layer.map(|layer| (name.into(), layer, role)));
        }
    }

    /// Puts another effect, of any type, in an effect's place. Its id and textures stay.
    pub(crate) fn replace(&mut self, id: EffectId, effect: impl Effect) {
        if let Some(link) = self.link_mut(id) {
            link.effect = effect.into();
        }
    }

    pub(crate) fn state<E: Effect>(&self, id: EffectId) -> Option<&E::State> {
        self.link(id)?.effect.state::<E>()
    }

    pub(crate) fn has_textures(&self, id: EffectId) -> bool {
        self.link(id).is_some_and(|link| !link.textures.is_empty())
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &AnyEffect> {
        self.links.iter().map(|link| &link.effect)
    }

    /// Replaces the list. Each new effect takes over from the first old one of its type and name,
    /// whose handle, state and textures stay.
    pub(crate) fn set_effects(&mut self, effects: &[AnyEffect]) {
        let mut old = std::mem::take(&mut self.links);
        for effect in effects {
            let takes_over =
                |link: &mut Link| link.effect.name() == effect.name() && link.effect.inner.assign(effect);
            let place = old.iter_mut().position(takes_over);
            let mut link = place.map_or_else(|| Link::new(effect.clone()), |place| old.remove(place));
            link.effect = AnyEffect { inner: link.effect.inner, ..*effect };
            // The host gave its textures to one effect, which a blend has made into two.
            let is_twin = |last: &&Link| effect.cross_fades && last.effect.name() == effect.name();
            if let Some(twin) = self.links.last().filter(is_twin) {
                link.textures.clone_from(&twin.textures);
            }
            self.links.push(link);
        }
    }

    fn link(&self, effect: impl Into<EffectId>) -> Option<&Link> {
        self.position(effect).map(|index| &self.links[index])
    }

    fn link_mut(&mut self, effect: impl Into<EffectId>) -> Option<&mut Link> {
        self.position(effect).map(|index| &mut self.links[index])
    }

    fn put(&mut self, index: usize, link: Link) {
        self.links.insert(index.min(self.links.len()), link);
    }
}
