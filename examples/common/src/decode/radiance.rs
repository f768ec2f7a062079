//! Radiance `.hdr`.

use anyhow::{Result, anyhow};
use glam::Vec3;
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder};
use wgpu_bloom::wgpu;

use super::{blank, check_size, flatten};
use crate::Picture;

pub fn decode(bytes: &[u8], limits: &wgpu::Limits) -> Result<Picture> {
    let decoder = HdrDecoder::new_nonstrict(bytes).map_err(|error| {
        // The message may quote a file that is not text.
        let cause = error.to_string().replace(char::is_control, "?");
        anyhow!("it is not a PNG, JPEG or OpenEXR image, nor a readable Radiance one ({cause})")
    })?;
    let size = decoder.dimensions().into();
    check_size(size, limits)?;
    let mut picture = blank(size)?;
    let image = DynamicImage::from_decoder(decoder).map_err(flatten)?.into_rgb32f();
    for (pixel, color) in picture.pixels.iter_mut().zip(image.pixels()) {
        *pixel = Vec3::from(color.0).extend(1.0);
    }
    Ok(picture)
}
