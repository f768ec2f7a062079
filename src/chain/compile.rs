//! Builds pipelines ahead, so that no parameter, switch or size makes a frame compile.
//!
//! The *general* pipelines have every effect of the list, each behind a switch, so they can make any draw. A
//! *specialised* pipeline has one draw's effects alone, with its [`Recipe`] as constants. Those are built for the draws
//! that a list makes when it is first seen, and again at each `compile`.

use std::sync::Arc;

use super::PostChain;
use super::draw::{copy_shader, mix_shader, needs_unglowed};
use super::formats::Formats;
use super::plan::{Candidate, Plan, Route, plan, plans};
use super::program::{Entry, Module, Program};
use super::recipe::{Recipe, entry_for, has_continuous_tones};
use super::resolve;
use super::setup::{Setup, Way};
use super::step::{LiveStep, Step, candidates, forms_of};
use crate::effect::Reads;
use crate::error::Result;
use crate::gpu::{Context, HALF_FLOAT};

#[derive(Clone, Debug, Default)]
pub(super) struct Compiled {
    /// One for each form of each slot's effect.
    pub steps: Vec<Arc<Step>>,
    /// The general programs. There is one, unless the chain has more textures, parameters or warps than one has room for.
    programs: Vec<Program>,
    /// The programs are the stock's, which have other steps too.
    is_borrowed: bool,
    built_for: Vec<Formats>,
}

/// Compiling.
impl PostChain {
    /// Builds the pipelines for the present order now, instead of in its first frame. It also specialises them for
    /// the present switches and choices, and the last frame's sizes, which makes such frames a little cheaper.
    ///
    /// For several looks and the fades between them, call [`compile_looks`](Self::compile_looks). The 512 shaders last used
    /// stay built. Of a custom effect, that holds for the last eight texts under one name.
    ///
    /// # Errors
    ///
    /// It builds all that it can, and then gives [`Error::Shader`](crate::Error::Shader) for the first effect whose WGSL the
    /// backend refuses, even one that is switched off. A browser's WebGPU tells that only later, to the device's error handler.
    pub fn compile(&mut self) -> Result<()> {
        let updated = self.update_steps();
        if self.compiled.is_borrowed {
            self.compiled = Compiled::of(std::mem::take(&mut self.compiled.steps));
        }
        for formats in self.formats_to_build(self.usual_way()) {
            self.build(formats, true);
        }
        if self.scene_samples > 1 {
            resolve::compile(&self.context, self.scene, self.scene_samples);
        }
        self.compile_depth();
        let formats = self.formats(Way::Render, self.transparency());
        let check =
            |program| Module::general(program, formats).pipeline(&self.context, Entry::ToOutput).map(drop);
        updated?;
        self.compiled.programs.iter().try_for_each(check)?;
        let mut shaders = self.compiled.steps.iter().flat_map(|step| &step.shaders);
        shaders.try_for_each(|shader| shader.check_passes(&self.context, HALF_FLOAT))
    }

    /// Builds general programs that have the present list's `steps` among them. It returns them, with any that the
    /// backend has refused in parts.
    pub(super) fn build_programs(&self, steps: Vec<Arc<Step>>, programs: Vec<Program>) -> Vec<Program> {
        let mut compiled = Compiled { steps, programs, ..Compiled::default() };
        for formats in self.formats_to_build(self.usual_way()) {
            compiled.build_general(&self.context, formats);
        }
        compiled.programs
    }

    fn usual_way(&self) -> Way {
        if self.renderer.has_drawn_in_place { Way::InPlace } else { Way::Render }
    }

    /// Builds whatever a frame that goes this `way` could need, unless that has been done for the present list.
    pub(super) fn compile_for(&mut self, way: Way) -> Result<()> {
        self.update_steps()?;
        for formats in self.formats_to_build(way) {
            if !self.compiled.built_for.contains(&formats) {
                self.build(formats, false);
            }
        }
        Ok(())
    }

    /// A host may switch between `render` and `prepare`, or switch an effect that raises the transparency.
    fn formats_to_build(&self, way: Way) -> Vec<Formats> {
        let covers_glow = forms_of(&self.slots).any(|it| it.form.inner.covers_glow());
        let mut all = Vec::new();
        for way in [way, Way::Render, Way::HostPass] {
            for transparency in [self.transparency_if(covers_glow), self.transparency_if(false)] {
                let formats = self.formats(way, transparency);
                all.extend((!all.contains(&formats)).then_some(formats));
            }
        }
        all
    }

