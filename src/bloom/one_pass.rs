//! The one-pass ring: the 17 taps straight from the picture, with no prefilter. `one_pass.wgsl` draws it.

use glam::{Vec2, Vec3};

use super::{Bloom, Blurred, Prefilter, ring};
use crate::effect::{Args, Frame, Light, Shader, shader};
use crate::error::Result;

/// Any wider, and a tap's position loses its fraction.
const WIDEST: f32 = 65536.0;

pub(super) fn shader() -> Shader {
    shader!("bloom/one_pass")
}

pub(super) fn draw(frame: &mut Frame<'_, '_>, bloom: &Bloom, light: &Light) -> Result<Blurred> {
    let size = light.image.size();
    // Averaging codes is close enough for 8 bits, but not for a float, where a light may be any brightness.
    let is_encoded_float = light.image.is_encoded() && light.image.layer.format.codes().is_none();
    let must_copy = is_encoded_float || !frame.can_filter(&light.image);
    let Light { image, exposure } = if must_copy { Prefilter::copy(frame, light)? } else { light.clone() };
    let args = Args::new().image("source", &image).image("exposure", &exposure);

    let radius = bloom.radius_on(&light.image, frame).min(Vec2::splat(WIDEST));
    let taps = ring::taps().flat_map(|tap| (radius * tap.offset).extend(tap.weight).to_array());
    let args = bloom.to_threshold().add_to(args).value("taps", &taps.collect::<Vec<_>>()[..]);
    let image = frame.pass_from(&[shader()], "ring_one_pass", size, args.reads(ring::TAPS as u32))?;
    Ok(Blurred { image, uv_scale: [1.0; 2], unspread: Vec3::ZERO })
}
