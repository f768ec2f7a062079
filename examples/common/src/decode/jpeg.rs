//! JPEG, with its ICC profile.

use anyhow::{Context, Result, anyhow};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer};
use moxcms::DataColorSpace;
use wgpu_bloom::wgpu;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::color::{self, Encoding};
use super::{Range, check_size};
use crate::Picture;

pub fn decode(bytes: &[u8], limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    // Stray bytes between the headers do no harm, so only the pixels are read strictly.
    let options =
        DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(explain)?;
    let info = decoder.info().context("the JPEG has no header")?;
    let [width, height] = [info.width, info.height].map(u32::from);
    check_size([width, height], limits)?;

    let profile = decoder.icc_profile().map(|icc| color::read_icc(&icc)).transpose()?;
    let is_for_inks = profile.as_ref().is_some_and(|profile| profile.color_space == DataColorSpace::Cmyk);
    let (output, channels) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (ColorSpace::Luma, DataColorSpace::Gray),
        Some(ColorSpace::CMYK | ColorSpace::YCCK) if is_for_inks => (ColorSpace::CMYK, DataColorSpace::Cmyk),
        _ => (ColorSpace::RGB, DataColorSpace::Rgb),
    };
    let encoding = profile.map_or(Ok(Encoding::Srgb), |profile| Encoding::new(&profile, channels))?;
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));

    // A lenient decoder, such as `image`'s, fills a missing part with grey.
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(output));
    let mut codes = decoder.decode().map_err(explain)?;
    let image = match output {
        ColorSpace::Luma => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageLuma8),
        ColorSpace::CMYK => {
            // A JPEG stores no ink as 255.
            codes.iter_mut().for_each(|code| *code = !*code);
            ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgba8)
        }
        _ => ImageBuffer::from_raw(width, height, codes).map(DynamicImage::ImageRgb8),
    };
    let mut image = image.context("the JPEG has fewer pixels than its header says")?;
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    encoding.decode(&image)
}

fn explain(error: DecodeErrors) -> anyhow::Error {
    if error.is_recoverable_eof() {
        anyhow!("the JPEG is cut short")
    } else {
        anyhow!("the JPEG cannot be decoded: {}", error.to_string().trim())
    }
}
