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
    // The kind of the last effect that had something to do, as long as all since are alternatives to it.
    let mut cross_fading = None;
    for (slot, step) in slots.iter_mut().zip(&compiled.steps) {
        cross_fading.take_if(|kind| !slot.effect.cross_fades || *kind != slot.effect.kind());
        if slot.effect.shown() == 0.0 {
            continue;
        }
        // The picture is scaled as late as it can be, by the read that starts a draw.
        let scales = step.function.counts_output_pixels && open.size != output.frame.output_size;
        let can_join = open.effects.is_empty() || (open.accepts(step) && !scales);

        // Only planning tells whether an effect has anything to do, but its passes may need the picture first.
        let passes_before = list.passes.len();
        let mut next = None;
        if !can_join && step.reads != Reads::Nothing {
            next = Some(open.list_to_texture(list)?);
        }
        let passes_with_draw = list.passes.len();
        let Some(args) = plan_effect(list, slot, step, next.as_mut().unwrap_or(&mut open))? else {
            if list.passes.len() == passes_with_draw {
                list.passes.truncate(passes_before);
            }
            continue;
        };
        if !can_join {
            open = next.map_or_else(|| open.list_to_texture(list), Ok)?;
        }

        if scales {
            open.size = output.frame.output_size;
        }
        open.program = compiled.programs.iter().find(|program| program.has(step)).unwrap_or(open.program);
        // An exposure fades itself, since later passes apply it too.
        let weight = if step.change == Change::Exposure { 1.0 } else { slot.effect.shown() };
        let can_share_input = open.effects.last().is_some_and(|last| last.step.is_pointwise());
        let cross_fades = cross_fading.replace(slot.effect.kind()).is_some() && can_share_input;
        open.effects.push(PlannedEffect { step, args, weight, cross_fades });
    }
    if must_scale_last(&open) {
        open = open.list_to_texture(list)?;
    }
    open.list_to_output(list)
}

/// Lets an effect list its passes, for the `draw` that it will be in.
fn plan_effect(
    list: &mut PassList<'_>,
    slot: &mut Slot,
    step: &Step,
    draw: &mut Draw<'_>,
) -> Result<Option<Args>> {
    slot.check_textures(&list.context.device, &step.shaders, draw.output.region.as_ref())?;
    let mut frame = Frame {
        list,
        info: draw.output.frame,
        shaders: &step.shaders,
        textures: &slot.textures,
        picture: if step.reads == Reads::Lights { draw.lights.clone() } else { draw.source.clone() },
        scene_exposure: draw.scene_exposure.clone(),
        weight: slot.effect.shown(),
        has_read_picture: Cell::new(false),
    };
    let args = slot.effect.inner.plan(&mut frame)?;
    if step.reads == Reads::Nothing && frame.has_read_picture.get() {
        let message = "it calls `Frame::picture`, so it must declare `const READS: Reads = Reads::Picture`";
        return Err(Error::shader(slot.effect.name(), None, message));
    }
    if step.change == Change::Exposure && args.is_some() {
        draw.source.exposure.clone_from(&frame.picture.exposure);
        draw.scene_exposure = frame.picture.exposure;
        draw.lights = draw.source.clone();
    }
    Ok(args)
}

/// Whether the last effects must finish at the scene's size, before a draw with no effects scales them.
fn must_scale_last(open: &Draw<'_>) -> bool {
    let Output { viewport, frame, options, .. } = open.output;
    // Only `BloomPass` can leave the viewport unknown, which is then most likely the scene's size. In case it is
    // not, the one draw scales first. That changes nothing as long as both steps are linear.
    let is_linear = options.scaling == Scaling::Linear && !open.uses_rare_options();
    !open.effects.is_empty() && if viewport.is_some() { open.size != frame.output_size } else { !is_linear }
}
