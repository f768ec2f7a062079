//! What the composite can do besides adding a glow: conserve light, use a selective source, and light up
//! lens dirt. `options.wgsl` is the shader's side.

use glam::Vec3;

use super::prefilter::can_tap;
use super::{Bloom, Composite, Prefilter};
use crate::effect::{Args, Frame, Light};
use crate::error::Result;
use crate::gpu::{HALF_MAX, Image};

/// The host's textures, as `options.wgsl` calls them.
pub(super) const SELECTIVE: &str = "selective";
pub(super) const DIRT: &str = "dirt";

/// What gives the glow: the selective source if there is one, and otherwise the picture. `None` if that is empty.
pub(super) fn light(frame: &Frame<'_, '_>) -> Option<Light> {
    match frame.texture(SELECTIVE) {
        Some(image) => has_pixels(&image).then(|| Light { image, exposure: frame.scene_exposure() }),
        None => Some(frame.light()),
    }
}

/// Completes the composite's arguments. `unspread` is as in `Blurred`.
pub(super) fn add_to(
    args: Args,
    bloom: &Bloom,
    frame: &mut Frame<'_, '_>,
    light: &Light,
    unspread: Vec3,
) -> Result<Args> {
    let (gain, scene) = (bloom.gain(), frame.picture().layer.format);
    let conserves = bloom.composite == Composite::Conserve;
    let taken = if conserves { gain } else { Vec3::ZERO };

    // The composite must often find each pixel's own bright part again, but not if that is the whole pixel.
    let is_selective = frame.texture(SELECTIVE).is_some();
    let whole_pixel_glows =
        !is_selective && bloom.to_threshold().passes_everything() && scene.brightest() <= HALF_MAX;
    let needs_bright_part = unspread != Vec3::ZERO || (conserves && !whole_pixel_glows);
    let selective = (is_selective && needs_bright_part).then(|| to_tap(frame, light.clone())).transpose()?;
    let (selective, exposure) = selective.map(|light| (light.image, light.exposure)).unzip();

    let dirt = frame.texture(DIRT).filter(|dirt| bloom.dirt_amount != 0.0 && has_pixels(dirt));
    let dirt_is_grey = dirt.as_ref().is_some_and(|dirt| dirt.layer.format.view.components() == 1);
    let dirt =
        dirt.map(|image| to_tap(frame, Light { image, exposure: None })).transpose()?.map(|dirt| dirt.image);
    let uses_options = needs_bright_part || dirt.is_some();

    // Hardware blending takes no negative light, and must not be able to overflow a float.
    let cannot_overflow = if conserves { gain.max_element() <= 1.0 } else { scene.codes().is_some() };
    let can_blend = cannot_overflow && gain.min_element() >= 0.0;

    let reads = 1 + u32::from(selective.is_some()) + u32::from(dirt.is_some());
    let args = (bloom.to_threshold().add_to(args).reads(reads))
        .image("exposure", &exposure.flatten())
        .image(SELECTIVE, &selective)
        .image(DIRT, &dirt)
        .value("taken", taken.to_array())
        .value("options.are_used", u32::from(uses_options))
        .value("options.unspread", unspread.to_array())
        .value("options.has_selective", u32::from(selective.is_some()))
        .value("options.dirt_amount", if dirt.is_some() { bloom.dirt_amount } else { 0.0 })
        .value("options.dirt_is_grey", u32::from(dirt_is_grey));
    Ok(args.rare_options(uses_options).blendable(can_blend.then(|| (1.0 - taken).to_array())))
}

/// The composite reads each of the host's textures with one tap. A texture that does not allow this is copied.
fn to_tap(frame: &mut Frame<'_, '_>, light: Light) -> Result<Light> {
    if can_tap(frame, &light.image) { Ok(light) } else { Prefilter::copy(frame, &light) }
}

fn has_pixels(image: &Image) -> bool {
    !image.size().contains(&0)
}
