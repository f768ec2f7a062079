//! Bevy's bloom, headless, on frames that we supply. It blends in place in `Rgba16Float`.

use std::time::Duration;

use anyhow::{Context, Result};
use bevy::app::PluginsState;
use bevy::camera::{CameraMainTextureUsages, Hdr, RenderTarget};
use bevy::core_pipeline::schedule::{Core2d, Core2dSystems};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping, tonemapping};
use bevy::diagnostic::DiagnosticsStore;
use bevy::post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter, bloom};
use bevy::prelude::*;
use bevy::render::diagnostic::RenderDiagnosticsPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::ViewTarget;
use bevy::render::{RenderApp, RenderPlugin};
use common::Picture;
use half::f16;

const BYTES_PER_PIXEL: u32 = 8;

/// The frame before and after bloom.
#[derive(Resource, Clone)]
struct Frames {
    before: Buffer,
    after: Buffer,
    bytes_per_row: u32,
}

impl Frames {
    fn rows<'a>(&self, buffer: &'a Buffer) -> TexelCopyBufferInfo<'a> {
        TexelCopyBufferInfo {
            buffer,
            layout: TexelCopyBufferLayout { bytes_per_row: Some(self.bytes_per_row), ..default() },
        }
    }
}

fn inject(view: ViewQuery<&ViewTarget>, frames: Res<Frames>, mut context: RenderContext) {
    let frame = view.into_inner().main_texture();
    context.command_encoder().copy_buffer_to_texture(
        frames.rows(&frames.before),
        frame.as_image_copy(),
        frame.size(),
    );
}

fn capture(view: ViewQuery<&ViewTarget>, frames: Res<Frames>, mut context: RenderContext) {
    let frame = view.into_inner().main_texture();
    context.command_encoder().copy_texture_to_buffer(
        frame.as_image_copy(),
        frames.rows(&frames.after),
        frame.size(),
    );
}

/// What is timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// `Bloom::NATURAL`, which has no threshold.
    Bloom,
    /// The same, with a threshold and additive, as Bevy's manual advises for one.
    Thresholded { threshold: f32, softness: f32 },
    /// Bloom, ACES with dither, and the copy to an 8-bit target with which every Bevy camera ends.
    WholeFrame,
}

pub struct Peer {
    work: Work,
    app: App,
    device: RenderDevice,
    frames: Frames,
}

