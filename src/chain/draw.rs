//! Lists the passes of the draws that the planner has chosen: for each draw, its effects' own passes, and then the draw.
//!
//! A multisampled scene is two pictures. Glows and meters need the *plain* mean of its samples, in which a small lamp
//! keeps its light. A tone curve needs the *weighted* mean, or bright edges come out jagged. So the effects list their
//! passes on the plain picture, and the draws that are shown run the same functions on the weighted one. Neither picture
//! then depends on where the draws are split, so no edge changes as an effect wakes.

use std::cell::Cell;
use std::collections::HashMap;

use super::compile::Compiled;
use super::formats::Formats;
use super::plan::{Draw, Plan, Size, Stored, Traits};
use super::program::Entry;
use super::recipe::{entry_for, has_continuous_tones};
use super::resolve;
use super::setup::Setup;
use super::slot::Slot;
use super::step::LiveStep;
use crate::effect::{AnyState, Args, Change, Frame, Light, Reads, Shader, shader};
use crate::error::{Error, Result};
use crate::gpu::{HALF_FLOAT, Image, Layer, Pass, PassList, Region};

pub(super) fn copy_shader() -> Shader {
    shader!("chain/copy")
}

pub(super) fn mix_shader() -> Shader {
    shader!("chain/mix")
}

/// One frame, once it is decided.
pub(super) struct Drawing<'a> {
    pub setup: &'a Setup,
    pub compiled: &'a Compiled,
    pub steps: &'a [LiveStep],
    pub scene: Layer,
    /// `None` is the host's own pass.
    pub output: Option<Region>,
}

/// Which of a multisampled scene's pictures a run through the draws works on.
enum Run<'a> {
    /// There is only one.
    Only,
    /// It keeps what each step has planned, by the step's place.
    Plain(&'a mut Planned),
    Weighted(Planned),
}

type Planned = HashMap<usize, Option<Args>>;

/// The picture that a draw reads.
#[derive(Clone)]
pub(super) struct Picture {
    /// With the exposure that is among the draw's effects.
    pub light: Light,
    /// The same without any glow, even one that an earlier draw added.
    before_glows: Light,
    /// What the last draw wrote when it was made a second time, without the glows.
    unglowed: Option<Box<Picture>>,
    /// All of the exposure in this draw and the earlier ones.
    scene_exposure: Option<Image>,
    /// For a transparent output: the part of the picture that earlier draws added as glow.
    pub glow: Option<Image>,
}

impl Picture {
    fn new(image: Image) -> Self {
        let light = Light { image, exposure: None };
        Self { before_glows: light.clone(), light, unglowed: None, scene_exposure: None, glow: None }
    }
}

/// A draw whose effects have listed their passes.
pub(super) struct Ready<'a> {
    pub draw: &'a Draw,
    pub source: Picture,
    /// Its steps, and the arguments of each one's function.
    pub steps: Vec<&'a LiveStep>,
    pub args: Vec<Args>,
    pub has_continuous_tones: bool,
}

/// What a draw writes to a texture. A transparent output needs both, to keep the glow apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    Glow,
}

