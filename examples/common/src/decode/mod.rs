//! Image files, as people save them, read into one kind of picture.

mod color;
mod jpeg;
mod openexr;
mod png;
mod radiance;
mod table;

use anyhow::{Result, anyhow, bail, ensure};
use image::ImageFormat;
use wgpu_bloom::wgpu;

pub use table::decode_table;

use crate::Picture;

/// How bright a file's light may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    /// Made for a screen, with white at 1: most PNGs and JPEGs.
    Display,
    /// Past white, so it needs a tone curve: OpenEXR, Radiance, and files tagged as PQ or HLG.
    Hdr,
}

/// Gives linear Rec. 709 light with premultiplied alpha, the right way up. A colour outside
/// Rec. 709 has a negative channel. The format comes from the bytes, whatever the file was called.
pub fn decode(bytes: &[u8], limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    without_panic(|| by_format(bytes, limits))
}

/// Each pixel's distance from the camera, in its colour channels, if the file is an OpenEXR that has them.
pub fn decode_distances(bytes: &[u8], limits: &wgpu::Limits) -> Result<Option<Picture>> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::OpenExr) => without_panic(|| openexr::decode_distances(bytes, limits)),
        _ => Ok(None),
    }
}

/// `exr` panics on some damaged DWA blocks, and `image` on some damaged Radiance runs.
fn without_panic<T>(decode: impl FnOnce() -> Result<T> + std::panic::UnwindSafe) -> Result<T> {
    std::panic::catch_unwind(decode)
        .unwrap_or_else(|_| bail!("it is damaged in a way that its decoder did not expect"))
}

fn by_format(bytes: &[u8], limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => png::decode(bytes, limits),
        Ok(ImageFormat::Jpeg) => jpeg::decode(bytes, limits),
        Ok(ImageFormat::OpenExr) => Ok((openexr::decode(bytes, limits)?, Range::Hdr)),
        // Radiance files have several signatures, or none, so only their reader can tell.
        Ok(ImageFormat::Hdr) | Err(_) => Ok((radiance::decode(bytes, limits)?, Range::Hdr)),
        Ok(_) => bail!("it is not a PNG, JPEG, Radiance or OpenEXR image"),
    }
}

/// Each reader calls this on its header, before it decodes any pixel.
fn check_size([width, height]: [u32; 2], limits: &wgpu::Limits) -> Result<()> {
    let side = limits.max_texture_dimension_2d;
    ensure!(width.min(height) > 0, "it has no pixels");
    ensure!(
        width.max(height) <= side,
        "{width}×{height} is past this device's texture limit of {side} pixels a side"
    );
    Ok(())
}

/// A picture of zeros. A size that fits a texture may still not fit a browser's memory.
fn blank([width, height]: [u32; 2]) -> Result<Picture> {
    let pixels = bytemuck::try_zeroed_vec((width as usize).saturating_mul(height as usize))
        .map_err(|()| anyhow!("there is not enough memory for {width}×{height} pixels"))?;
    Ok(Picture { width, height, pixels })
}

/// These libraries' messages already hold their causes, which anyhow would print again.
fn flatten(error: impl std::error::Error) -> anyhow::Error {
    anyhow!("{error}")
}
