//! A lookup table that is stored as an image.

use std::io::Cursor;

use anyhow::Result;
use image::{ImageFormat, ImageReader};
use wgpu_bloom::{Lut, wgpu};

use super::{decode, flatten};

/// A table's pixels are its own numbers, so no colour profile or sRGB curve is applied to them.
pub fn decode_table(bytes: &[u8]) -> Result<Lut> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    if let Some(ImageFormat::Png | ImageFormat::Jpeg) = reader.format() {
        let image = reader.decode().map_err(flatten)?.into_rgb32f();
        return Ok(Lut::from_image(image.dimensions().into(), bytemuck::cast_slice(&image))?);
    }
    let limits = wgpu::Limits { max_texture_dimension_2d: 65_536, ..Default::default() };
    let (picture, _) = decode(bytes, &limits)?;
    let pixels: Vec<_> = picture.pixels.iter().map(|pixel| pixel.truncate().to_array()).collect();
    Ok(Lut::from_image(picture.size(), &pixels)?)
}
