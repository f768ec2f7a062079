//! What an effect sees of the frame, and how it adds passes to it.

use std::sync::LazyLock;

use glam::UVec2;

use super::reflect::Entry;
use super::shader::stand_ins;
use super::{Args, Layout, PRELUDE, Shader};
use crate::error::{Error, Result};
use crate::gpu::{
    Binding, Context, Draw, DrawList, HALF_FLOAT, Image, Layer, Pipeline, Pool, Recipe, Region, Resource,
    Target,
};
use crate::wgpu::FilterMode;

/// What the prelude declares, at the start of every draw's bindings.
pub(crate) const PRELUDE_BINDINGS: [Binding; 2] = [Binding::Uniform, Binding::Sampler(FilterMode::Linear)];

/// `Frame` in the prelude.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    pub scene_size: UVec2,
    pub output_size: UVec2,
    pub time: f64,
}

/// One frame's draws, as they are listed.
#[derive(Debug)]
pub(crate) struct Canvas<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub facts: Facts,
    pub list: DrawList,
    /// Where the facts are among the uniforms.
    uniform: (u32, u64),
}

impl<'a> Canvas<'a> {
    pub fn new(context: &'a Context, pool: &'a mut Pool, facts: Facts) -> Result<Self> {
        static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of(PRELUDE, "Frame"));
        let args = Args::new()
            .value("source_size", facts.scene_size.as_vec2().to_array())
            .value("output_size", facts.output_size.as_vec2().to_array())
            .value("time", facts.time);
        let mut list = DrawList::default();
        let uniform = list.uniform(context, &LAYOUT.write(&args.values)?);
        Ok(Self { context, pool, facts, list, uniform })
    }

    /// Starts a draw with the prelude's bindings. The caller adds the rest.
    pub fn draw(&self, label: &'static str, pipeline: Pipeline, target: Option<Region>) -> Draw {
        let (offset, size) = self.uniform;
        let resources = vec![Resource::Uniform(size), Resource::Sampler(FilterMode::Linear)];
        Draw { label, pipeline, resources, offsets: vec![offset], target, keep: None, reads_per_pixel: 0 }
    }

    /// Lists one pass of `shaders`, by its entry point's name.
    pub fn pass(
        &mut self,
        shaders: &[Shader],
        name: &'static str,
        target: &Layer,
        args: &Args,
    ) -> Result<()> {
        let mut passes = shaders.iter().flat_map(Shader::passes);
        let Some((shader, entry)) = passes.find(|(_, entry)| entry.name == name) else {
            let effect = shaders.first().map_or("", Shader::name);
            return Err(Error::shader(
                effect,
                None,
                format!("none of its shaders has the entry point `{name}`"),
            ));
        };
        let pipeline = shader.pipeline(self.context, entry, target.format.into())?;
        let mut draw = self.draw(name, pipeline, Some(target.region.clone()));
        let (words, resources) = Args::bind(Some(args), self.context, shader, entry)?;
        if !words.is_empty() {
            draw.offsets.push(self.list.uniform(self.context, &words).0);
        }
        draw.resources.extend(resources);
        self.list.draws.push(Draw { reads_per_pixel: args.reads_per_pixel(), ..draw });
        Ok(())
    }
}

impl Shader {
    pub(crate) fn passes(&self) -> impl Iterator<Item = (&Self, &Entry)> {
        self.interface().passes.iter().map(move |entry| (self, entry))
    }

    pub(crate) fn pipeline(&self, context: &Context, pass: &Entry, target: Target) -> Result<Pipeline> {
        context.pipeline((self.id(), &pass.name, target), || Recipe {
            label: self.name().into(),
            wgsl: [PRELUDE, &self.text("pass_", PRELUDE_BINDINGS.len(), &stand_ins())].concat(),
            entry_point: format!("pass_{}", pass.name),
            bindings: PRELUDE_BINDINGS
                .into_iter()
                .chain(pass.bindings.iter().map(|(kind, _)| *kind))
                .collect(),
            target,
            blend: None,
        })
    }
}

/// The frame, as one effect sees it while it plans.
#[derive(Debug)]
pub struct Frame<'a, 'b> {
    pub(crate) canvas: &'a mut Canvas<'b>,
    pub(crate) shaders: &'a [Shader],
    pub(crate) textures: Vec<(&'a str, &'a Layer)>,
    pub(crate) picture: &'a Image,
    pub(crate) exposure: &'a mut Option<Image>,
}

impl Frame<'_, '_> {
    /// The picture, as [`Effect::READS`](super::Effect::READS) asks for it. It may be a rectangle of
    /// the host's scene, in the scene's format, so read it with the prelude's `load` or `sample`.
    pub fn picture(&self) -> Image {
        self.picture.clone()
    }

    /// One texel, whose red and green add up to the stops by which [`picture`](Self::picture) has yet
    /// to be brightened.
    pub fn exposure(&self) -> Option<Image> {
        self.exposure.clone()
    }

    /// A texture that the host has given to this effect.
    pub fn texture(&self, name: &str) -> Option<Image> {
        self.textures.iter().find(|(given, _)| *given == name).map(|(_, layer)| Layer::clone(layer).into())
    }

    /// The scene's size. The picture's differs once an effect has needed the output's pixels.
    pub fn scene_size(&self) -> [u32; 2] {
        self.canvas.facts.scene_size.into()
    }

    /// Whether a shader may read this image through a sampler.
    pub fn can_filter(&self, image: &Image) -> bool {
        image.layer.format.is_filterable(&self.canvas.context.device)
    }

    /// Draws the entry point `name`, from one of the effect's shaders, to a new half-float image.
    pub fn pass(&mut self, name: &'static str, size: [u32; 2], args: Args) -> Result<Image> {
        let image =
            self.canvas.pool.take(self.canvas.context, UVec2::from(size).max(UVec2::ONE), HALF_FLOAT)?;
        self.canvas.pass(self.shaders, name, &image.layer, &args)?;
        Ok(image)
    }
}
