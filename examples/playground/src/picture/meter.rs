//! Finds the brightest light of a scene that exists only on the GPU.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use common::Gpu;
use common::scenes::FORMAT;
use wgpu_bloom::wgpu::{self, BufferUsages, TextureFormat, TextureView};
use wgpu_bloom::{Custom, Encoding, Format, PostChain};

/// WebGL2 is sure to read back only bytes. So each holds eighths of a stop, with white at 128.
const WGSL: &str = "fn effect(uv: vec2f) -> vec4f {
    let c = input(uv);
    return vec4f((128.0 + 8.0 * log2(max(max(c.r, c.g), max(c.b, 1e-5)))) / 255.0);
}";

/// Fills `peak` once the GPU has got that far.
pub fn measure(gpu: &Gpu, scene: &TextureView, peak: Arc<OnceLock<f32>>) -> Result<()> {
    let (size, view) = (scene.texture().size(), TextureFormat::Rgba8Unorm);
    let mut post = PostChain::new(&gpu.device, FORMAT, Format { view, encoding: Encoding::Linear })?;
    post.add(Custom::new("meter", WGSL)?);
    post.set_dither(false);

    let codes = gpu.target([size.width, size.height], view);
    let row = (4 * size.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.buffer(u64::from(row * size.height), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    gpu.submit(|encoder| {
        post.render(encoder, scene, &codes)?;
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(codes.texture().as_image_copy(), destination, size);
        anyhow::Ok(())
    })?;
    buffer.clone().map_async(wgpu::MapMode::Read, .., move |mapped| {
        let bytes = mapped.ok().and_then(|()| buffer.get_mapped_range(..).ok());
        let code = bytes.and_then(|bytes| bytes.iter().step_by(4).max().copied());
        // A NaN ends the wait, and gives no hint.
        _ = peak.set(code.map_or(f32::NAN, |code| ((f32::from(code) - 128.0) / 8.0).exp2()));
    });
    Ok(())
}
