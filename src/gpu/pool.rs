//! The textures between passes. One goes back to the pool as soon as its [`Image`] is dropped, so
//! a later pass of the same frame can draw to it.

use std::sync::Arc;

use glam::UVec2;

use super::{Context, Format, Layer};
use crate::wgpu::TextureUsages;

/// A texture is freed after this many frames without use: long enough to outlast a pulsing effect.
const IDLE_FRAMES: u32 = 256;

/// A picture on the GPU: the scene, one of the host's layers, or the result of a pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub(crate) layer: Layer,
    /// While a clone of this lives, the pool does not give the texture out again.
    lease: Arc<()>,
    is_from_pool: bool,
}

impl From<Layer> for Image {
    fn from(layer: Layer) -> Self {
        Self { layer, lease: Arc::default(), is_from_pool: false }
    }
}

impl Image {
    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.layer.region.size.into()
    }

    /// Whether it holds sRGB codes that a shader must decode. The prelude's `load` and `sample` do.
    pub fn is_encoded(&self) -> bool {
        self.layer.format.shader_converts()
    }

    pub(crate) fn has_pixels(&self) -> bool {
        self.layer.region.size.min_element() > 0
    }

    /// Whether a pass may draw to it: it is neither the host's nor an upload.
    pub(crate) fn can_be_drawn_to(&self) -> bool {
        self.is_from_pool && self.is_reusable()
    }

    /// An upload cannot be drawn to, so it is of no use once it is dropped.
    fn is_reusable(&self) -> bool {
        self.layer.region.view.texture().usage().contains(TextureUsages::RENDER_ATTACHMENT)
    }

    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.lease) > 1
    }
}

#[derive(Debug, Default)]
pub(crate) struct Pool(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    image: Image,
    /// 0 from when it is taken until the end of that frame.
    idle_frames: u32,
}

impl Pool {
    /// An image that nobody holds. It has whatever was last drawn to it.
    pub fn take(&mut self, context: &Context, size: UVec2, format: Format) -> Image {
        self.take_idle_for(0, context, size, format)
    }

    /// The same, and no pass of this frame has drawn to it yet.
    pub fn take_untouched(&mut self, context: &Context, size: UVec2, format: Format) -> Image {
        self.take_idle_for(1, context, size, format)
    }

    fn take_idle_for(&mut self, frames: u32, context: &Context, size: UVec2, format: Format) -> Image {
        for Entry { image, idle_frames } in &mut self.0 {
            let fits = image.layer.region.size == size && image.layer.format == format;
            if fits && *idle_frames >= frames && image.is_reusable() && !image.is_in_use() {
                *idle_frames = 0;
                return image.clone();
            }
        }
        self.create(context, size, format)
    }

    /// A new image, which is all zeros.
    pub fn create(&mut self, context: &Context, size: UVec2, format: Format) -> Image {
        let view = context.texture(size.extend(1), format.view, TextureUsages::RENDER_ATTACHMENT);
        self.adopt(Layer::new(&view, format))
    }

    /// Counts a new texture among the pool's.
    pub fn adopt(&mut self, layer: Layer) -> Image {
        let image = Image { is_from_pool: true, ..Image::from(layer) };
        self.0.push(Entry { image: image.clone(), idle_frames: 0 });
        image
    }

    /// Frees at the end of this frame whatever it does not use. After a resize, old sizes are waste.
    pub fn expire(&mut self) {
        for entry in &mut self.0 {
            entry.idle_frames = IDLE_FRAMES;
        }
    }

    pub fn end_frame(&mut self) {
        self.0.retain_mut(|Entry { image, idle_frames }| {
            *idle_frames = if image.is_in_use() { 0 } else { *idle_frames + 1 };
            image.is_in_use() || (image.is_reusable() && *idle_frames <= IDLE_FRAMES)
        });
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|entry| super::texture_bytes(&entry.image.layer.region.view)).sum()
    }
}
