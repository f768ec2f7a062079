//! A full-size draw: it reads one picture, and runs some effects on it.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use super::Options;
use super::formats::Formats;
use super::program::{DRAW, Entry, Program};
use super::step::Step;
use crate::bloom::sharing::Offer;
use crate::effect::{Args, Change, FrameInfo, Light, Shader, shader};
use crate::error::Result;
use crate::gpu::{Image, Layer, Pass, PassList, Region, Resource};
use crate::wgsl::Layout;

/// Where a frame ends, and how.
pub(super) struct Output {
    /// `None` is the host's own pass.
    pub region: Option<Region>,
    /// The size that is drawn, bars and all. `None` if the host has not told.
    pub viewport: Option<UVec2>,
    /// The picture's top left corner in the viewport.
    pub corner: UVec2,
    pub frame: FrameInfo,
    pub formats: Formats,
    pub options: Options,
}

/// An effect that has something to do in this frame.
pub(super) struct PlannedEffect<'a> {
    pub step: &'a Step,
    pub args: Args,
    /// How far it has faded in.
    pub weight: f32,
    /// Whether it is another form of the effect before it, and so takes the same input.
    pub cross_fades: bool,
}

pub(super) struct Draw<'a> {
    pub output: &'a Output,
    pub program: &'a Program,
    pub effects: Vec<PlannedEffect<'a>>,
    /// The size that its effects run at.
    pub size: UVec2,
    /// The picture that it reads, with the exposure that is among its effects.
    pub source: Light,
    /// The picture from before the glows that were last added, even if an earlier draw added them.
    pub before_glows: Light,
    /// The last exposure in this draw or an earlier one.
    pub scene_exposure: Option<Image>,
    /// The prefilter passes that its effects have listed, for later ones to join.
    pub prefilters: Vec<Offer>,
    /// For a transparent output: the part of the source that earlier draws added as glow.
    source_glow: Option<Image>,
    source_is_scene: bool,
}

pub(super) fn copy_shader() -> Shader {
    shader!("chain/copy")
}

impl<'a> Draw<'a> {
    pub fn first(program: &'a Program, scene: Image, output: &'a Output) -> Self {
        let source = Light { image: scene, exposure: None };
        Self {
            output,
            program,
            effects: Vec::new(),
            size: source.image.size().into(),
            before_glows: source.clone(),
            source,
            scene_exposure: None,
            prefilters: Vec::new(),
            source_glow: None,
            source_is_scene: true,
        }
    }

    /// Whether a step can run next in this draw.
    pub fn accepts(&self, step: &Step) -> bool {
        // Once the draw's read has scaled the picture, no texture holds the picture so far.
        let has_scaled = self.size != self.source.image.layer.region.size;
        let follows_all = self.effects.iter().all(|earlier| step.can_follow(earlier.step));
        let is_in_program = self.effects.is_empty() || self.program.has(step);
        follows_all && is_in_program && (!has_scaled || step.needs_only_its_pixel())
    }

    pub fn uses_rare_options(&self) -> bool {
        self.effects.iter().any(|effect| effect.args.uses_rare_options)
    }

    /// Lists this draw, to a texture, and returns an empty draw that reads that texture.
    pub fn finish_in_texture(&self, list: &mut PassList<'_>) -> Result<Self> {
        let mut list_one = |entry| -> Result<Image> {
            let image = list.pool.take(list.context, self.size, self.output.formats.texture());
            let pass = self.pass(list, entry, Some(&image.layer.region))?;
            list.passes.push(pass);
            Ok(image)
        };
        let mut next = Self::first(self.program, list_one(Entry::ToTexture)?, self.output);
        next.source_is_scene = false;
        next.scene_exposure.clone_from(&self.scene_exposure);
        if !self.output.formats.is_opaque() {
            next.source_glow = Some(list_one(Entry::GlowToTexture)?);
        }
        if self.effects.iter().all(|effect| effect.step.change != Change::Any) {
            next.before_glows = self.before_glows.clone();
        }
        Ok(next)
    }

    /// Lists this draw, to the output.
    pub fn finish_on_output(&self, list: &mut PassList<'_>) -> Result<()> {
        let Output { region, formats, options, .. } = self.output;
        let is_lean = self.is_lean();
        let has_entry = |entry| is_lean && self.program.has_entry(entry, *formats);
        let entry = if has_entry(Entry::Lean) { Entry::Lean } else { Entry::ToOutput };
        let pass = self.pass(list, entry, region.as_ref())?;
        let Some(scene) = region.as_ref().filter(|_| pass.reads_its_target()) else {
            list.passes.push(pass);
            return Ok(());
        };

        // In place, and no pass can read the texture that it writes. So it must blend, or go by a spare texture.
        let can_blend = has_entry(Entry::Blend) && !(options.dither && formats.scene.codes().is_some());
        match &self.effects[..] {
            [] if is_lean => return Ok(()),
            [only] if can_blend && only.step.change == Change::Glow && only.args.input_factor.is_some() => {
                let blend = Pass {
                    blend_constant: only.args.input_factor,
                    ..self.pass(list, Entry::Blend, Some(scene))?
                };
                if !blend.reads_its_target() {
                    list.passes.push(blend);
                    return Ok(());
                }
            }
            _ => {}
        }
        let spare = list.pool.take(list.context, self.size, formats.scene);
        let scene = Layer { region: scene.clone(), format: formats.scene }.into();
        let copy = Args::new().image("image", &spare).pass(list, &[copy_shader()], "copy", &scene)?;
        list.passes.extend([Pass { target: Some(spare.layer.region.clone()), ..pass }, copy]);
        Ok(())
    }