impl Drawing<'_> {
    /// There is one plan, except while an effect that decides where the picture is scaled is faint.
    pub fn list(&self, list: &mut PassList<'_>, slots: &mut [Slot], plans: &[Plan]) -> Result<()> {
        let (mut mixed, mut mixed_share) = (None, 0.0);
        let mut last =
            Draw { steps: Vec::new(), size: Size::Output, source: Stored::Host, target: Stored::Host };
        for Plan { draws, share } in plans {
            let ready = self.list_all_but_last(list, slots, draws)?;
            if ready.draw.target == Stored::Host {
                return self.list_to_output(list, &ready);
            }
            last.source = ready.draw.target;
            let picture = self.list_to_texture(list, ready)?;
            mixed_share += share;
            mixed = Some(match mixed {
                Some(earlier) => mix(list, &earlier, &picture, share / mixed_share)?,
                None => picture,
            });
        }
        let Some(source) = mixed else { return Ok(()) };
        let ready =
            Ready { draw: &last, source, steps: Vec::new(), args: Vec::new(), has_continuous_tones: false };
        self.list_to_output(list, &ready)
    }

    /// Lists all the passes that come before the last draw's own, from the resolve on.
    fn list_all_but_last<'a>(
        &'a self,
        list: &mut PassList<'_>,
        slots: &mut [Slot],
        draws: &'a [Draw],
    ) -> Result<Ready<'a>> {
        let gains = self.steps.iter().filter_map(|live| Some(live.weight * live.curve_gain()?));
        let curve_gain = gains.sum::<f32>() / self.setup.info.levels.headroom;
        if curve_gain == 0.0 || !resolve::can_weigh(&list.context.device, &self.scene) {
            let scene = Picture::new(resolve::mean(list, &self.scene)?);
            return self.list_run(list, slots, draws, scene, Run::Only);
        }

        // The plain picture is drawn only as far as some effect's passes read it.
        let (mut planned, mut scene_exposure) = (Planned::new(), None);
        let needs_plain = |draw: &Draw| draw.steps.iter().any(|place| gathers_light(&self.steps[*place]));
        if let Some(last) = draws.iter().rposition(needs_plain) {
            let plain = Picture::new(resolve::mean(list, &self.scene)?);
            scene_exposure = self
                .list_run(list, slots, &draws[..=last], plain, Run::Plain(&mut planned))?
                .source
                .scene_exposure;
        }
        let weighted =
            Picture::new(resolve::weighted(list, &self.scene, scene_exposure.as_ref(), curve_gain)?);
        self.list_run(list, slots, draws, Picture { scene_exposure, ..weighted }, Run::Weighted(planned))
    }

    /// Lists each draw's effects, and then the draw itself, but for the last. There must be at least one.
    fn list_run<'a>(
        &'a self,
        list: &mut PassList<'_>,
        slots: &mut [Slot],
        draws: &'a [Draw],
        mut source: Picture,
        mut run: Run<'_>,
    ) -> Result<Ready<'a>> {
        let mut index = 0;
        loop {
            let draw = &draws[index];
            let (mut steps, mut args, mut shared) = (Vec::new(), Vec::new(), AnyState::default());
            for &place in &draw.steps {
                let live = &self.steps[place];
                let known = if let Run::Weighted(planned) = &mut run { planned.remove(&place) } else { None };
                let own_args = match known {
                    Some(own_args) => own_args,
                    None => self.list_effect(list, slots, place, &mut source, &mut shared, &run)?,
                };
                if let Run::Plain(planned) = &mut run
                    && !needs_smooth_edges(live)
                {
                    planned.insert(place, own_args.clone());
                }
                if let Some(own_args) = own_args {
                    steps.push(live);
                    args.push(own_args);
                }
            }
            index += 1;
            let has_continuous_tones = has_continuous_tones(&draws[..index], self.steps);
            let ready = Ready { draw, source, steps, args, has_continuous_tones };
            if index == draws.len() {
                return Ok(ready);
            }
            let needs_unglowed =
                !matches!(run, Run::Weighted(_)) && needs_unglowed(&draws[..index], self.steps);
            let unglowed = needs_unglowed.then(|| self.list_unglowed(list, &ready)).transpose()?;
            source = self.list_to_texture(list, ready)?;
            if let Some(unglowed) = unglowed {
                (source.before_glows, source.unglowed) = (unglowed.light.clone(), Some(Box::new(unglowed)));
            }
        }
    }

    /// Lets an effect list its passes. `shared` is what the effects of its draw leave for each other.
    fn list_effect(
        &self,
        list: &mut PassList<'_>,
        slots: &mut [Slot],
        place: usize,
        source: &mut Picture,
        shared: &mut AnyState,
        run: &Run<'_>,
    ) -> Result<Option<Args>> {
        let LiveStep { step, slot, settings, weight, .. } = &self.steps[place];
        let Slot { textures, states, .. } = &mut slots[*slot];
        let mut frame = Frame {
            list,
            info: self.setup.info,
            shaders: &step.shaders,
            textures,
            picture: if reads_lights(&self.steps[place]) {
                source.before_glows.clone()
            } else {
                source.light.clone()
            },
            scene_exposure: source.scene_exposure.clone(),
            shared,
            lights_are_read_later: self.steps[place + 1..].iter().any(reads_lights),
            input_has_weighted_edges: matches!(run, Run::Plain(_)),
            weight: *weight,
            has_read_picture: Cell::new(false),
        };
        let args = settings.plan(&mut states[step.id.form], &mut frame)?;
        if step.traits.reads == Reads::Nothing && frame.has_read_picture.get() {
            let message =
                "it calls `Frame::picture`, so it must declare `const READS: Reads = Reads::Picture`";
            return Err(Error::shader(settings.name(), None, message));
        }
        if step.traits.change == Change::Exposure && args.is_some() {
            // The built-in exposure gives the sum of itself and the earlier ones. An effect from outside the crate cannot,
            // so its own exposure takes the place of that sum.
            let has_summed = frame.scene_exposure != source.scene_exposure;
            source.scene_exposure =
                if has_summed { frame.scene_exposure } else { frame.picture.exposure.clone() };
            source.light.exposure = frame.picture.exposure;
            let unglowed = source.unglowed.as_deref().unwrap_or(source).light.image.clone();
            source.before_glows = Light { image: unglowed, ..source.light.clone() };
        }
        Ok(args)
    }

    fn list_unglowed(&self, list: &mut PassList<'_>, ready: &Ready<'_>) -> Result<Picture> {
        let with_args = ready.steps.iter().copied().zip(ready.args.iter().cloned());
        let (steps, args) = with_args.filter(|(live, _)| !live.is_glow()).unzip();
        let source = ready.source.unglowed.as_deref().unwrap_or(&ready.source).clone();
        self.list_to_texture(list, Ready { source, steps, args, ..*ready })
    }

    /// Returns the picture that the next draw reads.
    fn list_to_texture(&self, list: &mut PassList<'_>, ready: Ready<'_>) -> Result<Picture> {
        let Ready { draw, steps, args, .. } = &ready;
        let mut list_part = |part| -> Result<Image> {
            let image =
                list.pool.take(list.context, self.setup.pixels(draw.size), Formats::texture(draw.target));
            let pass = self.pass(list, &ready, entry_for(self.setup, draw, steps, args), part)?;
            list.passes.push(Pass { target: Some(image.layer.region.clone()), ..pass });
            Ok(image)
        };
        let mut next = Picture::new(list_part(Part::Whole)?);
        if !self.setup.formats.is_opaque() {
            next.glow = Some(list_part(Part::Glow)?);
        }
        // No effect's passes can read Lanczos's roots.
        let source = &ready.source;
        let is_readable = draw.source != Stored::Roots || source.before_glows.image != source.light.image;
        if is_readable && steps.iter().all(|live| live.step.traits.change != Change::Any) {
            next.before_glows = ready.source.before_glows;
        }
        next.scene_exposure = ready.source.scene_exposure;
        Ok(next)
    }

    fn list_to_output(&self, list: &mut PassList<'_>, ready: &Ready<'_>) -> Result<()> {
        let (Ready { draw, steps, args, .. }, formats) = (ready, self.setup.formats);
        if formats.is_in_place && formats.is_opaque() && draw.source == Stored::Host && steps.is_empty() {
            return Ok(());
        }
        let entry = entry_for(self.setup, draw, steps, args);
        if entry.blends() {
            let pass = self.pass(list, ready, entry, Part::Whole)?;
            if !pass.reads_its_target() {
                list.passes.push(Pass { blend_constant: args[0].input_factor, ..pass });
                return Ok(());
            }
        }
        let pass = self.pass(list, ready, Entry::ToOutput, Part::Whole)?;
        let Some(scene) = self.output.clone().filter(|_| pass.reads_its_target()) else {
            list.passes.push(pass);
            return Ok(());
        };
        // In place, and no pass can read the texture that it writes. So the picture goes by a spare texture.
        let spare = list.pool.take(list.context, scene.size, formats.scene);
        let scene = Layer { region: scene, format: formats.scene }.into();
        let copy = Args::new().image("image", &spare).pass(list, &[copy_shader()], "copy", &scene)?;
        list.passes.extend([Pass { target: Some(spare.layer.region.clone()), ..pass }, copy]);
        Ok(())
    }
}

