//! What an effect sees of the frame, and how it adds passes to it.

use std::cell::Cell;

use glam::{UVec2, Vec2};

use super::{AnyState, Args, Conditions, Moment, Quality, Shader};
use crate::error::{Error, Result, Role};
use crate::gpu::{Format, HALF_FLOAT, Image, Layer, Levels, PassList, Place, Texels, Upload};

/// What is the same for every effect in a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameInfo {
    pub scene_size: UVec2,
    pub scene_place: Place,
    pub scene_format: Format,
    /// The picture's size on the output, without any bars.
    pub output_size: UVec2,
    /// `None` until the host first moves the clock.
    pub time: Option<f64>,
    pub levels: Levels,
    pub quality: Quality,
    /// Whether the picture's alpha is coverage.
    pub is_transparent: bool,
    /// As [`Frame::eye`].
    pub eye: usize,
    pub camera_motion: CameraMotion,
    pub moment: Moment,
    pub purpose: Purpose,
}

/// What a render is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Frame,
    /// It shows an eye of the last frame once more, and must change nothing. That frame's scene had this height.
    Screenshot { eye: usize, of_height: Option<u32> },
}

impl FrameInfo {
    /// As [`Frame::pixel_scale`], for an image of this size.
    pub fn pixel_scale(&self, size: [u32; 2], reference_height: Option<f32>) -> Vec2 {
        let scene = self.scene_size.as_vec2();
        let to_scene = match reference_height.filter(|height| *height > 0.0) {
            Some(height) => scene.y / height.max(1e-3),
            None => self.zoom(),
        };
        UVec2::from(size).as_vec2() / scene * to_scene
    }

    /// How many times as high a screenshot's scene is as the one that it repeats. For any other frame it is 1.
    pub fn zoom(&self) -> f32 {
        match self.purpose {
            Purpose::Screenshot { of_height: Some(height), .. } => {
                self.scene_size.y as f32 / height.max(1) as f32
            }
            _ => 1.0,
        }
    }
}

/// What the camera has done since the last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum CameraMotion {
    #[default]
    Still,
    Moved,
    /// The host has called `reset`, so this frame does not follow from the last.
    Cut,
}

/// A texture that the host has given to an effect.
#[derive(Clone, Debug)]
pub(crate) struct HostTexture {
    pub name: String,
    pub layer: Layer,
    /// What an error calls it.
    pub role: Role,
}

/// An image of light, and the exposure that it has yet to be multiplied by.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Light {
    pub image: Image,
    pub exposure: Option<Image>,
}

/// The frame, as one effect sees it while it plans.
#[derive(Debug)]
pub struct Frame<'a, 'b> {
    pub(crate) list: &'a mut PassList<'b>,
    pub(crate) info: FrameInfo,
    pub(crate) shaders: &'a [Shader],
    pub(crate) textures: &'a [HostTexture],
    pub(crate) picture: Light,
    pub(crate) scene_exposure: Option<Image>,
    /// Whatever the effects of one draw leave for each other, such as a pass that a later one may join.
    pub(crate) shared: &'a mut AnyState,
    /// Whether a later effect reads the lights, and so may want an image that this one leaves in `shared`.
    pub(crate) lights_are_read_later: bool,
    /// Whether `input` will differ from `picture` at the edges of a multisampled scene. `chain/draw.rs` explains.
    pub(crate) input_has_weighted_edges: bool,
    pub(crate) weight: f32,
    pub(crate) has_read_picture: Cell<bool>,
}

impl Frame<'_, '_> {
    /// The picture, as [`Effect::READS`](super::Effect::READS) asks for it. It may be a rectangle of
    /// the host's scene, or hold encoded values, so read it with the prelude's `load` or `sample`.
    pub fn picture(&self) -> Image {
        self.light().image
    }

    pub(crate) fn light(&self) -> Light {
        self.has_read_picture.set(true);
        self.picture.clone()
    }

    /// The exposure that [`picture`](Self::picture) has yet to get. The prelude's `exposure_gain` reads it.
    pub fn exposure(&self) -> Option<Image> {
        self.picture.exposure.clone()
    }

    /// All of the chain's exposure before this effect, for a texture of the host's that holds the scene's light.
    pub fn scene_exposure(&self) -> Option<Image> {
        self.scene_exposure.clone()
    }

    /// A texture that the host has given to this effect.
    pub fn texture(&self, name: &str) -> Option<Image> {
        self.conditions().texture(name)
    }

