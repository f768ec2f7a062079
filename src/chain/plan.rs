//! Lists one frame's passes. Each effect lists its own, and then joins the open draw. If it cannot join,
//! that draw goes to a texture, and the effect starts a new draw that reads the texture.

use std::cell::Cell;

use super::compile::Compiled;
use super::draw::{Draw, Output, PlannedEffect};
use super::slot::Slot;
use super::step::Step;
use crate::Scaling;
use crate::effect::{Args, Change, Frame, Reads};
use crate::error::{Error, Result};
use crate::gpu::{Image, PassList};

pub(super) fn plan(
    list: &mut PassList<'_>,
    slots: &mut [Slot],
    compiled: &Compiled,
    scene: Image,
    output: &Output,
) -> Result<()> {
    let mut open = Draw::first(&compiled.programs[0], scene, output);
    for step in &compiled.steps {
        let Some(slot) = slots.iter_mut().find(|slot| slot.id == step.id.effect) else { continue };
        let shown = slot.effect.shown() * slot.effect.forms[step.id.form].share;

        // The picture is scaled as late as it can be, by the read that starts a draw. An effect that has nothing
        // to do yet still marks the place, or the picture would jump as that effect faded in.
        let wants_output_size = slot.effect.enabled && step.function.counts_output_pixels;
        let scales = wants_output_size && open.size != output.frame.output_size;
        if scales && !open.effects.is_empty() {
            open = open.finish_in_texture(list)?;
        }
        let can_join = open.accepts(step);
        if scales {
            open.size = output.frame.output_size;
        }
        if shown == 0.0 {
            continue;
        }

        // The effect's passes may read the picture so far, so the open draw is listed before them.
        // If the effect then turns out to have nothing to do, that draw is taken back.
        let passes_before = list.passes.len();
        let needs_picture = !can_join && step.reads != Reads::Nothing;
        let mut next = if needs_picture { Some(open.finish_in_texture(list)?) } else { None };
        let passes_with_draw = list.passes.len();
        let Some(args) = plan_effect(list, slot, step, shown, next.as_mut().unwrap_or(&mut open))? else {
            if list.passes.len() == passes_with_draw {
                list.passes.truncate(passes_before);
            }
            continue;
        };
        open = match next {
            Some(next) => next,
            None if can_join => open,
            None => open.finish_in_texture(list)?,
        };

        open.program = compiled.programs.iter().find(|program| program.has(step)).unwrap_or(open.program);
        // Later passes read an exposure's gain from its texture, so its weight is already in that gain.
        let weight = if step.change == Change::Exposure { 1.0 } else { shown };
        let is_other_form =
            |last: &PlannedEffect<'_>| last.step.id.effect == slot.id && last.step.is_pointwise();
        let cross_fades = open.effects.last().is_some_and(is_other_form);
        open.effects.push(PlannedEffect { step, args, weight, cross_fades });
    }
    if !open.effects.is_empty() && must_scale_last(&open) {
        open = open.finish_in_texture(list)?;
    }
    open.finish_on_output(list)
}

/// Lets an effect list its passes, for the `draw` that it will be in.
fn plan_effect(
    list: &mut PassList<'_>,
    slot: &mut Slot,
    step: &Step,
    weight: f32,
    draw: &mut Draw<'_>,
) -> Result<Option<Args>> {
    slot.check_textures(&list.context.device, &step.shaders, draw.output.region.as_ref())?;
    let mut frame = Frame {
        list,
        info: draw.output.frame,
        shaders: &step.shaders,
        textures: &slot.textures,
        picture: if step.reads == Reads::Lights { draw.before_glows.clone() } else { draw.source.clone() },
        scene_exposure: draw.scene_exposure.clone(),
        prefilters: &mut draw.prefilters,
        weight,
        has_read_picture: Cell::new(false),
    };
    let args = slot.effect.forms[step.id.form].inner.plan(&mut slot.states[step.id.form], &mut frame)?;
    if step.reads == Reads::Nothing && frame.has_read_picture.get() {
        let message = "it calls `Frame::picture`, so it must declare `const READS: Reads = Reads::Picture`";
        return Err(Error::shader(slot.effect.name(), None, message));
    }
    if step.change == Change::Exposure && args.is_some() {
        draw.source.exposure.clone_from(&frame.picture.exposure);
        draw.scene_exposure = frame.picture.exposure;
        draw.before_glows = draw.source.clone();
    }
    Ok(args)
}

/// Whether the last effects must finish at the scene's size, before a draw with no effects scales them.
fn must_scale_last(open: &Draw<'_>) -> bool {
    let Output { viewport, frame, options, .. } = open.output;
    match viewport {
        Some(_) => open.size != frame.output_size,
        // Only `BloomPass` can leave the viewport unknown, and it is most likely the scene's size. One draw then
        // scales, if it must, and adds the glow afterwards. That order matters unless both are linear.
        None => options.scaling != Scaling::Linear || open.uses_rare_options(),
    }
}
