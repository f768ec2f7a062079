//! One form of an effect as a step of a draw, and the rule for which steps can share one.

use std::sync::Arc;

use super::EffectId;
use super::slot::Slot;
use crate::effect::{Change, Reads, Shader};
use crate::error::{Error, Result};
use crate::wgsl::{Footprint, Function};

/// An effect, and the place of one of its forms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StepId {
    pub effect: EffectId,
    pub form: usize,
}

/// All that is known of an effect before it plans a frame. None of it depends on the effect's parameters.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub id: StepId,
    pub shaders_version: u64,
    /// The first of these defines `fn effect`, which `function` describes.
    pub shaders: Arc<[Shader]>,
    pub function: Function,
    pub reads: Reads,
    pub change: Change,
    pub gives_continuous_tones: bool,
}

impl Step {
    pub fn new(Slot { id, effect, .. }: &Slot, form: usize) -> Result<Self> {
        let shaders: Arc<[_]> = effect.forms[form].inner.shaders().into();
        let Some(function) = shaders.first().and_then(|shader| shader.interface().function.clone()) else {
            return Err(Error::shader(effect.name(), None, "its first shader must define `fn effect`"));
        };
        let shaders_version = effect.forms[form].inner.shaders_version();
        Ok(Self {
            id: StepId { effect: *id, form },
            shaders_version,
            shaders,
            function,
            reads: effect.reads,
            change: effect.change,
            gives_continuous_tones: effect.gives_continuous_tones,
        })
    }

    pub fn is_for(&self, slot: &Slot, form: usize) -> bool {
        self.id == StepId { effect: slot.id, form }
            && self.shaders_version == slot.effect.forms[form].inner.shaders_version()
    }

    pub fn is_shown(&self, slots: &[Slot]) -> bool {
        slots.iter().any(|slot| slot.id == self.id.effect && slot.effect.shown() > 0.0)
    }

    /// The rows of `parameters` that it takes in a draw: one for its weight, and then its `Params`.
    pub fn rows(&self) -> usize {
        1 + self.shaders[0].interface().layout.rows
    }

    /// Whether its function or any of its passes needs the scene's depth.
    pub fn reads_depth(&self) -> bool {
        let mut passes = self.shaders.iter().flat_map(|shader| &shader.interface().passes);
        self.function.reads_depth || passes.any(|pass| pass.reads_depth)
    }

    pub fn is_pointwise(&self) -> bool {
        self.function.footprint == Footprint::Pointwise
    }

    pub fn needs_only_its_pixel(&self) -> bool {
        self.is_pointwise() && self.reads == Reads::Nothing
    }

    /// A step whose result depends on several pixels, as a glow's or a blur's does, needs premultiplied colour.
    pub fn stage(&self) -> Stage {
        match self.function.footprint {
            Footprint::Neighbours => Stage::Premultiplied,
            Footprint::Pointwise if self.reads != Reads::Nothing => Stage::Premultiplied,
            _ => Stage::Straight,
        }
    }

    /// Whether it can run after `earlier` in one draw, where that step's result is in no texture for it to read.
    pub fn can_follow(&self, earlier: &Self) -> bool {
        let passes_can_skip_earlier = match self.reads {
            Reads::Nothing => return self.is_pointwise(),
            Reads::Picture | Reads::Display => false,
            Reads::Unexposed => earlier.change == Change::Exposure,
            Reads::Lights => earlier.change != Change::Any,
        };
        // Its passes read the draw's source, so no pixel may have moved since. And its stage must not have passed.
        let is_early_enough = earlier.is_pointwise() && earlier.stage() == Stage::Premultiplied;
        self.is_pointwise() && passes_can_skip_earlier && is_early_enough
    }
}

/// The colour that a step works on, if the output is transparent. A draw runs its premultiplied steps first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Premultiplied,
    Straight,
}
