//! Builds full-screen pipelines, and keeps them. Each module is parsed once for all of its entry points.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{PoisonError, Weak};

use super::{Context, Stack, Target, catch};
use crate::error::{Error, Result};
use crate::wgpu::{self, BindingType, FilterMode, TextureDimension};
use crate::wgsl::link;

/// The most modules that stay built. The one that was used longest ago makes room.
const MODULES_KEPT: usize = 256;
/// The same for those that have lost an owner, which are nearly always left over from a hot reload.
const ORPHANS_KEPT: usize = 4;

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

/// An effect that can be hot-reloaded. It is dropped when its WGSL is replaced.
pub(crate) type Owner = Weak<dyn Any + Send + Sync>;

/// The WGSL of a module. Only `id` is asked for once the module is built.
pub(crate) trait Source {
    /// Equal for equal WGSL.
    fn id(&self) -> u64;
    fn label(&self) -> String;
    fn wgsl(&self) -> String;
    /// A user's WGSL may take a large stack to compile.
    fn has_users_wgsl(&self) -> bool;
    /// Once one of these is dropped, the module is soon freed.
    fn owners(&self) -> Vec<Owner> {
        Vec::new()
    }
}

/// One of a module's fragment shaders, and what it draws to.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoint<'a> {
    pub name: &'a str,
    /// Those that follow the [`SHARED_BINDINGS`].
    pub bindings: &'a [Binding],
    pub reads_depth: bool,
    pub target: Target,
    /// How many such targets it draws to at once.
    pub target_count: usize,
    pub write: Write,
}

/// What a draw does with its fragments.
#[derive(Clone, Copy)]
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

#[derive(Debug, Default)]
pub(super) struct Cache {
    modules: HashMap<u64, Module>,
    /// Every module has the same vertex shader, which is quicker to take from a module that has nothing else.
    vertex: Option<wgpu::ShaderModule>,
    /// How many pipelines have been asked for. It serves as a clock.
    requests: u64,
}

#[derive(Debug, Default)]
struct Module {
    raw: Option<wgpu::ShaderModule>,
    /// By entry point and target. One that the backend refused is remembered too.
    pipelines: Vec<(String, Target, Result<Pipeline>)>,
    owners: Vec<Owner>,
    last_request: u64,
}

impl Module {
    fn has_lost_an_owner(&self) -> bool {
        self.owners.iter().any(|owner| owner.strong_count() == 0)
    }
}

impl Context {
    /// The pipeline for an entry point. It is built on first use.
    pub fn pipeline(&self, source: &(impl Source + Sync), entry_point: &EntryPoint<'_>) -> Result<Pipeline> {
        let Cache { modules, vertex, requests } =
            &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if !modules.contains_key(&source.id()) {
            evict_oldest(modules, ORPHANS_KEPT, Module::has_lost_an_owner);
            evict_oldest(modules, MODULES_KEPT, |_| true);
        }
        let module = modules.entry(source.id()).or_default();
        *requests += 1;
        module.last_request = *requests;
        if module.owners.is_empty() || module.has_lost_an_owner() {
            module.owners = source.owners();
        }

        let (name, target) = (entry_point.name, entry_point.target);
        if let Some((.., pipeline)) =
            module.pipelines.iter().find(|built| built.0 == name && built.1 == target)
        {
            return pipeline.clone();
        }
        let (device, label) = (&self.device, source.label());
        let vertex = &*vertex.get_or_insert_with(|| parse(device, "wgpu-bloom", link(&["vertex"], &[])));
        // Parsing is all naga's work. Building calls the driver, and OpenGL may take calls from this thread alone.
        let [parse_stack, build_stack] = match device.adapter_info().backend {
            _ if !source.has_users_wgsl() => [Stack::Callers; 2],
            wgpu::Backend::Gl => [Stack::Large, Stack::LargeOnThisThread],
            _ => [Stack::Large; 2],
        };
        let parsed = match module.raw.take() {
            Some(raw) => Ok(raw),
            None => {
                parse_stack.run(|| catch(device, || parse(device, &label, source.wgsl()))).and_then(|it| it)
            }
        };
        let built = parsed.and_then(|raw| {
            let raw = &*module.raw.insert(raw);
            build_stack.run(|| catch(device, || build(device, &label, [vertex, raw], entry_point)))?
        });
        let pipeline = built.map_err(|refusal| Error::shader(&label, None, refusal));
        module.pipelines.push((name.into(), target, pipeline.clone()));
        pipeline
    }
}

/// Of the modules that `counts` picks, keeps only so many.
fn evict_oldest(modules: &mut HashMap<u64, Module>, kept: usize, counts: fn(&Module) -> bool) {
    let mut requests: Vec<_> = modules.values().filter(|it| counts(it)).map(|it| it.last_request).collect();
    requests.sort_unstable();
    let evicted = &requests[..requests.len().saturating_sub(kept)];
    modules.retain(|_, module| !evicted.contains(&module.last_request));
}

fn parse(device: &wgpu::Device, label: &str, wgsl: String) -> wgpu::ShaderModule {
    log::trace!(target: "wgpu_bloom::wgsl", "{wgsl}");
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

fn build(
    device: &wgpu::Device,
    label: &str,
    [vertex, module]: [&wgpu::ShaderModule; 2],
    entry_point: &EntryPoint<'_>,
) -> Pipeline {
    let (label, EntryPoint { name, bindings, reads_depth, target, target_count, write }) =
        (Some(label), *entry_point);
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
