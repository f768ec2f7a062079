//! Lists the passes of the draws that the planner has chosen: for each draw, its effects' own passes, and then the draw.

use std::cell::Cell;
use std::sync::LazyLock;

use glam::Vec2;

use super::compile::Compiled;
use super::formats::Formats;
use super::plan::{Draw, Stored};
use super::program::{DRAW, Entry, Module, Program};
use super::recipe::{Recipe, cross_fades, entry_for, has_continuous_tones};
use super::resolve;
use super::setup::Setup;
use super::slot::Slot;
use super::step::LiveStep;
use crate::effect::{AnyState, Args, Change, Frame, Light, Reads, Shader, shader};
use crate::error::{Error, Result};
use crate::gpu::{Image, Layer, Pass, PassList, Region, Resource};
use crate::wgsl::Layout;

/// For the cost report.
const LANCZOS_READS: u32 = 8;

pub(super) fn copy_shader() -> Shader {
    shader!("chain/copy")
}

/// One frame, once it is decided.
pub(super) struct Drawing<'a> {
    pub setup: &'a Setup,
    pub compiled: &'a Compiled,
    pub steps: &'a [LiveStep],
    /// The scene, if it is multisampled and a shader can weigh its samples.
    pub samples: Option<Layer>,
    /// `None` is the host's own pass.
    pub output: Option<Region>,
}

/// The picture that a draw reads.
struct Picture {
    /// With the exposure that is among the draw's effects.
    light: Light,
    /// The picture from before the glows that were last added, even if an earlier draw added them.
    before_glows: Light,
    /// The last exposure in this draw or an earlier one.
    scene_exposure: Option<Image>,
    /// For a transparent output: the part of the picture that earlier draws added as glow.
    glow: Option<Image>,
}

impl Picture {
    fn new(image: Image) -> Self {
        let light = Light { image, exposure: None };
        Self { before_glows: light.clone(), light, scene_exposure: None, glow: None }
    }
}

/// A draw whose effects have listed their passes.
struct Ready<'a> {
    draw: &'a Draw,
    source: Picture,
    /// Its steps, and the arguments of each one's function.
    steps: Vec<&'a LiveStep>,
    args: Vec<Args>,
    has_continuous_tones: bool,
}

/// What a draw writes to a texture. A transparent output needs both, to keep the glow apart.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Whole,
    Glow,
}

