//! The device, and the objects on it that a chain shares with its clones.

use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Waker};

use glam::{UVec2, UVec3};

use super::HALF_FLOAT;
use super::cache::Cache;
use crate::error::{Error, Result};
use crate::version::{LossProbe, texture_descriptor};
use crate::wgpu::{self, FilterMode, TextureDimension, TextureFormat, TextureUsages, TextureView};

/// Checks, before there is a device, that the crate can draw with an adapter.
///
/// WebGL2 or OpenGL ES without `EXT_color_buffer_float` fails, and `new` gives the same error. So does an OpenGL
/// before 4.2 that has compute shaders, as NVIDIA's may seem to wgpu. Only this check can tell that.
pub fn check_adapter(adapter: &wgpu::Adapter) -> Result<()> {
    let has_compute =
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
    let wgpu::AdapterInfo { backend, driver_info, .. } = adapter.get_info();
    if loses_bindings(backend, &driver_info, has_compute) {
        return Err(Error::LostBindings);
    }
    let usages = adapter.get_texture_format_features(HALF_FLOAT.view).allowed_usages;
    if usages.contains(TextureUsages::RENDER_ATTACHMENT) { Ok(()) } else { Err(Error::UnsupportedAdapter) }
}

/// wgpu takes compute shaders as a sign that GLSL can number its bindings, which it cannot before OpenGL 4.2.
/// Every texture and uniform then lands on binding 0.
fn loses_bindings(backend: wgpu::Backend, version: &str, has_compute: bool) -> bool {
    let is_too_old = ["3.3", "4.0", "4.1"].iter().any(|old| version.starts_with(old));
    backend == wgpu::Backend::Gl && is_too_old && has_compute
}

#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub device: wgpu::Device,
    pub(super) cache: Arc<Mutex<Cache>>,
    samplers: [wgpu::Sampler; 2],
    blanks: [TextureView; 2],
}

impl Context {
    pub fn new(device: &wgpu::Device) -> Self {
        let samplers = [FilterMode::Nearest, FilterMode::Linear].map(|filter| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("wgpu-bloom"),
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        });
        let blanks = [TextureDimension::D2, TextureDimension::D3]
            .map(|dimension| texture(device, UVec3::ONE, dimension, HALF_FLOAT.view, TextureUsages::empty()));
        Self { device: device.clone(), samplers, blanks, cache: Arc::default() }
    }

    pub fn sampler(&self, filter: FilterMode) -> &wgpu::Sampler {
        &self.samplers[usize::from(filter == FilterMode::Linear)]
    }

    /// One texel of zeros, for a binding that a pass does not need.
    pub fn blank(&self, dimension: TextureDimension) -> &TextureView {
        &self.blanks[usize::from(dimension == TextureDimension::D3)]
    }

    /// A texture that shaders can read, and that has any `more` usages. It is 3D if it has any depth.
    pub fn texture(&self, size: UVec3, format: TextureFormat, more: TextureUsages) -> TextureView {
        let dimension = if size.z > 1 { TextureDimension::D3 } else { TextureDimension::D2 };
        texture(&self.device, size, dimension, format, more)
    }

    pub fn multisampled_texture(
        &self,
        size: UVec2,
        format: TextureFormat,
        usage: TextureUsages,
        sample_count: u32,
    ) -> TextureView {
        let descriptor = texture_descriptor(size.extend(1).into(), format, usage);
        view_of_new(&self.device, &wgpu::TextureDescriptor { sample_count, ..descriptor })
    }

    pub fn check_size(&self, size: UVec2) -> Result<()> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.max_element() > limit { Err(Error::TooLarge { size: size.into(), limit }) } else { Ok(()) }
    }
}

fn texture(
    device: &wgpu::Device,
    size: UVec3,
    dimension: TextureDimension,
    format: TextureFormat,
    more: TextureUsages,
) -> TextureView {
    let descriptor = texture_descriptor(size.into(), format, more | TextureUsages::TEXTURE_BINDING);
    view_of_new(device, &wgpu::TextureDescriptor { dimension, ..descriptor })
}

fn view_of_new(device: &wgpu::Device, descriptor: &wgpu::TextureDescriptor<'_>) -> TextureView {
    let texture = device.create_texture(descriptor);
    // On wgpu 29, making a view on a lost device would panic.
    let is_lost = LossProbe::default().is_unusable(device);
    let _quiet = is_lost.then(|| device.push_error_scope(wgpu::ErrorFilter::Validation));
    texture.create_view(&Default::default())
}

/// Makes something, or tells why the device refused. Left alone, wgpu would panic.
pub(crate) fn catch<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> std::result::Result<T, String> {
    // A browser answers too late for this. Left uncaught, its error at least reaches the console.
    if device.adapter_info().backend == wgpu::Backend::BrowserWebGpu {
        return Ok(make());
    }
    let filters = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation];
    let [outer, inner] = filters.map(|filter| device.push_error_scope(filter));
    let made = make();
    let errors = [inner, outer].map(|scope| {
        match pin!(scope.pop()).poll(&mut task::Context::from_waker(Waker::noop())) {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        }
    });
    errors.into_iter().flatten().next().map_or(Ok(made), |error| Err(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wgpu::Backend::{Gl, Vulkan};

    #[test]
    fn only_an_opengl_before_4_2_that_has_compute_shaders_loses_bindings() {
        assert!(loses_bindings(Gl, "3.3.0 NVIDIA 580.178.04", true));
        assert!(loses_bindings(Gl, "4.0 (Core Profile) Mesa 22.3.6", true));
        assert!(loses_bindings(Gl, "4.1 (Core Profile) Mesa 22.3.6", true));
        assert!(!loses_bindings(Gl, "4.2 (Core Profile) Mesa 22.3.6", true));
        assert!(!loses_bindings(Gl, "4.1 Metal - 89.3", false));
        assert!(!loses_bindings(Gl, "4.6.0 NVIDIA 580.178.04", true));
        assert!(!loses_bindings(Gl, "3.3 (Core Profile) Mesa 22.3.6", false));
        assert!(!loses_bindings(Gl, "OpenGL ES 3.2 Mesa 22.3.6", true));
        assert!(!loses_bindings(Vulkan, "3.3.0", true));
    }
}
