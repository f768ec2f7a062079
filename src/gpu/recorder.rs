//! A frame as a list of passes, and recording it. Nothing is recorded until the list is whole, so a
//! call that fails leaves the host's encoder as it was.

use std::collections::HashMap;

use super::{
    Binding, Context, Image, PassCost, Pending, Pipeline, Pool, Region, Timestamps, Upload, texture_bytes,
};
use crate::error::{Error, Result};
use crate::version::{Writer, has_timestamps};
use crate::wgpu::{self, BindingResource, BufferSize, BufferUsages, FilterMode, RenderPassTimestampWrites};

/// Enough for any one bloom, so that no parameter makes the buffer grow.
const FIRST_CAPACITY: u64 = 32 * 1024;

/// The most that one read fetches from memory.
const CACHE_LINE_BYTES: u64 = 128;

/// What a pass has at one binding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    Unused,
    /// So many bytes of the frame's uniforms.
    Uniform {
        offset: u64,
        size: u64,
    },
    Sampler(FilterMode),
    /// The whole view is bound. The pass reads only the rectangle.
    Texture(Region),
    /// One texel of zeros.
    Blank(wgpu::TextureDimension),
}

impl Resource {
    /// What a texture or a sampler is bound to when nothing is given for it.
    pub fn stand_in(binding: Binding) -> Self {
        match binding {
            Binding::Sampler(filter) => Self::Sampler(filter),
            Binding::Texture(dimension, _) => Self::Blank(dimension),
            Binding::Unused | Binding::Uniform | Binding::Samples => Self::Unused,
        }
    }

    /// Without any rectangle, which a bind group does not know of.
    fn as_bound(&self) -> Self {
        match self {
            Self::Texture(region) => Self::Texture(Region::from(&region.view)),
            other => other.clone(),
        }
    }

    fn is_view(&self, view: &wgpu::TextureView) -> bool {
        matches!(self, Self::Texture(region) if region.view == *view)
    }
}

impl From<Option<&Image>> for Resource {
    fn from(image: Option<&Image>) -> Self {
        image.map_or(Self::Blank(wgpu::TextureDimension::D2), |image| {
            Self::Texture(image.layer.region.clone())
        })
    }
}

/// One triangle that covers its target.
#[derive(Debug)]
pub(crate) struct Pass {
    pub label: &'static str,
    pub pipeline: Pipeline,
    /// The last of the shared bindings, which is the scene's depth, and then the shader's own.
    pub resources: Vec<Resource>,
    /// `None` is the host's own pass.
    pub target: Option<Region>,
    /// The further targets of a pass that has several. They are like the first.
    pub more_targets: Vec<wgpu::TextureView>,
    /// For a multisampled target: the texture that the hardware resolves it to, as the pass ends.
    pub resolve_target: Option<wgpu::TextureView>,
    /// Draw only this many rows, from the top. The rest are cleared.
    pub rows: Option<u32>,
    /// For a pipeline that blends: the share of the target's old colour that stays.
    pub blend_constant: Option<[f32; 3]>,
    /// For each pixel.
    pub reads: u32,
}

#[derive(Debug)]
pub(crate) struct PassList<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub passes: Vec<Pass>,
    pub uploads: Vec<Upload>,
    pub pending: Pending,
    /// What the prelude reads as the scene's depth.
    pub depth: Option<Image>,
    /// They start with the prelude's `Frame`, which has `frame_bytes`.
    uniforms: Vec<u8>,
    frame_bytes: u64,
    alignment: usize,
}

impl<'a> PassList<'a> {
    /// `frame` is the words of the prelude's `Frame`.
    pub fn new(context: &'a Context, pool: &'a mut Pool, frame: &[u32]) -> Self {
        Self {
            context,
            pool,
            passes: Vec::new(),
            uploads: Vec::new(),
            pending: Pending::default(),
            depth: None,
            uniforms: bytemuck::cast_slice(frame).into(),
            frame_bytes: size_of_val(frame) as u64,
            alignment: context.device.limits().min_uniform_buffer_offset_alignment as usize,
        }
    }

