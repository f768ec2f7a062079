//! Pipelines for every fade between a set of looks, without one for each pair.
//!
//! A general program can run any of its steps, and leave the rest off. So the *stock* is the programs of one long list,
//! which has the effects of all the looks. A fade borrows those: each of its steps takes the place of one that has the
//! same WGSL, so the pipelines are the ones that are already built. Where two steps cannot be found in one program,
//! the fade makes a draw more than it would have with programs of its own.

use std::sync::Arc;

use super::compile::pack_into_programs;
use super::program::Program;
use super::step::Step;
use super::{EffectId, PostChain};
use crate::error::Result;
use crate::look::{Look, MAX_FORMS};

#[derive(Clone, Debug, Default)]
pub(super) struct Stock {
    programs: Vec<Program>,
}

/// Compiling for many looks.
impl PostChain {
    /// Builds the pipelines for these looks, the present one, and every fade or blend between them. It changes nothing else.
    /// Call it while a level loads, once your own effects are pinned and the output and the scaling are set.
    ///
    /// Its time and memory grow in step with the number of looks, since all the fades share a few pipelines. So a fade may
    /// take a draw or two more than either of its looks. Only the last call's looks are covered.
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile).
    pub fn compile_looks(&mut self, looks: &[Look]) -> Result<()> {
        let present = self.look();
        let looks: Vec<_> = looks.iter().chain([&present]).collect();
        // A clone shares the pipelines, and nothing else that a look can change.
        let mut trial = self.clone();
        trial.renderer.shapes = self.renderer.shapes;
        trial.renderer.has_drawn_in_place = self.renderer.has_drawn_in_place;
        for look in &looks {
            trial.set_look(look);
            trial.compile()?;
        }

        let mut steps_of = |look: &Look| {
            trial.set_look(look);
            trial.current_steps()
        };
        let union = Look::union_of(&looks);
        let everything = steps_of(&union)?;
        // Few fades have more than two forms of an effect. The others would only make every program slower.
        let mut stock = Stock { programs: pack_into_programs(&with_at_most(2, &everything)) };
        stock.cover(&with_at_most(MAX_FORMS, &everything));
        // A cross-fade between two texts of WGSL may go either way, and both ways lie in a list that has them all twice.
        for forms in inseparable(&with_at_most(1, &everything)).filter(|forms| forms.len() > 1) {
            stock.cover(&[forms, forms].concat());
        }
        for from in &looks {
            for to in &looks {
                stock.cover(&steps_of(&from.blend(to, 0.5))?);
            }
        }
        trial.set_look(&union);
        stock.programs = trial.build_programs(everything, stock.programs);
        stock.programs.iter_mut().for_each(disown);
        self.stock = stock;
        Ok(())
    }
}

impl Stock {
    /// Programs that have these steps among those of the stock. `None` if some step is not in stock.
    pub fn lend_to(&self, steps: &[Arc<Step>]) -> Option<Vec<Program>> {
        let groups: Vec<_> = inseparable(steps).collect();
        let (mut programs, mut groups_left) = (Vec::new(), &groups[..]);
        while !groups_left.is_empty() {
            let offers = self.programs.iter().map(|program| take_in(program, groups_left));
            let (program, taken) = offers.filter(|(_, taken)| *taken > 0).max_by_key(|(_, taken)| *taken)?;
            programs.push(program);
            groups_left = &groups_left[taken..];
        }
        (!programs.is_empty()).then_some(programs)
    }

    /// Adds a small program for each cross-fade among the steps that no program can draw yet.
    fn cover(&mut self, steps: &[Arc<Step>]) {
        for group in inseparable(steps) {
            if self.lend_to(group).is_none() {
                self.programs.extend(pack_into_programs(group));
            }
        }
    }
}

/// The steps, in the runs that must be in one program: the forms of a cross-fade that share a draw.
fn inseparable(steps: &[Arc<Step>]) -> impl Iterator<Item = &[Arc<Step>]> {
    steps.chunk_by(|earlier, later| {
        earlier.id.effect == later.id.effect && later.traits.can_follow(earlier.traits)
    })
}

/// A copy of the program in which as many of the groups as fit, from the first on, take the places of its own steps.
/// The number is how many those are.
fn take_in(program: &Program, groups: &[&[Arc<Step>]]) -> (Program, usize) {
    let (mut program, mut free_places) = (program.clone(), 0..program.steps.len());
    for (taken, group) in groups.iter().enumerate() {
        let place_for =
            |step: &Arc<Step>| free_places.find(|place| program.steps[*place].has_same_code(step));
        let Some(places) = group.iter().map(place_for).collect::<Option<Vec<_>>>() else {
            return (program, taken);
        };
        for (place, step) in places.into_iter().zip(*group) {
            program.steps[place] = step.clone();
        }
    }
    (program, groups.len())
}

/// Leaves each effect at most so many forms with the same WGSL. Forms that cannot share a draw can all use one.
fn with_at_most(copies: usize, steps: &[Arc<Step>]) -> Vec<Arc<Step>> {
    let mut kept: Vec<Arc<Step>> = Vec::new();
    for step in steps {
        let most = if step.traits.can_follow(step.traits) { copies } else { 1 };
        let is_copy = |other: &&Arc<Step>| other.id.effect == step.id.effect && other.has_same_code(step);
        if kept.iter().filter(is_copy).count() < most {
            kept.push(step.clone());
        }
    }
    kept
}

/// Makes the program's steps those of no effect in any chain, so that only a step that takes a place in it can run.
fn disown(program: &mut Program) {
    for step in &mut program.steps {
        let id = &mut Arc::make_mut(step).id;
        id.effect = EffectId::new(id.effect.kind());
    }
}