    /// Makes new programs if the effects, their order or their WGSL have changed.
    fn update_steps(&mut self) -> Result<()> {
        let (forms, old): (Vec<_>, _) = (forms_of(&self.slots).collect(), &self.compiled);
        let steps_match = old.steps.iter().zip(&forms).all(|(step, form)| step.is_for(form));
        if steps_match && old.steps.len() == forms.len() && !old.programs.is_empty() {
            return Ok(());
        }
        self.compiled = Compiled::of(self.current_steps()?);
        self.borrow_unless_built();
        self.renderer.pool.expire();
        Ok(())
    }

    /// One step for each form of each effect that the chain has now.
    pub(super) fn current_steps(&self) -> Result<Vec<Arc<Step>>> {
        let step_for = |form| match self.compiled.steps.iter().find(|step| step.is_for(&form)) {
            Some(known) => Ok(known.clone()),
            None => Step::new(&form).map(Arc::new),
        };
        forms_of(&self.slots).map(step_for).collect()
    }

    /// Takes the stock's programs, if that spares a frame from compiling.
    fn borrow_unless_built(&mut self) {
        let formats = self.formats(Way::Render, self.transparency());
        let is_built = |program: &Program| {
            Module::general(program, formats).built_pipeline(&self.context, Entry::ToOutput).is_some()
        };
        if let Some(borrowed) = self.stock.lend_to(&self.compiled.steps)
            && borrowed.iter().all(is_built)
            && !self.compiled.programs.iter().all(is_built)
        {
            (self.compiled.programs, self.compiled.is_borrowed) = (borrowed, true);
        }
    }

    /// Builds the general pipelines. It builds any others only if the host has asked, or if a general one was new. A list
    /// with no new one has been readied before, so its frames must not compile.
    fn build(&mut self, formats: Formats, is_asked_for: bool) {
        let (setup, context) = (self.setup(formats, self.renderer.shapes), &self.context);
        let steps = self.live_steps(&setup.info, self.depth.is_some());
        let is_new = self.compiled.build_general(context, formats);
        self.compiled.keep_draws_whole(context, &setup, &steps, is_new || is_asked_for);
        if is_new || is_asked_for {
            self.compiled.specialise(context, &setup, &steps);
        }
    }
}

impl Compiled {
    fn of(steps: Vec<Arc<Step>>) -> Self {
        Self { programs: pack_into_programs(&steps), steps, ..Self::default() }
    }

    /// The draws that these steps make, each of which some general pipeline can draw.
    pub fn plans(&self, steps: &[LiveStep], route: Route) -> Vec<Plan> {
        plans(&candidates(steps), route, |places| self.program_with(&at_places(steps, places)).is_some())
    }

    pub fn program_with(&self, steps: &[&LiveStep]) -> Option<&Program> {
        self.programs.iter().find(|program| steps.iter().all(|live| program.has(&live.step)))
    }

    /// Tells whether any pipeline of a draw was new. One that the backend refuses is reported by a frame that needs it.
    fn build_general(&mut self, context: &Context, formats: Formats) -> bool {
        if !self.built_for.contains(&formats) {
            self.built_for.push(formats);
        }
        for shader in self.steps.iter().flat_map(|step| &step.shaders) {
            shader.build_passes(context, HALF_FLOAT);
        }
        if self.steps.iter().any(|step| step.traits.counts_output_pixels) {
            mix_shader().build_passes(context, HALF_FLOAT);
        }
        if formats.is_in_place {
            copy_shader().build_passes(context, formats.scene);
        }
        let mut is_new = false;
        for program in std::mem::take(&mut self.programs) {
            is_new |= self.build_program(context, formats, &program);
            if Module::general(&program, formats).pipeline(context, Entry::ToOutput).is_ok() {
                self.programs.push(program);
                continue;
            }
            // The backend may refuse it for one effect alone, which may be off. So each gets a program of its own.
            // The empty one is for a draw with no effects.
            let effects = program.steps.chunk_by(|earlier, later| earlier.id.effect == later.id.effect);
            for part in [Program::default()].into_iter().chain(effects.map(Program::of)) {
                self.build_program(context, formats, &part);
                self.programs.push(part);
            }
        }
        is_new
    }

