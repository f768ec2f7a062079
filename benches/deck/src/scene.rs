//! The pixels that the shaders are counted on.

use std::collections::HashMap;

use anyhow::Result;
use common::scenes::Scene;
use common::{Gpu, Picture, srgb_decode, srgb_encode};
use glam::{UVec2, Vec3};
use wgpu::TextureFormat;

/// What a wave's reads give.
#[derive(Clone)]
pub struct Pixels {
    /// As a shader sees it, after the hardware's decoding.
    pub scene: Picture,
    /// Every texel that an earlier pass drew. It is not 0, so no pixel counts as one that the glow missed.
    pub stand_in: f32,
    pub depth: Option<Picture>,
    /// What the passes that were run in full have drawn, by the numbers of their targets.
    pub drawn: HashMap<usize, Picture>,
}

impl Pixels {
    pub fn new(scene: Picture, stand_in: f32) -> Self {
        Self { scene, stand_in, depth: None, drawn: HashMap::new() }
    }

    /// One of the gallery's scenes. An 8-bit format gets it clipped and encoded.
    pub fn of(scene: Scene, gpu: &Gpu, size: UVec2, format: TextureFormat) -> Result<Self> {
        let light = gpu.download(&scene.still(gpu, size.into()))?;
        let scene =
            light.map(|pixel| pixel.truncate().map(|channel| as_read(channel, format)).extend(pixel.w));
        Ok(Self::new(scene, 0.05))
    }

    /// A frame in which every texel passes every threshold.
    pub fn worst_case(size: UVec2, format: TextureFormat) -> Self {
        let light = if is_float(format) { 100.0 } else { 0.9 };
        let color = Vec3::splat(as_read(light, format)).extend(1.0);
        Self::new(Picture::flat(size.into(), color), light)
    }
}

fn is_float(format: TextureFormat) -> bool {
    format == TextureFormat::Rgba16Float
}

/// What a shader reads, where this light was stored in that format.
fn as_read(light: f32, format: TextureFormat) -> f32 {
    if is_float(format) {
        return light;
    }
    let code = (srgb_encode(light.clamp(0.0, 1.0)) * 255.0).round() / 255.0;
    if format.has_srgb_suffix() { srgb_decode(code) } else { code }
}
