//! Images to and from files.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail};
use common::{Picture, Range};
use image::{DynamicImage, ImageFormat, Rgba, Rgba32FImage};
use wgpu_bloom::wgpu;

pub fn load(path: &Path, limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    let read = || common::decode(&std::fs::read(path)?, limits);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// What a file of this name would hold.
pub fn range_of(path: &Path) -> Result<Range> {
    match ImageFormat::from_path(path) {
        Ok(ImageFormat::Png) => Ok(Range::Display),
        Ok(ImageFormat::OpenExr) => Ok(Range::Hdr),
        _ => bail!("cannot write {}: the output must end in .png or .exr", path.display()),
    }
}

/// An existing file is touched only once the new one is wholly encoded.
pub fn save(path: &Path, picture: &Picture) -> Result<()> {
    let image = DynamicImage::from(Rgba32FImage::from_fn(picture.width, picture.height, |x, y| {
        Rgba(picture[[x, y]].into())
    }));
    let is_opaque = picture.pixels.iter().all(|pixel| pixel.w == 1.0);
    let mut bytes = Cursor::new(Vec::new());
    match range_of(path)? {
        Range::Hdr => image.write_to(&mut bytes, ImageFormat::OpenExr),
        Range::Display if is_opaque => image.into_rgb8().write_to(&mut bytes, ImageFormat::Png),
        Range::Display => image.into_rgba8().write_to(&mut bytes, ImageFormat::Png),
    }?;
    std::fs::write(path, bytes.into_inner()).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}
