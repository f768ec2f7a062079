//! Multisampled scenes.

use common::Gpu;
use wgpu_bloom::{PostChain, wgpu};

use super::{HALF, multisampled_target};

/// A scene whose pixel (16, 16) has these four samples. Every other pixel is black.
pub fn multisampled(gpu: &Gpu, post: &mut PostChain, samples: [f32; 4]) -> wgpu::TextureView {
    post.set_scene_samples(4).unwrap();
    let view = post.scene_view(33, 33).unwrap();
    // The four samples lie at different heights, so each quarter of the pixel's height holds one.
    let wgsl = "
        struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat, either) sample: u32 }
        @group(0) @binding(0) var<uniform> lights: vec4f;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
            let corner = index % 3u + index % 6u / 3u;
            let in_pixel = vec2f(f32(corner % 2u), f32(index / 6u + corner / 2u) / 4.0);
            return Corner(vec4f((16.0 + in_pixel) / 16.5 - 1.0, 0.0, 1.0), index / 6u);
        }
        @fragment fn fragment(in: Corner) -> @location(0) vec4f { return vec4f(vec3f(lights[in.sample]), 1.0); }";
    let pipeline = common::Pipeline { samples: 4, ..common::Pipeline::new(wgsl, HALF) }.build(&gpu.device);
    let lights = common::buffer(&gpu.device, wgpu::BufferUsages::UNIFORM, &samples);
    gpu.submit(|encoder| {
        let mut pass = common::begin_pass(encoder, &view, None, None);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &common::bind(&gpu.device, &pipeline, [lights.as_entire_binding()]), &[]);
        pass.draw(0..24, 0..1);
    });
    view
}

/// Seeded triangles on a dim ground. Their light runs from deep shadow to 16 times white.
pub fn triangles(gpu: &Gpu, size: [u32; 2], samples: u32, seed: u64) -> wgpu::TextureView {
    const TRIANGLES: u32 = 12;
    let wgsl = "
        struct Corner { @builtin(position) position: vec4f, @location(0) light: vec4f }
        // For each corner: its position, and then its light.
        @group(0) @binding(0) var<uniform> corners: array<vec4f, 72>;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
            return Corner(corners[2u * index], corners[2u * index + 1u]);
        }
        @fragment fn fragment(in: Corner) -> @location(0) vec4f { return in.light; }";
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut corners: Vec<f32> = Vec::new();
    for triangle in 0..TRIANGLES {
        let level = if triangle == 0 { 0.05 } else { 0.02 * 800f32.powf(rng.f32()) };
        let [red, green, blue] = [0; 3].map(|_| level * (0.3 + 0.7 * rng.f32()));
        for ground in [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]] {
            let [x, y] = if triangle == 0 { ground } else { [0; 2].map(|_| 2.0 * rng.f32() - 1.0) };
            corners.extend([x, y, 0.0, 1.0, red, green, blue, 1.0]);
        }
    }
    let corners = common::buffer(&gpu.device, wgpu::BufferUsages::UNIFORM, &corners);
    let pipeline = common::Pipeline { samples, ..common::Pipeline::new(wgsl, HALF) }.build(&gpu.device);
    let view = multisampled_target(gpu, size, HALF, samples);
    gpu.submit(|encoder| {
        let mut pass = common::begin_pass(encoder, &view, None, None);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &common::bind(&gpu.device, &pipeline, [corners.as_entire_binding()]), &[]);
        pass.draw(0..3 * TRIANGLES, 0..1);
    });
    view
}
