//! Bevy's frame, counted from the shaders that a running Bevy gives to its own pipelines.
//!
//! Those have no branches, so every pixel runs every instruction, and no uniforms or pixels are needed.
//! The hardware's blending counts no cycles, here as in our own passes. That favours Bevy, since half
//! of its bloom's passes blend.

use anyhow::{Context, Result, bail};
use beside_bevy::peer::{self, Peer, Step, Work};
use bevy::prelude::{App, Assets, Handle};
use bevy::render::RenderApp;
use bevy::render::render_resource::{PipelineCache, PipelineDescriptor, RenderPipelineDescriptor};
use bevy::render::renderer::{RenderAdapter, RenderDevice};
use bevy::shader::{Shader, ShaderCache, ShaderCacheSource, ShaderDefVal};
use glam::UVec2;
use naga29::back::wgsl;
use naga29::valid::{Capabilities, Validator};

use crate::count::Counter;
use crate::draw::{Pipeline, Stage};
use crate::model::{Frame, Pass};

/// Bevy's shaders are the same at any size, so it need only draw a small frame.
const SMALL_FRAME: [u32; 2] = [64, 64];

pub fn count(work: Work, size: UVec2, counter: &mut Counter) -> Result<Frame> {
    let peer = Peer::new(SMALL_FRAME, work);
    let mut composer = Composer::new(peer.app());
    let mut passes = Vec::new();
    for pass in peer::passes(size.into(), work) {
        let pipeline = composer.pipeline(descriptor(peer.app(), pass.step)?)?;
        let count = counter.count_straight(&pipeline)?;
        let size = UVec2::from(pass.target.size);
        passes.push(Pass {
            label: format!("{:?}", pass.step),
            size,
            count,
            worst_cycles: count.cycles,
            reads: count.reads as u64 * u64::from(size.element_product()),
            bytes: pass.bytes,
        });
    }
    Ok(Frame { size, passes })
}

fn descriptor(app: &App, step: Step) -> Result<&RenderPipelineDescriptor> {
    let label = match step {
        Step::FirstDownsample => "bloom_downsampling_pipeline_first",
        Step::Downsample => "bloom_downsampling_pipeline",
        Step::Upsample => "bloom_upsampling_pipeline",
        Step::ToneMapping => "tonemapping pipeline",
        Step::FinalCopy => "blit pipeline",
    };
    for cached in app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines() {
        if let PipelineDescriptor::RenderPipelineDescriptor(descriptor) = &cached.descriptor
            && descriptor.label.as_deref() == Some(label)
        {
            return Ok(descriptor);
        }
    }
    bail!("Bevy has no pipeline called `{label}`")
}

/// Resolves a shader's imports and `#ifdef`s, through Bevy's own cache.
struct Composer(ShaderCache<Option<naga29::Module>, ()>);

impl Composer {
    fn new(app: &App) -> Self {
        let features = app.world().resource::<RenderDevice>().features();
        let downlevel = app.world().resource::<RenderAdapter>().get_downlevel_capabilities().flags;
        let mut cache = ShaderCache::new((), features, downlevel, |(), source, _| match source {
            ShaderCacheSource::Naga(module) => Ok(Some(module)),
            _ => Ok(None),
        });
        for (id, shader) in app.world().resource::<Assets<Shader>>().iter() {
            cache.set_shader(id, shader.clone());
        }
        Self(cache)
    }

    fn pipeline(&mut self, descriptor: &RenderPipelineDescriptor) -> Result<Pipeline> {
        let vertex = &descriptor.vertex;
        let fragment = descriptor.fragment.as_ref().context("the pipeline has no fragment shader")?;
        Ok(Pipeline {
            vertex: self.stage(&vertex.shader, &vertex.shader_defs, vertex.entry_point.as_deref())?,
            fragment: self.stage(&fragment.shader, &fragment.shader_defs, fragment.entry_point.as_deref())?,
            color_targets: fragment.targets.len(),
        })
    }

    /// Bevy has an older naga than ours, so the module crosses over as WGSL.
    fn stage(
        &mut self,
        shader: &Handle<Shader>,
        defs: &[ShaderDefVal],
        entry_point: Option<&str>,
    ) -> Result<Stage> {
        let module = self.0.get(0, shader.id(), defs)?;
        let module = Option::as_ref(&module).context("Bevy's shader did not become a naga module")?;
        let info = Validator::new(Default::default(), Capabilities::all()).validate(module)?;
        let wgsl = wgsl::write_string(module, &info, wgsl::WriterFlags::empty())?;
        // A pipeline need not name the entry point of a module that has only one.
        let only = module.entry_points.first().map(|entry| entry.name.as_str());
        Ok(Stage::new(&wgsl, entry_point.or(only).context("Bevy's shader has no entry point")?))
    }
}
