//! What an effect gives to one of its shaders, by name.

use std::borrow::Cow;

use super::{Scaling, Shader, Value};
use crate::error::{Error, Result};
use crate::gpu::{Binding, Image, Layer, Pass, PassList, Resource, hash_of};
use crate::wgpu::FilterMode;
use crate::wgsl::Layout;

/// The values and images for one pass, or for `fn effect`.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Args {
    values: Vec<(Cow<'static, str>, Value<'static>)>,
    images: Vec<(Cow<'static, str>, Option<Image>)>,
    reads: Option<u32>,
    /// For a pass: draw only this many rows, from the top, and leave the rest black.
    pub(crate) rows: Option<u32>,
    pub(crate) scaling: Option<Scaling>,
    /// Among the choices of an effect that fits the light into the display's range: what it multiplies the light by first.
    pub(crate) curve_gain: Option<f32>,
    /// Among an effect's choices: it gives the same result before a linear scaling as after it.
    pub(crate) is_linear: bool,
    /// Among an effect's choices: its passes only move the picture's pixels about, so they need its smooth edges more
    /// than the exact light of its small lamps.
    pub(crate) moves_pixels: bool,
    /// For an effect that has applied `Frame::weight` itself, since a mix with its input would be a double image.
    pub(crate) fades_itself: bool,
    pub(crate) input_factor: Option<[f32; 3]>,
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

    /// Sets a member that is 0 for no, and 1 for yes. A uniform cannot hold a `bool`.
    pub(crate) fn flag(self, name: &'static str, is_set: bool) -> Self {
        self.value(name, u32::from(is_set))
    }

    /// Sets the members of an inner struct. One in an array has a name such as `"lines[2]"`.
    pub(crate) fn inner(mut self, name: &str, members: Self) -> Self {
        let with_path = |(member, value)| (format!("{name}.{member}").into(), value);
        self.values.extend(members.values.into_iter().map(with_path));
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

    /// Overrides how the draw of `fn effect` scales the picture that it reads.
    pub fn scaling(self, scaling: Scaling) -> Self {
        Self { scaling: Some(scaling), ..self }
    }

    /// Promises that `fn effect` gives `input_factor · input + light`, where the light does not depend on the
    /// input and is not negative. If the effect is a [glow](super::Change::Glow), hardware blending can then draw
    /// it in place. With a factor of 1, a half-float input is then dimmed by the share of its range that the light takes
    /// up, so that the sum cannot overflow.
    pub fn blendable(self, input_factor: Option<[f32; 3]>) -> Self {
        Self { input_factor, ..self }
    }

    pub(crate) fn fading_itself(self) -> Self {
        Self { fades_itself: true, ..self }
    }

    pub(crate) fn reads_per_pixel(&self) -> u32 {
        self.reads.unwrap_or(self.images.iter().filter(|(_, image)| image.is_some()).count() as u32)
    }

    /// Whether it gives every value that `other` does, and the same.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        let last_given =
            |name: &str| self.values.iter().rfind(|(own, _)| own == name).map(|(_, value)| value);
        other.values.iter().all(|(name, value)| last_given(name) == Some(value))
    }

    pub(crate) fn hash_of_values(&self) -> u64 {
        let numbers = self.single_numbers().map(|(name, number)| (name, number.to_bits()));
        hash_of(numbers.collect::<Vec<_>>())
    }

    /// WGSL that gives these values to the members of a `variable`.
    pub(crate) fn assignments(&self, variable: &str) -> String {
        // A whole number is written with no decimal point, so it suits a member of any type.
        self.single_numbers().map(|(name, number)| format!("{variable}.{name} = {number}; ")).collect()
    }

    fn single_numbers(&self) -> impl Iterator<Item = (&str, f32)> {
        self.values.iter().filter_map(|(name, value)| match value {
            Value::Number(number) => Some((&**name, *number)),
            _ => None,
        })
    }

    /// The words of the shader's `Params`.
    pub(crate) fn params(&self, shader: &Shader) -> Result<Vec<u32>> {
        self.words(&shader.interface().layout, shader.name())
    }

    /// The words of any struct. An error names the `shader`.
    pub(crate) fn words(&self, layout: &Layout, shader: &str) -> Result<Vec<u32>> {
        let mut views = Self::new();
        for (name, image) in &self.images {
            if let Some(image) = image.as_ref().filter(|_| layout.has_view(name)) {
                views = views.inner(name, view_of(image));
            }
        }
        layout.write(
            shader,
            views.values.iter().chain(&self.values).map(|(name, value)| (&**name, value.numbers())),
        )
    }

    /// What to bind for one of the shader's functions, which has these `bindings`.
    pub(crate) fn resources(
        &self,
        list: &mut PassList<'_>,
        shader: &Shader,
        bindings: &[Binding],
    ) -> Result<Vec<Resource>> {
        let interface = shader.interface();
        let mut resources = Vec::new();
        for (global, &binding) in interface.globals.iter().zip(bindings) {
            let refuse = |problem| Err(Error::texture(shader.name(), &global.name, problem));
            let given = self.images.iter().find(|(name, _)| *name == global.name).map(|(_, image)| image);
            resources.push(match (binding, given) {
                (Binding::Uniform, _) => list.add_uniform(&self.params(shader)?),
                (Binding::Samples, Some(Some(image))) => Resource::Texture(image.layer.region.clone()),
                (Binding::Texture(..), None) => {
                    return refuse("it is not set: call `set_texture`, or in `plan` give it to `Args::image`");
                }
                (Binding::Texture(dimension, filter), Some(Some(Image { layer, .. }))) => {
                    if layer.region.view.texture().dimension() != dimension {
                        return refuse("one of the shader and the image is 2D, and the other 3D");
                    }
                    if filter == FilterMode::Linear && !layer.format.is_filterable(&list.context.device) {
                        return refuse("its format cannot be filtered: use `textureLoad`, or Rgba16Float");
                    }
                    if !layer.region.is_whole() && !interface.layout.has_view(&global.name) {
                        return refuse("it is a rectangle: give `Params` a `View` of this name, and read from its `origin`");
                    }
                    Resource::Texture(layer.region.clone())
                }
                _ => Resource::stand_in(binding),
            });
        }
        Ok(resources)
    }

    /// The pass that draws the entry point `name` to `target`, with these arguments.
    pub(crate) fn pass(
        &self,
        list: &mut PassList<'_>,
        shaders: &[Shader],
        name: &'static str,
        target: &Image,
    ) -> Result<Pass> {
        for shader in shaders {
            if let Some(pass) = shader.interface().passes.iter().find(|pass| pass.name == name) {
                let mut resources =
                    vec![if pass.reads_depth { list.depth.as_ref().into() } else { Resource::Unused }];
                resources.extend(self.resources(list, shader, &pass.bindings)?);
                let pipeline = shader.pipeline(list.context, pass, target.layer.format)?;
                let pass = Pass::new(name, pipeline, resources, Some(target.layer.region.clone()));
                return Ok(Pass { rows: self.rows, reads: self.reads_per_pixel(), ..pass });
            }
        }
        let effect = shaders.first().map_or("", Shader::name);
        Err(Error::shader(effect, None, format!("none of its shaders has the entry point `{name}`")))
    }
}

/// The members of the prelude's `View`.
fn view_of(image: &Image) -> Args {
    let Layer { region, format } = &image.layer;
    (Args::new().value("origin", region.origin.as_vec2().to_array()))
        .value("size", region.size.as_vec2().to_array())
        .flag("is_encoded", image.is_encoded())
        .flag("is_grey", format.view.components() == 1)
}