    /// Tells whether any of its pipelines was new.
    fn build_program(&self, context: &Context, formats: Formats, program: &Program) -> bool {
        let has_reader = self.steps.iter().any(|step| step.traits.reads == Reads::Display);
        let module = Module::general(program, formats);
        let mut entries = module.entries();
        entries.retain(|entry| {
            (*entry != Entry::ToEightBits || has_reader) && module.built_pipeline(context, *entry).is_none()
        });
        entries.iter().for_each(|entry| _ = module.pipeline(context, *entry));
        !entries.is_empty()
    }

    /// In a chain of several programs, effects that are off may leave two others next to each other that no program has
    /// both of. Their draw then gets a program of its own, so that it need not be split. Unless it `may_build`, it
    /// takes only one that is built already.
    fn keep_draws_whole(&mut self, context: &Context, setup: &Setup, steps: &[LiveStep], may_build: bool) {
        for draw in plan(&candidates(steps), setup.route(), |_| true) {
            let in_draw = at_places(steps, &draw.steps);
            let is_form_of_one =
                |step: &&Arc<Step>| in_draw.iter().any(|live| live.step.id.effect == step.id.effect);
            let own = Program::of(self.steps.iter().filter(is_form_of_one));
            if self.program_with(&in_draw).is_some() || !own.has_room_for(&[]) {
                continue;
            }
            if may_build {
                self.built_for.iter().for_each(|formats| _ = self.build_program(context, *formats, &own));
            }
            let built =
                |formats: &Formats| Module::general(&own, *formats).built_pipeline(context, Entry::ToOutput);
            if self.built_for.iter().all(|formats| matches!(built(formats), Some(Ok(_)))) {
                self.programs.push(own);
            }
        }
    }

    /// If the backend refuses one of these pipelines, the general one serves.
    fn specialise(&self, context: &Context, setup: &Setup, steps: &[LiveStep]) {
        // A frame that needs several plans is part of a fade, which will soon be over.
        let [Plan { draws, .. }] = &self.plans(steps, setup.route())[..] else { return };
        for (index, draw) in draws.iter().enumerate() {
            let build = |in_draw: &[&LiveStep]| {
                let expected: Vec<_> = in_draw.iter().flat_map(|live| live.choices.clone()).collect();
                let entry = entry_for(setup, draw, in_draw, &expected);
                let recipe =
                    Recipe::new(setup, draw, in_draw, entry, has_continuous_tones(&draws[..=index], steps));
                let program = Program::of(in_draw.iter().map(|live| &live.step));
                let module = Module::specialised(&program, setup.formats, &recipe);
                module.entries().into_iter().for_each(|entry| _ = module.pipeline(context, entry));
            };
            let mut in_draw = at_places(steps, &draw.steps);
            build(&in_draw);
            if needs_unglowed(&draws[..=index], steps) {
                in_draw.retain(|live| !live.is_glow());
                build(&in_draw);
            }
        }
    }
}

fn at_places<'a>(steps: &'a [LiveStep], places: &[usize]) -> Vec<&'a LiveStep> {
    places.iter().map(|place| &steps[*place]).collect()
}

/// Fills programs in order, whatever is switched on. A draw cannot span two programs. So the steps that would share a
/// draw start a new program unless they all fit, and are parted only if they are too much for any one. The same goes for
/// the forms of a cross-fade.
pub(super) fn pack_into_programs(steps: &[Arc<Step>]) -> Vec<Program> {
    let at_work = |step: &Arc<Step>| Candidate {
        traits: step.traits,
        is_idle: false,
        weight: 1.0,
        is_whole_curve: false,
        is_linear: false,
    };
    let draws = plan(&steps.iter().map(at_work).collect::<Vec<_>>(), Route::default(), |_| true);

    let (mut programs, mut open) = (Vec::new(), Program::default());
    let mut make_room = |open: &mut Program, together: &[Arc<Step>]| {
        if !open.steps.is_empty() && !open.has_room_for(together) {
            programs.push(std::mem::take(open));
        }
    };
    for draw in draws {
        let in_draw = Program::of(draw.steps.iter().map(|place| &steps[*place])).steps;
        make_room(&mut open, &in_draw);
        for forms in in_draw.chunk_by(|earlier, later| earlier.id.effect == later.id.effect) {
            make_room(&mut open, forms);
            for step in forms {
                make_room(&mut open, std::slice::from_ref(step));
                open.steps.push(step.clone());
            }
        }
    }
    programs.push(open);
    programs
}
