//! The dirty lens. It is the host's texture and no part of a look, so it can be saved as a PNG.

use anyhow::Result;
use common::Gpu;
use wgpu_bloom::Layer;
use wgpu_bloom::wgpu::TextureFormat;

pub const FILE: &str = "lens-dirt.png";

/// The texture and the file hold the same bytes, so that they give the same picture.
fn pixels() -> ([u32; 2], Vec<u8>) {
    let dirt = common::scenes::lens_dirt();
    let channels = dirt.pixels.iter().flat_map(|pixel| pixel.to_array());
    (dirt.size(), channels.map(|light| (255.0 * common::srgb_encode(light)).round() as u8).collect())
}

pub fn layer(gpu: &Gpu) -> Layer {
    let ((size, bytes), format) = (pixels(), TextureFormat::Rgba8UnormSrgb);
    Layer::new(&gpu.upload_bytes(size, format, &bytes), format)
}

pub fn png() -> Result<Vec<u8>> {
    let (([width, height], bytes), mut file) = (pixels(), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    writer.finish()?;
    Ok(file)
}
