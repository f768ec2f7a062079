//! The arguments of `neighbours.wgsl`, which anti-aliasing and sharpening share.

use crate::effect::{Args, Frame};

/// The four pixels beside the one that the draw itself reads.
const READS: u32 = 4;

pub(super) fn args(frame: &Frame<'_, '_>) -> Args {
    let picture = frame.picture();
    Args::new()
        .image("picture", &picture)
        .reads(READS)
        .value("pixel_size", picture.size().map(|side| 1.0 / side as f32))
}
