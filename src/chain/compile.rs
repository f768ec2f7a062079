//! Keeps a chain's programs in step with its effects, and builds ahead all that a frame could need.

use super::draw::copy_shader;
use super::formats::Formats;
use super::program::{Entry, Program};
use super::slot::Slot;
use super::step::Step;
use crate::effect::Reads;
use crate::error::Result;
use crate::gpu::{Context, HALF_FLOAT};

#[derive(Clone, Debug, Default)]
pub(super) struct Compiled {
    /// One for each form of each slot's effect.
    pub steps: Vec<Step>,
    /// There is one, unless the chain has more textures, parameters or warps than one has room for.
    pub programs: Vec<Program>,
    built_for: Vec<Formats>,
}

impl Compiled {
    /// Makes new programs if the effects, their order or their WGSL have changed, and tells whether they had.
    pub fn update(&mut self, slots: &[Slot]) -> Result<bool> {
        let forms =
            || slots.iter().flat_map(|slot| (0..slot.effect.forms.len()).map(move |form| (slot, form)));
        let steps_match = self.steps.iter().zip(forms()).all(|(step, (slot, form))| step.is_for(slot, form));
        if steps_match && self.steps.len() == forms().count() && !self.programs.is_empty() {
            return Ok(false);
        }
        let mut steps = Vec::new();
        for (slot, form) in forms() {
            let known = self.steps.iter().find(|step| step.is_for(slot, form));
            steps.push(known.cloned().map_or_else(|| Step::new(slot, form), Ok)?);
        }
        *self = Self { programs: pack_into_programs(&steps, slots), steps, built_for: Vec::new() };
        Ok(true)
    }

    /// Builds every pipeline that any parameters, switches or sizes could need. One that the backend
    /// refuses is reported by a frame that needs it.
    pub fn build(&mut self, context: &Context, formats: Formats) {
        if self.built_for.contains(&formats) {
            return;
        }
        self.built_for.push(formats);
        for shader in self.steps.iter().flat_map(|step| &*step.shaders) {
            shader.build_passes(context, HALF_FLOAT);
        }
        if formats.is_in_place {
            copy_shader().build_passes(context, formats.scene);
        }
        for program in &self.programs {
            for entry in
                program.entries(formats).filter(|entry| *entry != Entry::Blend || formats.is_in_place)
            {
                _ = program.pipeline(context, formats, entry);
            }
        }
    }
}

/// A draw cannot span two programs. So steps that would share a draw start a new program unless they all fit,
/// and are parted only if they are too much for any one. The same goes for the forms of a cross-fade.
/// Steps that are switched off get the room that is left.
fn pack_into_programs(steps: &[Step], slots: &[Slot]) -> Vec<Program> {
    let is_on = |step: &&Step| slots.iter().any(|slot| slot.id == step.id.effect && slot.effect.enabled);
    let (on, off): (Vec<_>, Vec<_>) = steps.iter().partition(is_on);
    let draws = on.chunk_by(|earlier, later| later.can_follow(earlier)).chain(off.chunks(1));
    let (mut programs, mut open) = (Vec::new(), Program::default());
    let make_room = |programs: &mut Vec<Program>, open: &mut Program, together: &[&Step]| {
        if !open.steps.is_empty() && !open.has_room_for(together.iter().copied()) {
            programs.push(std::mem::take(open));
        }
    };
    for draw in draws {
        // Such an effect has much code, which a software rasteriser would run in every draw of its program.
        if draw[0].reads == Reads::Display && is_on(&draw[0]) && !open.steps.is_empty() {
            programs.push(std::mem::take(&mut open));
        }
        make_room(&mut programs, &mut open, draw);
        for forms in draw.chunk_by(|earlier, later| earlier.id.effect == later.id.effect) {
            make_room(&mut programs, &mut open, forms);
            for step in forms {
                make_room(&mut programs, &mut open, &[step]);
                open.steps.push(Step::clone(step));
            }
        }
    }
    programs.push(open);
    for program in &mut programs {
        program.steps.sort_by_cached_key(|own| steps.iter().position(|step| step.id == own.id));
    }
    programs
}
