//! GPU time, from the timestamps that the crate writes round each of its passes.

use std::time::Instant;

use anyhow::{Result, ensure};
use wgpu_bloom::wgpu::{self, BufferUsages};
use wgpu_bloom::{Cost, Timestamps};

use crate::Gpu;

const QUERIES: u32 = 256;

/// One frame, in milliseconds.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// From the start of the first pass to the end of the last.
    pub gpu: f64,
    pub passes: Vec<f64>,
    /// To record the frame and finish its encoder.
    pub cpu: f64,
    pub cost: Cost,
}

type BeginPass<'a> = dyn Fn(&mut wgpu::CommandEncoder, usize) -> wgpu::RenderPass<'static> + 'a;

pub struct Timer {
    gpu: Gpu,
    query_set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        ensure!(
            gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY),
            "{} has no timestamp queries",
            gpu.name()
        );
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: QUERIES };
        let size = u64::from(QUERIES * wgpu::QUERY_SIZE);
        Ok(Self {
            gpu: gpu.clone(),
            query_set: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer(size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: gpu.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        })
    }

    /// Where to write the timestamps of a frame's passes, from its pass number `first`.
    pub fn timestamps(&self, first: u32) -> Option<Timestamps> {
        Some(Timestamps { query_set: self.query_set.clone(), first: 2 * first })
    }

    /// Runs one frame. `record` returns what it recorded.
    pub fn time(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<Cost>) -> Result<Sample> {
        self.measure(0, record)
    }

    /// The same, for a frame that ends in a pass of the host's. `record` begins that pass through
    /// its second argument, and tells it how many came before.
    pub fn time_with_host_pass(
        &self,
        output: &wgpu::TextureView,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &BeginPass<'_>) -> Result<Cost>,
    ) -> Result<Sample> {
        let begin = |encoder: &mut wgpu::CommandEncoder, before: usize| {
            let attachment = wgpu::RenderPassColorAttachment {
                view: output,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                timestamp_writes: Some(wgpu::RenderPassTimestampWrites {
                    query_set: &self.query_set,
                    beginning_of_pass_write_index: Some(2 * before as u32),
                    end_of_pass_write_index: Some(2 * before as u32 + 1),
                }),
                ..Default::default()
            });
            pass.forget_lifetime()
        };
        self.measure(1, |encoder| record(encoder, &begin))
    }

    /// The same, for a frame of the host's passes alone. They write their own timestamps, as the crate's would.
    pub fn time_host_passes(
        &self,
        count: usize,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::QuerySet),
    ) -> Result<Sample> {
        self.measure(count, |encoder| {
            record(encoder, &self.query_set);
            Ok(Cost::default())
        })
    }

    fn measure(
        &self,
        host_passes: usize,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<Cost>,
    ) -> Result<Sample> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let start = Instant::now();
        let cost = record(&mut encoder)?;
        let queries = 2 * (cost.passes.len() + host_passes);
        let commands = encoder.finish();
        let cpu = start.elapsed().as_secs_f64() * 1e3;
        self.gpu.queue.submit([commands]);
        self.gpu.wait()?;
        if queries == 0 {
            return Ok(Sample { cpu, cost, ..Sample::default() });
        }
        self.gpu.submit(|encoder| {
            encoder.resolve_query_set(&self.query_set, 0..queries as u32, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        });
        let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&self.gpu.read(&self.readable)?);
        let period = f64::from(self.gpu.queue.get_timestamp_period()) / 1e6;
        let between = |from: usize, to: usize| ticks[to].saturating_sub(ticks[from]) as f64 * period;
        let passes = (0..queries).step_by(2).map(|i| between(i, i + 1)).collect();
        Ok(Sample { gpu: between(0, queries - 1), passes, cpu, cost })
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of some runs, and their least and most. It prints as `0.31 (0.30 to 0.33)`.
#[derive(Clone, Copy)]
pub struct Spread {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let values: Vec<_> = values.collect();
        let [least, most] = [f64::min, f64::max].map(|pick| values.iter().copied().fold(values[0], pick));
        Self { median: median(values), least, most }
    }
}

impl std::fmt::Display for Spread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self { median, least, most }, digits) = (self, f.precision().unwrap_or(2));
        write!(f, "{median:.digits$} ({least:.digits$} to {most:.digits$})")
    }
}
