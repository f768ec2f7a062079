//! The device, and the objects on it that a chain shares with its clones.

use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{self, Poll, Waker};

use glam::{UVec2, UVec3};

use super::HALF_FLOAT;
use super::pipeline::Cache;
use crate::error::{Error, Result};
use crate::version::{LossProbe, texture_descriptor};
use crate::wgpu::{self, FilterMode, TextureDimension, TextureFormat, TextureUsages, TextureView};

/// Checks, before there is a device, that an adapter can draw to half-float textures.
///
/// Only WebGL2 or OpenGL ES without `EXT_color_buffer_float` fails. `new` gives the same error.
pub fn check_adapter(adapter: &wgpu::Adapter) -> Result<()> {
    let usages = adapter.get_texture_format_features(HALF_FLOAT.view).allowed_usages;
    if usages.contains(TextureUsages::RENDER_ATTACHMENT) { Ok(()) } else { Err(Error::UnsupportedAdapter) }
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
    let texture = device.create_texture(&wgpu::TextureDescriptor { dimension, ..descriptor });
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
