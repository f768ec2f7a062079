//! A full-size draw: it reads one picture, and runs some effects on it.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use super::Options;
use super::formats::Formats;
use super::program::{DRAW, Entry, Program};
use super::resolve;
use super::step::Step;
use crate::effect::{AnyState, Args, Change, FrameInfo, Light, Reads, Shader, shader};
use crate::error::Result;
use crate::gpu::{Image, Layer, Pass, PassList, Region, Resource};
use crate::wgsl::Layout;

/// Where a frame ends, and how.
#[derive(Clone)]
pub(super) struct Output {
    /// The scene, if it is multisampled and a shader can resolve it.
    pub samples: Option<Layer>,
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
#[derive(Clone)]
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
    pub shared: AnyState,
    /// For a transparent output: the part of the source that earlier draws added as glow.
    source_glow: Option<Image>,
    source_kind: Stored,
}

/// What a draw's source holds, or its target.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stored {
    Scene,
    /// Light, in the format of the textures between draws.
    Light,
    /// Its square roots, for `Scaling::Lanczos` to enlarge.
    Roots,
    /// What the output would have held, dither and all.
    AsOutput,
}

/// For the cost report.
const LANCZOS_READS: u32 = 8;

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
            shared: AnyState::default(),
            source_glow: None,
            source_kind: Stored::Scene,
        }
    }

    /// Whether a step can run next in this draw.
    pub fn accepts(&self, step: &Step) -> bool {
        // Once the draw's read has scaled the picture, no texture holds the picture so far.
        let has_scaled = self.size != self.source.image.layer.region.size;
        let follows_all = self.effects.iter().all(|earlier| step.can_follow(earlier.step));
        let is_in_program = self.effects.is_empty() || self.program.has(step);
        let suits_source = step.reads != Reads::Display || self.source_is_plain();
        follows_all && is_in_program && suits_source && (!has_scaled || step.needs_only_its_pixel())
    }

    /// Whether the source is sure to be finite, and to fill a texture that can be filtered.
    fn source_is_plain(&self) -> bool {
        let Layer { region, format } = &self.source.image.layer;
        self.source_kind != Stored::Scene || (region.is_whole() && format.codes() == Some(255.0))
    }

    pub fn uses_rare_options(&self) -> bool {
        self.effects.iter().any(|effect| effect.args.uses_rare_options)
    }

    /// Whether its last effect is a tone curve that has wholly faded in.
    pub fn ends_in_curve(&self) -> bool {
        let last_forms = self.effects.chunk_by(|_, later| later.cross_fades).next_back().unwrap_or_default();
        let curves = last_forms.iter().filter(|effect| effect.args.curve_gain.is_some());
        curves.map(|effect| effect.weight).sum::<f32>() > 0.9999
    }

    /// Lists this draw, to a texture that holds the picture as `kind` says. Returns an empty draw that reads it.
    pub fn finish_in_texture(&self, list: &mut PassList<'_>, kind: Stored) -> Result<Self> {
        let formats = self.output.formats;
        let mut list_one = |entry| -> Result<Image> {
            let format = if kind == Stored::AsOutput { formats.output.format } else { formats.texture() };
            let image = list.pool.take(list.context, self.size, format);
            if kind == Stored::AsOutput {
                self.finish_as_on_output(list, &image)?;
            } else {
                let pass = self.pass(list, entry, Some(&image.layer.region), kind)?;
                list.passes.push(pass);
            }
            Ok(image)
        };
        let mut next = Self::first(self.program, list_one(Entry::ToTexture)?, self.output);
        next.source_kind = kind;
        next.scene_exposure.clone_from(&self.scene_exposure);
        if !self.output.formats.is_opaque() {
            next.source_glow = Some(list_one(Entry::GlowToTexture)?);
        }
        // No effect's passes can read square roots.
        if self.source_kind != Stored::Roots
            && self.effects.iter().all(|effect| effect.step.change != Change::Any)
        {
            next.before_glows = self.before_glows.clone();
        }
        Ok(next)
    }

    /// Lists this draw as if `image` were the output.
    fn finish_as_on_output(&self, list: &mut PassList<'_>, image: &Image) -> Result<()> {
        let mut output = self.output.clone();
        (output.region, output.viewport) = (Some(image.layer.region.clone()), Some(self.size));
        (output.corner, output.frame.output_size) = (UVec2::ZERO, self.size);
        output.formats.output = output.formats.output.format.into();
        let first = Draw::first(self.program, self.source.image.clone(), &output);
        let (effects, source) = (self.effects.clone(), self.source.clone());
        Draw { effects, source, size: self.size, source_kind: self.source_kind, ..first }
            .finish_on_output(list)
    }

    /// Lists this draw, to the output.
    pub fn finish_on_output(&self, list: &mut PassList<'_>) -> Result<()> {
        let Output { region, formats, options, .. } = self.output;
        let is_lean = self.is_lean();
        let has_entry = |entry| is_lean && self.program.has_entry(entry, *formats);
        let entry = if has_entry(Entry::Lean) { Entry::Lean } else { Entry::ToOutput };
        let pass = self.pass(list, entry, region.as_ref(), Stored::AsOutput)?;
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
                    ..self.pass(list, Entry::Blend, Some(scene), Stored::AsOutput)?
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
        let reads_plainly = self.source.image.layer.format
            == self.output.formats.lean_source(&self.program.steps)
            && !self.starts_by_reading_elsewhere()
            && !self.scales_to_output();
        reads_plainly && !fades && !self.uses_rare_options() && self.output.formats.is_opaque()
    }

    fn starts_by_reading_elsewhere(&self) -> bool {
        self.effects.first().is_some_and(|first| !first.step.is_pointwise())
    }

    fn scales_to_output(&self) -> bool {
        let size = self.source.image.layer.region.size;
        self.output.viewport != Some(size) || self.output.frame.output_size != size
    }

    fn pass(
        &self,
        list: &mut PassList<'_>,
        entry: Entry,
        target: Option<&Region>,
        writes: Stored,
    ) -> Result<Pass> {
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

        let source = self.own_source(list)?;
        let source = Some(&source).filter(|_| entry != Entry::Blend);
        let [draw, parameters] =
            [self.uniform(entry, writes)?, parameters].map(|words| list.add_uniform(&words));
        let is_depth_read = self.effects.iter().any(|effect| effect.step.function.reads_depth);
        let depth = if program.reads_depth() {
            list.depth.as_ref().filter(|_| is_depth_read).into()
        } else {
            Resource::Unused
        };
        let mut resources = vec![depth, draw, source.into(), self.source_glow.as_ref().into(), parameters];
        resources.extend(effect_resources);
        let effect_reads: u32 = self.effects.iter().map(|effect| effect.args.reads_per_pixel()).sum();
        let source_reads =
            if self.source_kind == Stored::Roots { LANCZOS_READS } else { u32::from(source.is_some()) };
        let reads = source_reads + effect_reads;
        Ok(Pass { reads, ..Pass::new("composite", pipeline, resources, target.cloned()) })
    }

    /// The image that the draw itself reads. For a multisampled scene, it is resolved to suit the draw's curve.
    fn own_source(&self, list: &mut PassList<'_>) -> Result<Image> {
        let gains = self.effects.iter().filter_map(|effect| Some(effect.weight * effect.args.curve_gain?));
        let curve_gain = gains.sum::<f32>() / self.output.frame.levels.headroom;
        match &self.output.samples {
            Some(samples) if self.source_kind == Stored::Scene && curve_gain > 0.0 => {
                resolve::in_shader(list, samples, self.source.exposure.as_ref(), curve_gain)
            }
            _ => Ok(self.source.image.clone()),
        }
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
    fn uniform(&self, entry: Entry, writes: Stored) -> Result<Vec<u32>> {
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
        let is_dithered = self.source_kind == Stored::AsOutput && !scales;
        let members: &[(_, &[f32])] = &[
            ("source_origin", &source.origin.as_vec2().to_array()),
            ("source_size", &source.size.as_vec2().to_array()),
            ("picture_corner", &(corner.as_vec2() / viewport).to_array()),
            ("picture_scale", &(viewport / frame.output_size.as_vec2()).to_array()),
            ("enlarging_box", &self.enlarging_box(entry).to_array()),
            ("white", &[frame.levels.white]),
            ("source_is_scene", &[(self.source_kind == Stored::Scene).into()]),
            ("source_is_encoded", &[format.shader_converts().into()]),
            ("reads_roots", &[(self.source_kind == Stored::Roots).into()]),
            ("writes_roots", &[(writes == Stored::Roots).into()]),
            ("can_tap", &[can_tap.into()]),
            ("scales", &[scales.into()]),
            ("reads_elsewhere", &[self.starts_by_reading_elsewhere().into()]),
            ("reads_own_pixel", &[reads_own_pixel.into()]),
            ("dithers", &[(options.dither && !is_dithered).into()]),
            ("draws_glow_alone", &[(entry == Entry::GlowToTexture).into()]),
            ("transparency", &[(formats.output.transparency as u8).into()]),
        ];
        LAYOUT.write("draw", members)
    }
}
