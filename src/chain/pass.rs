//! The pass of one full-size draw: its pipeline, its textures and its uniforms.

use std::sync::LazyLock;

use glam::Vec2;

use super::draw::{Drawing, Part, Ready};
use super::plan::Stored;
use super::program::{DRAW, Entry, Module, Program};
use super::recipe::{Recipe, cross_fades};
use super::setup::Setup;
use super::step::LiveStep;
use crate::effect::Args;
use crate::error::Result;
use crate::gpu::{Pass, PassList, Resource};
use crate::wgsl::Layout;

/// For the cost report.
const LANCZOS_READS: u32 = 8;

impl Drawing<'_> {
    /// The draw's own pass. Its target is the output, until the caller gives it another.
    pub fn pass(&self, list: &mut PassList<'_>, ready: &Ready<'_>, entry: Entry, part: Part) -> Result<Pass> {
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

        let image = (!entry.blends()).then_some(&source.light.image);
        let reads_depth = steps.iter().any(|live| live.step.function.reads_depth);
        let depth = match program.reads_depth() {
            true => list.depth.as_ref().filter(|_| reads_depth).into(),
            false => Resource::Unused,
        };
        let uniform = self.uniform(ready, &recipe, part)?;
        let mut resources = vec![
            depth,
            list.add_uniform(&uniform),
            image.into(),
            source.glow.as_ref().into(),
            Resource::Sampler(formats.filter()),
        ];
        resources.extend(program.resources(list, &recipe.effects, args, &mixing_weights(steps, args))?);

        let source_reads =
            if draw.source == Stored::Roots { LANCZOS_READS } else { u32::from(image.is_some()) };
        let reads = source_reads + args.iter().map(Args::reads_per_pixel).sum::<u32>();
        Ok(Pass { reads, ..Pass::new("composite", pipeline, resources, self.output.clone()) })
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
            .value("source_pixel", source.size.as_vec2().recip().to_array())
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
