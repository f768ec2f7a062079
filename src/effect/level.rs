//! What bloom's steps give to an effect that borrows them.

use crate::gpu::Image;

/// A small copy of a picture's light, from [`Bloom::draw_bright_part`](crate::Bloom::draw_bright_part) or
/// [`Bloom::draw_glow`](crate::Bloom::draw_glow).
///
/// ```wgsl
/// let light = tap(image, uv * uv_scale);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Linear light, in half floats, with an alpha of 0.
    pub image: Image,
    /// From the picture's UV to the image's, which has a margin on the right and at the bottom.
    pub uv_scale: [f32; 2],
}
