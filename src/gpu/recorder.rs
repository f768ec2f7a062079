//! Records a list of draws into the host's encoder.

use super::{Bindings, Context, Draw, Load, PassCost, Timestamps, UNIFORM_WINDOW};
use crate::error::{Error, Result};
use crate::wgpu::{self, BindingResource, BufferSize, BufferUsages, util::StagingBelt};

/// Enough for the longest plan of one bloom, so that no parameter makes the buffer grow.
const FIRST_CAPACITY: u64 = 32 * 1024;

const GROUP: &str = "wgpu-bloom";

#[derive(Debug)]
pub(super) struct Recorder {
    uniforms: wgpu::Buffer,
    /// Unlike `Queue::write_buffer`, its copies keep their place among the encoder's commands.
    belt: StagingBelt,
    /// The last frame's bind groups. Older ones go, since they keep the host's textures alive.
    groups: Vec<(Bindings, wgpu::BindGroup)>,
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
            belt: StagingBelt::new(device.clone(), size),
            groups: Vec::new(),
        }
    }

    /// Records every draw that has a target. Neighbours with one target share a render pass.
    pub fn record(
        &mut self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        draws: &[Draw],
        uniforms: &[u8],
        timestamps: Option<&Timestamps>,
    ) -> Result<()> {
        let count = passes(draws).count() as u32;
        if let Some(Timestamps { query_set, first }) = timestamps {
            let needed = first.saturating_add(2 * count);
            if !matches!(query_set.ty(), wgpu::QueryType::Timestamp) || needed > query_set.count() {
                return Err(Error::Timestamps { needed });
            }
        }
        self.upload(&context.device, encoder, uniforms);
        self.bind(context, draws);

        if count > 0 {
            encoder.push_debug_group(GROUP);
        }
        for (index, (target, draws)) in (0..).zip(passes(draws)) {
            // Mesa 22 crashes on the next debug label in a command buffer that ended a group from
            // an earlier one. wgpu starts a new buffer at each pass, so the group ends before the
            // last pass, which has one of its own inside.
            let is_last = index + 1 == count;
            if is_last {
                encoder.pop_debug_group();
            }
            // A clear spares a tiled GPU from reading the target in.
            let load = if target.is_whole() && draws[0].load == Load::Replace {
                wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT)
            } else {
                wgpu::LoadOp::Load
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(draws[0].label),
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
            if is_last {
                self.draw_in_group(&mut pass, draws);
            } else {
                self.draw(&mut pass, draws);
            }
        }
        // A scene drawn in place may be a surface, which must not be kept alive.
        if let Some(output) = draws.last().and_then(|draw| draw.target.as_ref()) {
            self.groups.retain(|(bindings, _)| !bindings.slots().contains(&Some(&output.view)));
        }
        Ok(())
    }

    /// Issues some of the draws last given to [`Self::record`].
    pub fn draw_in_group(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[Draw]) {
        pass.push_debug_group(GROUP);
        self.draw(pass, draws);
        pass.pop_debug_group();
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[Draw]) {
        for draw in draws {
            if let Load::Keep(share) = draw.load {
                let [r, g, b] = share.as_dvec3().into();
                pass.set_blend_constant(wgpu::Color { r, g, b, a: 1.0 });
            }
            pass.set_pipeline(&draw.pipeline);
            pass.set_bind_group(0, self.group(&draw.bindings), &draw.uniforms);
            pass.draw(0..3, 0..1);
        }
    }

    /// Runs on every frame: a dirty flag would be lost with an encoder that the host drops.
    fn upload(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, bytes: &[u8]) {
        let (Some(size), Some(alignment)) =
            (BufferSize::new(bytes.len() as u64), BufferSize::new(wgpu::COPY_BUFFER_ALIGNMENT))
        else {
            return;
        };
        let needed = size.get() + UNIFORM_WINDOW;
        if needed > self.uniforms.size() {
            *self = Self::with_capacity(device, needed.next_power_of_two());
        }
        let staging = self.belt.allocate(size, alignment);
        if staging.get_mapped_range_mut().map(|mut mapped| mapped.copy_from_slice(bytes)).is_err() {
            // The device is lost, so nothing will be drawn. Finishing this belt could panic.
            self.belt = StagingBelt::new(device.clone(), self.uniforms.size());
            return;
        }
        encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), &self.uniforms, 0, size.get());
        self.belt.finish_and_recall_on_submit(encoder);
    }

    fn group(&self, bindings: &Bindings) -> Option<&wgpu::BindGroup> {
        self.groups.iter().find(|(key, _)| key == bindings).map(|(_, group)| group)
    }

    fn bind(&mut self, context: &Context, draws: &[Draw]) {
        self.groups.retain(|(key, _)| draws.iter().any(|draw| draw.bindings == *key));
        for Draw { bindings, .. } in draws {
            if self.group(bindings).is_some() {
                continue;
            }
            let window = BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.uniforms,
                offset: 0,
                size: BufferSize::new(UNIFORM_WINDOW),
            });
            let views = bindings.slots().map(|view| view.unwrap_or(&context.blank));
            let resources = std::iter::repeat_n(window, 3)
                .chain([BindingResource::Sampler(&context.sampler)])
                .chain(views.map(BindingResource::TextureView));
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let group = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("wgpu-bloom"),
                layout: &context.layout,
                entries: &entries,
            });
            self.groups.push((bindings.clone(), group));
        }
    }
}

fn passes(draws: &[Draw]) -> impl Iterator<Item = (&super::Region, &[Draw])> {
    let runs = draws.chunk_by(|a, b| a.target == b.target);
    runs.filter_map(|run| Some((run[0].target.as_ref()?, run)))
}

/// What [`Recorder::record`] asks of the GPU for these draws.
pub(super) fn costs(draws: &[Draw]) -> Vec<PassCost> {
    let bytes_of =
        |view: &wgpu::TextureView, size| view.texture().format().theoretical_memory_footprint(size);
    let cost = |(target, draws): (&super::Region, &[Draw])| {
        let [width, height] = target.size.into();
        let written = bytes_of(&target.view, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
        let loaded = if draws[0].load == Load::Replace { 0 } else { written };
        let inputs = draws.iter().flat_map(|draw| draw.bindings.slots()).flatten();
        let reads: u32 = draws.iter().map(|draw| draw.reads_per_pixel).sum();
        PassCost {
            label: draws[0].label,
            size: [width, height],
            reads: u64::from(reads) * u64::from(width) * u64::from(height),
            bytes: written + loaded + inputs.map(|view| bytes_of(view, view.texture().size())).sum::<u64>(),
        }
    };
    passes(draws).map(cost).collect()
}
