//! A stage: the one full-size draw of a run of effects.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use super::fuse::Run;
use super::program::{Program, Variant};
use super::{Fit, Options, Placement};
use crate::effect::{Args, Footprint, FrameBuilder, Layout, Shader, shader};
use crate::error::Result;
use crate::gpu::{HALF_FLOAT, HdrDisplay, Image, Layer, Region, Resource, Target};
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
    pub fn image(image: &Image, target: Target) -> Self {
        let place = Some((image.size().into(), Fit::Stretch.place(image.size(), image.size())));
        Self { target, region: Some(image.layer.region.clone()), place }
    }
}

/// What a draw does with alpha. `output.wgsl` has these as constants.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AlphaStep {
    /// It passes through.
    Opaque,
    /// For a texture between draws: premultiplied, with alpha not yet raised to cover the glow.
    Premultiplied,
    /// Premultiplied, with alpha raised to cover the glow.
    Covering,
    /// Straight colour, with alpha as it was.
    Masked,
    /// Straight colour, with alpha raised.
    Straight,
    /// Draws only the glow, so that the next draw can still tell it from the surface.
    GlowAlone,
}

/// An effect that has something to do in this frame.
pub(super) struct Planned {
    /// Its place in the chain.
    pub index: usize,
    pub args: Args,
    /// How far its result replaces its input.
    pub weight: f32,
    /// Below 1, it takes the same input as the effect before it, and its result is mixed with that
    /// one's by so much. `weight` is then for the two together.
    pub cross_fade: f32,
}

impl Planned {
    fn is_fading(&self) -> bool {
        self.weight.min(self.cross_fade) < 1.0
    }
}

/// One run, planned.
pub(super) struct Stage<'a> {
    pub run: &'a Run<'a>,
    pub effects: Vec<Planned>,
    pub source: Image,
    /// On a transparent output, the part of the source that earlier draws added as glow.
    pub source_glow: Option<Image>,
    pub options: Options,
    pub alpha: AlphaStep,
}

pub(super) fn copy_shader() -> Shader {
    shader!("chain/copy")
}

impl Stage<'_> {
    /// The last draw may be onto its own source, which no draw can read while it writes.
    pub fn draw_last(&self, builder: &mut FrameBuilder<'_>, output: &Sink) -> Result<()> {
        let Layer { region, format } = &self.source.layer;
        if !output.region.as_ref().is_some_and(|output| output.shares_texture_with(region)) {
            return self.draw(builder, output, None);
        }
        let is_plain = self.alpha == AlphaStep::Opaque;
        // Blending cannot dither.
        let can_blend =
            is_plain && format.blends_light() && !(self.options.dither && format.codes().is_some());
        match &self.effects[..] {
            [] if is_plain => Ok(()),
            [only] if can_blend && only.args.keep.is_some() && !only.args.needs_full && !only.is_fading() => {
                self.draw(builder, output, only.args.keep)
            }
            _ => {
                let spare = builder.pool.take(builder.context, region.size, *format)?;
                self.draw(builder, &Sink::image(&spare, output.target), None)?;
                let copy =
                    builder.pass(&[copy_shader()], "copy", *format, &Args::new().image("image", &spare))?;
                builder.push(copy, &self.source);
                Ok(())
            }
        }
    }

    /// With `keep`, it blends onto the sink, and so much of the sink's colour stays.
    pub fn draw(&self, builder: &mut FrameBuilder<'_>, sink: &Sink, keep: Option<[f32; 3]>) -> Result<()> {
        let (context, source) = (builder.context, &self.source.layer);
        let variant = if keep.is_some() { Variant::Blend } else { self.variant(sink) };
        let build = |program: &Program| program.pipeline(context, source.format, sink.target, variant);
        // If the backend refuses the program, the cause may be an effect that is off.
        let fallback = build(self.run.program).is_err().then(|| Program::new(&self.run.members));
        let program = fallback.as_ref().unwrap_or(self.run.program);
        let pipeline = build(program)?;
        let mut draw = builder.draw("composite", pipeline, sink.region.clone());
        draw.keep = keep;

        // Each effect has a slot for its weights, which are 0 if it is off, and then its parameters.
        let (mut slots, mut resources) = (Vec::new(), Vec::new());
        for member in &program.members {
            let planned = self.effects.iter().find(|planned| planned.index == member.index);
            let args = planned.map(|it| &it.args);
            let weights = planned.map_or([0.0; 4], |it| [it.weight, it.cross_fade, 0.0, 0.0]);
            let (words, own) = Args::bind(args, context, &member.shader, &member.entry)?;
            slots.extend(weights.map(f32::to_bits).into_iter().chain(words));
            resources.extend(own);
            draw.reads_per_pixel += args.map_or(0, Args::reads_per_pixel);
        }
        slots.resize(slots.len().max(4), 0);
        let [stage, slots] = [self.uniform(sink)?, slots].map(|words| builder.list.uniform(context, &words));
        let blank = context.blank(TextureDimension::D2);
        let view = if keep.is_some() { blank } else { &source.region.view };
        let glow = self.source_glow.as_ref().map_or(blank, |glow| &glow.layer.region.view);
        draw.reads_per_pixel += u32::from(keep.is_none());
        draw.offsets.extend([stage.0, slots.0]);
        draw.resources.extend([
            Resource::Uniform(stage.1),
            Resource::Texture(view.clone()),
            Resource::Texture(glow.clone()),
            Resource::Uniform(slots.1),
        ]);
        draw.resources.extend(resources);
        builder.list.draws.push(draw);
        Ok(())
    }

    fn variant(&self, sink: &Sink) -> Variant {
        let size = self.source.size();
        let is_one_to_one =
            sink.place.is_some_and(|(viewport, picture)| viewport == size.into() && picture.size == size);
        let is_direct = is_one_to_one
            && self.run.members.iter().all(|it| it.properties.footprint == Footprint::Pointwise);
        match (is_direct, self.effects.iter().any(|effect| effect.args.needs_full)) {
            _ if self.alpha != AlphaStep::Opaque || self.effects.iter().any(Planned::is_fading) => {
                Variant::General
            }
            (true, false) => Variant::Direct,
            (true, true) => Variant::Full,
            (false, false) => Variant::Resampled,
            (false, true) => Variant::General,
        }
    }

    fn uniform(&self, sink: &Sink) -> Result<Vec<u32>> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
            Layout::of(&Program::new(&[]).wgsl(HALF_FLOAT, HALF_FLOAT, Variant::General), "Stage")
        });
        let source_size = self.source.layer.region.size;
        let (viewport, origin, size) = match sink.place {
            Some((viewport, picture)) => (viewport, picture.origin.into(), picture.size.into()),
            None => (source_size, UVec2::ZERO, source_size),
        };
        let wanted = self.effects.iter().find_map(|planned| Some((planned.args.scaling?, planned.weight)));
        let (effect_scaling, effect_weight) = wanted.unwrap_or_default();
        let args = Args::new()
            .view("source", &self.source.layer)
            .value("picture_corner", (origin.as_vec2() / viewport.as_vec2()).to_array())
            .value("picture_scale", (viewport.as_vec2() / size.as_vec2()).to_array())
            .value("inset", (Vec2::splat(0.5) / size.max(source_size).as_vec2()).to_array())
            .value("white", HdrDisplay::levels(self.options.display, sink.target.format).0)
            .value("scaling", self.options.scaling as u32)
            .value("effect_scaling", effect_scaling as u32)
            .value("effect_weight", effect_weight)
            .value("alpha", self.alpha as u32)
            .value("dithers", u32::from(self.options.dither));
        LAYOUT.write(&args.values)
    }
}
