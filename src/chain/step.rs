//! An effect as one step of a draw, and the rule for which steps can share one.

use std::sync::Arc;

use super::EffectId;
use super::slot::Slot;
use crate::effect::{Change, Reads, Shader};
use crate::error::{Error, Result};
use crate::wgsl::{Footprint, Function};

/// All that is known of an effect before it plans a frame. None of it depends on the effect's parameters.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub id: EffectId,
    pub shaders_version: u64,
    /// The first one has its `function`.
    pub shaders: Arc<[Shader]>,
    pub function: Function,
    pub reads: Reads,
    pub change: Change,
}

impl Step {
    pub fn new(Slot { id, effect, .. }: &Slot) -> Result<Self> {
        let shaders: Arc<[_]> = effect.inner.shaders().into();
        let Some(function) = shaders.first().and_then(|shader| shader.interface().function.clone()) else {
            return Err(Error::shader(effect.name(), None, "its first shader must define `fn effect`"));
        };
        let shaders_version = effect.inner.shaders_version();
        Ok(Self { id: *id, shaders_version, shaders, function, reads: effect.reads, change: effect.change })
    }

    pub fn is_for(&self, slot: &Slot) -> bool {
        self.id == slot.id && self.shaders_version == slot.effect.inner.shaders_version()
    }

    /// The rows of `parameters` that it takes in a draw: one for its weight, and then its `Params`.
    pub fn rows(&self) -> usize {
        1 + self.shaders[0].interface().layout.rows
    }

    pub fn is_pointwise(&self) -> bool {
        self.function.footprint == Footprint::Pointwise
    }

    /// Whether it mixes light from several pixels, as a glow or a blur does. On a transparent output, such a
    /// step works on premultiplied colour, and any other on straight colour.
    pub fn mixes_light(&self) -> bool {
        self.function.footprint == Footprint::Neighbours
            || (self.is_pointwise() && self.reads != Reads::Nothing)
    }

    /// Whether it can run after `earlier` in one draw, where that step's result is in no texture for it to read.
    pub fn can_follow(&self, earlier: &Self) -> bool {
        let can_do_without = match self.reads {
            Reads::Nothing => return self.is_pointwise(),
            Reads::Picture => false,
            Reads::Unexposed => earlier.change == Change::Exposure,
            Reads::Lights => earlier.change != Change::Any,
        };
        // What its passes make of the draw's source must line up with the pixels that are drawn.
        let keeps_pixels_in_place = earlier.is_pointwise() && !earlier.function.counts_output_pixels;
        self.is_pointwise() && can_do_without && keeps_pixels_in_place && earlier.mixes_light()
    }
}