    /// Whether this draw needs none of the code that `fn lean` in `draw.wgsl` leaves out.
    fn is_lean(&self) -> bool {
        let fades = self.effects.iter().any(|effect| effect.weight < 1.0 || effect.cross_fades);
        let reads_plainly =
            self.source_is_scene && !self.starts_by_reading_elsewhere() && !self.scales_to_output();
        reads_plainly && !fades && !self.uses_rare_options() && self.output.formats.is_opaque()
    }

    fn starts_by_reading_elsewhere(&self) -> bool {
        self.effects.first().is_some_and(|first| !first.step.is_pointwise())
    }

    fn scales_to_output(&self) -> bool {
        let size = self.source.image.layer.region.size;
        self.output.viewport != Some(size) || self.output.frame.output_size != size
    }

    fn pass(&self, list: &mut PassList<'_>, entry: Entry, target: Option<&Region>) -> Result<Pass> {
        let pipeline_of = |program: &Program| program.pipeline(list.context, self.output.formats, entry);
        // One effect that is off can make the backend refuse the whole module. So retry with only this draw's effects.
        let own_steps = || Program { steps: self.effects.iter().map(|effect| effect.step.clone()).collect() };
        let fallback = pipeline_of(self.program).is_err().then(own_steps);
        let program = fallback.as_ref().unwrap_or(self.program);
        let pipeline = pipeline_of(program)?;

        // The first row is spare, since an array cannot be empty.
        let (mut parameters, mut effect_resources) = (vec![0; 4], Vec::new());
        let mut effects = self.effects.iter().zip(self.mixing_weights()).peekable();
        for step in &program.steps {
            let (shader, bindings) = (&step.shaders[0], &step.function.bindings);
            if let Some((effect, weight)) = effects.next_if(|(effect, _)| effect.step.id == step.id) {
                // The members of `Mixing` in `draw.wgsl`.
                let with_next = effects.peek().is_some_and(|(next, _)| next.cross_fades);
                let must_mix = weight < 1.0 || with_next;
                parameters.extend([
                    weight.to_bits(),
                    must_mix.into(),
                    effect.cross_fades.into(),
                    with_next.into(),
                ]);
                parameters.extend(effect.args.params(shader)?);
                effect_resources.extend(effect.args.resources(list, shader, bindings)?);
            } else {
                parameters.resize(parameters.len() + 4 * step.rows(), 0);
                effect_resources.extend(bindings.iter().copied().map(Resource::stand_in));
            }
        }

        let source = Some(&self.source.image).filter(|_| entry != Entry::Blend);
        let [draw, parameters] = [self.uniform(entry)?, parameters].map(|words| list.add_uniform(&words));
        let mut resources = vec![draw, source.into(), self.source_glow.as_ref().into(), parameters];
        resources.extend(effect_resources);
        let effect_reads: u32 = self.effects.iter().map(|effect| effect.args.reads_per_pixel()).sum();
        let reads = u32::from(source.is_some()) + effect_reads;
        Ok(Pass {
            label: "composite",
            pipeline,
            resources,
            target: target.cloned(),
            more_targets: Vec::new(),
            rows: None,
            blend_constant: None,
            reads,
        })
    }

    /// How far each effect's result is mixed into the colour so far. A cross-fade is `(1 - Σw) · input + Σ w · result`.
    /// The shader mixes in one result at a time, so each one's factor is its `w` over the weight mixed so far.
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

    /// The side of the box that a read averages: `x` pixels of the source plus `y` pixels of this draw.
    fn enlarging_box(&self, entry: Entry) -> Vec2 {
        let mut side = self.output.options.scaling.box_size();
        for PlannedEffect { args, weight, .. } in &self.effects {
            side = args.scaling.map_or(side, |own| side.lerp(own.box_size(), *weight));
        }
        // `box_size` counts the output's pixels. To count this draw's larger ones would let a warp smear pixel art.
        if entry != Entry::ToOutput {
            let output_pixel = self.size.as_vec2() / self.output.frame.output_size.as_vec2();
            side.y *= output_pixel.max_element().min(1.0);
        }
        side
    }

    /// The words of `Draw` in `draw.wgsl`.
    fn uniform(&self, entry: Entry) -> Result<Vec<u32>> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of("Draw", &DRAW));
        let Output { viewport, corner, frame, formats, options, .. } = self.output;
        let viewport = viewport.unwrap_or(frame.output_size).as_vec2();
        let source = &self.source.image.layer.region;
        let scales =
            if entry == Entry::ToOutput { self.scales_to_output() } else { self.size != source.size };
        // An effect that reads elsewhere needs its own pixel only to fade in from.
        let reads_own_pixel = !self.starts_by_reading_elsewhere() || self.effects[0].weight < 1.0;
        let format = self.source.image.layer.format;
        let can_tap = source.is_whole() && format.codes().is_none() && !format.shader_converts();
        let members: &[(_, &[f32])] = &[
            ("source_origin", &source.origin.as_vec2().to_array()),
            ("source_size", &source.size.as_vec2().to_array()),
            ("picture_corner", &(corner.as_vec2() / viewport).to_array()),
            ("picture_scale", &(viewport / frame.output_size.as_vec2()).to_array()),
            ("enlarging_box", &self.enlarging_box(entry).to_array()),
            ("white", &[frame.levels.white]),
            ("source_is_scene", &[self.source_is_scene.into()]),
            ("can_tap", &[can_tap.into()]),
            ("scales", &[scales.into()]),
            ("reads_elsewhere", &[self.starts_by_reading_elsewhere().into()]),
            ("reads_own_pixel", &[reads_own_pixel.into()]),
            ("dithers", &[options.dither.into()]),
            ("draws_glow_alone", &[(entry == Entry::GlowToTexture).into()]),
            ("transparency", &[(formats.output.transparency as u8).into()]),
        ];
        LAYOUT.write("draw", members)
    }
}