impl Peer {
    /// The width must be a multiple of 32, so that rows need no padding.
    pub fn new([width, height]: [u32; 2], work: Work) -> Self {
        let window = WindowPlugin {
            primary_window: None,
            exit_condition: bevy::window::ExitCondition::DontExit,
            ..default()
        };
        let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
        let plugins = DefaultPlugins
            .set(window)
            .set(render)
            .disable::<PipelinedRenderingPlugin>()
            .disable::<bevy::log::LogPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, RenderDiagnosticsPlugin));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let target = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        let target = RenderTarget::Image(app.world_mut().resource_mut::<Assets<Image>>().add(target).into());
        let usages = CameraMainTextureUsages::default().with(TextureUsages::COPY_DST);
        let curve = match work {
            Work::Bloom | Work::Thresholded { .. } => (Tonemapping::None, DebandDither::Disabled),
            Work::WholeFrame => (Tonemapping::AcesFitted, DebandDither::Enabled),
        };
        let mut settings = Bloom::NATURAL;
        if let Work::Thresholded { threshold, softness } = work {
            settings.prefilter = BloomPrefilter { threshold, threshold_softness: softness };
            settings.composite_mode = BloomCompositeMode::Additive;
        }
        app.world_mut().spawn((Camera2d, Hdr, Msaa::Off, curve, settings, target, usages));

        let device = app.world().resource::<RenderDevice>().clone();
        let bytes_per_row = width * BYTES_PER_PIXEL;
        let [before, after] = [BufferUsages::COPY_SRC, BufferUsages::MAP_READ].map(|usage| {
            let (size, usage) = (u64::from(bytes_per_row * height), usage | BufferUsages::COPY_DST);
            device.create_buffer(&BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        });
        let frames = Frames { before, after, bytes_per_row };
        let systems = (inject.before(bloom), capture.after(bloom).before(tonemapping));
        app.sub_app_mut(RenderApp)
            .insert_resource(frames.clone())
            .add_systems(Core2d, systems.in_set(Core2dSystems::PostProcess));

        // Shaders load as assets over the first few frames.
        for _ in 0..12 {
            app.update();
            std::thread::sleep(Duration::from_millis(20));
        }
        Self { work, app, device, frames }
    }

    pub fn adapter(&self) -> String {
        let info = self.app.world().resource::<RenderAdapterInfo>();
        format!("{} ({:?})", info.name, info.backend)
    }

    pub fn load(&self, picture: &Picture) {
        let halves: Vec<_> = picture.pixels.iter().map(|pixel| pixel.to_array().map(f16::from_f32)).collect();
        self.app.world().resource::<RenderQueue>().write_buffer(
            &self.frames.before,
            0,
            bytemuck::cast_slice(&halves),
        );
    }

    /// Runs a frame, and returns the latest GPU time of the work alone, in milliseconds.
    pub fn time(&mut self) -> Result<f64> {
        self.app.update();
        self.device.poll(PollType::wait_indefinitely())?;
        let names: &[_] =
            if self.work == Work::WholeFrame { &["bloom", "tonemapping", "upscaling"] } else { &["bloom"] };
        let time = |name| {
            let mut spans = self.app.world().resource::<DiagnosticsStore>().iter();
            let span = spans.find(|span| span.path().as_str().ends_with(&format!("{name}/elapsed_gpu")));
            span.and_then(|span| span.value()).context("Bevy gave no timestamps on this adapter")
        };
        names.iter().map(time).sum()
    }

    pub fn run(&mut self, picture: &Picture) -> Result<Picture> {
        self.load(picture);
        self.app.update();
        self.frames.after.slice(..).map_async(MapMode::Read, |_| ());
        self.device.poll(PollType::wait_indefinitely())?;
        let halves: Vec<[f16; 4]> =
            bytemuck::pod_collect_to_vec(&self.frames.after.slice(..).get_mapped_range());
        self.frames.after.unmap();
        Ok(Picture {
            pixels: halves.into_iter().map(|pixel| pixel.map(f16::to_f32).into()).collect(),
            ..*picture
        })
    }
}

fn bytes_of([width, height]: [u32; 2], bytes_per_pixel: u32) -> u64 {
    u64::from(width) * u64::from(height) * u64::from(bytes_per_pixel)
}

/// The bytes of each mip. Bevy's pyramid is a mip chain of `Rg11b10Ufloat`, `max_mip_dimension` high at any frame size.
fn mips([width, height]: [u32; 2]) -> impl Iterator<Item = u64> {
    let top = Bloom::NATURAL.max_mip_dimension;
    let first = [(width * top + height / 2) / height, top];
    (0..top.ilog2() - 1).map(move |mip| bytes_of(first.map(|side| (side >> mip).max(1)), 4))
}

/// The bytes that each of Bevy's passes reads and writes, counted as `Cost` counts ours.
fn passes(size: [u32; 2], work: Work) -> Vec<u64> {
    let frame = bytes_of(size, BYTES_PER_PIXEL);
    let levels: Vec<_> = [frame].into_iter().chain(mips(size)).collect();
    let mut passes: Vec<_> = levels.array_windows().map(|[large, small]| large + small).collect();
    // Coming up blends, so it reads its target too.
    passes.extend(levels.array_windows().rev().map(|[large, small]| small + 2 * large));
    if work == Work::WholeFrame {
        let (tone_mapping, final_copy) = (2 * frame, frame + bytes_of(size, 4));
        passes.extend([tone_mapping, final_copy]);
    }
    passes
}

/// Table cells for Bevy's passes and the megabytes moved and held.
pub fn cost_cells(size: [u32; 2], work: Work) -> String {
    let passes = passes(size, work);
    let moved: u64 = passes.iter().sum();
    let mut held: u64 = mips(size).sum();
    if work == Work::WholeFrame {
        // Tone mapping draws to the camera's second main texture.
        held += bytes_of(size, BYTES_PER_PIXEL);
    }
    format!("{} | {:.1} | {:.1}", passes.len(), moved as f64 / 1e6, held as f64 / 1e6)
}
