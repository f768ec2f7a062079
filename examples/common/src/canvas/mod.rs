//! A tiny vector display: lines with round ends, and text made of them.

mod font;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use wgpu_bloom::wgpu::{self, BufferUsages};

use crate::Pipeline;

/// The canvas's size in its own units. It is fitted into the viewport, about its centre.
pub const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Line {
    color: [f32; 4],
    ends: [Vec2; 2],
    width: f32,
}

/// A line's width, and its premultiplied linear colour.
#[derive(Clone, Copy)]
pub struct Pen {
    pub width: f32,
    pub color: Vec4,
}

impl Pen {
    /// Covers what is under it.
    pub fn solid(width: f32, color: Vec3) -> Self {
        Self { width, color: color.extend(1.0) }
    }

    /// Adds its light to what is under it.
    pub fn additive(width: f32, color: Vec3) -> Self {
        Self { width, color: color.extend(0.0) }
    }
}

#[derive(Clone, Default)]
pub struct Canvas(Vec<Line>);

impl Canvas {
    pub fn line(&mut self, pen: Pen, from: Vec2, to: Vec2) {
        self.0.push(Line { color: pen.color.into(), ends: [from, to], width: pen.width });
    }

    pub fn dot(&mut self, pen: Pen, at: Vec2) {
        self.line(pen, at, at);
    }

    pub fn path(&mut self, pen: Pen, points: &[Vec2]) {
        for pair in points.windows(2) {
            self.line(pen, pair[0], pair[1]);
        }
    }

    pub fn outline(&mut self, pen: Pen, points: &[Vec2]) {
        self.path(pen, &[points, &points[..1]].concat());
    }

    /// Fills a shape that each row crosses once.
    pub fn fill(&mut self, color: Vec3, points: &[Vec2]) {
        let edges = || points.iter().zip(points.iter().cycle().skip(1));
        for y in (0..SIZE.y as u32).map(|y| y as f32) {
            let crossed = edges().filter(|(a, b)| (a.y <= y) != (b.y <= y));
            let crossings: Vec<_> = crossed.map(|(a, b)| a.lerp(*b, (y - a.y) / (b.y - a.y))).collect();
            self.path(Pen::solid(2.0, color), &crossings);
        }
    }

    /// Capitals, digits and a little punctuation, centred on `centre`.
    pub fn text(&mut self, pen: Pen, centre: Vec2, height: f32, text: &str) {
        for stroke in strokes(text) {
            self.path(pen, &stroke.iter().map(|point| centre + *point * height).collect::<Vec<_>>());
        }
    }
}

pub use font::strokes;

/// Draws canvases.
pub struct Plotter {
    device: wgpu::Device,
    pipeline: wgpu::RenderPipeline,
}

impl Plotter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Line>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline =
            Pipeline { vertices: Some(layout), blend, ..Pipeline::new(include_str!("lines.wgsl"), format) };
        Self { device: device.clone(), pipeline: pipeline.build(device) }
    }

    /// `size` is the viewport's, in pixels.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, canvas: &Canvas, size: [u32; 2]) {
        if canvas.0.is_empty() {
            return;
        }
        let size = glam::UVec2::from(size).as_vec2();
        let view = crate::buffer(&self.device, BufferUsages::UNIFORM, &[size, SIZE]);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &crate::bind(&self.device, &self.pipeline, [view.as_entire_binding()]), &[]);
        pass.set_vertex_buffer(0, crate::buffer(&self.device, BufferUsages::VERTEX, &canvas.0).slice(..));
        pass.draw(0..6, 0..canvas.0.len() as u32);
    }
}
