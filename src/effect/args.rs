//! What an effect gives to one of its shaders, by name.

use std::borrow::Cow;

use super::reflect::Entry;
use super::{Shader, Value, built_in_choice};
use crate::error::{Error, Result};
use crate::gpu::{Binding, Context, Image, Layer, Resource};
use crate::wgpu::FilterMode;

pub(crate) type Name = Cow<'static, str>;

built_in_choice! {
    /// How a scene is enlarged to fit the output. Shrinking always averages every pixel.
    pub enum Scaling {
        /// Blend the four nearest pixels: smooth, for a render scale.
        #[default]
        Linear = "linear",
        /// Take the nearest pixel: hard blocks, which are uneven unless the zoom is whole.
        Nearest = "nearest",
        /// Crisp and even blocks at any zoom, for pixel art. Only a pixel that an edge crosses is blended.
        Sharp = "sharp",
    }
}

/// The values and images for one pass, or for `fn effect`.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Args {
    pub(crate) values: Vec<(Name, Value<'static>)>,
    images: Vec<(Name, Option<Image>)>,
    reads: Option<u32>,
    pub(crate) needs_full: bool,
    pub(crate) scaling: Option<Scaling>,
    pub(crate) keep: Option<[f32; 3]>,
}

impl Args {
    /// Nothing yet. A member of `Params` that is given no value has its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a member of `Params`. A member of an inner struct is `"outer.inner"`.
    pub fn value(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value<'static>>) -> Self {
        self.values.push((name.into(), value.into()));
        self
    }

    /// Sets a texture. `None` is one texel of zeros. If `Params` has a `View` of the same name,
    /// that is filled in too.
    pub fn image<'a>(
        mut self,
        name: impl Into<Cow<'static, str>>,
        image: impl Into<Option<&'a Image>>,
    ) -> Self {
        self.images.push((name.into(), image.into().cloned()));
        self
    }

    /// Says how many texture reads each pixel makes, for [`Cost`](crate::Cost). By default, one for each image.
    pub fn reads(self, reads: u32) -> Self {
        Self { reads: Some(reads), ..self }
    }

    /// Asks for the variant of `fn effect` in which the constant `FULL` is true. Both are built
    /// ahead, so an effect can keep its rarely used code out of the usual frame.
    pub fn full(self, needs_full: bool) -> Self {
        Self { needs_full, ..self }
    }

    /// Overrides how the draw of `fn effect` scales its source.
    pub fn scaling(self, scaling: Scaling) -> Self {
        Self { scaling: Some(scaling), ..self }
    }

    /// Promises that `fn effect` gives `keep · input + light`, where the light is not negative and
    /// does not depend on the input. In place, hardware blending can then do its draw.
    pub fn blendable(self, keep: Option<[f32; 3]>) -> Self {
        Self { keep, ..self }
    }

    /// Fills in a `View`.
    pub(crate) fn view(self, name: &str, Layer { region, format }: &Layer) -> Self {
        self.value(format!("{name}.origin"), region.origin.as_vec2().to_array())
            .value(format!("{name}.size"), region.size.as_vec2().to_array())
            .value(format!("{name}.is_encoded"), u32::from(format.shader_converts()))
            .value(format!("{name}.is_grey"), u32::from(format.view.components() == 1))
    }

    pub(crate) fn reads_per_pixel(&self) -> u32 {
        self.reads.unwrap_or(self.images.iter().filter(|(_, image)| image.is_some()).count() as u32)
    }

    /// The words of `Params`, and what to bind. With no `Args`, these are defaults and blanks.
    pub(crate) fn bind(
        args: Option<&Self>,
        context: &Context,
        shader: &Shader,
        entry: &Entry,
    ) -> Result<(Vec<u32>, Vec<Resource>)> {
        let interface = shader.interface();
        let mut views = Self::new();
        let mut resources = Vec::new();
        for (resource, &binding) in interface.resources.iter().zip(&entry.bindings) {
            let name = resource.name.as_str();
            let refuse = |problem| Err(Error::texture(shader.name(), name, problem));
            let given = args.map(|args| args.images.iter().find(|(given, _)| given == name));
            let has_view = interface.layout.has_view(name);
            if let (true, Some(Some((_, Some(image))))) = (has_view, given) {
                views = views.view(name, &image.layer);
            }
            resources.push(match (binding, given) {
                (Binding::Unused, _) => Resource::Unused,
                (Binding::Uniform, _) => Resource::Uniform(16 * interface.layout.slots as u64),
                (Binding::Sampler(filter), _) => Resource::Sampler(filter),
                (Binding::Texture(_, filter), Some(Some((_, Some(Image { layer, .. }))))) => {
                    if filter == FilterMode::Linear && !layer.format.is_filterable(&context.device) {
                        return refuse("its format cannot be filtered: use `textureLoad`, or Rgba16Float");
                    }
                    if !has_view && !layer.region.is_whole() {
                        return refuse(
                            "it is a rectangle: give `Params` a `View` of this name, and read from its `origin`",
                        );
                    }
                    Resource::Texture(layer.region.view.clone())
                }
                (Binding::Texture(..), Some(None)) => {
                    return refuse("it is not set: call `set_texture`, or in `plan` give it to `Args::image`");
                }
                (Binding::Texture(dimension, _), _) => Resource::Texture(context.blank(dimension).clone()),
            });
        }
        views.values.extend(args.iter().flat_map(|args| args.values.iter().cloned()));
        Ok((interface.layout.write(&views.values)?, resources))
    }
}
