//! A full-size draw: it reads one picture, and runs some effects on it.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use super::Options;
use super::program::{DRAW, Entry, Formats, Program};
use super::step::Step;
use crate::effect::{Args, Change, Shader, shader};
use crate::error::Result;
use crate::gpu::{HdrDisplay, Image, Pass, PassList, Region, Resource};
use crate::wgpu::TextureDimension;
use crate::wgsl::Layout;

/// Where a frame ends, and how.
pub(super) struct Output {
    /// `None` is the host's own pass.
    pub region: Option<Region>,
    /// The size that is drawn, bars and all. `None` if the host has not told.
    pub viewport: Option<UVec2>,
    pub placement: crate::Placement,
    pub formats: Formats,
    pub options: Options,
}

/// An effect that has something to do in this frame.
pub(super) struct PlannedEffect<'a> {
    pub step: &'a Step,
    pub args: Args,
    /// How far it has faded in.
    pub weight: f32,
    /// Whether it is an alternative to the effect before it, and so takes the same input.
    pub cross_fades: bool,
}

pub(super) struct Draw<'a> {
    pub program: &'a Program,
    pub effects: Vec<PlannedEffect<'a>>,
    pub source: Image,
    /// The size that its effects run at.
    pub size: UVec2,
    source_is_scene: bool,
    /// For a transparent output: the part of the source that earlier draws added as glow.
    source_glow: Option<Image>,
}

/// What a draw writes.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Picture,
    GlowAlone,
}

pub(super) fn copy_shader() -> Shader {
    shader!("chain/copy")
}

impl<'a> Draw<'a> {
    pub fn new(program: &'a Program, scene: Image) -> Self {
        let size = scene.size().into();
        Self { program, effects: Vec::new(), source: scene, size, source_is_scene: true, source_glow: None }
    }

    pub fn accepts(&self, step: &Step) -> bool {
        self.program.has(step) && self.effects.iter().all(|earlier| step.can_follow(earlier.step))
    }

    /// Whether its effects only expose the picture and add glows, so that the picture's own lights are as before.
    pub fn keeps_lights(&self) -> bool {
        self.effects.iter().all(|effect| effect.step.change != Change::Any)
    }

    /// Lists this draw, to a texture, and returns a draw that reads that. `given` is as for `Planner::close`.
    pub fn list_to_texture(
        &self,
        list: &mut PassList<'_>,
        output: &Output,
        given: Option<(Image, usize)>,
    ) -> Result<Self> {
        let format = output.formats.texture();
        let (picture, place) =
            given.unwrap_or_else(|| (list.take_image(self.size, format), list.passes.len()));
        let pass = self.pass(list, output, Entry::ToTexture, Part::Picture)?;
        list.passes.insert(place, pass.to(&picture));

        let source_glow = (!output.formats.is_opaque()).then(|| list.take_image(self.size, format));
        if let Some(glow) = &source_glow {
            let pass = self.pass(list, output, Entry::ToTexture, Part::GlowAlone)?;
            list.passes.push(pass.to(glow));
        }
        Ok(Self { source_is_scene: false, source_glow, ..Self::new(self.program, picture) })
    }

    /// Lists this draw, to the output.
    pub fn list_last(&self, list: &mut PassList<'_>, output: &Output) -> Result<()> {
        let (scene, is_lean) = (&self.source.layer, self.is_lean(output));
        let entry = if is_lean && self.program.has_entry(Entry::Lean, output.formats) {
            Entry::Lean
        } else {
            Entry::ToOutput
        };
        if !output.region.as_ref().is_some_and(|region| region.shares_texture_with(&scene.region)) {
            let pass = self.pass(list, output, entry, Part::Picture)?;
            list.passes.push(Pass { target: output.region.clone(), ..pass });
            return Ok(());
        }

        // In place, and no draw can read the texture that it writes.
        let must_dither = output.options.dither && scene.format.codes().is_some();
        let can_blend = is_lean && !must_dither && self.program.has_entry(Entry::Blend, output.formats);
        match &self.effects[..] {
            [] if is_lean => {}
            [only] if can_blend && only.args.keep.is_some() => {
                let pass = self.pass(list, output, Entry::Blend, Part::Picture)?;
                list.passes.push(Pass { keep: only.args.keep, ..pass.to(&self.source) });
            }
            _ => {
                let spare = list.take_image(self.size, scene.format);
                let pass = self.pass(list, output, entry, Part::Picture)?;
                let copy =
                    Args::new().image("image", &spare).pass(list, &[copy_shader()], "copy", &self.source)?;
                list.passes.extend([pass.to(&spare), copy]);
            }
        }
        Ok(())
    }

