//! Finds a frame's draws in wgpu's trace of the calls that made it.
//!
//! The device is wgpu's `noop` one, which checks each call and runs none.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail};
use glam::{UVec2, UVec3, Vec2};
use wgpu_core::binding_model::BindingResource;
use wgpu_core::command::{Command, PointerReferences, RenderCommand};
use wgpu_core::device::trace::{Action, Data, MemoryTrace, TraceBindGroupDescriptor};
use wgpu_core::id::{PointerId, markers};
use wgpu_core::pipeline::{ProgrammableStageDescriptor, RenderPipelineVertexProcessor};

use crate::draw::{Contents, Draw, Pipeline, Rectangle, Resource, Sampler, Stage, Texture};

/// The texture with this label holds the scene.
pub const SCENE_LABEL: &str = "the scene to count";

pub const DEPTH_LABEL: &str = "its depth";

/// A texture of no more texels than this is an exposure, or a blank.
const EXPOSURE_TEXELS: u32 = 2;

pub fn device() -> (wgpu::Device, wgpu::Queue) {
    wgpu::Device::noop(&wgpu::DeviceDescriptor { trace: wgpu::Trace::Memory, ..Default::default() })
}

/// Ends the device's trace, and gives the draws of its last submission.
pub fn last_draws(device: &wgpu::Device) -> Result<Vec<Draw>> {
    let trace: Box<dyn Any> =
        device.as_core().and_then(|core| core.take_trace()).context("the device has no trace")?;
    let trace: &MemoryTrace = trace.downcast_ref().context("the trace is not in memory")?;
    let mut replay = Replay::default();
    for action in trace.actions() {
        replay.act(action)?;
    }
    Ok(replay.draws)
}

/// The device's objects, at some point in the trace.
#[derive(Default)]
struct Replay<'a> {
    buffers: HashMap<PointerId<markers::Buffer>, Vec<u8>>,
    textures: HashMap<PointerId<markers::Texture>, Texture>,
    views: HashMap<PointerId<markers::TextureView>, Texture>,
    samplers: HashMap<PointerId<markers::Sampler>, Sampler>,
    modules: HashMap<PointerId<markers::ShaderModule>, &'a str>,
    pipelines: HashMap<PointerId<markers::RenderPipeline>, Pipeline>,
    groups: HashMap<PointerId<markers::BindGroup>, &'a TraceBindGroupDescriptor<'static>>,
    textures_made: usize,
    draws: Vec<Draw>,
}

