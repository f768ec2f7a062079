//! A frame as a list of draws, and recording it. Nothing is recorded until the list is whole, so a
//! call that fails leaves the host's encoder as it was.

use std::collections::HashMap;

use super::{Context, PassCost, Pipeline, Region, Timestamps, Upload, texture_bytes};
use crate::error::{Error, Result};
use crate::version::{Writer, has_timestamps};
use crate::wgpu::{self, BindingResource, BufferSize, BufferUsages};

/// Enough for any one bloom, so that no parameter makes the buffer grow.
const FIRST_CAPACITY: u64 = 32 * 1024;

/// What a draw binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    Unused,
    /// So many bytes of the frame's uniforms.
    Uniform(u64),
    Sampler(wgpu::FilterMode),
    Texture(wgpu::TextureView),
}

/// One full-screen triangle.
#[derive(Debug)]
pub(crate) struct Draw {
    pub label: &'static str,
    pub pipeline: Pipeline,
    /// Group 0, from binding 0.
    pub resources: Vec<Resource>,
    /// Where each [`Resource::Uniform`] starts.
    pub offsets: Vec<u32>,
    /// `None` is the host's own pass.
    pub target: Option<Region>,
    /// For a pipeline that blends: the share of the target's old colour that stays.
    pub keep: Option<[f32; 3]>,
    pub reads_per_pixel: u32,
}

#[derive(Debug, Default)]
pub(crate) struct DrawList {
    pub draws: Vec<Draw>,
    pub uploads: Vec<Upload>,
    /// A layer of an array, to be copied to a plain texture before anything is drawn.
    pub layer_copy: Option<(Region, wgpu::Texture)>,
    uniforms: Vec<u8>,
}

impl DrawList {
    /// Queues uniforms for upload, and returns their offset and size.
    pub fn uniform(&mut self, context: &Context, words: &[u32]) -> (u32, u64) {
        let alignment = context.device.limits().min_uniform_buffer_offset_alignment;
        let offset = self.uniforms.len().next_multiple_of(alignment as usize);
        self.uniforms.resize(offset, 0);
        self.uniforms.extend_from_slice(bytemuck::cast_slice(words));
        (offset as u32, size_of_val(words) as u64)
    }

    /// The target of an earlier draw that did just what `draw` would, if nothing has drawn to that
    /// target or to its inputs since. So two effects that need the same pass share it.
    pub fn find_result(&self, draw: &Draw, size: [u32; 2]) -> Option<&Region> {
        let uniforms = |draw: &Draw| {
            let sizes = draw
                .resources
                .iter()
                .filter_map(|it| if let Resource::Uniform(n) = it { Some(*n) } else { None });
            let ranges = draw.offsets.iter().zip(sizes);
            ranges
                .map(|(offset, size)| &self.uniforms[*offset as usize..][..size as usize])
                .collect::<Vec<_>>()
        };
        let mut overwritten = Vec::new();
        for (earlier, target) in self.draws.iter().rev().filter_map(|it| Some((it, it.target.as_ref()?))) {
            let drawn_to = Resource::Texture(target.view.clone());
            if draw.resources.contains(&drawn_to) {
                return None;
            }
            let is_alike = earlier.pipeline.raw == draw.pipeline.raw && earlier.resources == draw.resources;
            if is_alike && target.size == size.into() && uniforms(earlier) == uniforms(draw) {
                return (!overwritten.contains(&drawn_to)).then_some(target);
            }
            overwritten.push(drawn_to);
        }
        None
    }

    /// What recording this list asks of the GPU.
    pub fn costs(&self) -> Vec<PassCost> {
        let cost = |(draw, target): (&Draw, &Region)| {
            let [width, height] = target.size.into();
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            let written = target.view.texture().format().theoretical_memory_footprint(extent);
            let loaded = if draw.keep.is_some() { written } else { 0 };
            let read = draw.resources.iter().map(|resource| match resource {
                Resource::Texture(view) => texture_bytes(view),
                _ => 0,
            });
            PassCost {
                label: draw.label,
                size: [width, height],
                reads: u64::from(draw.reads_per_pixel) * u64::from(width) * u64::from(height),
                bytes: written + loaded + read.sum::<u64>(),
            }
        };
        self.passes().map(cost).collect()
    }

    fn passes(&self) -> impl Iterator<Item = (&Draw, &Region)> {
        self.draws.iter().filter_map(|draw| Some((draw, draw.target.as_ref()?)))
    }
}

type GroupKey = (wgpu::BindGroupLayout, Vec<Resource>);

#[derive(Debug)]
pub(crate) struct Recorder {
    uniforms: wgpu::Buffer,
    writer: Writer,
    /// The last frame's bind groups. Older ones go, since they keep the host's textures alive.
    groups: HashMap<GroupKey, wgpu::BindGroup>,
}