    /// Whether this is the usual frame's only draw, which needs none of the code that `fn lean` leaves out.
    fn is_lean(&self, output: &Output) -> bool {
        let is_plain = |effect: &PlannedEffect<'_>| {
            effect.step.is_pointwise()
                && effect.weight >= 1.0
                && !effect.cross_fades
                && !effect.args.uses_rare_options
        };
        self.source_is_scene
            && output.formats.is_opaque()
            && !self.scales_to(output)
            && self.effects.iter().all(is_plain)
    }

    fn scales_to(&self, output: &Output) -> bool {
        let size = self.source.size();
        output.viewport != Some(size.into()) || output.placement.size != size
    }

    /// The pass for this draw, with no target yet.
    fn pass(&self, list: &mut PassList<'_>, output: &Output, entry: Entry, part: Part) -> Result<Pass> {
        // If the backend refuses the program, the cause may be an effect that this draw does not run.
        let own_steps;
        let (program, pipeline) = match self.program.pipeline(list.context, output.formats, entry) {
            Ok(pipeline) => (self.program, pipeline),
            Err(_) => {
                own_steps =
                    Program { steps: self.effects.iter().map(|effect| effect.step.clone()).collect() };
                (&own_steps, own_steps.pipeline(list.context, output.formats, entry)?)
            }
        };

        let (mut parameters, mut effect_resources) = (Vec::new(), Vec::new());
        let mut effects = self.effects.iter().zip(self.mixing_weights()).peekable();
        for step in &program.steps {
            let (shader, bindings) = (&step.shaders[0], &step.function.bindings);
            if let Some((effect, weight)) = effects.next_if(|(effect, _)| effect.step.id == step.id) {
                parameters.extend([weight.to_bits(), effect.cross_fades.into(), 0, 0]);
                parameters.extend(effect.args.params(shader)?);
                effect_resources.extend(effect.args.resources(list, shader, bindings)?);
            } else {
                parameters.resize(parameters.len() + 4 * (1 + shader.interface().layout.rows), 0);
                effect_resources.extend(bindings.iter().copied().map(Resource::stand_in));
            }
        }
        parameters.resize(parameters.len().max(4), 0);

        let source = Some(&self.source).filter(|_| entry != Entry::Blend);
        let [source, glow] = [source, self.source_glow.as_ref()].map(|image| match image {
            Some(image) => Resource::Texture(image.layer.region.view.clone()),
            None => Resource::Blank(TextureDimension::D2),
        });
        let uniform = list.add_uniform(&self.uniform(output, entry, part)?);
        let mut resources = vec![uniform, source, glow, list.add_uniform(&parameters)];
        resources.extend(effect_resources);
        let effect_reads: u32 = self.effects.iter().map(|effect| effect.args.reads_per_pixel()).sum();
        let reads_per_pixel = effect_reads + u32::from(entry != Entry::Blend);
        Ok(Pass {
            label: "composite",
            pipeline,
            resources,
            target: None,
            rows: None,
            keep: None,
            reads_per_pixel,
        })
    }

    /// How far each effect's result is mixed into the colour so far. Effects that cross-fade are mixed in
    /// one after another, by amounts that leave each with its own weight, and their input with what remains.
    fn mixing_weights(&self) -> Vec<f32> {
        let mut weights = Vec::new();
        for alternatives in self.effects.chunk_by(|_, later| later.cross_fades) {
            let total: f32 = alternatives.iter().map(|effect| effect.weight).sum();
            let mut mixed_so_far = (1.0 - total).max(0.0);
            for effect in alternatives {
                mixed_so_far += effect.weight;
                weights.push(effect.weight / mixed_so_far);
            }
        }
        weights
    }

    /// The words of `Draw` in `draw.wgsl`.
    fn uniform(&self, output: &Output, entry: Entry, part: Part) -> Result<Vec<u32>> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of("Draw", &DRAW));
        let Output { placement, formats, options, .. } = output;
        let [origin, size] = [placement.origin, placement.size].map(|pair| UVec2::from(pair).as_vec2());
        let viewport = output.viewport.map_or(size, |viewport| viewport.as_vec2());
        let source = &self.source.layer.region;
        let scales =
            if entry == Entry::ToTexture { self.size != source.size } else { self.scales_to(output) };

        let mut enlarging_box = options.scaling.box_size();
        if let Some((scaling, weight)) =
            self.effects.iter().find_map(|it| Some((it.args.scaling?, it.weight)))
        {
            enlarging_box = Vec2::lerp(enlarging_box, scaling.box_size(), weight);
        }
        // An effect that reads elsewhere needs its own pixel only to fade in from.
        let reads_own_pixel =
            self.effects.first().is_none_or(|first| first.step.is_pointwise() || first.weight < 1.0);
        LAYOUT.write(&[
            ("source_origin", &source.origin.as_vec2().to_array()),
            ("source_size", &source.size.as_vec2().to_array()),
            ("picture_corner", &(origin / viewport).to_array()),
            ("picture_scale", &(viewport / size).to_array()),
            ("enlarging_box", &enlarging_box.to_array()),
            ("white", &[HdrDisplay::levels(options.display, formats.output.format).white]),
            ("source_is_scene", &[self.source_is_scene.into()]),
            ("scales", &[scales.into()]),
            ("reads_own_pixel", &[reads_own_pixel.into()]),
            ("dithers", &[options.dither.into()]),
            ("draws_glow_alone", &[(part == Part::GlowAlone).into()]),
            ("transparency", &[(formats.output.transparency as u8).into()]),
        ])
    }
}