impl<'a> Replay<'a> {
    fn act(&mut self, action: &'a Action<'static, PointerReferences>) -> Result<()> {
        match action {
            Action::CreateBuffer(id, buffer) => _ = self.buffers.insert(*id, vec![0; buffer.size as usize]),
            Action::WriteBuffer { id, data: Data::Binary(_, bytes), offset, size, .. } => {
                self.write(*id, *offset, &bytes[..*size as usize])?;
            }
            Action::CreateTexture(id, texture) => {
                let size =
                    UVec3::new(texture.size.width, texture.size.height, texture.size.depth_or_array_layers);
                let contents = match texture.label.as_deref() {
                    Some(SCENE_LABEL) => Contents::Scene,
                    Some(DEPTH_LABEL) => Contents::Depth,
                    _ if size.element_product() <= EXPOSURE_TEXELS => Contents::Zeros,
                    _ => Contents::StandIn,
                };
                self.textures_made += 1;
                self.textures.insert(*id, Texture { number: self.textures_made, size, contents });
            }
            Action::CreateTextureView { id, parent, .. } => _ = self.views.insert(*id, self.textures[parent]),
            Action::CreateSampler(id, sampler) => {
                let [across, down, _] = sampler.address_modes;
                self.samplers
                    .insert(*id, Sampler { filter: sampler.mag_filter, address_modes: [across, down] });
            }
            Action::CreateShaderModule { id, data: Data::Binary(_, wgsl), .. } => {
                self.modules.insert(*id, str::from_utf8(wgsl)?);
            }
            Action::CreateGeneralRenderPipeline { id, desc } => {
                let (RenderPipelineVertexProcessor::Vertex(vertex), Some(fragment)) =
                    (&desc.vertex, &desc.fragment)
                else {
                    bail!("a pipeline must have a vertex and a fragment shader")
                };
                let pipeline = Pipeline {
                    vertex: self.stage(&vertex.stage)?,
                    fragment: self.stage(&fragment.stage)?,
                    color_targets: fragment.targets.len(),
                };
                self.pipelines.insert(*id, pipeline);
            }
            Action::CreateBindGroup(id, group) => _ = self.groups.insert(*id, group),
            Action::Submit(_, commands) => {
                self.draws.clear();
                commands.iter().try_for_each(|command| self.command(command))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, buffer: PointerId<markers::Buffer>, offset: u64, bytes: &[u8]) -> Result<()> {
        let buffer = self.buffers.get_mut(&buffer).context("the trace has no such buffer")?;
        buffer[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    /// With no size, it reads to the end.
    fn read(&self, buffer: PointerId<markers::Buffer>, offset: u64, size: Option<u64>) -> Vec<u8> {
        let rest = &self.buffers[&buffer][offset as usize..];
        size.map_or(rest, |size| &rest[..size as usize]).into()
    }

    fn stage(
        &self,
        stage: &ProgrammableStageDescriptor<'_, PointerId<markers::ShaderModule>>,
    ) -> Result<Stage> {
        let entry_point = stage.entry_point.as_deref().context("a pipeline must name its entry points")?;
        let constants = stage.constants.iter().map(|(name, value)| (name.clone(), value.to_bits())).collect();
        Ok(Stage { constants, ..Stage::new(self.modules[&stage.module], entry_point) })
    }

    fn command(&mut self, command: &Command<PointerReferences>) -> Result<()> {
        match command {
            Command::CopyBufferToBuffer { src, src_offset, dst, dst_offset, size } => {
                self.write(*dst, *dst_offset, &self.read(*src, *src_offset, *size))
            }
            Command::RunRenderPass { pass, color_attachments, .. } => {
                let target = color_attachments.iter().flatten().next().context("a pass has no target")?;
                self.render_pass(&pass.commands, self.views[&target.view])
            }
            Command::RunComputePass { .. } => bail!("a compute pass cannot be counted"),
            _ => Ok(()),
        }
    }

    fn render_pass(&mut self, commands: &[RenderCommand<PointerReferences>], target: Texture) -> Result<()> {
        let (size, target) = (target.size.truncate(), target.number);
        let (mut viewport, mut scissor) = (Rectangle::whole(size), Rectangle::whole(size));
        let (mut pipeline, mut resources) = (None, BTreeMap::new());
        for command in commands {
            match command {
                RenderCommand::SetPipeline(id) => pipeline = self.pipelines.get(id),
                RenderCommand::SetBindGroup { index: 0, num_dynamic_offsets: 0, bind_group: Some(id) } => {
                    resources = self.resources(self.groups[id])?;
                }
                RenderCommand::SetBindGroup { .. } | RenderCommand::SetImmediate { .. } => {
                    bail!("only bind group 0 is modelled, with no dynamic offsets or immediates")
                }
                RenderCommand::SetViewport { rect, .. } => {
                    let (origin, size) = (Vec2::new(rect.x, rect.y), Vec2::new(rect.w, rect.h));
                    viewport = Rectangle { origin: origin.as_uvec2(), size: size.as_uvec2() };
                }
                RenderCommand::SetScissor(rect) => {
                    scissor =
                        Rectangle { origin: UVec2::new(rect.x, rect.y), size: UVec2::new(rect.w, rect.h) };
                }
                RenderCommand::Draw { .. } => {
                    let pipeline = pipeline.context("a draw has no pipeline")?.clone();
                    self.draws.push(Draw {
                        pipeline,
                        viewport,
                        scissor,
                        target,
                        resources: resources.clone(),
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn resources(&self, group: &TraceBindGroupDescriptor<'_>) -> Result<BTreeMap<u32, Resource>> {
        let mut resources = BTreeMap::new();
        for entry in group.entries.iter() {
            let resource = match &entry.resource {
                BindingResource::Buffer(part) => {
                    Resource::Uniform(self.read(part.buffer, part.offset, part.size))
                }
                BindingResource::Sampler(id) => Resource::Sampler(self.samplers[id]),
                BindingResource::TextureView(id) => Resource::Texture(self.views[id]),
                other => bail!("{other:?} is not modelled"),
            };
            resources.insert(entry.binding, resource);
        }
        Ok(resources)
    }
}
