//! What an effect sees of the frame, and how it adds passes to it.

use std::cell::Cell;
use std::sync::LazyLock;

use glam::UVec2;

use super::reflect::Entry;
use super::shader::stand_ins;
use super::{Args, Layout, PRELUDE, Shader};
use crate::error::{Error, Result};
use crate::gpu::{
    Binding, Context, Draw, DrawList, Format, HALF_FLOAT, Image, Layer, Pipeline, PipelineSource, Pool,
    Region, Resource, Target, Texels, Upload,
};
use crate::wgpu::FilterMode;

/// What the prelude declares, at the start of every draw's bindings.
pub(crate) const PRELUDE_BINDINGS: [Binding; 3] =
    [Binding::Uniform, Binding::Sampler(FilterMode::Linear), Binding::Sampler(FilterMode::Nearest)];

/// `Frame` in the prelude.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameInfo {
    pub scene_size: UVec2,
    pub output_size: UVec2,
    /// `None` until the host first moves the clock.
    pub time: Option<f64>,
    pub headroom: f32,
}

/// One frame's draws, as they are listed.
#[derive(Debug)]
pub(crate) struct FrameBuilder<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub info: FrameInfo,
    pub list: DrawList,
    /// Where `info` is among the uniforms.
    uniform: (u32, u64),
}

impl<'a> FrameBuilder<'a> {
    pub fn new(context: &'a Context, pool: &'a mut Pool, info: FrameInfo) -> Result<Self> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of(PRELUDE, "Frame"));
        let args = Args::new()
            .value("source_size", info.scene_size.as_vec2().to_array())
            .value("output_size", info.output_size.as_vec2().to_array())
            .value("time", info.time.unwrap_or(0.0))
            .value("headroom", info.headroom);
        let mut list = DrawList::default();
        let uniform = list.uniform(context, &LAYOUT.write(&args.values)?);
        Ok(Self { context, pool, info, list, uniform })
    }

    /// Starts a draw with the prelude's bindings. The caller adds the rest.
    pub fn draw(&self, label: &'static str, pipeline: Pipeline, target: Option<Region>) -> Draw {
        let (offset, size) = self.uniform;
        let resources = vec![
            Resource::Uniform(size),
            Resource::Sampler(FilterMode::Linear),
            Resource::Sampler(FilterMode::Nearest),
        ];
        Draw { label, pipeline, resources, offsets: vec![offset], target, keep: None, reads_per_pixel: 0 }
    }

    /// One pass of `shaders`, by its entry point's name. The caller gives it a target, and lists it.
    pub fn pass(
        &mut self,
        shaders: &[Shader],
        name: &'static str,
        format: Format,
        args: &Args,
    ) -> Result<Draw> {
        let mut passes = shaders.iter().flat_map(Shader::passes);
        let Some((shader, entry)) = passes.find(|(_, entry)| entry.name == name) else {
            let effect = shaders.first().map_or("", Shader::name);
            return Err(Error::shader(
                effect,
                None,
                format!("none of its shaders has the entry point `{name}`"),
            ));
        };
        let mut draw = self.draw(name, shader.pipeline(self.context, entry, format.into())?, None);
        let (words, resources) = Args::bind(Some(args), self.context, shader, entry)?;
        if resources.iter().any(|resource| matches!(resource, Resource::Uniform(_))) {
            draw.offsets.push(self.list.uniform(self.context, &words).0);
        }
        draw.resources.extend(resources);
        Ok(Draw { reads_per_pixel: args.reads_per_pixel(), ..draw })
    }

    pub fn push(&mut self, draw: Draw, target: &Image) {
        self.list.draws.push(Draw { target: Some(target.layer.region.clone()), ..draw });
    }
}

impl Shader {
    pub(crate) fn passes(&self) -> impl Iterator<Item = (&Self, &Entry)> {
        self.interface().passes.iter().map(move |entry| (self, entry))
    }

    pub(crate) fn pipeline(&self, context: &Context, pass: &Entry, target: Target) -> Result<Pipeline> {
        context.pipeline((self.id(), &pass.name, target), || PipelineSource {
            label: self.name().into(),
            wgsl: [PRELUDE, &self.text("pass_", PRELUDE_BINDINGS.len(), &stand_ins())].concat(),
            entry_point: format!("pass_{}", pass.name),
            bindings: PRELUDE_BINDINGS.into_iter().chain(pass.bindings.iter().copied()).collect(),
            target,
            blend: None,
        })
    }
}

/// The frame, as one effect sees it while it plans.
#[derive(Debug)]
pub struct Frame<'a, 'b> {
    pub(crate) builder: &'a mut FrameBuilder<'b>,
    pub(crate) shaders: &'a [Shader],
    pub(crate) textures: Vec<(&'a str, &'a Layer)>,
    pub(crate) picture: &'a Image,
    pub(crate) exposure: &'a mut Option<Image>,
    pub(crate) scene_exposure: Option<Image>,
    pub(crate) weight: f32,
    pub(crate) has_read_picture: Cell<bool>,
}

