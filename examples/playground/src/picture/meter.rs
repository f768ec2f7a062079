//! Finds the brightest light that a scene has after some effects, which only the GPU knows.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use common::scenes::FORMAT;
use common::{FULL_SCREEN, Gpu, Pipeline};
use half::f16;
use wgpu_bloom::wgpu::{self, BufferUsages, TextureFormat, TextureView};
use wgpu_bloom::{Look, Metric, PostChain};

use super::Depth;

const TILE_SIDE: u32 = 16;
const TILE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// What to measure.
#[derive(Clone, PartialEq)]
pub struct Probe {
    pub scene: TextureView,
    pub depth: Option<Depth>,
    pub look: Look,
    pub metric: Metric,
}

/// It is filled once the GPU has got that far, with `None` if the reading failed.
pub type Reading = Arc<OnceLock<Option<f32>>>;

pub struct Meter {
    gpu: Gpu,
    chain: PostChain,
    pipeline: wgpu::RenderPipeline,
}

impl Meter {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let wgsl = [FULL_SCREEN, include_str!("meter.wgsl")].concat();
        let pipeline = Pipeline::new(&wgsl, TILE_FORMAT).build(&gpu.device);
        Ok(Self { gpu: gpu.clone(), chain: PostChain::new(&gpu.device, FORMAT, FORMAT)?, pipeline })
    }

    pub fn measure(&mut self, probe: &Probe) -> Reading {
        let reading = Reading::default();
        let Ok(buffer) = self.draw_tiles(probe) else { return Arc::new(None.into()) };
        let filled = reading.clone();
        buffer.clone().map_async(wgpu::MapMode::Read, .., move |mapped| {
            let bytes = mapped.ok().and_then(|()| buffer.get_mapped_range(..).ok());
            let light = |tile: &[u8]| f16::from_le_bytes([tile[0], tile[1]]).to_f32();
            _ = filled.set(bytes.map(|bytes| bytes.chunks(4).map(light).fold(0.0, f32::max)));
        });
        reading
    }

    /// Lets a reading arrive.
    pub fn poll(&self) {
        _ = self.gpu.device.poll(wgpu::PollType::Poll);
    }

    fn draw_tiles(&mut self, probe: &Probe) -> Result<wgpu::Buffer> {
        let Self { gpu, chain, pipeline } = self;
        chain.set_look(&probe.look);
        Depth::give_to(probe.depth.as_ref(), chain);
        // An auto exposure then starts where it would settle.
        chain.reset();
        let size = [probe.scene.texture().width(), probe.scene.texture().height()];
        let [columns, rows] = size.map(|side| side.div_ceil(TILE_SIDE));
        let (picture, tiles) = (gpu.target(size, FORMAT), gpu.target([columns, rows], TILE_FORMAT));
        let [red, green, blue] =
            if let Metric::Luminance(weights) = probe.metric { weights } else { [0.0; 3] };
        let settings =
            common::buffer(&gpu.device, BufferUsages::UNIFORM, &[red, green, blue, TILE_SIDE as f32]);
        let resources = [wgpu::BindingResource::TextureView(&picture), settings.as_entire_binding()];
        let row = (4 * columns).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer(u64::from(row * rows), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let drawn = gpu.submit(|encoder| {
            chain.render(encoder, &probe.scene, &picture)?;
            let mut pass = common::begin_pass(encoder, &tiles, None, None);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &common::bind(&gpu.device, pipeline, resources), &[]);
            pass.draw(0..3, 0..1);
            drop(pass);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(
                tiles.texture().as_image_copy(),
                destination,
                tiles.texture().size(),
            );
            anyhow::Ok(())
        });
        // A browser would hold its memory until the next garbage collection.
        picture.texture().destroy();
        drawn.map(|()| buffer)
    }
}
