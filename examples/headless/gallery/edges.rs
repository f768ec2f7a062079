//! The villa's arches, enlarged, with and without the effects that clean their edges.

use anyhow::Result;
use common::Picture;
use common::scenes::FORMAT;
use wgpu_bloom::*;

use crate::studio::{HD, Studio};

const TWO_THIRDS: [u32; 2] = [854, 480];
/// Seconds into the walk.
const TIME: f32 = 3.4;
const CROP_CORNER: [u32; 2] = [520, 200];
const CROP_SIZE: [u32; 2] = [176, 100];
const ZOOM: u32 = 4;

pub fn run(studio: &Studio) -> Result<()> {
    let smoothed = cinema_with([AntiAlias::default().into()]);
    let sharpened = cinema_with([AntiAlias::default().into(), Sharpen::default().into()]);
    let cells = [
        ("edges-plain", "one sample", HD, Look::cinema(), Scaling::Linear),
        ("edges-smoothed", "anti-alias", HD, smoothed.clone(), Scaling::Linear),
        ("edges-linear", "two thirds, linear", TWO_THIRDS, smoothed, Scaling::Linear),
        ("edges-lanczos", "two thirds, sharpen, lanczos", TWO_THIRDS, sharpened, Scaling::Lanczos),
    ];
    let cells = cells.map(|(name, caption, size, look, scaling)| {
        let mut post = studio.with_look(&look);
        post.set_scaling(scaling);
        let whole = studio.shoot(post, &studio.villa_with_one_sample(TIME, size), HD, "")?;
        studio.save(name, &whole)?;
        enlarged(studio, &whole.crop(CROP_CORNER, CROP_SIZE), caption)
    });
    studio.sheet("edges", 2, cells)
}

/// These effects go directly after the curve.
fn cinema_with(effects: impl IntoIterator<Item = AnyEffect>) -> Look {
    let mut look = Look::cinema();
    let after_curve = look.effects.iter().take_while(|effect| effect.kind() != "tone-map").count() + 1;
    look.effects.splice(after_curve..after_curve, effects);
    look
}

fn enlarged(studio: &Studio, codes: &Picture, caption: &str) -> Result<Picture> {
    let light = codes.map(|pixel| pixel.map(common::srgb_decode));
    let mut post = studio.chain();
    post.set_scaling(Scaling::Nearest);
    post.set_dither(false);
    studio.shoot(post, &studio.gpu.upload(&light, FORMAT), CROP_SIZE.map(|side| side * ZOOM), caption)
}
