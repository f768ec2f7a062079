//! A frame as a list of draws. Nothing is recorded until the list is whole, so a call that fails
//! leaves the host's encoder as it was.

use glam::{UVec2, Vec3};

use super::{Context, Format, Layer, Region, Scaling};
use crate::wgpu::{self, TextureView};

/// The textures that a draw reads, in binding order from 4.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bindings {
    /// Read through the bilinear sampler. The others are read texel by texel.
    pub filtered: Option<TextureView>,
    pub source: Option<TextureView>,
    pub selective: Option<TextureView>,
    pub dirt: Option<TextureView>,
}

impl Bindings {
    pub fn slots(&self) -> [Option<&TextureView>; 4] {
        [&self.filtered, &self.source, &self.selective, &self.dirt].map(Option::as_ref)
    }
}

/// What becomes of the target's old contents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Load {
    Replace,
    /// They are scaled by this and added. The pipeline must blend.
    Keep(Vec3),
}

/// One full-screen triangle.
#[derive(Debug)]
pub(crate) struct Draw {
    pub label: &'static str,
    pub pipeline: wgpu::RenderPipeline,
    /// Offsets from [`Frame::uniform`], for bindings 0 to 2.
    pub uniforms: [u32; 3],
    pub bindings: Bindings,
    /// `None` is the host's own pass.
    pub target: Option<Region>,
    pub load: Load,
    pub reads_per_pixel: u32,
}

pub(crate) struct Frame<'a> {
    pub context: &'a Context,
    pub scaling: Scaling,
    pub draws: Vec<Draw>,
    pub(super) uniforms: Vec<u8>,
    /// Last frame's scratch textures. Those that this frame does not take are freed.
    pub(super) spare: Vec<TextureView>,
    pub(super) scratch: Vec<TextureView>,
    pub(super) alignment: usize,
}

impl Frame<'_> {
    /// Queues `value` for upload, and returns its offset.
    pub fn uniform<T: bytemuck::NoUninit>(&mut self, value: &[T]) -> u32 {
        let offset = self.uniforms.len().next_multiple_of(self.alignment);
        self.uniforms.resize(offset, 0);
        self.uniforms.extend_from_slice(bytemuck::cast_slice(value));
        offset as u32
    }

    /// A texture to draw `source` into. Two of a kind take turns, however many passes there are.
    pub fn scratch(&mut self, size: UVec2, format: Format, source: &Layer) -> Layer {
        let fits = |view: &TextureView| {
            *view != source.region.view
                && Region::from(view).size == size
                && view.texture().format() == format.view
        };
        if let Some(view) = self.scratch.iter().find(|view| fits(view)) {
            return Layer::new(view, format);
        }
        let view = match self.spare.iter().position(fits) {
            Some(index) => self.spare.remove(index),
            None => self.context.texture("wgpu-bloom scratch", size, format),
        };
        self.scratch.push(view.clone());
        Layer::new(&view, format)
    }
}
