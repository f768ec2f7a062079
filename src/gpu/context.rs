//! The device objects that every draw uses, and that clones share: samplers and pipelines.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{self, Poll, Waker};

use glam::{UVec2, UVec3};

use super::{Encoding, Format, Target};
use crate::error::{Error, Result};
use crate::version::{is_unusable, texture_descriptor};
use crate::wgpu::{self, BindingType, FilterMode, TextureDimension, TextureFormat, TextureUsages};

/// The format of the textures between passes.
pub(crate) const HALF_FLOAT: Format = Format { view: TextureFormat::Rgba16Float, encoding: Encoding::Linear };

/// This bounds the memory of a host that hot-reloads its effects.
const PIPELINES_KEPT: usize = 512;
/// At least twice what the deepest WGSL that we accept needs. Only the pages that are touched take memory.
const COMPILER_STACK_BYTES: usize = 32 << 20;

/// Checks, before there is a device, that an adapter can draw to half-float textures.
///
/// Only WebGL2 or OpenGL ES without `EXT_color_buffer_float` fails. `new` gives the same error.
pub fn check_adapter(adapter: &wgpu::Adapter) -> Result<()> {
    let usages = adapter.get_texture_format_features(HALF_FLOAT.view).allowed_usages;
    if usages.contains(TextureUsages::RENDER_ATTACHMENT) { Ok(()) } else { Err(Error::UnsupportedAdapter) }
}

/// What a shader declares at one binding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binding {
    /// The entry point does not use it, so it counts against no limit.
    Unused,
    Uniform,
    Sampler(FilterMode),
    /// `Linear` if it is read through a filtering sampler, which not every format allows.
    Texture(TextureDimension, FilterMode),
}

/// What a full-screen pipeline is built from.
pub(crate) struct PipelineSource {
    pub label: String,
    pub wgsl: String,
    pub entry_point: String,
    /// Group 0, from binding 0.
    pub bindings: Vec<Binding>,
    pub target: Target,
    pub blend: Option<wgpu::BlendState>,
}

#[derive(Clone, Debug)]
pub(crate) struct Pipeline {
    pub(super) raw: wgpu::RenderPipeline,
    pub(super) layout: wgpu::BindGroupLayout,
}

/// Each pipeline by the hash of its key, with the count of lookups at its last use.
#[derive(Debug, Default)]
struct Cache {
    pipelines: HashMap<u64, (Result<Pipeline>, u64)>,
    lookups: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub device: wgpu::Device,
    samplers: [wgpu::Sampler; 2],
    blanks: [wgpu::TextureView; 2],
    cache: Arc<Mutex<Cache>>,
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
            .map(|dimension| texture(device, UVec3::ONE, dimension, HALF_FLOAT, TextureUsages::empty()));
        Self { device: device.clone(), samplers, blanks, cache: Arc::default() }
    }

    pub fn sampler(&self, filter: FilterMode) -> &wgpu::Sampler {
        &self.samplers[usize::from(filter == FilterMode::Linear)]
    }

    /// One texel of zeros, for a binding that a draw does not need.
    pub fn blank(&self, dimension: TextureDimension) -> &wgpu::TextureView {
        &self.blanks[usize::from(dimension == TextureDimension::D3)]
    }

    /// A texture to draw to and then read, with any `more` usages.
    pub fn target(&self, size: UVec2, format: Format, more: TextureUsages) -> Result<wgpu::TextureView> {
        self.check_size(size)?;
        let usage = TextureUsages::RENDER_ATTACHMENT | more;
        Ok(texture(&self.device, size.extend(1), TextureDimension::D2, format, usage))
    }

    /// A texture to copy one layer of this array to.
    pub fn layer_copy(&self, array: &wgpu::Texture) -> wgpu::TextureView {
        let size = UVec3::new(array.width(), array.height(), 1);
        texture(&self.device, size, TextureDimension::D2, array.format().into(), TextureUsages::COPY_DST)
    }

    pub fn check_size(&self, size: UVec2) -> Result<()> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.max_element() > limit {
            return Err(Error::TooLarge { size: size.into(), limit });
        }
        Ok(())
    }

    /// The pipeline that `key` names. It is built on first use.
    pub fn pipeline(&self, key: impl Hash, source: impl FnOnce() -> PipelineSource) -> Result<Pipeline> {
        let Cache { pipelines, lookups } = &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if pipelines.len() > PIPELINES_KEPT {
            let oldest = pipelines.values().map(|(_, used)| *used).min();
            pipelines.retain(|_, (_, used)| Some(*used) != oldest);
        }
        let key = pipelines.hasher().hash_one(key);
        let (pipeline, used) = pipelines.entry(key).or_insert_with(|| {
            let source = source();
            // A backend may lack something that valid WGSL uses. wgpu's default is to panic then.
            let built = with_compiler_stack(|| catch(&self.device, || self.build(&source)));
            (built.map_err(|error| Error::shader(&source.label, None, error)), 0)
        });
        *lookups += 1;
        *used = *lookups;
        pipeline.clone()
    }

    fn build(
        &self,
        PipelineSource { label, wgsl, entry_point, bindings, target, blend }: &PipelineSource,
    ) -> Pipeline {
        log::trace!(target: "wgpu_bloom::wgsl", "{wgsl}");
        let (device, label) = (&self.device, Some(label.as_str()));
        let entries: Vec<_> =
            (0..).zip(bindings).filter_map(|(number, binding)| binding.entry(number)).collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let raw = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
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
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: *blend, ..target.format.view.into() })],
            }),
            multiview_mask: None,
            cache: None,
        });
        Pipeline { raw, layout }
    }
}

impl Binding {
    pub(super) fn entry(self, binding: u32) -> Option<wgpu::BindGroupLayoutEntry> {
        let ty = match self {
            Self::Unused => return None,
            Self::Uniform => BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: true,
                min_binding_size: None,
            },
            Self::Sampler(FilterMode::Linear) => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Self::Sampler(_) => BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
            Self::Texture(dimension, filter) => BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: filter == FilterMode::Linear },
                view_dimension: match dimension {
                    TextureDimension::D3 => wgpu::TextureViewDimension::D3,
                    _ => wgpu::TextureViewDimension::D2,
                },
                multisampled: false,
            },
        };
        Some(wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        })
    }
}

pub(super) fn texture(
    device: &wgpu::Device,
    size: UVec3,
    dimension: TextureDimension,
    format: Format,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let descriptor = texture_descriptor(size.into(), format.view, usage | TextureUsages::TEXTURE_BINDING);
    let texture = device.create_texture(&wgpu::TextureDescriptor { dimension, ..descriptor });
    let _quiet = is_unusable(device).then(|| device.push_error_scope(wgpu::ErrorFilter::Validation));
    texture.create_view(&Default::default())
}

/// Makes something, or tells why the device refused.
pub(super) fn catch<T>(device: &wgpu::Device, make: impl FnOnce() -> T) -> std::result::Result<T, String> {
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

/// Runs work that compiles WGSL on a large stack of its own. naga recurses for each operator in a row,
/// so in a debug build a long sum takes several megabytes, where the host's thread may have only one.
pub(crate) fn with_compiler_stack<T>(compile: impl FnOnce() -> T) -> T {
    stacker::grow(COMPILER_STACK_BYTES, compile)
}
