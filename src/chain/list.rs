//! Editing a chain. Nothing here touches the GPU.

use std::any::Any;

use super::{EffectId, Entry, Handle, PostChain};
use crate::error::{Error, Result};
use crate::{Bloom, Effect, Layer, Value};

/// Edits. Those that take a handle do nothing, or find nothing, once its effect is removed.
impl PostChain {
    /// Adds an effect at the end.
    pub fn add<E: Effect>(&mut self, effect: E) -> Handle<E> {
        self.insert(self.entries.len(), effect)
    }

    /// Adds an effect at place `index`, or at the end if that is past it.
    pub fn insert<E: Effect>(&mut self, index: usize, effect: E) -> Handle<E> {
        let handle = Handle::new();
        let entry =
            Entry { id: handle.into(), effect: Box::new(effect), enabled: true, node: Default::default() };
        self.put(index, entry);
        handle
    }

    /// Moves an effect to place `index`, or to the end if that is past it.
    pub fn move_to(&mut self, effect: impl Into<EffectId>, index: usize) {
        if let Some(from) = self.position(effect) {
            let entry = self.entries.remove(from);
            self.put(index, entry);
        }
    }

    /// Removes an effect. Its textures are freed by the next frame.
    pub fn remove(&mut self, effect: impl Into<EffectId>) {
        if let Some(index) = self.position(effect) {
            self.entries.remove(index);
        }
    }

    /// Removes every effect.
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// The effects, in the order that they run.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = EffectId> {
        self.entries.iter().map(|entry| entry.id)
    }

    /// An effect's place in that order.
    pub fn position(&self, effect: impl Into<EffectId>) -> Option<usize> {
        let id = effect.into();
        self.ids().position(|other| other == id)
    }

    /// Switches an effect on or off. It keeps its place and its parameters.
    pub fn set_enabled(&mut self, effect: impl Into<EffectId>, enabled: bool) {
        if let Some(entry) = self.entry_mut(effect) {
            entry.enabled = enabled;
        }
    }

    /// Whether an effect is in the chain and switched on.
    pub fn is_enabled(&self, effect: impl Into<EffectId>) -> bool {
        self.position(effect).is_some_and(|index| self.entries[index].enabled)
    }

    /// An effect's parameters.
    pub fn get<E: Effect>(&self, handle: Handle<E>) -> Option<&E> {
        let effect: &dyn Any = &*self.entries[self.position(handle)?].effect;
        effect.downcast_ref()
    }

    /// An effect's parameters, to change on any frame.
    pub fn get_mut<E: Effect>(&mut self, handle: Handle<E>) -> Option<&mut E> {
        let effect: &mut dyn Any = &mut *self.entry_mut(handle)?.effect;
        effect.downcast_mut()
    }

    /// Sets a parameter by its field's name. An unknown name is an error that lists the known ones.
    pub fn set<'a>(
        &mut self,
        effect: impl Into<EffectId>,
        name: &str,
        value: impl Into<Value<'a>>,
    ) -> Result<()> {
        self.entry_mut(effect).ok_or(Error::NoSuchEffect)?.effect.set_by_name(name, value.into())
    }

    /// As [`BloomPass::set_selective_source`](crate::BloomPass::set_selective_source).
    pub fn set_selective_source(&mut self, bloom: Handle<Bloom>, layer: Option<Layer>) {
        if let Some(entry) = self.entry_mut(bloom) {
            entry.node.selective = layer;
        }
    }

    /// As [`BloomPass::set_lens_dirt`](crate::BloomPass::set_lens_dirt).
    pub fn set_lens_dirt(&mut self, bloom: Handle<Bloom>, layer: Option<Layer>) {
        if let Some(entry) = self.entry_mut(bloom) {
            entry.node.dirt = layer;
        }
    }

    fn entry_mut(&mut self, effect: impl Into<EffectId>) -> Option<&mut Entry> {
        self.position(effect).map(|index| &mut self.entries[index])
    }

    fn put(&mut self, index: usize, entry: Entry) {
        self.entries.insert(index.min(self.entries.len()), entry);
    }
}
