//! The device objects that every draw uses, and that clones share.

use std::sync::{Arc, Mutex};

use glam::UVec2;

use super::stage::Programs;
use super::{Encoding, Format, Target, wgsl};
use crate::error::{Error, Result};
use crate::version::texture_descriptor;
use crate::wgpu::{self, BindingType, TextureFormat, TextureUsages};

/// The format of the textures between passes.
pub(crate) const HALF_FLOAT: Format = Format { view: TextureFormat::Rgba16Float, encoding: Encoding::Linear };

/// The bytes that each uniform binding sees.
pub(crate) const UNIFORM_WINDOW: u64 = 1024;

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
    /// One layout serves every draw; see [`super::Bindings`].
    pub layout: wgpu::BindGroupLayout,
    pub sampler: wgpu::Sampler,
    /// One black texel, for the slots that a draw does not read.
    pub blank: wgpu::TextureView,
    pub(super) programs: Arc<Mutex<Programs>>,
}

impl Context {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let [filtered, loaded] = [true, false].map(|filterable| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        });
        let types = [uniform, uniform, uniform, sampler, filtered, loaded, loaded, loaded];
        let entries: Vec<_> = (0..)
            .zip(types)
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            })
            .collect();
        Self {
            device: device.clone(),
            layout: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("wgpu-bloom"),
                entries: &entries,
            }),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("wgpu-bloom"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            blank: texture(device, "wgpu-bloom blank", UVec2::ONE, HALF_FLOAT),
            programs: Arc::default(),
        }
    }

    pub fn texture(&self, label: &str, size: UVec2, format: Format) -> wgpu::TextureView {
        texture(&self.device, label, size, format)
    }

    pub fn check_size(&self, size: UVec2) -> Result<()> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.max_element() > limit {
            return Err(Error::TooLarge { size: size.into(), limit });
        }
        Ok(())
    }

    /// A full-screen pipeline round `stages`, which holds one vertex and one fragment entry point.
    pub fn pipeline(
        &self,
        label: &str,
        stages: &str,
        target: Target,
        blend: Option<wgpu::BlendState>,
    ) -> wgpu::RenderPipeline {
        let label = Some(label);
        let source = [wgsl!("gpu/fullscreen"), stages].concat();
        #[cfg(test)]
        crate::portability::check(&source);
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&self.layout)],
            immediate_size: 0,
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: format.has_depth_aspect().then_some(false),
                depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: target.format.view,
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn texture(device: &wgpu::Device, label: &str, size: UVec2, format: Format) -> wgpu::TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    let descriptor = texture_descriptor(size.into(), format.view, usage);
    let texture = device.create_texture(&wgpu::TextureDescriptor { label: Some(label), ..descriptor });
    texture.create_view(&Default::default())
}
