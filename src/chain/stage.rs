//! Lists one frame's draws: for each run, its effects' passes and then one full-size draw.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use super::fuse::Run;
use super::link::Link;
use super::program::{Program, Variant};
use super::{Fit, Options, Placement};
use crate::effect::{Args, Canvas, Change, Frame, Layout, Reach, Shader, shader};
use crate::error::Result;
use crate::gpu::{HALF_FLOAT, HdrDisplay, Image, Layer, Region, Resource, Target, Transparency};
use crate::wgpu::TextureDimension;

/// Where a full-size draw goes.
#[derive(Clone)]
pub(super) struct Sink {
    pub target: Target,
    /// `None` is the host's own pass.
    pub region: Option<Region>,
    /// The viewport's size and the picture's place in it, unless the host has not told.
    pub place: Option<(UVec2, Placement)>,
}

impl Sink {
    fn image(image: &Image, target: Target) -> Self {
        let place = Some((image.size().into(), Fit::Stretch.place(image.size(), image.size())));
        Self { target, region: Some(image.layer.region.clone()), place }
    }
}

/// What a draw does with alpha. `stage.wgsl` has these as constants.
#[derive(Clone, Copy, PartialEq)]
enum AlphaStep {
    Opaque,
    /// Between draws, where alpha has yet to rise.
    Premultiplied,
    Covering,
    Masked,
    Straight,
}

/// An effect that has something to do in this frame.
struct Planned {
    /// Its place in the chain.
    index: usize,
    args: Args,
    /// How far its result replaces its input.
    weight: f32,
}

impl Planned {
    fn needs_full(&self) -> bool {
        self.args.needs_full || self.weight < 1.0
    }
}

/// One run, planned.
struct Stage<'a> {
    run: &'a Run<'a>,
    effects: Vec<Planned>,
    source: Image,
    options: Options,
    alpha: AlphaStep,
}

pub(super) fn copy_shader() -> Shader {
    shader!("chain/copy")
}

