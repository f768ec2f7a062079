//! `Composite::Screen`. `screen.wgsl` holds the glow back and fits it under 1, at the glow's small size.

use glam::{UVec2, Vec2, Vec3};

use super::{Bloom, Blurred, Kernel, one_pass};
use crate::effect::{Args, Frame, Light, Shader, shader};
use crate::error::Result;

/// Of the wide blur, as a share of the picture's height.
const SIGMA: f32 = 0.13;
/// The wide blur is also at least this many times the glow's radius. If it fell off faster than the glow does, it would
/// hold the glow back most at the light itself, and leave a dark disc there.
const LEAST_RADII: f32 = 4.0;

pub(super) fn shader() -> Shader {
    shader!("bloom/screen")
}

/// The glow as it is screened, with the bloom's gain already in it.
pub(super) fn draw(frame: &mut Frame<'_, '_>, bloom: &Bloom, light: &Light) -> Result<Blurred> {
    let radius = bloom.radius_in_pixels(light.image.size(), &frame.info);
    let sigma = (SIGMA * light.image.size()[1] as f32).max(LEAST_RADII * radius.y);
    let prefilter = bloom.choose_prefilter(radius);
    let bright = prefilter.draw(frame, light, bloom.bright_threshold())?;
    let pyramid = prefilter.pyramid(light.image.size());
    let (surroundings, levels) = pyramid.blur_coarsely(frame, bright, sigma)?;
    let Blurred { image, uv_scale, .. } = match bloom.kernel {
        Kernel::RingOnePass => one_pass::draw(frame, bloom, light)?,
        _ => bloom.blur(frame, light, levels, pyramid)?,
    };

    let picture_in_texels = UVec2::from(image.size()).as_vec2() * Vec2::from(uv_scale);
    let args = (Args::new().image("glow", &image).image("surroundings", &surroundings.image))
        .value("gain", bloom.gain().to_array())
        .value("to_surroundings", (Vec2::from(surroundings.uv_scale) / picture_in_texels).to_array());
    let image = frame.pass_from(&[shader()], "screen", image.size(), args)?;
    // Light that was left unspread would not be held back, so a very narrow glow stays as the pyramid drew it.
    Ok(Blurred { image, uv_scale, unspread: Vec3::ZERO })
}
