//! The devices that the tests run on.

use common::Gpu;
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

/// A device on each adapter, with WebGL2's limits.
pub fn every_backend() -> Vec<Gpu> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let backends: std::collections::HashSet<_> =
        adapters.iter().map(|adapter| adapter.get_info().backend).collect();
    // Apple's systems have only Metal.
    assert!(
        backends.len() > 1 || cfg!(target_vendor = "apple"),
        "no GPU adapter found beside {backends:?}: install mesa-vulkan-drivers, libegl1 and libgl1-mesa-dri"
    );
    let webgl2 =
        |adapter| Gpu::on(adapter, wgpu::Features::empty(), wgpu::Limits::downlevel_webgl2_defaults());
    adapters.into_iter().map(|adapter| webgl2(adapter).unwrap()).collect()
}

/// Pipelines, textures and buffers that are alive.
pub fn alive(gpu: &Gpu) -> [isize; 3] {
    gpu.wait().unwrap();
    let hal = gpu.device.get_internal_counters().hal;
    [hal.render_pipelines.read(), hal.textures.read(), hal.buffers.read()]
}
