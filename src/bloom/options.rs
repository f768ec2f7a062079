//! What the composite can do besides adding a glow: conserve light, screen, use a selective source, and
//! light up lens dirt. `options.wgsl` is the shader's side.

use glam::Vec3;

use super::{Bloom, Composite, Prefilter};
use crate::effect::{Args, Conditions, Frame, Light};
use crate::error::Result;
use crate::gpu::{HALF_MAX, Image};

/// The host's textures, as `options.wgsl` calls them.
pub(crate) const SELECTIVE: &str = "selective";
pub(crate) const DIRT: &str = "dirt";

/// What gives the glow: the selective source if there is one, and otherwise the picture.
pub(super) fn glow_source(frame: &Frame<'_, '_>) -> Light {
    match frame.texture(SELECTIVE) {
        Some(image) => Light { image, exposure: frame.scene_exposure() },
        None => frame.light(),
    }
}

/// What the composite multiplies the glow by. A screened glow has been multiplied already.
pub(super) fn composite_gain(bloom: &Bloom) -> Vec3 {
    if bloom.composite == Composite::Screen { Vec3::ONE } else { bloom.gain() }
}

/// What chooses among the composite's code. `unspread` is as in `Blurred`.
pub(super) fn choices(bloom: &Bloom, conditions: Conditions<'_>, unspread: Vec3) -> Args {
    let uses_options = needs_bright_part(bloom, conditions, unspread) || dirt(bloom, conditions).is_some();

    // When rendering in place, hardware blending can do the composite, unless the glow is negative or the sum could
    // overflow. The chain guards a plain sum itself. `Conserve` is safe while it gives back no more light than it took.
    let suits_blending = match bloom.composite {
        Composite::Add => true,
        Composite::Conserve => bloom.gain().max_element() <= 1.0,
        Composite::Screen => false,
    };
    let can_blend = suits_blending && bloom.gain().min_element() >= 0.0 && !uses_options;
    let scene_factor = can_blend.then(|| (1.0 - taken(bloom)).to_array());
    let mut choices = Args::new().flag("options.are_used", uses_options).blendable(scene_factor);
    choices.is_linear = !uses_options;
    choices
}

/// The composite's arguments, but for the glow itself.
pub(super) fn args(bloom: &Bloom, frame: &mut Frame<'_, '_>, light: &Light, unspread: Vec3) -> Result<Args> {
    let (mut selective, mut selective_exposure) = (None, None);
    if frame.texture(SELECTIVE).is_some() && needs_bright_part(bloom, frame.conditions(), unspread) {
        let Light { image, exposure } = make_tappable(frame, light.clone())?;
        (selective, selective_exposure) = (Some(image), exposure);
    }
    let dirt = dirt(bloom, frame.conditions());
    let dirt_is_grey = dirt.as_ref().is_some_and(|dirt| dirt.layer.format.view.components() == 1);
    let dirt = match dirt {
        Some(image) => Some(make_tappable(frame, Light { image, exposure: None })?.image),
        None => None,
    };

    let reads = 1 + u32::from(selective.is_some()) + u32::from(dirt.is_some());
    Ok((choices(bloom, frame.conditions(), unspread).reads(reads))
        .inner("bright", bloom.bright_threshold().args())
        .image("exposure", &selective_exposure)
        .image(SELECTIVE, &selective)
        .image(DIRT, &dirt)
        .value("taken", taken(bloom).to_array())
        .flag("screens", bloom.composite == Composite::Screen)
        .value("options.unspread", unspread.to_array())
        .flag("options.has_selective", selective.is_some())
        .value("options.dirt_amount", if dirt.is_some() { bloom.dirt_amount } else { 0.0 })
        .flag("options.dirt_is_grey", dirt_is_grey))
}

/// The share of its bright part that each pixel gives up. It cannot give more than all of it.
fn taken(bloom: &Bloom) -> Vec3 {
    if bloom.composite == Composite::Conserve { bloom.gain().min(Vec3::ONE) } else { Vec3::ZERO }
}

/// To add unspread light, the composite must work out each pixel's own bright part again. It must to
/// conserve light too, unless the bright part is simply the whole pixel.
fn needs_bright_part(bloom: &Bloom, conditions: Conditions<'_>, unspread: Vec3) -> bool {
    let whole_pixel_glows = conditions.texture(SELECTIVE).is_none()
        && bloom.bright_threshold().passes_everything()
        && conditions.info.scene_format.brightest() <= HALF_MAX;
    unspread != Vec3::ZERO || (bloom.composite == Composite::Conserve && !whole_pixel_glows)
}

fn dirt(bloom: &Bloom, conditions: Conditions<'_>) -> Option<Image> {
    conditions.texture(DIRT).filter(|dirt| bloom.dirt_amount != 0.0 && dirt.has_pixels())
}

/// The composite reads each of the host's textures with one tap. A texture that does not allow this is copied.
fn make_tappable(frame: &mut Frame<'_, '_>, light: Light) -> Result<Light> {
    if frame.can_tap(&light.image) { Ok(light) } else { Prefilter::copy(frame, &light) }
}
