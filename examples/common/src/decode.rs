//! Image files, as people save them.

use std::io::Cursor;

use anyhow::{Result, bail, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use wgpu_bloom::wgpu;

use crate::Picture;

/// What a file's numbers mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    /// PNG and JPEG: sRGB codes from 0 to 1, with straight alpha.
    Display,
    /// OpenEXR and Radiance: linear light, with premultiplied alpha.
    Hdr,
}

/// The format comes from the bytes, whatever the file was called.
pub fn decode(bytes: &[u8], limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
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
    let mut decoder = reader.into_decoder().map_err(explain)?;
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
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    image.apply_orientation(orientation);
    let image = image.into_rgba32f();
    Ok((Picture::from_fn([image.width(), image.height()], |x, y| image[(x, y)].0.into()), range))
}

/// The library's message already holds its causes, which anyhow would print again.
fn explain(error: image::ImageError) -> anyhow::Error {
    anyhow::anyhow!("{error} (if the file is not damaged, save it again with plain R, G and B channels)")
}