/// Lists the draws that take `scene` through the runs to `output`.
pub(super) fn plan(
    canvas: &mut Canvas<'_>,
    links: &mut [Link],
    runs: &[Run<'_>],
    scene: Image,
    output: &Sink,
    options: Options,
) -> Result<()> {
    let covers = links.iter().any(|link| link.effect.share() > 0.0 && link.effect.inner.covers_glow());
    let last_alpha = match (output.target.transparency, covers) {
        (Transparency::Opaque, false) => AlphaStep::Opaque,
        (Transparency::Masked, false) => AlphaStep::Masked,
        (Transparency::Masked | Transparency::Straight, _) => AlphaStep::Straight,
        _ => AlphaStep::Covering,
    };
    let mut source = scene;
    for (index, run) in runs.iter().enumerate() {
        let effects = plan_effects(canvas, links, run, &source, output)?;
        if index + 1 == runs.len() {
            return Stage { run, effects, source, options, alpha: last_alpha }.draw_last(canvas, output);
        }
        // The picture is scaled as late as it can be.
        let is_scaled = run.members.iter().any(|member| member.traits.counts_output_pixels);
        let size = if is_scaled { canvas.facts.output_size } else { source.size().into() };
        let next = canvas.pool.take(canvas.context, size, HALF_FLOAT)?;
        let alpha = if last_alpha == AlphaStep::Opaque { last_alpha } else { AlphaStep::Premultiplied };
        Stage { run, effects, source, options, alpha }.draw(
            canvas,
            &Sink::image(&next, HALF_FLOAT.into()),
            None,
        )?;
        source = next;
    }
    Ok(())
}

fn plan_effects(
    canvas: &mut Canvas<'_>,
    links: &mut [Link],
    run: &Run<'_>,
    picture: &Image,
    output: &Sink,
) -> Result<Vec<Planned>> {
    let (mut planned, exposure) = (Vec::new(), &mut None);
    for member in &run.members {
        links[member.index].check_textures(&canvas.context.device, output.region.as_ref())?;
        let Link { effect, textures, .. } = &mut links[member.index];
        let textures = textures.iter().map(|(name, layer, _)| (name.as_str(), layer)).collect();
        let (shaders, weight) = (&effect.inner.shaders(), effect.share());
        let args = effect.inner.plan(&mut Frame { canvas, shaders, textures, picture, exposure, weight })?;
        // Later passes apply an exposure too, so it fades itself.
        let weight = if member.change == Change::Exposure { 1.0 } else { weight };
        planned.extend(args.map(|args| Planned { index: member.index, args, weight }));
    }
    Ok(planned)
}

impl Stage<'_> {
    /// The last draw may be onto its own source, which no draw can read while it writes.
    fn draw_last(&self, canvas: &mut Canvas<'_>, output: &Sink) -> Result<()> {
        let Layer { region, format } = &self.source.layer;
        if !output.region.as_ref().is_some_and(|output| output.shares_texture_with(region)) {
            return self.draw(canvas, output, None);
        }
        let is_plain = self.alpha == AlphaStep::Opaque;
        // Blending cannot dither.
        let can_blend =
            is_plain && format.blends_light() && !(self.options.dither && format.codes().is_some());
        match &self.effects[..] {
            [] if is_plain => Ok(()),
            [only] if can_blend && only.args.keep.is_some() && !only.needs_full() => {
                self.draw(canvas, output, only.args.keep)
            }
            _ => {
                let spare = canvas.pool.take(canvas.context, region.size, *format)?;
                self.draw(canvas, &Sink::image(&spare, output.target), None)?;
                let copy =
                    canvas.pass(&[copy_shader()], "copy", *format, &Args::new().image("image", &spare))?;
                canvas.push(copy, &self.source);
                Ok(())
            }
        }
    }

    /// With `keep`, it blends onto the sink, and so much of the sink's colour stays.
    fn draw(&self, canvas: &mut Canvas<'_>, sink: &Sink, keep: Option<[f32; 3]>) -> Result<()> {
        let (context, source) = (canvas.context, &self.source.layer);
        let variant = if keep.is_some() { Variant::Blend } else { self.variant(sink) };
        let pipeline = self.run.program.pipeline(context, source.format, sink.target, variant)?;
        let mut draw = canvas.draw("composite", pipeline, sink.region.clone());
        draw.keep = keep;

        // Each effect has a slot for its weight, which is 0 if it is off, and then its parameters.
        let (mut slots, mut resources) = (Vec::new(), Vec::new());
        for member in &self.run.program.members {
            let planned = self.effects.iter().find(|planned| planned.index == member.index);
            let (args, weight) = (planned.map(|it| &it.args), planned.map_or(0.0, |it| it.weight));
            let (words, own) = Args::bind(args, context, &member.shader, &member.entry)?;
            slots.extend([weight.to_bits(), 0, 0, 0].into_iter().chain(words));
            resources.extend(own);
            draw.reads_per_pixel += args.map_or(0, Args::reads_per_pixel);
        }
        slots.resize(slots.len().max(4), 0);
        let [stage, slots] = [self.uniform(sink)?, slots].map(|words| canvas.list.uniform(context, &words));
        let view = if keep.is_some() { context.blank(TextureDimension::D2) } else { &source.region.view };
        draw.reads_per_pixel += u32::from(keep.is_none());
        draw.offsets.extend([stage.0, slots.0]);
        draw.resources.extend([
            Resource::Uniform(stage.1),
            Resource::Texture(view.clone()),
            Resource::Uniform(slots.1),
        ]);
        draw.resources.extend(resources);
        canvas.list.draws.push(draw);
        Ok(())
    }

    fn variant(&self, sink: &Sink) -> Variant {
        let size = self.source.size();
        let is_one_to_one =
            sink.place.is_some_and(|(viewport, picture)| viewport == size.into() && picture.size == size);
        if self.alpha != AlphaStep::Opaque || self.effects.iter().any(Planned::needs_full) {
            Variant::Full
        } else if is_one_to_one && self.run.members.iter().all(|member| member.traits.reach == Reach::Here) {
            Variant::Direct
        } else {
            Variant::Resampled
        }
    }

    fn uniform(&self, sink: &Sink) -> Result<Vec<u32>> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
            Layout::of(&Program::new(&[]).wgsl(HALF_FLOAT, HALF_FLOAT, Variant::Full), "Stage")
        });
        let source_size = self.source.layer.region.size;
        let (viewport, origin, size) = match sink.place {
            Some((viewport, picture)) => (viewport, picture.origin.into(), picture.size.into()),
            None => (source_size, UVec2::ZERO, source_size),
        };
        let scaling =
            self.effects.iter().find_map(|planned| planned.args.scaling).unwrap_or(self.options.scaling);
        let args = Args::new()
            .view("source", &self.source.layer)
            .value("picture_corner", (origin.as_vec2() / viewport.as_vec2()).to_array())
            .value("picture_scale", (viewport.as_vec2() / size.as_vec2()).to_array())
            .value("inset", (Vec2::splat(0.5) / size.max(source_size).as_vec2()).to_array())
            .value("white", HdrDisplay::levels(self.options.display, sink.target.format).0)
            .value("scaling", scaling as u32)
            .value("alpha", self.alpha as u32)
            .value("dithers", u32::from(self.options.dither));
        LAYOUT.write(&args.values)
    }
}
