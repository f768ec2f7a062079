//! A hand-written bloom: six levels from half size, each added to the one above by blending, and one last draw.
//! All of its pipelines, textures and bind groups are made once.

use common::scenes::FORMAT;
use common::{FULL_SCREEN, Gpu};
use wgpu_bloom::wgpu::{self, BindingResource, TextureView};

pub const LEVELS: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub enum Filter {
    Jimenez,
    Dual,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub filter: Filter,
    pub threshold: f32,
    /// Multiplies the sum of the levels, each of which holds all of the bright part.
    pub strength: f32,
}

pub struct Peer {
    passes: Vec<Pass>,
}

struct Pass {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    target: TextureView,
    write: Write,
}

#[derive(Clone, Copy, PartialEq)]
enum Write {
    Replace,
    Add,
}

impl Peer {
    /// An output of the scene's format gets the light itself, and any other gets it through a tone curve.
    pub fn new(gpu: &Gpu, settings: Settings, scene: &TextureView, output: &TextureView) -> Self {
        let Settings { filter, threshold, strength } = settings;
        let constants = format!("const THRESHOLD = {threshold:?}; const STRENGTH = {strength:?};");
        let wgsl = [&constants, FULL_SCREEN, include_str!("peer.wgsl")].concat();
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let maker = Maker { gpu, module, scene };

        let size = size_of(scene);
        let level = |k: u32| gpu.target(size.map(|side| (side >> k).max(1)), FORMAT);
        let levels: Vec<_> = (1..=LEVELS).map(level).collect();
        let [first, down, up] = match filter {
            Filter::Jimenez => ["jimenez_first", "jimenez_down", "jimenez_up"],
            Filter::Dual => ["dual_first", "dual_down", "dual_up"],
        };
        let finish =
            if output.texture().format() == FORMAT { "finish_as_light" } else { "finish_with_curve" };

        let mut passes = vec![maker.pass(first, scene, &levels[0], Write::Replace)];
        passes.extend(levels.windows(2).map(|pair| maker.pass(down, &pair[0], &pair[1], Write::Replace)));
        passes.extend(levels.windows(2).rev().map(|pair| maker.pass(up, &pair[1], &pair[0], Write::Add)));
        passes.push(maker.pass(finish, &levels[0], output, Write::Replace));
        Self { passes }
    }

    pub fn pass_count(&self) -> usize {
        self.passes.len()
    }

    /// Pass `i` writes its start and its end to the `timestamps` at `2i` and the next.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, timestamps: Option<&wgpu::QuerySet>) {
        for (index, Pass { pipeline, bindings, target, write }) in (0..).zip(&self.passes) {
            let mut ops = wgpu::Operations::default();
            if *write == Write::Add {
                ops.load = wgpu::LoadOp::Load;
            }
            let attachment = wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                timestamp_writes: timestamps.map(|query_set| wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(2 * index),
                    end_of_pass_write_index: Some(2 * index + 1),
                }),
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

/// What all of the passes share.
struct Maker<'a> {
    gpu: &'a Gpu,
    module: wgpu::ShaderModule,
    scene: &'a TextureView,
}

impl Maker<'_> {
    fn pass(&self, entry_point: &str, source: &TextureView, target: &TextureView, write: Write) -> Pass {
        let device = &self.gpu.device;
        let add =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let blend = (write == Write::Add).then_some(wgpu::BlendState { color: add, alpha: add });
        let pipeline = common::Pipeline { blend, ..common::Pipeline::new("", target.texture().format()) };
        let pipeline = pipeline.build_from(device, &self.module, Some(entry_point));

        let linear = wgpu::FilterMode::Linear;
        let sampler =
            wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let sampler = device.create_sampler(&sampler);
        let [across, down] = size_of(source).map(|side| 1.0 / side as f32);
        let texel = common::buffer(device, wgpu::BufferUsages::UNIFORM, &[across, down, 0.0, 0.0]);
        let mut resources = vec![
            BindingResource::TextureView(source),
            BindingResource::Sampler(&sampler),
            texel.as_entire_binding(),
        ];
        if entry_point.starts_with("finish") {
            resources.push(BindingResource::TextureView(self.scene));
        }
        let bindings = common::bind(device, &pipeline, resources);
        Pass { pipeline, bindings, target: target.clone(), write }
    }
}

fn size_of(view: &TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}
