//! Lists one frame's draws: for each run, its effects' passes and then one full-size draw.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use super::fuse::Run;
use super::link::Link;
use super::program::{Program, Variant};
use super::{Options, Placement};
use crate::effect::{Args, Canvas, Frame, Layout, Reach, Shader, shader};
use crate::error::Result;
use crate::gpu::{Format, HALF_FLOAT, Image, Layer, Region, Resource, Target, Transparency};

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
        let place = Some((image.size().into(), super::Fit::Stretch.place(image.size(), image.size())));
        Self { target, region: Some(image.layer.region.clone()), place }
    }
}

/// What a draw does with alpha. `stage.wgsl` has these as constants.
#[derive(Clone, Copy, PartialEq)]
enum AlphaStep {
    Opaque,
    Premultiplied,
    Covering,
    Straight,
    StraightCovering,
}

/// One run, planned: the arguments of each effect that has something to do.
struct Stage<'a> {
    run: &'a Run<'a>,
    args: Vec<(usize, Args)>,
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
    let covers = links.iter().any(|link| link.enabled && link.effect.covers_glow());
    let last_alpha = match (output.target.transparency, covers) {
        (Transparency::Opaque, false) => AlphaStep::Opaque,
        (Transparency::Straight, false) => AlphaStep::Straight,
        (Transparency::Straight, true) => AlphaStep::StraightCovering,
        _ => AlphaStep::Covering,
    };
    let mut source = scene;
    for (index, run) in runs.iter().enumerate() {
        let args = plan_effects(canvas, links, run, &source, output)?;
        if index + 1 == runs.len() {
            return Stage { run, args, source, options, alpha: last_alpha }.draw_last(canvas, output);
        }
        // The picture is scaled as late as it can be.
        let is_scaled = run.members.iter().any(|member| member.traits.counts_output_pixels);
        let size = if is_scaled { canvas.facts.output_size } else { source.size().into() };
        let next = canvas.pool.take(canvas.context, size, HALF_FLOAT)?;
        let alpha = if last_alpha == AlphaStep::Opaque { last_alpha } else { AlphaStep::Premultiplied };
        Stage { run, args, source, options, alpha }.draw(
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
) -> Result<Vec<(usize, Args)>> {
    let (mut planned, exposure) = (Vec::new(), &mut None);
    for member in &run.members {
        links[member.index].check_textures(&canvas.context.device, output.region.as_ref())?;
        let Link { effect, textures, .. } = &mut links[member.index];
        let textures = textures.iter().map(|(name, layer, _)| (name.as_str(), layer)).collect();
        let mut frame = Frame { canvas, shaders: &effect.shaders(), textures, picture, exposure };
        planned.extend(effect.plan(&mut frame)?.map(|args| (member.index, args)));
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
        match &self.args[..] {
            [] if is_plain => Ok(()),
            [(_, args)] if can_blend && args.keep.is_some() && !args.needs_full => {
                self.draw(canvas, output, args.keep)
            }
            _ => {
                let spare = canvas.pool.take(canvas.context, region.size, *format)?;
                self.draw(canvas, &Sink::image(&spare, output.target), None)?;
                canvas.pass(&[copy_shader()], "copy", &self.source.layer, &Args::new().image("image", &spare))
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

        // Each effect has a slot for its switch, and then its parameters.
        let (mut slots, mut resources) = (Vec::new(), Vec::new());
        for member in &self.run.program.members {
            let args = self.args.iter().find(|(index, _)| *index == member.index).map(|(_, args)| args);
            let (words, own) = Args::bind(args, context, &member.shader, &member.entry)?;
            slots.extend([args.is_some().into(), 0, 0, 0].into_iter().chain(words));
            resources.extend(own);
            draw.reads_per_pixel += args.map_or(0, Args::reads_per_pixel);
        }
        slots.resize(slots.len().max(4), 0);
        let [stage, slots] = [self.uniform(sink)?, slots].map(|words| canvas.list.uniform(context, &words));
        let view = if keep.is_some() {
            context.blank(crate::wgpu::TextureDimension::D2)
        } else {
            &source.region.view
        };
        draw.reads_per_pixel += u32::from(keep.is_none());
        draw.offsets.extend([stage.0, slots.0]);
        draw.resources.extend([
            Resource::Uniform(stage.1),
            Resource::Texture(view.clone()),
            Resource::Uniform(slots.1),
        ]);
        // A shader's passes may declare a uniform, which `fn effect` does not read.
        draw.offsets.extend(resources.iter().filter(|it| matches!(it, Resource::Uniform(_))).map(|_| 0));
        draw.resources.extend(resources);
        canvas.list.draws.push(draw);
        Ok(())
    }

    fn variant(&self, sink: &Sink) -> Variant {
        let size = self.source.size();
        let is_one_to_one =
            sink.place.is_some_and(|(viewport, picture)| viewport == size.into() && picture.size == size);
        if self.alpha != AlphaStep::Opaque || self.args.iter().any(|(_, args)| args.needs_full) {
            Variant::Full
        } else if is_one_to_one && self.run.members.iter().all(|member| member.traits.reach == Reach::Here) {
            Variant::Direct
        } else {
            Variant::Resampled
        }
    }

    fn uniform(&self, sink: &Sink) -> Result<Vec<u32>> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
            let half: Format = HALF_FLOAT;
            Layout::of(&Program::new(&[]).wgsl(half, half, Variant::Full), "Stage")
        });
        let source_size = self.source.layer.region.size;
        let (viewport, origin, size) = match sink.place {
            Some((viewport, picture)) => (viewport, picture.origin.into(), picture.size.into()),
            None => (source_size, UVec2::ZERO, source_size),
        };
        let scaling = self.args.iter().find_map(|(_, args)| args.scaling).unwrap_or(self.options.scaling);
        let args = Args::new()
            .view("source", &self.source.layer)
            .value("picture_corner", (origin.as_vec2() / viewport.as_vec2()).to_array())
            .value("picture_scale", (viewport.as_vec2() / size.as_vec2()).to_array())
            .value("inset", (Vec2::splat(0.5) / size.max(source_size).as_vec2()).to_array())
            .value("scaling", scaling as u32)
            .value("alpha", self.alpha as u32)
            .value("dithers", u32::from(self.options.dither));
        LAYOUT.write(&args.values)
    }
}