impl Drawing<'_> {
    pub fn list(
        &self,
        list: &mut PassList<'_>,
        slots: &mut [Slot],
        draws: &[Draw],
        scene: Image,
    ) -> Result<()> {
        let mut source = Picture::new(scene);
        for (index, draw) in draws.iter().enumerate() {
            let (mut steps, mut args, mut shared) = (Vec::new(), Vec::new(), AnyState::default());
            for &place in &draw.steps {
                if let Some(own_args) = self.list_effect(list, slots, place, &mut source, &mut shared)? {
                    steps.push(&self.steps[place]);
                    args.push(own_args);
                }
            }
            let has_continuous_tones = has_continuous_tones(&draws[..=index], self.steps);
            let ready = Ready { draw, source, steps, args, has_continuous_tones };
            if draw.target == Stored::Host {
                return self.list_to_output(list, &ready);
            }
            source = self.list_to_texture(list, ready)?;
        }
        Ok(())
    }

    /// Lets an effect list its passes. `shared` is what the effects of its draw leave for each other.
    fn list_effect(
        &self,
        list: &mut PassList<'_>,
        slots: &mut [Slot],
        place: usize,
        source: &mut Picture,
        shared: &mut AnyState,
    ) -> Result<Option<Args>> {
        let LiveStep { step, slot, settings, weight, .. } = &self.steps[place];
        let Slot { textures, states, .. } = &mut slots[*slot];
        let reads_lights = |live: &LiveStep| !live.is_idle() && live.step.traits.reads == Reads::Lights;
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
            source.light.exposure.clone_from(&frame.picture.exposure);
            source.scene_exposure = frame.picture.exposure;
            source.before_glows = source.light.clone();
        }
        Ok(args)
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
        // No effect's passes can read square roots.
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
        if entry_for(self.setup, draw, steps, args) == Entry::Blend {
            let pass = self.pass(list, ready, Entry::Blend, Part::Whole)?;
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

    /// The draw's own pass. Its target is the output, until the caller gives it another.
    fn pass(&self, list: &mut PassList<'_>, ready: &Ready<'_>, entry: Entry, part: Part) -> Result<Pass> {
        let Ready { draw, source, steps, args, has_continuous_tones } = ready;
        let formats = self.setup.formats;
        let recipe = Recipe::new(self.setup, draw, steps, entry, *has_continuous_tones);

        // A specialised pipeline serves if one has been built for this recipe, and each effect has chosen as it expected.
        let is_as_expected =
            recipe.effects.iter().zip(args).all(|(effect, args)| args.includes(&effect.choices));
        let own_program = Program::of(steps.iter().map(|live| &live.step));
        let specialised =
            Module::specialised(&own_program, formats, &recipe).built_pipeline(list.context, entry);
        let (program, pipeline) = match specialised {
            Some(Ok(pipeline)) if is_as_expected => (&own_program, pipeline),
            _ => {
                let program = self.compiled.program_with(steps).unwrap_or(&own_program);
                (program, Module::general(program, formats).pipeline(list.context, entry)?)
            }
        };

        let image = if entry == Entry::Blend { None } else { Some(self.own_source(list, ready)?) };
        let reads_depth = steps.iter().any(|live| live.step.function.reads_depth);
        let depth = match program.reads_depth() {
            true => list.depth.as_ref().filter(|_| reads_depth).into(),
            false => Resource::Unused,
        };
        let uniform = self.uniform(ready, &recipe, part)?;
        let mut resources = vec![
            depth,
            list.add_uniform(&uniform),
            image.as_ref().into(),
            source.glow.as_ref().into(),
            Resource::Sampler(formats.filter()),
        ];
        resources.extend(program.resources(list, &recipe.effects, args, &mixing_weights(steps, args))?);

        let source_reads =
            if draw.source == Stored::Roots { LANCZOS_READS } else { u32::from(image.is_some()) };
        let reads = source_reads + args.iter().map(Args::reads_per_pixel).sum::<u32>();
        Ok(Pass { reads, ..Pass::new("composite", pipeline, resources, self.output.clone()) })
    }

    /// The image that the draw itself reads. For a multisampled scene, it is resolved to suit the draw's curve.
    fn own_source(
        &self,
        list: &mut PassList<'_>,
        Ready { draw, source, steps, .. }: &Ready<'_>,
    ) -> Result<Image> {
        let gains = steps.iter().filter_map(|live| Some(live.weight * live.curve_gain()?));
        let curve_gain = gains.sum::<f32>() / self.setup.info.levels.headroom;
        match &self.samples {
            Some(samples) if draw.source == Stored::Host && curve_gain > 0.0 => {
                resolve::weighted(list, samples, source.light.exposure.as_ref(), curve_gain)
            }
            _ => Ok(source.light.image.clone()),
        }
    }

    /// The words of `Draw` in `draw.wgsl`.
    fn uniform(&self, ready: &Ready<'_>, recipe: &Recipe<'_>, part: Part) -> Result<Vec<u32>> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of("Draw", &DRAW));
        let Setup { viewport, corner, info, formats, options } = self.setup;
        let viewport = viewport.unwrap_or(info.output_size).as_vec2();
        let source = &ready.source.light.image.layer.region;
        let args = (Args::new().inner("choices", recipe.choices.clone()))
            .value("source_origin", source.origin.as_vec2().to_array())
            .value("source_size", source.size.as_vec2().to_array())
            .value("picture_corner", (corner.as_vec2() / viewport).to_array())
            .value("picture_scale", (viewport / info.output_size.as_vec2()).to_array())
            .value("enlarging_box", self.enlarging_box(ready).to_array())
            .value("white", info.levels.white)
            .flag("dithers", options.dither)
            .flag("draws_glow_alone", part == Part::Glow)
            .value("transparency", formats.output.transparency as u32);
        args.words(&LAYOUT, "draw")
    }

    /// The side of the box that a read averages: `x` pixels of the source plus `y` pixels of this draw.
    fn enlarging_box(&self, Ready { draw, steps, args, .. }: &Ready<'_>) -> Vec2 {
        let mut side = self.setup.options.scaling.box_size();
        for (live, args) in steps.iter().zip(args) {
            side = args.scaling.map_or(side, |own| side.lerp(own.box_size(), live.weight));
        }
        // `box_size` counts the output's pixels. To count this draw's larger ones would let a warp smear pixel art.
        let output_pixel = self.setup.pixels(draw.size).as_vec2() / self.setup.info.output_size.as_vec2();
        side.with_y(side.y * output_pixel.max_element().min(1.0))
    }
}

/// How far each step's result is mixed into the colour so far. A cross-fade is `(1 - Σw) · input + Σ w · result`.
/// The shader mixes in one result at a time, so each one's factor is its `w` over the weight mixed so far.
fn mixing_weights(steps: &[&LiveStep], args: &[Args]) -> Vec<f32> {
    let mut weights = Vec::new();
    for forms in cross_fades(steps) {
        let total: f32 = forms.iter().map(|form| form.weight).sum();
        let mut mixed_so_far = (1.0 - total).max(0.0);
        for form in forms {
            mixed_so_far += form.weight;
            let fades_itself = args[weights.len()].fades_itself;
            weights.push(if fades_itself { 1.0 } else { form.weight / mixed_so_far });
        }
    }
    weights
}