    pub fn add_uniform(&mut self, words: &[u32]) -> Resource {
        let offset = self.uniforms.len().next_multiple_of(self.alignment);
        self.uniforms.resize(offset, 0);
        self.uniforms.extend_from_slice(bytemuck::cast_slice(words));
        Resource::Uniform { offset: offset as u64, size: size_of_val(words) as u64 }
    }
}

impl Pass {
    /// A pass that replaces all of one target, and makes no reads.
    pub fn new(
        label: &'static str,
        pipeline: Pipeline,
        resources: Vec<Resource>,
        target: Option<Region>,
    ) -> Self {
        let (more_targets, resolve_target, rows, blend_constant, reads) = Default::default();
        Self { label, pipeline, resources, target, more_targets, resolve_target, rows, blend_constant, reads }
    }

    pub fn reads_its_target(&self) -> bool {
        let binds = |target: &Region| self.resources.iter().any(|resource| resource.is_view(&target.view));
        self.target.as_ref().is_some_and(binds)
    }

    fn cost(&self, target: &Region) -> PassCost {
        let [width, height] = target.size.into();
        let rows = self.rows.unwrap_or(height);
        let reads = u64::from(self.reads) * u64::from(width) * u64::from(rows);
        // Blending reads the target too.
        let transfers = 1 + self.more_targets.len() as u64 + u64::from(self.blend_constant.is_some());
        let mut bytes = transfers * target.bytes();
        if let Some(mean) = &self.resolve_target {
            // The hardware resolves the whole texture, whatever the rectangle.
            bytes = texture_bytes(&target.view) + texture_bytes(mean);
        }
        for (index, resource) in self.resources.iter().enumerate() {
            // A texture that is bound twice still crosses the bus once.
            if let Resource::Texture(region) = resource
                && !self.resources[..index].contains(resource)
            {
                // A pass with few reads, such as the exposure's meter, fetches only part of a large texture.
                bytes += region.bytes().min(reads * CACHE_LINE_BYTES);
            }
        }
        PassCost {
            label: self.label,
            size: [width, rows],
            reads,
            bytes: bytes * u64::from(rows) / u64::from(height),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Recorder {
    /// What each pass of the last frame asked of the GPU. The passes themselves cannot be kept to work
    /// this out later, since they hold the host's output.
    pub costs: Vec<PassCost>,
    /// The last frame's last draw, if it was for the host's own pass.
    for_host: Option<(wgpu::RenderPipeline, wgpu::BindGroup)>,
    uniforms: Option<wgpu::Buffer>,
    writer: Writer,
    has_labels: bool,
    /// The last frame's bind groups. Older ones go, since they keep the host's textures alive.
    groups: HashMap<(wgpu::BindGroupLayout, Vec<Resource>), wgpu::BindGroup>,
}

impl Recorder {
    /// Forgets the last frame's passes.
    pub fn begin_frame(&mut self) {
        self.costs.clear();
        self.for_host = None;
    }

    /// `first` records whatever must come before the passes. It runs only if they can all be recorded.
    #[allow(clippy::mutable_key_type, reason = "wgpu hashes its objects by identity, which never changes")]
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: PassList<'_>,
        timestamps: Option<&Timestamps>,
        first: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<()> {
        if let Some(Timestamps { query_set, first }) = timestamps {
            let own_passes = list.passes.iter().filter(|pass| pass.target.is_some()).count();
            let needed = first.saturating_add(2 * own_passes as u32);
            if !has_timestamps(query_set, needed) {
                return Err(Error::Timestamps { needed });
            }
        }
        first(encoder);
        let uniforms = self.upload(encoder, &list);
        list.uploads.iter().for_each(|upload| upload.record(encoder));

        // Some drivers of OpenGL ES crash now and then at a label (wgpu#8937).
        self.has_labels = list.context.device.adapter_info().backend != wgpu::Backend::Gl;
        let mut old_groups = std::mem::take(&mut self.groups);
        for pass in &list.passes {
            let key = (pass.pipeline.layout.clone(), pass.resources.iter().map(Resource::as_bound).collect());
            let group = old_groups.remove(&key).unwrap_or_else(|| bind(&list, &uniforms, pass));
            match &pass.target {
                Some(target) => {
                    let timestamps = timestamps.map(|all| all.of_pass(self.costs.len() as u32));
                    let label = self.has_labels.then_some(pass.label);
                    self.draw(
                        &mut begin(encoder, label, pass, target, timestamps),
                        &pass.pipeline.raw,
                        &group,
                    );
                    self.costs.push(pass.cost(target));
                }
                None => self.for_host = Some((pass.pipeline.raw.clone(), group.clone())),
            }
            self.groups.insert(key, group);
        }
        // A scene drawn in place may be a surface, which Direct3D cannot resize while a view lives.
        if let Some(output) = list.passes.last().and_then(|pass| pass.target.as_ref()) {
            self.groups.retain(|(_, resources), _| !resources.iter().any(|it| it.is_view(&output.view)));
        }
        list.pending.hand_to(encoder);
        Ok(())
    }

    /// Makes the draw that the last frame left for the host's own pass, if it left one.
    pub fn draw_for_host(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some((pipeline, group)) = &self.for_host {
            self.draw(pass, pipeline, group);
        }
    }

    fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        group: &wgpu::BindGroup,
    ) {
        // The debug group stays inside the pass. Round several, Metal would open and close it on different encoders.
        if self.has_labels {
            pass.push_debug_group("wgpu-bloom");
        }
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..1);
        if self.has_labels {
            pass.pop_debug_group();
        }
    }

    /// Runs on every frame: a dirty flag would be lost with an encoder that the host drops.
    fn upload(&mut self, encoder: &mut wgpu::CommandEncoder, list: &PassList<'_>) -> wgpu::Buffer {
        let (device, size) = (&list.context.device, list.uniforms.len() as u64);
        if self.uniforms.as_ref().is_some_and(|buffer| buffer.size() < size) {
            // The bind groups and the staging belt were made for the old buffer.
            *self = Self::default();
        }
        let buffer = self.uniforms.get_or_insert_with(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("wgpu-bloom uniforms"),
                size: size.next_power_of_two().max(FIRST_CAPACITY),
                usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        self.writer.write(device, encoder, buffer, &list.uniforms);
        buffer.clone()
    }
}

fn bind(list: &PassList<'_>, buffer: &wgpu::Buffer, pass: &Pass) -> wgpu::BindGroup {
    let frame = Resource::Uniform { offset: 0, size: list.frame_bytes };
    let shared = [frame, Resource::Sampler(FilterMode::Linear), Resource::Sampler(FilterMode::Nearest)];
    let mut entries = Vec::new();
    for (binding, resource) in (0..).zip(shared.iter().chain(&pass.resources)) {
        let resource = match *resource {
            Resource::Unused => continue,
            Resource::Uniform { offset, size } => {
                BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: BufferSize::new(size) })
            }
            Resource::Sampler(filter) => BindingResource::Sampler(list.context.sampler(filter)),
            Resource::Texture(ref region) => BindingResource::TextureView(&region.view),
            Resource::Blank(dimension) => BindingResource::TextureView(list.context.blank(dimension)),
        };
        entries.push(wgpu::BindGroupEntry { binding, resource });
    }
    let descriptor =
        wgpu::BindGroupDescriptor { label: None, layout: &pass.pipeline.layout, entries: &entries };
    list.context.device.create_bind_group(&descriptor)
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: Option<&str>,
    pass: &Pass,
    target: &Region,
    timestamp_writes: Option<RenderPassTimestampWrites<'_>>,
) -> wgpu::RenderPass<'a> {
    // A clear spares a tiled GPU from reading the target in.
    let can_clear = target.is_whole() && pass.blend_constant.is_none() && pass.resolve_target.is_none();
    let load = if can_clear { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let views = [&target.view].into_iter().chain(&pass.more_targets);
    let resolve_target = pass.resolve_target.as_ref();
    let attach =
        |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops });
    let mut begun = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label,
        color_attachments: &views.map(attach).collect::<Vec<_>>(),
        timestamp_writes,
        ..Default::default()
    });
    let (origin, size) = (target.origin, target.size);
    begun.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
    begun.set_scissor_rect(origin.x, origin.y, size.x, pass.rows.unwrap_or(size.y));
    if let Some([r, g, b]) = pass.blend_constant.map(|rgb| rgb.map(f64::from)) {
        begun.set_blend_constant(wgpu::Color { r, g, b, a: 1.0 });
    }
    begun
}
