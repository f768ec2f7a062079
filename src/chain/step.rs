//! A step is an effect as a draw runs it. An effect that is cross-fading is one step for each of its forms.

use std::sync::Arc;

use super::plan::{Candidate, Traits};
use super::slot::Slot;
use super::{EffectId, PostChain};
use crate::effect::{Args, Change, Conditions, Erased, Form, FrameInfo, Shader};
use crate::error::{Error, Result};
use crate::gpu::Source;
use crate::wgsl::Function;

/// An effect, and the place of one of its forms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StepId {
    pub effect: EffectId,
    pub form: usize,
}

/// One form of one of a chain's effects.
pub(super) struct PlacedForm<'a> {
    pub id: StepId,
    /// The effect's place in the chain.
    place: usize,
    pub slot: &'a Slot,
    pub form: &'a Form,
}

/// Each form of each effect, in order. A chain has one step for each of these.
pub(super) fn forms_of(slots: &[Slot]) -> impl Iterator<Item = PlacedForm<'_>> {
    slots.iter().enumerate().flat_map(|(place, slot)| {
        let placed = move |(index, form)| PlacedForm {
            id: StepId { effect: slot.id, form: index },
            place,
            slot,
            form,
        };
        slot.effect.forms.iter().enumerate().map(placed)
    })
}

impl PlacedForm<'_> {
    pub fn weight(&self) -> f32 {
        self.slot.effect.shown() * self.form.share
    }
}

/// What is known of a step for as long as its effect keeps its WGSL.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub id: StepId,
    shaders_version: u64,
    /// The first of these defines `fn effect`, which `function` describes.
    pub shaders: Vec<Shader>,
    pub function: Function,
    pub traits: Traits,
    pub gives_continuous_tones: bool,
}

impl Step {
    pub fn new(PlacedForm { id, slot: Slot { effect, .. }, form, .. }: &PlacedForm<'_>) -> Result<Self> {
        let shaders = form.inner.shaders();
        let Some(function) = shaders.first().and_then(|shader| shader.interface().function.clone()) else {
            return Err(Error::shader(effect.name(), None, "its first shader must define `fn effect`"));
        };
        let Function { footprint, counts_output_pixels, .. } = function;
        Ok(Self {
            id: *id,
            shaders_version: form.inner.shaders_version(),
            shaders,
            function,
            traits: Traits { footprint, reads: effect.reads, change: effect.change, counts_output_pixels },
            gives_continuous_tones: effect.gives_continuous_tones,
        })
    }

    pub fn is_for(&self, placed: &PlacedForm<'_>) -> bool {
        self.id == placed.id && self.shaders_version == placed.form.inner.shaders_version()
    }

    /// Whether a program would have the same WGSL with the other step in this one's place.
    pub fn has_same_code(&self, other: &Self) -> bool {
        self.shaders[0].id() == other.shaders[0].id() && self.traits == other.traits
    }

    /// Whether its function or any of its passes needs the scene's depth.
    pub fn reads_depth(&self) -> bool {
        let mut passes = self.shaders.iter().flat_map(|shader| &shader.interface().passes);
        self.function.reads_depth || passes.any(|pass| pass.reads_depth)
    }
}

/// A step of an effect that is switched on, with that effect's settings for one frame.
pub(super) struct LiveStep {
    pub step: Arc<Step>,
    /// The effect's place in the chain.
    pub slot: usize,
    pub settings: Box<dyn Erased>,
    /// How far its result is mixed in.
    pub weight: f32,
    /// How far the look has faded it in, or 0 if the player has it off. The planner may draw a frame twice while this is
    /// low. It goes by this and not by `weight`, since a fade is brief, and a player's slider can stay low for good.
    faded_in: f32,
    /// Its effect's [`choices`](crate::Effect::choices). `None` if it is idle.
    pub choices: Option<Args>,
}

impl PostChain {
    /// Asks each effect that is switched on whether it has anything to do. The compiled steps must be up to date.
    pub(super) fn live_steps(&self, info: &FrameInfo, has_depth: bool) -> Vec<LiveStep> {
        let mut live = Vec::new();
        let steps = self.compiled.steps.iter().zip(forms_of(&self.slots));
        for (step, placed) in steps.filter(|(_, placed)| placed.slot.effect.enabled) {
            let conditions = Conditions { info, textures: &placed.slot.textures };
            let (settings, weight) = self.amounts.applied_to(&placed, step.traits.change, info.quality);
            let is_idle = weight == 0.0 || (step.reads_depth() && !has_depth) || settings.is_idle(conditions);
            let faded_in = if weight > 0.0 { placed.weight() } else { 0.0 };
            let choices = (!is_idle).then(|| settings.choices(conditions));
            live.push(LiveStep {
                step: step.clone(),
                slot: placed.place,
                settings,
                weight,
                faded_in,
                choices,
            });
        }
        live
    }
}

impl LiveStep {
    pub fn is_idle(&self) -> bool {
        self.choices.is_none()
    }

    pub fn is_glow(&self) -> bool {
        self.step.traits.change == Change::Glow
    }

    /// For a tone curve that has something to do: what it multiplies the light by first.
    pub fn curve_gain(&self) -> Option<f32> {
        self.choices.as_ref()?.curve_gain
    }
}

/// All that the planner needs to know of them.
pub(super) fn candidates(steps: &[LiveStep]) -> Vec<Candidate> {
    /// The weights of a cross-fade add up to 1 only to within their rounding.
    const WHOLE: f32 = 0.9999;
    let candidate = |own: &LiveStep| {
        let curves = steps.iter().filter(|form| form.slot == own.slot && form.curve_gain().is_some());
        Candidate {
            traits: own.step.traits,
            is_idle: own.is_idle(),
            weight: steps.iter().filter(|form| form.slot == own.slot).map(|form| form.faded_in).sum(),
            is_whole_curve: curves.map(|form| form.weight).sum::<f32>() > WHOLE,
            is_linear: own.choices.as_ref().is_some_and(|choices| choices.is_linear),
        }
    };
    steps.iter().map(candidate).collect()
}