/// Whether the last of these draws must be made a second time, without the glows. An effect that reads the lights never
/// sees a glow, or its picture would jump as an effect between the two woke. So each such effect in between must run on
/// a picture with no glow too.
pub(super) fn needs_unglowed(draws_so_far: &[Draw], steps: &[LiveStep]) -> bool {
    let places = || draws_so_far.iter().flat_map(|draw| &draw.steps).copied();
    let glow = places().find(|place| steps[*place].is_glow());
    let Some((glow, reader)) = glow.zip(steps.iter().rposition(reads_lights)) else { return false };
    let first_in_last_draw = draws_so_far.last().and_then(|draw| draw.steps.first().copied());
    let first_to_come = first_in_last_draw.unwrap_or(places().next_back().map_or(0, |last| last + 1));
    (first_to_come.max(glow)..reader).any(|place| !steps[place].is_idle() && !steps[place].is_glow())
}

fn reads_lights(live: &LiveStep) -> bool {
    !live.is_idle() && live.step.traits.reads == Reads::Lights
}

/// Whether a step's passes must have the picture's light as it is, with the plain mean at a multisampled edge.
fn gathers_light(live: &LiveStep) -> bool {
    let Traits { reads, change, .. } = live.step.traits;
    (reads != Reads::Nothing || change == Change::Exposure) && !needs_smooth_edges(live)
}

/// Whether a step's passes must have the very picture that is shown.
fn needs_smooth_edges(live: &LiveStep) -> bool {
    live.step.traits.reads == Reads::Display
        || live.choices.as_ref().is_some_and(|choices| choices.moves_pixels)
}

/// Lists the passes that mix two pictures. `share` is the second one's.
fn mix(list: &mut PassList<'_>, first: &Picture, second: &Picture, share: f32) -> Result<Picture> {
    let mut mix_images = |first: &Image, second: &Image| -> Result<Image> {
        let mixed = list.pool.take(list.context, first.layer.region.size, HALF_FLOAT);
        let args = Args::new().image("first", first).image("second", second).value("share", share);
        let pass = args.pass(list, &[mix_shader()], "mix_plans", &mixed)?;
        list.passes.push(pass);
        Ok(mixed)
    };
    let light = mix_images(&first.light.image, &second.light.image)?;
    let glows = first.glow.as_ref().zip(second.glow.as_ref());
    Ok(Picture {
        glow: glows.map(|(first, second)| mix_images(first, second)).transpose()?,
        ..Picture::new(light)
    })
}
