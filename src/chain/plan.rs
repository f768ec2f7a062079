//! Lists one frame's passes. Each effect lists its own, and then joins the open draw. If it cannot,
//! that draw is listed, and the effect starts a new one that reads the result.

use std::cell::OnceCell;

use super::draw::{Draw, Output, PlannedEffect};
use super::program::Program;
use super::slot::Slot;
use super::step::Step;
use crate::Scaling;
use crate::effect::{Change, Frame, FrameInfo, Picture, Reads};
use crate::error::{Error, Result};
use crate::gpu::{Image, PassList};

/// A picture, and the exposure that it has yet to get.
#[derive(Clone)]
struct Unexposed {
    image: Image,
    exposure: Option<Image>,
}

pub(super) struct Planner<'a, 'b> {
    list: &'a mut PassList<'b>,
    info: FrameInfo,
    output: &'a Output,
    programs: &'a [Program],
    /// The draw that effects are joining.
    open: Draw<'a>,
    /// The exposure among the open draw's effects, if it has one.
    open_exposure: Option<Image>,
    /// The picture from before the glows that were last added to it, even if those were in an earlier draw.
    lights: Unexposed,
    scene_exposure: Option<Image>,
}

impl<'a, 'b> Planner<'a, 'b> {
    pub fn new(
        list: &'a mut PassList<'b>,
        info: FrameInfo,
        output: &'a Output,
        programs: &'a [Program],
        scene: Image,
    ) -> Self {
        let open = Draw::new(&programs[0], scene.clone());
        let lights = Unexposed { image: scene, exposure: None };
        Self { list, info, output, programs, open, open_exposure: None, lights, scene_exposure: None }
    }

    pub fn plan(mut self, slots: &mut [Slot], steps: &'a [Step]) -> Result<()> {
        // The last effect that was planned, while each one since has been an alternative to it.
        let mut cross_fades_from = None;
        for (slot, step) in slots.iter_mut().zip(steps) {
            cross_fades_from.take_if(|kind| !slot.effect.cross_fades || *kind != slot.effect.kind());
            if slot.effect.shown() > 0.0 && self.add(slot, step, cross_fades_from.is_some())? {
                cross_fades_from = Some(slot.effect.kind());
            }
        }
        if self.must_scale_last() {
            self.close(None)?;
        }
        self.open.list_last(self.list, self.output)
    }

    /// Plans one effect, and tells whether it had anything to do.
    fn add(&mut self, slot: &mut Slot, step: &'a Step, cross_fades: bool) -> Result<bool> {
        slot.check_textures(&self.list.context.device, &step.shaders, self.output.region.as_ref())?;
        // The picture is scaled as late as it can be: in the read that starts this effect's draw.
        let scales = step.function.counts_output_pixels && self.open.size != self.info.output_size;
        let can_join = self.open.effects.is_empty() || (self.open.accepts(step) && !scales);
        // With none, the effect's passes need the open draw's result.
        let input = match step.reads {
            Reads::Lights if self.open.keeps_lights() => Some(self.lights.clone()),
            _ if can_join => {
                Some(Unexposed { image: self.open.source.clone(), exposure: self.open_exposure.clone() })
            }
            _ => None,
        };
        let needs_result = input.is_none();

        let (image, exposure) = input.map(|input| (input.image, input.exposure)).unzip();
        let mut frame = Frame {
            list: self.list,
            info: self.info,
            shaders: &step.shaders,
            textures: &slot.textures,
            picture: Picture {
                image: image.map(OnceCell::from).unwrap_or_default(),
                size: self.open.size,
                format: self.output.formats.texture(),
                asked_after: OnceCell::new(),
            },
            exposure: exposure.flatten(),
            scene_exposure: self.scene_exposure.clone(),
            weight: slot.effect.shown(),
        };
        let args = slot.effect.inner.plan(&mut frame)?;
        let Frame { picture, exposure, mut weight, .. } = frame;
        let asked_after = picture.asked_after.into_inner();
        if step.reads == Reads::Nothing && asked_after.is_some() {
            let message =
                "it calls `Frame::picture`, so it must declare `const READS: Reads = Reads::Picture`";
            return Err(Error::shader(slot.effect.name(), None, message));
        }
        let given = picture.image.into_inner().zip(asked_after).filter(|_| needs_result);
        let passes_read_result = given.as_ref().is_some_and(|(_, place)| *place < self.list.passes.len());
        if !can_join && (args.is_some() || passes_read_result) {
            self.close(given)?;
        }
        let Some(args) = args else { return Ok(false) };

        if step.change == Change::Exposure {
            self.lights = Unexposed { image: self.open.source.clone(), exposure: exposure.clone() };
            self.scene_exposure.clone_from(&exposure);
            self.open_exposure = exposure;
            // Later passes apply an exposure too, so it has faded itself.
            weight = 1.0;
        }
        if scales {
            self.open.size = self.info.output_size;
        }
        if let Some(program) = self.programs.iter().find(|program| program.has(step)) {
            self.open.program = program;
        }
        let cross_fades =
            cross_fades && self.open.effects.last().is_some_and(|last| last.step.is_pointwise());
        self.open.effects.push(PlannedEffect { step, args, weight, cross_fades });
        Ok(true)
    }

    /// Whether the open draw's effects must finish at the scene's size, before a draw of its own scales them.
    fn must_scale_last(&self) -> bool {
        let effects = &self.open.effects;
        match self.output.viewport {
            _ if effects.is_empty() => false,
            Some(_) => self.open.size != self.info.output_size,
            // The viewport is most likely the scene's size. A linear effect may be scaled first in case it is not.
            None => {
                self.output.options.scaling != Scaling::Linear || effects.iter().any(|it| !it.args.is_linear)
            }
        }
    }

    /// Lists the open draw, and opens one that reads its result. If an effect has already been given the
    /// texture for that, `given` is the texture and the draw's place among the passes.
    fn close(&mut self, given: Option<(Image, usize)>) -> Result<()> {
        let next = self.open.list_to_texture(self.list, self.output, given)?;
        if !self.open.keeps_lights() {
            self.lights = Unexposed { image: next.source.clone(), exposure: None };
        }
        (self.open, self.open_exposure) = (next, None);
        Ok(())
    }
}
