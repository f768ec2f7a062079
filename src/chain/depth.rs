//! The host's depth buffer and camera, made ready for the prelude's `distance_at` and `motion_at`.

use glam::{UVec2, Vec2};

use super::PostChain;
use super::camera::Camera;
use super::resolve::can_read_samples;
use crate::effect::{Args, Shader, shader};
use crate::error::{Error, Result, Role};
use crate::gpu::{Encoding, Format, Image, Layer, PassList, Place, Region};
use crate::wgpu::{TextureDimension, TextureFormat, TextureUsages};
use crate::wgsl::same_in_wgsl;

/// Depth and the camera.
impl PostChain {
    /// Gives every effect the scene's depth buffer, from the next frame on. It needs `TEXTURE_BINDING`, and
    /// [`set_camera`](Self::set_camera) too. With `None`, the effects that need depth do nothing.
    ///
    /// It may be of any size, and is stretched over the picture. If it is as large as the texture that the scene is a
    /// rectangle of, the same rectangle is read. It may be multisampled, except on OpenGL. A texture of a colour
    /// format must hold the depth in its red channel.
    pub fn set_depth(&mut self, depth: Option<Layer>) {
        self.depth = depth;
    }

    /// Gives the matrices that the scene was drawn with, column by column. Call it whenever they change.
    ///
    /// The projection may be any of wgpu's: perspective or orthographic, reversed or infinite, of either hand.
    /// An orthographic one whose range reaches as far behind the camera as ahead is taken to be right-handed.
    /// Leave out any jitter, which would count as motion. While a matrix cannot be inverted, there is no depth.
    pub fn set_camera(&mut self, view: [[f32; 4]; 4], projection: [[f32; 4]; 4]) {
        self.camera = Some(Camera::new(view, projection));
    }

    /// The depth buffer, if an effect that is shown needs it. `output` is `None` for the host's own pass.
    pub(super) fn checked_depth(&self, scene: &Region, output: Option<&Region>) -> Result<Option<Depth>> {
        let is_shown = |id| self.slots.iter().any(|slot| slot.id == id && slot.effect.shown() > 0.0);
        let is_needed = self.compiled.steps.iter().any(|step| step.reads_depth() && is_shown(step.id.effect));
        let Some(layer) = self.depth.clone().filter(|_| is_needed) else { return Ok(None) };
        let (device, role) = (&self.context.device, Role::Depth);
        if !layer.format.view.has_depth_aspect() {
            layer.format.check_is_color(device, role)?;
        }
        let check = if can_read_samples(device) { Layer::check_with_any_samples } else { Layer::check };
        check(&layer, device, role, TextureDimension::D2, TextureUsages::TEXTURE_BINDING)?;
        if output.is_some_and(|output| output.shares_texture_with(&layer.region)) {
            return Err(Error::Aliased { role });
        }
        let camera = self.camera.ok_or(Error::NoCamera)?;

        let layer = Place::of(scene).applied_to(layer);
        let is_usable = camera.is_usable() && layer.region.size.min_element() > 0;
        let copier = Copier::for_depth(&layer, output.is_none() && self.output.depth.is_some());
        Ok(is_usable.then_some(Depth { layer, camera, copier }))
    }

    /// Builds the copy that the present depth buffer may need.
    pub(super) fn compile_depth(&self) {
        let is_multisampled = |layer: &Layer| layer.region.samples() > 1;
        let can_read = |layer: &&Layer| !is_multisampled(layer) || can_read_samples(&self.context.device);
        let layer = self.depth.as_ref().filter(can_read);
        if let Some(copier) = layer.and_then(|layer| Copier::for_depth(layer, self.output.depth.is_some())) {
            copier.shader().build_passes(&self.context, copier.format());
        }
    }
}

/// A copy holds the depth times this.
const DEPTH_SCALE: f32 = 32768.0;

/// Why the effects read a copy of the depth buffer.
#[derive(Clone, Copy)]
enum Copier {
    /// It has several samples for each pixel.
    NearestSample,
    /// The last draw is in a pass of the host's, which may have this very buffer attached.
    Plain,
}

impl Copier {
    fn for_depth(layer: &Layer, may_be_attached: bool) -> Option<Self> {
        match layer.region.samples() {
            1 => may_be_attached.then_some(Self::Plain),
            _ => Some(Self::NearestSample),
        }
    }

    /// A depth takes two half floats. A multisampled pixel also has the share of it that its nearest surface leaves uncovered.
    /// Not every device can draw to a format with 32-bit floats.
    fn format(self) -> Format {
        let view = match self {
            Self::NearestSample => TextureFormat::Rgba16Float,
            Self::Plain => TextureFormat::Rg16Float,
        };
        Format { view, encoding: Encoding::Linear }
    }

    fn shader(self) -> Shader {
        match self {
            Self::NearestSample => shader!("chain/nearest_depth", "chain/split_depth", "chain/surface"),
            Self::Plain => shader!("chain/copy_depth", "chain/split_depth"),
        }
    }
}

/// One frame's depth.
pub(super) struct Depth {
    layer: Layer,
    camera: Camera,
    copier: Option<Copier>,
}

impl Depth {
    /// Its members of the prelude's `Frame`.
    pub fn args(&self, last_camera: Option<Camera>) -> Args {
        let (region, camera) = (&self.layer.region, self.camera);
        let last_camera = last_camera.unwrap_or(camera);
        // A copy holds only the rectangle.
        let (origin, texture_size) = match self.copier {
            Some(_) => (UVec2::ZERO, region.size),
            None => (region.origin, Region::from(&region.view).size),
        };
        let in_uv = |texels: Vec2| texels / texture_size.as_vec2();
        let (origin, size) = (origin.as_vec2(), region.size.as_vec2());
        let [first, last] = [origin + 0.5, origin + size - 0.5].map(in_uv);
        (Args::new().value("depth_origin", in_uv(origin).to_array()))
            .value("depth_scale", in_uv(size).to_array())
            .value("depth_bounds", [first.x, first.y, last.x, last.y])
            .value("depth_channels", if self.copier.is_some() { [1.0 / DEPTH_SCALE; 2] } else { [1.0, 0.0] })
            .value("far_depth", camera.far_depth())
            .value("to_position", camera.to_position().as_mat4().to_cols_array())
            .value("to_last_frame", camera.to_uv_of(last_camera).as_mat4().to_cols_array())
            .value("sky_to_last_frame", camera.sky_to_uv_of(last_camera).as_mat4().to_cols_array())
    }

    /// Lets the passes that follow read it. If they need a copy, this lists the pass that makes one.
    pub fn give_to(&self, list: &mut PassList<'_>) -> Result<()> {
        let mut image = Image::from(self.layer.clone());
        if let Some(copier) = self.copier {
            let samples = self.layer.region.samples();
            let args = Args::new().image("depth", &image).reads(samples);
            let args = if samples > 1 { args.value("samples", samples) } else { args };
            image = list.pool.take(list.context, self.layer.region.size, copier.format());
            let pass = args.pass(list, &[copier.shader()], "copy_depth", &image)?;
            list.passes.push(pass);
        }
        list.depth = Some(image);
        Ok(())
    }
}

same_in_wgsl! {
    "chain/split_depth": "DEPTH_SCALE" => DEPTH_SCALE;
}
