//! Builds full-screen pipelines.

use super::Target;
use crate::wgpu::{self, BindingType, FilterMode, TextureDimension};

/// How many bindings the prelude declares, before any shader's own.
pub(crate) const SHARED_BINDINGS: usize = 4;

/// The frame's uniform, two samplers and the scene's depth.
fn shared_bindings(reads_depth: bool) -> [Binding; SHARED_BINDINGS] {
    let depth = if reads_depth {
        Binding::Texture(TextureDimension::D2, FilterMode::Nearest)
    } else {
        Binding::Unused
    };
    [Binding::Uniform, Binding::Sampler(FilterMode::Linear), Binding::Sampler(FilterMode::Nearest), depth]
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
    /// A multisampled texture.
    Samples,
}

/// One of a module's fragment shaders, and what it draws to.
pub(crate) struct EntryPoint<'a> {
    pub name: &'a str,
    /// Those that follow the [`SHARED_BINDINGS`].
    pub bindings: Vec<Binding>,
    pub reads_depth: bool,
    pub target: Target,
    /// How many such targets it draws to at once.
    pub target_count: usize,
    pub write: Write,
}

/// What a draw does with its fragments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Write {
    Replace,
    Blend(wgpu::BlendState),
    Nothing,
}

#[derive(Clone, Debug)]
pub(crate) struct Pipeline {
    pub(super) raw: wgpu::RenderPipeline,
    pub(super) layout: wgpu::BindGroupLayout,
}

pub(super) fn parse(device: &wgpu::Device, label: &str, wgsl: String) -> wgpu::ShaderModule {
    log::trace!(target: "wgpu_bloom::wgsl", "{wgsl}");
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

pub(super) fn build(
    device: &wgpu::Device,
    label: &str,
    [vertex, module]: [&wgpu::ShaderModule; 2],
    entry_point: &EntryPoint<'_>,
) -> Pipeline {
    let label = Some(label);
    let EntryPoint { name, ref bindings, reads_depth, target, target_count, write } = *entry_point;
    let replace = wgpu::ColorTargetState::from(target.format.view);
    let color = match write {
        Write::Replace => replace,
        Write::Blend(blend) => wgpu::ColorTargetState { blend: Some(blend), ..replace },
        Write::Nothing => wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..replace },
    };
    let bindings = shared_bindings(reads_depth).into_iter().chain(bindings.iter().copied());
    let entries: Vec<_> = (0..).zip(bindings).filter_map(|(number, binding)| binding.entry(number)).collect();
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let raw = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        })),
        vertex: wgpu::VertexState {
            module: vertex,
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
            entry_point: Some(name),
            compilation_options: Default::default(),
            targets: &vec![Some(color); target_count],
        }),
        multiview_mask: None,
        cache: None,
    });
    Pipeline { raw, layout }
}

impl Binding {
    pub(super) fn entry(self, binding: u32) -> Option<wgpu::BindGroupLayoutEntry> {
        let ty = match self {
            Self::Unused => return None,
            Self::Uniform => BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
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
            Self::Samples => BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: false },
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: true,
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
