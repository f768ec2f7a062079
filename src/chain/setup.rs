//! What a frame starts from and ends in, as plain data. It holds no texture, so `compile` can make one too.

use glam::UVec2;

use super::formats::Formats;
use super::plan::{Route, Scale, Scene, Size};
use super::step::forms_of;
use super::{Options, PostChain};
use crate::effect::{CameraMotion, FrameInfo, Scaling};
use crate::gpu::{HdrDisplay, Place, Target, Transparency};

/// The ways into a host's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    Render,
    InPlace,
    HostPass,
}

/// The shapes of the host's views.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shapes {
    pub scene: Place,
    /// The size that is drawn, bars and all. `None` if the host has not told.
    pub viewport: Option<UVec2>,
}

impl Default for Shapes {
    /// What `compile` expects before the first frame: a scene of a usual size, which is not scaled.
    fn default() -> Self {
        let size = UVec2::new(1920, 1080);
        Self { scene: Place::whole(size), viewport: Some(size) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Setup {
    pub formats: Formats,
    pub options: Options,
    pub info: FrameInfo,
    /// As in [`Shapes`].
    pub viewport: Option<UVec2>,
    /// The picture's top left corner in the viewport.
    pub corner: UVec2,
}

impl PostChain {
    pub(super) fn formats(&self, way: Way, transparency: Transparency) -> Formats {
        let output = match way {
            Way::Render => self.output.format.into(),
            Way::InPlace => self.scene.into(),
            Way::HostPass => self.output,
        };
        Formats {
            scene: self.scene,
            output: Target { transparency, ..output },
            is_in_place: way == Way::InPlace,
            has_lanczos: self.options.scaling == Scaling::Lanczos,
        }
    }

    /// The setup of a frame in which the clock runs and the camera moves. A real frame then says otherwise if it must.
    pub(super) fn setup(&self, formats: Formats, Shapes { scene, viewport }: Shapes) -> Setup {
        let viewport = if formats.is_in_place { Some(scene.size) } else { viewport };
        let placement = self.options.fit.place(scene.size.into(), viewport.unwrap_or(scene.size).into());
        let info = FrameInfo {
            scene_size: scene.size,
            scene_place: scene,
            scene_format: self.scene,
            output_size: placement.size.into(),
            time: Some(0.0),
            levels: HdrDisplay::levels(self.options.display, formats.output.format),
            quality: self.options.quality,
            is_transparent: !formats.is_opaque(),
            eye: 0,
            camera_motion: CameraMotion::Moved,
            moment: self.renderer.eyes.moment,
            purpose: self.renderer.purpose,
        };
        Setup { formats, options: self.options, info, viewport, corner: placement.origin.into() }
    }

    /// The declared transparency, raised if an effect needs alpha to cover its glow.
    pub(super) fn transparency(&self) -> Transparency {
        let mut shown = forms_of(&self.slots).filter(|placed| self.amounts.shows(placed));
        self.transparency_if(shown.any(|placed| placed.form.inner.covers_glow()))
    }

    pub(super) fn transparency_if(&self, covers_glow: bool) -> Transparency {
        match self.output.transparency {
            Transparency::Opaque if covers_glow => Transparency::Premultiplied,
            Transparency::Masked if covers_glow => Transparency::Straight,
            declared => declared,
        }
    }
}

impl Setup {
    pub fn route(&self) -> Route {
        let FrameInfo { scene_size, output_size, scene_place, scene_format, .. } = self.info;
        let scene = match scene_format.is_eight_bit() {
            true if scene_place.is_whole() && !scene_format.shader_converts() => Scene::TappableEightBits,
            true => Scene::EightBits,
            false if self.formats.is_brighter_than_half_floats() => Scene::Brighter,
            false => Scene::HalfFloats,
        };
        let scale = match (self.viewport, self.options.scaling) {
            (None, Scaling::Linear) => Scale::Unknown,
            (None, _) => Scale::Box,
            _ if scene_size == output_size => Scale::None,
            (_, Scaling::Lanczos) if scene_size.cmple(output_size).all() => Scale::Lanczos,
            _ => Scale::Box,
        };
        Route {
            scene,
            scale,
            scales_first: self.options.scales_first,
            ends_in_eight_bits: self.formats.ends_in_eight_bits(),
        }
    }

    /// The pixels of a draw, without any bars.
    pub fn pixels(&self, size: Size) -> UVec2 {
        if size == Size::Scene { self.info.scene_size } else { self.info.output_size }
    }

    pub fn has_bars(&self) -> bool {
        self.viewport.is_some_and(|viewport| viewport != self.info.output_size)
    }
}
