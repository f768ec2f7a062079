//! What a frame costs, for the host's profiler.

use crate::wgpu;

/// The work in the last frame that was recorded, and the memory held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The render passes, in order. A `composite` in the host's own pass is not among them.
    pub passes: Vec<PassCost>,
    /// The bytes of texture held, including the one from `scene_view`.
    pub texture_bytes: u64,
}

/// One render pass of a [`Cost`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassCost {
    /// The pass's label, as graphics debuggers show it.
    pub label: &'static str,
    /// The pixels drawn.
    pub size: [u32; 2],
    /// Texture reads; a bilinear tap counts as one.
    pub reads: u64,
    /// Bytes read and written, if each texel crosses the bus once, and a read fetches at most 128 bytes.
    pub bytes: u64,
}

/// Where to write GPU timestamps. The device needs `Features::TIMESTAMP_QUERY`.
///
/// Pass `i` of [`Cost::passes`] writes its start to query `first + 2i` and its end to the next.
/// Resolving them is the host's job. On Metal, do that in a later submission, or they may be 0. 128 queries are enough for any one bloom.
#[derive(Clone, Debug)]
pub struct Timestamps {
    /// A query set of type `Timestamp`.
    pub query_set: wgpu::QuerySet,
    /// The first query to write.
    pub first: u32,
}

impl Timestamps {
    pub(super) fn of_pass(&self, index: u32) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.query_set,
            beginning_of_pass_write_index: Some(self.first + 2 * index),
            end_of_pass_write_index: Some(self.first + 2 * index + 1),
        }
    }
}

pub(crate) fn texture_bytes(view: &wgpu::TextureView) -> u64 {
    let texture = view.texture();
    texture.format().theoretical_memory_footprint(texture.size()) * u64::from(texture.sample_count())
}
