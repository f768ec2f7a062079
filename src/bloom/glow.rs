//! A bloom's result before its composite.

use crate::wgpu::TextureView;

/// The glow alone, for a host's own final shader.
///
/// ```wgsl
/// let color = scene + gain * textureSample(view, linear_clamp, uv * uv_scale).rgb;
/// ```
///
/// That is [`Composite::Add`](crate::Composite::Add). The rest of the composite (conserving, lens dirt, alpha, and radii
/// under a texel) is then the host's to do. For `Composite::Screen`, multiply the glow by `1 - brightest(scene)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glow {
    /// `G` of [`Bloom`](crate::Bloom)'s formula, in `Rgba16Float` with an alpha of 0. Sample it bilinearly, clamped to the edge.
    /// The view changes with the size and the parameters, so compare it before reusing a bind group.
    pub view: TextureView,
    /// From the frame's UV to the view's, which has a margin on the right and at the bottom.
    pub uv_scale: [f32; 2],
    /// `strength · tint`
    pub gain: [f32; 3],
}