impl Recorder {
    pub fn new(context: &Context) -> Self {
        Self::with_capacity(&context.device, FIRST_CAPACITY)
    }

    fn with_capacity(device: &wgpu::Device, size: u64) -> Self {
        Self {
            uniforms: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("wgpu-bloom uniforms"),
                size,
                usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            writer: Writer::default(),
            groups: HashMap::new(),
        }
    }

    /// Records a render pass for each draw that has a target.
    pub fn record(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        timestamps: Option<&Timestamps>,
    ) -> Result<()> {
        if let Some(Timestamps { query_set, first }) = timestamps {
            let needed = first.saturating_add(2 * list.passes().count() as u32);
            if !has_timestamps(query_set, needed) {
                return Err(Error::Timestamps { needed });
            }
        }
        self.upload(&context.device, encoder, &list.uniforms);
        list.uploads.iter().for_each(|upload| upload.record(encoder));
        if let Some((Region { view, layer, .. }, copy)) = &list.layer_copy {
            let origin = wgpu::Origin3d { z: layer.unwrap_or(0), ..wgpu::Origin3d::ZERO };
            let source = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
            encoder.copy_texture_to_texture(source, copy.as_image_copy(), copy.size());
        }
        self.bind(context, &list.draws);

        for (index, (draw, target)) in (0..).zip(list.passes()) {
            // A clear spares a tiled GPU from reading the target in.
            let load = if target.is_whole() && draw.keep.is_none() {
                wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT)
            } else {
                wgpu::LoadOp::Load
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(draw.label),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &target.view,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
                })],
                timestamp_writes: timestamps.map(|at| wgpu::RenderPassTimestampWrites {
                    query_set: &at.query_set,
                    beginning_of_pass_write_index: Some(at.first + 2 * index),
                    end_of_pass_write_index: Some(at.first + 2 * index + 1),
                }),
                ..Default::default()
            });
            if !target.is_whole() {
                let (origin, size) = (target.origin, target.size);
                pass.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
                pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
            }
            self.draw(&mut pass, draw);
        }
        // A scene drawn in place may be a surface, which Direct3D cannot resize while a view lives.
        if let Some(output) = list.draws.last().and_then(|draw| draw.target.as_ref()) {
            let output = Resource::Texture(output.view.clone());
            self.groups.retain(|(_, resources), _| !resources.contains(&output));
        }
        Ok(())
    }

    /// Issues one of the draws last given to [`Self::record`].
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, draw: &Draw) {
        // The group stays inside the pass. Round several, Metal would open and close it on
        // different encoders.
        pass.push_debug_group("wgpu-bloom");
        if let Some([r, g, b]) = draw.keep.map(|keep| keep.map(f64::from)) {
            pass.set_blend_constant(wgpu::Color { r, g, b, a: 1.0 });
        }
        pass.set_pipeline(&draw.pipeline.raw);
        pass.set_bind_group(0, self.groups.get(&group_key(draw)), &draw.offsets);
        pass.draw(0..3, 0..1);
        pass.pop_debug_group();
    }

    /// Runs on every frame: a dirty flag would be lost with an encoder that the host drops.
    fn upload(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, bytes: &[u8]) {
        let size = bytes.len() as u64;
        if size > self.uniforms.size() {
            *self = Self::with_capacity(device, size.next_power_of_two());
        }
        self.writer.write(device, encoder, &self.uniforms, bytes);
    }

    #[allow(clippy::mutable_key_type, reason = "wgpu hashes its objects by identity, which never changes")]
    fn bind(&mut self, context: &Context, draws: &[Draw]) {
        let mut old = std::mem::take(&mut self.groups);
        for key in draws.iter().map(group_key) {
            let create = |(layout, resources): &GroupKey| {
                let entry = |(binding, resource)| Some(wgpu::BindGroupEntry { binding, resource: resource? });
                let resources = resources.iter().map(|resource| match resource {
                    Resource::Unused => None,
                    Resource::Uniform(size) => Some(BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: &self.uniforms,
                        offset: 0,
                        size: BufferSize::new(*size),
                    })),
                    Resource::Sampler(filter) => Some(BindingResource::Sampler(context.sampler(*filter))),
                    Resource::Texture(view) => Some(BindingResource::TextureView(view)),
                });
                let entries = &(0..).zip(resources).filter_map(entry).collect::<Vec<_>>();
                context.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
            };
            self.groups.entry(key).or_insert_with_key(|key| old.remove(key).unwrap_or_else(|| create(key)));
        }
    }
}

fn group_key(draw: &Draw) -> GroupKey {
    (draw.pipeline.layout.clone(), draw.resources.clone())
}