    /// What the effect was told before it planned, to give to its own [`choices`](super::Effect::choices).
    pub fn conditions(&self) -> Conditions<'_> {
        Conditions { info: &self.info, textures: self.textures }
    }

    /// The scene's size. The picture's differs once an effect has needed the output's pixels.
    pub fn scene_size(&self) -> [u32; 2] {
        self.info.scene_size.into()
    }

    /// What to multiply a length by, to have it in the pixels of `image`. The length is in the scene's pixels or,
    /// given a `reference_height`, in those of a scene of that height.
    pub(crate) fn pixel_scale(&self, image: &Image, reference_height: Option<f32>) -> Vec2 {
        self.info.pixel_scale(image.size(), reference_height)
    }

    /// Whether a shader may read this image through a sampler.
    pub fn can_filter(&self, image: &Image) -> bool {
        image.layer.format.is_filterable(&self.list.context.device)
    }

    /// Whether a plain bilinear tap of an image gives linear light. The format must be filterable, the image must
    /// fill its texture, and there must be no sRGB decoding left for the shader to do.
    pub(crate) fn can_tap(&self, image: &Image) -> bool {
        self.can_filter(image) && image.layer.region.is_whole() && !image.is_encoded()
    }

    /// The most pixels that an image may have along one side.
    pub fn largest_side(&self) -> u32 {
        self.list.context.device.limits().max_texture_dimension_2d
    }

    /// The seconds that the host has given to `advance`, or `None` if it has never called that.
    pub fn time(&self) -> Option<f64> {
        self.info.time
    }

    /// Which eye is being drawn, from 0. A host may draw each eye of a stereo pair with one chain, and a
    /// [`Memory`](super::Memory) keeps their pictures apart.
    pub fn eye(&self) -> usize {
        self.info.eye
    }

    /// Whether this is a [`screenshot`](crate::PostChain::screenshot), which should leave the effect's state as it is.
    /// A [`Memory`](super::Memory) sees to that itself.
    pub fn is_screenshot(&self) -> bool {
        self.info.purpose != Purpose::Frame
    }

    /// The display's peak over its paper white: 1 unless the output is HDR.
    pub fn headroom(&self) -> f32 {
        self.info.levels.headroom
    }

    /// How far the effect has faded in, from 0 to 1. The chain fades an effect of your own, unless it is an exposure.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// Tells later effects' passes what [`exposure`](Self::exposure) to apply.
    pub fn set_exposure(&mut self, exposure: Image) {
        self.picture.exposure = Some(exposure);
    }

    /// Draws the entry point `name`, from one of the effect's shaders, to a half-float image. Once that
    /// is dropped, a later pass may reuse its texture.
    pub fn pass(&mut self, name: &'static str, size: [u32; 2], args: Args) -> Result<Image> {
        self.pass_from(self.shaders, name, size, args)
    }

    /// As `pass`, but finds the entry point in `shaders`, so that a shared pass cannot clash with an effect's own.
    pub(crate) fn pass_from(
        &mut self,
        shaders: &[Shader],
        name: &'static str,
        size: [u32; 2],
        args: Args,
    ) -> Result<Image> {
        let size = self.checked(size)?;
        let image = self.list.pool.take(self.list.context, size, HALF_FLOAT);
        let pass = args.pass(self.list, shaders, name, &image)?;
        self.list.passes.push(pass);
        Ok(image)
    }

    /// The image that an effect keeps in `slot` from frame to frame, such as a table that it draws once. It starts as
    /// zeros, and again if its size changes. For an image that changes with time, use a [`Memory`](super::Memory).
    pub fn kept(&mut self, slot: &mut Option<Image>, size: [u32; 2]) -> Result<Image> {
        let size = self.checked(size)?;
        slot.take_if(|image| image.layer.region.size != size);
        Ok(slot.get_or_insert_with(|| self.list.pool.create(self.list.context, size, HALF_FLOAT)).clone())
    }

    /// As [`pass`](Self::pass), but to a [`kept`](Self::kept) image, which the pass must not read.
    /// If the host drops the frame, that image simply stays as it was.
    pub fn pass_to(&mut self, name: &'static str, kept: &Image, args: Args) -> Result<()> {
        let pass = args.pass(self.list, self.shaders, name, kept)?;
        if pass.reads_its_target() || !kept.can_be_drawn_to() {
            return Err(Error::shader(name, None, "a pass draws only to a kept image that it does not read"));
        }
        self.list.passes.push(pass);
        Ok(())
    }

    /// The texture that an effect keeps in `slot`. If that is empty, `texels` fills a new one.
    pub fn upload(&mut self, slot: &mut Option<Upload>, texels: impl FnOnce() -> Texels) -> Result<Image> {
        let upload = match slot {
            Some(upload) => upload,
            None => slot.insert(Upload::new(self.list.context, self.list.pool, texels())?),
        };
        if upload.is_pending() {
            self.list.uploads.push(upload.clone());
        }
        Ok(upload.image.clone())
    }

    pub(super) fn checked(&self, size: [u32; 2]) -> Result<UVec2> {
        self.list.context.check_size(size.into())?;
        Ok(UVec2::from(size).max(UVec2::ONE))
    }
}
