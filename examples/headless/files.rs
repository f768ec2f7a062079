//! Images to and from files.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use common::Picture;
use glam::Vec4;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgba, Rgba32FImage};
use wgpu_bloom::wgpu;

/// What a file's numbers mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    /// PNG and JPEG: sRGB codes from 0 to 1, with straight alpha.
    Display,
    /// OpenEXR and Radiance: linear light, with premultiplied alpha.
    Hdr,
}

/// The format comes from the file's contents, whatever its name says.
pub fn load(path: &Path, limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    let read = || {
        let bytes = std::fs::read(path)?;
        let mut reader = ImageReader::new(Cursor::new(&bytes)).with_guessed_format()?;
        let range = match reader.format() {
            Some(ImageFormat::Png | ImageFormat::Jpeg) => Range::Display,
            Some(ImageFormat::OpenExr | ImageFormat::Hdr) => Range::Hdr,
            _ => bail!("it is not a PNG, JPEG, Radiance or OpenEXR image"),
        };
        if reader.format() == Some(ImageFormat::Jpeg) {
            // The decoder would fill the missing part with grey.
            let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
            ensure!(last([0xFF, 0xD9]) > last([0xFF, 0xDA]), "the JPEG is cut short");
        }
        reader.no_limits();
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let (side, pixels) = (limits.max_texture_dimension_2d, limits.max_buffer_size / 32);
        ensure!(
            width.max(height) <= side,
            "{width}×{height} is past this device's texture limit of {side} pixels a side"
        );
        ensure!(
            u64::from(width) * u64::from(height) <= pixels,
            "{width}×{height} is past this device's limit of {pixels} pixels"
        );

        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        let image = image.into_rgba32f();
        Ok((Picture::from_fn([image.width(), image.height()], |x, y| image[(x, y)].0.into()), range))
    };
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
    let is_opaque = picture.pixels.iter().all(|pixel: &Vec4| pixel.w == 1.0);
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
