//! Lists one frame's passes. Each effect lists its own, and then joins the open draw. If it cannot join,
//! that draw goes to a texture, and the effect starts a new draw that reads the texture.

use std::cell::Cell;

use super::compile::Compiled;
use super::draw::{Draw, Output, PlannedEffect, Stored};
use super::slot::Slot;
use super::step::Step;
use crate::effect::Scaling;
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
    let is_shown = |step: &Step| step.is_shown(slots);
    // A step whose passes read the scene's light needs more range than an 8-bit output holds.
    let needs_light = |step: &Step| is_shown(step) && !matches!(step.reads, Reads::Nothing | Reads::Display);
    let last_to_need_light = compiled.steps.iter().rposition(needs_light);
    let last_to_read_lights =
        compiled.steps.iter().rposition(|step| is_shown(step) && step.reads == Reads::Lights);
    for (place, step) in compiled.steps.iter().enumerate() {
        let Some(slot) = slots.iter_mut().find(|slot| slot.id == step.id.effect) else { continue };
        let shown = slot.effect.shown() * slot.effect.forms[step.id.form].share;

        // The picture is scaled as late as it can be, by the read that starts a draw. An effect that has nothing
        // to do yet still marks the place, or the picture would jump as that effect faded in.
        let wants_output_size = slot.effect.enabled && step.function.counts_output_pixels;
        let scales = wants_output_size && open.size != output.frame.output_size;
        if scales && step.needs_only_its_pixel() && enlarges_by_lanczos(&open) {
            open = open.finish_in_texture(list, Stored::Roots)?;
        } else if scales && !open.effects.is_empty() {
            open = open.finish_in_texture(list, Stored::Light)?;
        }
        let can_join = open.accepts(step);
        if scales {
            open.size = output.frame.output_size;
        }
        if shown == 0.0 || (list.depth.is_none() && step.reads_depth()) {
            continue;
        }

        // The effect's passes may read the picture so far, so the open draw is listed before them.
        // If the effect then turns out to have nothing to do, that draw is taken back.
        let passes_before = list.passes.len();
        let needs_picture = !can_join && step.reads != Reads::Nothing;
        let has_only_codes =
            open.effects.is_empty() && open.source.image.layer.format == output.formats.output.format;
        let can_round = step.reads == Reads::Display
            && last_to_need_light < Some(place)
            && (open.ends_in_curve() || has_only_codes);
        let kind =
            if can_round && output.formats.can_keep_as_output() { Stored::AsOutput } else { Stored::Light };
        let mut next = if needs_picture { Some(open.finish_in_texture(list, kind)?) } else { None };
        let passes_with_draw = list.passes.len();
        let draw = next.as_mut().unwrap_or(&mut open);
        let lights_are_read_later = last_to_read_lights > Some(place);
        let Some(args) = plan_effect(list, slot, step, shown, lights_are_read_later, draw)? else {
            if list.passes.len() == passes_with_draw {
                list.passes.truncate(passes_before);
            }
            continue;
        };
        open = match next {
            Some(next) => next,
            None if can_join => open,
            None => open.finish_in_texture(list, Stored::Light)?,
        };

        open.program = compiled.programs.iter().find(|program| program.has(step)).unwrap_or(open.program);
        // Later passes read an exposure's gain from its texture, so its weight is already in that gain.
        let weight = if step.change == Change::Exposure || args.fades_itself { 1.0 } else { shown };
        let is_other_form =
            |last: &PlannedEffect<'_>| last.step.id.effect == slot.id && last.step.is_pointwise();
        let cross_fades = open.effects.last().is_some_and(is_other_form);
        open.effects.push(PlannedEffect { step, args, weight, cross_fades });
    }
    if enlarges_by_lanczos(&open) {
        open = open.finish_in_texture(list, Stored::Roots)?;
    } else if !open.effects.is_empty() && must_scale_last(&open) {
        open = open.finish_in_texture(list, Stored::Light)?;
    }
    open.finish_on_output(list)
}

/// Lets an effect list its passes, for the `draw` that it will be in.
fn plan_effect(
    list: &mut PassList<'_>,
    slot: &mut Slot,
    step: &Step,
    weight: f32,
    lights_are_read_later: bool,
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
        shared: &mut draw.shared,
        lights_are_read_later,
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

/// Whether the picture has yet to be enlarged, by the one scaling that needs its source written in a special way.
fn enlarges_by_lanczos(open: &Draw<'_>) -> bool {
    let output_size = open.output.frame.output_size;
    open.output.options.scaling == Scaling::Lanczos
        && open.size != output_size
        && open.size.cmple(output_size).all()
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