impl Frame<'_, '_> {
    /// The picture, as [`Effect::READS`](super::Effect::READS) asks for it. It may be a rectangle of
    /// the host's scene, in the scene's format, so read it with the prelude's `load` or `sample`.
    pub fn picture(&self) -> Image {
        self.has_read_picture.set(true);
        self.picture.clone()
    }

    /// The exposure that [`picture`](Self::picture) has yet to get. The prelude's `exposure_gain` reads it.
    pub fn exposure(&self) -> Option<Image> {
        self.exposure.clone()
    }

    /// The chain's last exposure before this effect, for a texture of the host's that holds the scene's light.
    pub fn scene_exposure(&self) -> Option<Image> {
        self.scene_exposure.clone()
    }

    /// A texture that the host has given to this effect.
    pub fn texture(&self, name: &str) -> Option<Image> {
        self.textures.iter().find(|(given, _)| *given == name).map(|(_, layer)| Layer::clone(layer).into())
    }

    /// The scene's size. The picture's differs once an effect has needed the output's pixels.
    pub fn scene_size(&self) -> [u32; 2] {
        self.builder.info.scene_size.into()
    }

    /// Whether a shader may read this image through a sampler.
    pub fn can_filter(&self, image: &Image) -> bool {
        image.layer.format.is_filterable(&self.builder.context.device)
    }

    /// The most pixels that an image may have along one side.
    pub fn largest_side(&self) -> u32 {
        self.builder.context.device.limits().max_texture_dimension_2d
    }

    /// The seconds that the host has given to `advance`, or `None` if it has never called that.
    pub fn time(&self) -> Option<f64> {
        self.builder.info.time
    }

    /// The display's peak over its paper white: 1 unless the output is HDR.
    pub fn headroom(&self) -> f32 {
        self.builder.info.headroom
    }

    /// How far the effect has faded in, from 0 to 1. The chain does the fading, except for an exposure.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// Tells later effects' passes what [`exposure`](Self::exposure) to apply.
    pub fn set_exposure(&mut self, exposure: Image) {
        *self.exposure = Some(exposure);
    }

    /// Draws the entry point `name`, from one of the effect's shaders, to a half-float image. Once that
    /// is dropped, a later pass may reuse its texture. If the frame already has this very pass, from
    /// any effect, its result is shared.
    pub fn pass(&mut self, name: &'static str, size: [u32; 2], args: Args) -> Result<Image> {
        let (builder, size) = (&mut *self.builder, UVec2::from(size).max(UVec2::ONE));
        let draw = builder.pass(self.shaders, name, HALF_FLOAT, &args)?;
        if let Some(shared) =
            builder.list.find_result(&draw, size.into()).and_then(|it| builder.pool.find(it))
        {
            return Ok(shared);
        }
        let image = builder.pool.take(builder.context, size, HALF_FLOAT)?;
        builder.push(draw, &image);
        Ok(image)
    }

    /// The image that an effect keeps in `slot` from frame to frame. It starts as zeros, and again
    /// if its size changes.
    pub fn kept(&mut self, slot: &mut Option<Image>, size: [u32; 2]) -> Result<Image> {
        let size = UVec2::from(size).max(UVec2::ONE);
        match slot.take_if(|image| image.layer.region.size == size) {
            Some(image) => Ok(slot.insert(image).clone()),
            None => {
                Ok(slot.insert(self.builder.pool.create(self.builder.context, size, HALF_FLOAT)?).clone())
            }
        }
    }

    /// As [`pass`](Self::pass), but to a [`kept`](Self::kept) image, which the pass must not read.
    /// If the host drops the frame, that image simply stays as it was.
    pub fn pass_to(&mut self, name: &'static str, kept: &Image, args: Args) -> Result<()> {
        let draw = self.builder.pass(self.shaders, name, HALF_FLOAT, &args)?;
        let is_read = draw.resources.contains(&Resource::Texture(kept.layer.region.view.clone()));
        if is_read || self.builder.pool.find(&kept.layer.region).is_none() {
            return Err(Error::shader(name, None, "a pass draws only to a kept image that it does not read"));
        }
        self.builder.push(draw, kept);
        Ok(())
    }

    /// The texture that an effect keeps in `slot`. If that is empty, `texels` fills a new one.
    pub fn upload(&mut self, slot: &mut Option<Upload>, texels: impl FnOnce() -> Texels) -> Result<Image> {
        let upload = match slot {
            Some(upload) => upload,
            None => slot.insert(Upload::new(self.builder.context, self.builder.pool, texels())?),
        };
        if upload.is_pending() {
            self.builder.list.uploads.push(upload.clone());
        }
        Ok(upload.image.clone())
    }
}
