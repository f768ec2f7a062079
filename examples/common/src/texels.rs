//! Pixels to and from the bytes of a texture.
//!
//! Whole runs are converted at once, so that the processor can use its vector instructions.

use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};
use glam::{Vec4, Vec4Swizzles};
use half::f16;
use half::slice::HalfFloatSliceExt;
use half::vec::HalfFloatVecExt;
use wgpu_bloom::wgpu::TextureFormat;

pub fn to_texels(pixels: &[Vec4], format: TextureFormat) -> Vec<u8> {
    let to_codes = |pixel: Vec4| pixel.to_array().map(|channel| (channel * 255.0).round() as u8);
    match format.remove_srgb_suffix() {
        TextureFormat::Rgba32Float => cast_slice(pixels).to_vec(),
        TextureFormat::Rgba16Float => cast_slice(&Vec::<f16>::from_f32_slice(cast_slice(pixels))).to_vec(),
        TextureFormat::Bgra8Unorm => pixels.iter().flat_map(|pixel| to_codes(pixel.zyxw())).collect(),
        _ => pixels.iter().flat_map(|pixel| to_codes(*pixel)).collect(),
    }
}

pub fn from_texels(bytes: &[u8], format: TextureFormat) -> Vec<Vec4> {
    let from_codes = |codes: &[u8; 4]| Vec4::from_array(codes.map(f32::from)) / 255.0;
    match format.remove_srgb_suffix() {
        // Integers here are the bits of floats.
        TextureFormat::Rgba32Float | TextureFormat::Rgba32Uint => pod_collect_to_vec(bytes),
        TextureFormat::Depth32Float => pod_collect_to_vec(bytes).into_iter().map(Vec4::splat).collect(),
        TextureFormat::Rgba16Float => {
            let halves: Vec<f16> = pod_collect_to_vec(bytes);
            let mut pixels = vec![Vec4::ZERO; halves.len() / 4];
            halves.convert_to_f32_slice(cast_slice_mut(&mut pixels));
            pixels
        }
        TextureFormat::Bgra8Unorm => cast_slice(bytes).iter().map(|codes| from_codes(codes).zyxw()).collect(),
        _ => cast_slice(bytes).iter().map(from_codes).collect(),
    }
}
