//! What an effect can know of a frame before any pass is listed.

use super::{FrameInfo, HostTexture};
use crate::gpu::Image;

/// The frame, as an effect sees it in [`is_idle`](super::Effect::is_idle) and [`choices`](super::Effect::choices).
#[derive(Clone, Copy, Debug)]
pub struct Conditions<'a> {
    pub(crate) info: &'a FrameInfo,
    pub(crate) textures: &'a [HostTexture],
}

impl Conditions<'_> {
    /// As [`Frame::time`](super::Frame::time).
    pub fn time(self) -> Option<f64> {
        self.info.time
    }

    /// As [`Frame::headroom`](super::Frame::headroom).
    pub fn headroom(self) -> f32 {
        self.info.levels.headroom
    }

    /// As [`Frame::texture`](super::Frame::texture).
    pub fn texture(self, name: &str) -> Option<Image> {
        self.textures.iter().find(|texture| texture.name == name).map(|texture| texture.layer.clone().into())
    }
}
