//! The Rust side of bloom's uniform structs. A test compares every offset with the WGSL.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::params::HUGE;
use super::{Bloom, Metric};
use crate::gpu::ViewUniform;

/// `Bright` in `bright.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct BrightUniform {
    pub weights: Vec3,
    pub brightest: u32,
    pub threshold: f32,
    pub knee: f32,
    pub knee_curve: f32,
    pub limit: f32,
}

impl BrightUniform {
    pub fn new(params: &Bloom) -> Self {
        Self {
            weights: match params.metric {
                Metric::Brightest => Vec3::ZERO,
                Metric::Luminance(weights) => weights.into(),
            },
            brightest: (params.metric == Metric::Brightest).into(),
            threshold: params.threshold,
            knee: params.knee,
            knee_curve: if params.knee > 0.0 { (0.5 / params.knee).min(HUGE) } else { 0.0 },
            limit: params.limit.unwrap_or(f32::MAX),
        }
    }
}

/// `Base` in `base.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct BaseUniform {
    pub bright: BrightUniform,
    pub view: ViewUniform,
    pub outer_weight: f32,
    pub pitch: u32,
    pub _padding: [u32; 2],
}

/// `Step` in `level.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct StepUniform {
    pub edges: [Vec2; 2],
    pub ratio: Vec2,
    pub width: Vec2,
    pub gain: Vec3,
    pub _padding: u32,
    pub taps: Vec2,
    pub _gap: [u32; 2],
    pub offsets: [f32; 4],
    pub weights: [f32; 4],
}

/// `Bloom` in `params.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct BloomUniform {
    pub bright: BrightUniform,
    pub light: ViewUniform,
    pub dirt: ViewUniform,
    pub gain: Vec3,
    pub dirt_amount: f32,
    pub unspread: Vec3,
    pub conserve: f32,
    pub glow_scale: Vec2,
    pub radius: Vec2,
    pub selective: u32,
    pub _padding: [u32; 3],
}
