//! Bloom's first two steps, for effects written outside the crate.

use super::{Bloom, Blurred, Composite, Prefilter};
use crate::effect::{Frame, Image, Level, Light, Settings};
use crate::error::Result;
use crate::gpu::{HALF_FLOAT, Layer};
use crate::wgpu::TextureDimension;

/// For [`Effect::plan`](crate::Effect::plan) in an effect of your own.
///
/// `image` is the picture, or any other image of light. `exposure` is what it has yet to be multiplied by,
/// such as [`Frame::exposure`]. Add `Bloom::default().shaders()` after your effect's own shaders, so that
/// their pipelines are built ahead with yours.
///
/// ```
/// use wgpu_bloom::effect::{Args, Frame, Level};
/// use wgpu_bloom::{Bloom, Error, Kernel};
///
/// fn plan_soft_focus(frame: &mut Frame, radius: f32) -> Result<Option<Args>, Error> {
///     let blur = Bloom { kernel: Kernel::Gaussian, radius, threshold: 0.0, ..Bloom::default() };
///     let Level { image, uv_scale, .. } = blur.draw_glow(frame, &frame.picture(), None)?;
///     Ok(Some(Args::new().image("soft", &image).value("soft_scale", uv_scale)))
/// }
/// ```
impl Bloom {
    /// Draws `B` of the formula at half size: what passes this bloom's `threshold`, `knee`, `limit` and `metric`.
    pub fn draw_bright_part(
        &self,
        frame: &mut Frame<'_, '_>,
        image: &Image,
        exposure: Option<&Image>,
    ) -> Result<Level> {
        let light = to_light(frame, image, exposure);
        let uv_scale = Prefilter::HALF.pyramid(light.image.size()).uv_scale();
        Ok(Level {
            image: Prefilter::HALF.draw(frame, &light, self.sanitized().bright_threshold())?,
            uv_scale,
        })
    }

    /// Draws `G` of the formula: that bright part, blurred by this bloom's kernel. With a threshold of 0 it
    /// is a plain blur, of any width from about a pixel up. `strength` and `tint` are not applied.
    pub fn draw_glow(
        &self,
        frame: &mut Frame<'_, '_>,
        image: &Image,
        exposure: Option<&Image>,
    ) -> Result<Level> {
        let light = to_light(frame, image, exposure);
        let blur_only = Self { composite: Composite::Add, ..self.sanitized() };
        let Blurred { image, uv_scale, .. } = blur_only.blur_bright_part(frame, &light)?;
        Ok(Level { image, uv_scale })
    }
}

/// Pairs an image with its exposure. An empty rectangle gives no light, so one black texel stands in for it.
fn to_light(frame: &Frame<'_, '_>, image: &Image, exposure: Option<&Image>) -> Light {
    let black = || Layer::new(frame.list.context.blank(TextureDimension::D2), HALF_FLOAT).into();
    Light { image: if image.has_pixels() { image.clone() } else { black() }, exposure: exposure.cloned() }
}
