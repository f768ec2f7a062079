//! The devices that the tests run on.

use std::io::Write;

use common::{Gpu, Picture};
use glam::Vec4;
use wgpu_bloom::wgpu;

/// WebGL2's limits, but for texture size, and no optional features.
pub fn least_device(adapter: wgpu::Adapter) -> Gpu {
    super::logger::start();
    let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    Gpu::on(adapter, wgpu::Features::empty(), limits).unwrap()
}

pub fn gpu() -> Gpu {
    least_device(Gpu::adapter(None).unwrap())
}

/// A device on each adapter that the crate accepts, with WebGL2's limits.
pub fn every_backend() -> Vec<Gpu> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| wgpu_bloom::check_adapter(adapter).is_ok());
    let backends: std::collections::HashSet<_> =
        adapters.iter().map(|adapter| adapter.get_info().backend).collect();
    assert!(!backends.is_empty(), "{}", common::NO_ADAPTER);
    if backends.len() == 1 {
        // A test that passes shows nothing of `eprintln!`.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let note = format!(
            "note: {test} left out its comparison of backends, since this machine has only {backends:?}\n"
        );
        std::io::stderr().write_all(note.as_bytes()).unwrap();
    }
    let webgl2 =
        |adapter| Gpu::on(adapter, wgpu::Features::empty(), wgpu::Limits::downlevel_webgl2_defaults());
    adapters.into_iter().map(|adapter| webgl2(adapter).unwrap()).collect()
}

pub fn is_gl(gpu: &Gpu) -> bool {
    gpu.adapter.get_info().backend == wgpu::Backend::Gl
}

/// A shader can read it, unless it has several samples and the backend is OpenGL.
pub fn multisampled_target(
    gpu: &Gpu,
    size: [u32; 2],
    format: wgpu::TextureFormat,
    samples: u32,
) -> wgpu::TextureView {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    usage.set(wgpu::TextureUsages::TEXTURE_BINDING, samples == 1 || !is_gl(gpu));
    gpu.create(&wgpu::TextureDescriptor { sample_count: samples, usage, ..Gpu::descriptor(size, format) })
}

/// How far a bilinear tap must move, in texels, for its weights to change. Hardware keeps 8 bits of a position
/// between two texels. A software rasteriser keeps them all, and has a step of 0.
pub fn filter_step(gpu: &Gpu) -> f32 {
    let wgsl = "
        @group(0) @binding(0) var ramp: texture_2d<f32>;
        @group(0) @binding(1) var bilinear: sampler;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
        }
        @fragment fn fragment() -> @location(0) vec4f {
            return textureSampleLevel(ramp, bilinear, vec2f((0.5 + 1.0 / 2048.0) / 2.0, 0.5), 0.0);
        }";
    let pipeline = common::Pipeline::new(wgsl, super::HALF).build(&gpu.device);
    let ramp = gpu.upload(&Picture::from_fn([2, 1], |x, _| Vec4::splat(x as f32)), super::HALF);
    let linear = wgpu::FilterMode::Linear;
    let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
    let sampler = gpu.device.create_sampler(&sampler);
    let resources = [wgpu::BindingResource::TextureView(&ramp), wgpu::BindingResource::Sampler(&sampler)];
    let output = gpu.target([1, 1], super::HALF);
    gpu.submit(|encoder| {
        let mut pass = common::begin_pass(encoder, &output, None, None);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &common::bind(&gpu.device, &pipeline, resources), &[]);
        pass.draw(0..3, 0..1);
    });
    let has_moved = gpu.download(&output).unwrap()[[0, 0]].x > 0.0;
    if has_moved { 0.0 } else { 1.0 / 256.0 }
}

/// Pipelines, textures and buffers that are alive.
pub fn alive(gpu: &Gpu) -> [isize; 3] {
    gpu.wait().unwrap();
    let hal = gpu.device.get_internal_counters().hal;
    [hal.render_pipelines.read(), hal.textures.read(), hal.buffers.read()]
}
