//! What the composite can do besides adding a glow: conserve light, screen, use a selective source, and
//! light up lens dirt. `options.wgsl` is the shader's side.

use glam::Vec3;

use super::{Bloom, Composite, Prefilter};
use crate::effect::{Args, Frame, Light};
use crate::error::Result;
use crate::gpu::{HALF_MAX, Image};

/// The host's textures, as `options.wgsl` calls them.
pub(crate) const SELECTIVE: &str = "selective";
pub(crate) const DIRT: &str = "dirt";

/// What gives the glow: the selective source if there is one, and otherwise the picture.
/// `None` if the selective source has no pixels.
pub(super) fn glow_source(frame: &Frame<'_, '_>) -> Option<Light> {
    match frame.texture(SELECTIVE) {
        Some(image) => has_pixels(&image).then(|| Light { image, exposure: frame.scene_exposure() }),
        None => Some(frame.light()),
    }
}

/// What the composite multiplies the glow by. A screened glow has been multiplied already.
pub(super) fn composite_gain(bloom: &Bloom) -> Vec3 {
    if bloom.composite == Composite::Screen { Vec3::ONE } else { bloom.gain() }
}

/// Completes the composite's arguments. `unspread` is as in `Blurred`.
pub(super) fn complete_args(
    args: Args,
    bloom: &Bloom,
    frame: &mut Frame<'_, '_>,
    light: &Light,
    unspread: Vec3,
) -> Result<Args> {
    let gain = bloom.gain();
    let scene_format = frame.picture().layer.format;
    let conserves = bloom.composite == Composite::Conserve;
    let screens = bloom.composite == Composite::Screen;
    // A pixel cannot give more than all of its light.
    let taken = if conserves { gain.min(Vec3::ONE) } else { Vec3::ZERO };

    // To add unspread light, the composite must work out each pixel's own bright part again. It must to
    // conserve light too, unless the bright part is simply the whole pixel.
    let is_selective = frame.texture(SELECTIVE).is_some();
    let whole_pixel_glows =
        !is_selective && bloom.bright_threshold().passes_everything() && scene_format.brightest() <= HALF_MAX;
    let needs_bright_part = unspread != Vec3::ZERO || (conserves && !whole_pixel_glows);
    let (mut selective, mut selective_exposure) = (None, None);
    if is_selective && needs_bright_part {
        let Light { image, exposure } = make_tappable(frame, light.clone())?;
        (selective, selective_exposure) = (Some(image), exposure);
    }

    let dirt = frame.texture(DIRT).filter(|dirt| bloom.dirt_amount != 0.0 && has_pixels(dirt));
    let dirt_is_grey = dirt.as_ref().is_some_and(|dirt| dirt.layer.format.view.components() == 1);
    let dirt = match dirt {
        Some(image) => Some(make_tappable(frame, Light { image, exposure: None })?.image),
        None => None,
    };
    let uses_options = needs_bright_part || dirt.is_some();

    // When rendering in place, hardware blending can do the composite. It cannot add negative light, and
    // nothing would catch a float that overflowed. An 8-bit or 10-bit target clamps, so it is safe to add to.
    let target_clamps = scene_format.codes().is_some();
    let cannot_overflow = if conserves { gain.max_element() <= 1.0 } else { target_clamps };
    let can_blend = cannot_overflow && gain.min_element() >= 0.0 && !screens;

    let reads = 1 + u32::from(selective.is_some()) + u32::from(dirt.is_some());
    let args = (args.value("bright", &bloom.bright_threshold().shader_members()[..]).reads(reads))
        .image("exposure", &selective_exposure)
        .image(SELECTIVE, &selective)
        .image(DIRT, &dirt)
        .value("taken", taken.to_array())
        .value("screens", u32::from(screens))
        .value("options.are_used", u32::from(uses_options))
        .value("options.unspread", unspread.to_array())
        .value("options.has_selective", u32::from(selective.is_some()))
        .value("options.dirt_amount", if dirt.is_some() { bloom.dirt_amount } else { 0.0 })
        .value("options.dirt_is_grey", u32::from(dirt_is_grey));
    let scene_blend_factor = can_blend.then(|| (1.0 - taken).to_array());
    Ok(args.rare_options(uses_options).blendable(scene_blend_factor))
}

/// The composite reads each of the host's textures with one tap. A texture that does not allow this is copied.
fn make_tappable(frame: &mut Frame<'_, '_>, light: Light) -> Result<Light> {
    if frame.can_tap(&light.image) { Ok(light) } else { Prefilter::copy(frame, &light) }
}

fn has_pixels(image: &Image) -> bool {
    !image.size().contains(&0)
}
