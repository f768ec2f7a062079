//! The boilerplate of a host's own passes and pipelines.

use wgpu_bloom::wgpu::{self, TextureFormat, TextureView};

/// A pass that clears to transparent black, and its depth, if any, to 1.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &TextureView,
    resolve_target: Option<&TextureView>,
    depth: Option<&TextureView>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target,
            ops: Default::default(),
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// A pipeline for WGSL with one vertex and one fragment entry point. Its layout is inferred.
pub struct Pipeline<'a> {
    pub wgsl: &'a str,
    pub format: TextureFormat,
    pub vertices: Option<wgpu::VertexBufferLayout<'a>>,
    pub blend: Option<wgpu::BlendState>,
    pub depth: Option<TextureFormat>,
    pub samples: u32,
}

/// A vertex stage that covers the viewport, and gives the fragment stage `@location(0) uv`.
pub const FULL_SCREEN: &str = include_str!("full_screen.wgsl");

impl<'a> Pipeline<'a> {
    pub fn new(wgsl: &'a str, format: TextureFormat) -> Self {
        Self { wgsl, format, vertices: None, blend: None, depth: None, samples: 1 }
    }

    pub fn build(&self, device: &wgpu::Device) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(self.wgsl.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        self.build_from(device, &module, None)
    }

    /// From a module that is compiled already, and that may have several fragment entry points.
    pub fn build_from(
        &self,
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        fragment: Option<&str>,
    ) -> wgpu::RenderPipeline {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                #[cfg(feature = "wgpu-29")]
                buffers: self.vertices.as_slice(),
                #[cfg(not(feature = "wgpu-29"))]
                buffers: std::slice::from_ref(&self.vertices),
            },
            primitive: Default::default(),
            depth_stencil: self.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: self.blend, ..self.format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Group 0 of a pipeline, with these resources from binding 0.
pub fn bind<'a>(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    })
}

/// A uniform or vertex buffer that holds `contents`.
pub fn buffer<T: bytemuck::NoUninit>(
    device: &wgpu::Device,
    usage: wgpu::BufferUsages,
    contents: &[T],
) -> wgpu::Buffer {
    let descriptor =
        wgpu::util::BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(contents), usage };
    wgpu::util::DeviceExt::create_buffer_init(device, &descriptor)
}
