//! Keeps a chain's programs in step with its effects, and builds ahead all that a frame could need.

use super::program::{Entry, Formats, Program};
use super::slot::Slot;
use super::step::Step;
use crate::error::Result;
use crate::gpu::{Context, HALF_FLOAT};

#[derive(Clone, Debug, Default)]
pub(super) struct Compiled {
    /// One for each slot.
    pub steps: Vec<Step>,
    /// There is one, unless the chain has more textures or parameters than a draw can bind.
    pub programs: Vec<Program>,
    built: Vec<(Formats, Entry)>,
}

impl Compiled {
    /// Makes new programs if the effects, their order or their WGSL have changed, and tells whether they had.
    pub fn update(&mut self, slots: &[Slot]) -> Result<bool> {
        let are_same = self.steps.len() == slots.len()
            && self.steps.iter().zip(slots).all(|(step, slot)| step.is_for(slot));
        if are_same && !self.programs.is_empty() {
            return Ok(false);
        }
        let step_for = |slot| {
            self.steps.iter().find(|step| step.is_for(slot)).cloned().map_or_else(|| Step::new(slot), Ok)
        };
        let steps: Vec<_> = slots.iter().map(step_for).collect::<Result<_>>()?;
        *self = Self { programs: share_out(&steps, slots), steps, built: Vec::new() };
        Ok(true)
    }

    /// Builds these entry points and every effect's passes. A frame that needs one that failed will report it.
    pub fn build(&mut self, context: &Context, formats: Formats, entries: &[Entry]) {
        if self.built.is_empty() {
            for shader in self.steps.iter().flat_map(|step| &*step.shaders) {
                for pass in &shader.interface().passes {
                    _ = shader.pipeline(context, pass, HALF_FLOAT.into());
                }
            }
        }
        for &entry in entries {
            if !self.built.contains(&(formats, entry)) {
                self.built.push((formats, entry));
                for program in self.programs.iter().filter(|program| program.has_entry(entry, formats)) {
                    _ = program.pipeline(context, formats, entry);
                }
            }
        }
    }
}

/// Shares the steps out among programs. A draw cannot span two, so steps that would share a draw stay
/// together, and those that are switched off only get the room that is left.
fn share_out(steps: &[Step], slots: &[Slot]) -> Vec<Program> {
    let (on, off): (Vec<_>, Vec<_>) = (0..steps.len()).partition(|index| slots[*index].effect.enabled);
    let draws = on.chunk_by(|earlier, later| steps[*later].can_follow(&steps[*earlier]));
    let fits = |indices: &[usize], more: &[usize]| {
        Program::can_hold(indices.iter().chain(more).map(|at| &steps[*at]))
    };

    let mut groups = vec![Vec::new()];
    for draw in draws.chain(off.chunks(1)) {
        for (place, index) in draw.iter().enumerate() {
            let together = if place == 0 && fits(&[], draw) { draw } else { &[*index][..] };
            match groups.last_mut() {
                Some(group) if fits(group, together) => group.push(*index),
                _ => groups.push(vec![*index]),
            }
        }
    }
    let program = |mut indices: Vec<usize>| {
        indices.sort_unstable();
        Program { steps: indices.into_iter().map(|index| steps[index].clone()).collect() }
    };
    groups.into_iter().map(program).collect()
}
