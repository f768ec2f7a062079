//! The arguments of `neighbours.wgsl`, which anti-aliasing and sharpening share.

use crate::effect::{Args, Frame};

/// The pixel itself, and the four beside it.
const READS: u32 = 5;

pub(super) fn args(frame: &Frame<'_, '_>) -> Args {
    let picture = frame.picture();
    (Args::new().image("picture", &picture).reads(READS).rare_options(picture.is_encoded()))
        .value("pixel_size", picture.size().map(|side| 1.0 / side as f32))
        .value("is_encoded", u32::from(picture.is_encoded()))
        .value("alpha_weight", f32::from(frame.info.is_transparent))
}
