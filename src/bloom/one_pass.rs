//! The one-pass ring: the 17 taps straight from the picture, with no prefilter. `one_pass.wgsl` draws it.

use glam::{Vec2, Vec3};

use super::{Bloom, Blurred, Prefilter, ring};
use crate::effect::{Args, Frame, Light, Shader, shader};
use crate::error::Result;

/// In pixels. Any wider, and an `f32` is too coarse to place a tap between two pixels.
const MAX_RADIUS: f32 = 65536.0;

pub(super) fn shader() -> Shader {
    shader!("bloom/one_pass")
}

pub(super) fn draw(frame: &mut Frame<'_, '_>, bloom: &Bloom, light: &Light) -> Result<Blurred> {
    let size = light.image.size();
    // A tap of an sRGB-encoded image blends before the shader decodes. That is close enough for 8 bits, but
    // not for a float format, where a light may be any brightness.
    let is_encoded_float = light.image.is_encoded() && light.image.layer.format.codes().is_none();
    let must_copy = is_encoded_float || !frame.can_filter(&light.image);
    let Light { image, exposure } = if must_copy { Prefilter::copy(frame, light)? } else { light.clone() };
    let args = Args::new().image("source", &image).image("exposure", &exposure);

    let radius = bloom.radius_in_pixels(light.image.size(), &frame.info).min(Vec2::splat(MAX_RADIUS));
    let mut args = args.inner("bright", bloom.bright_threshold().args());
    for (place, tap) in ring::taps().enumerate() {
        let members =
            Args::new().value("offset", (radius * tap.offset).to_array()).value("weight", tap.weight);
        args = args.inner(&format!("taps[{place}]"), members);
    }
    let image = frame.pass_from(&[shader()], "ring_one_pass", size, args.reads(ring::TAPS as u32))?;
    Ok(Blurred { image, uv_scale: [1.0; 2], unspread: Vec3::ZERO })
}
