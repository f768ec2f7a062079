//! The ways into a host's frame, which the pass and the chain both offer.

use glam::UVec2;

use super::recorder::{self, Recorder};
use super::{
    Context, Cost, Draw, Format, Frame, HALF_FLOAT, Layer, PassCost, Region, Scaling, Sink, Target,
    Timestamps,
};
use crate::error::{Error, Result, Role};
use crate::wgpu::{self, TextureUsages, TextureView};

/// Where the host wants the picture.
pub(crate) enum Destination {
    Output(Region),
    InPlace,
    /// In its own pass, whose viewport has this size if that is known.
    HostPass(Option<UVec2>),
}

#[derive(Debug)]
pub(crate) struct Renderer {
    pub context: Context,
    pub scene: Format,
    pub output: Target,
    pub scaling: Scaling,
    pub timestamps: Option<Timestamps>,
    recorder: Recorder,
    scene_view: Option<TextureView>,
    scratch: Vec<TextureView>,
    passes: Vec<PassCost>,
    /// The draw that `composite` makes. No other is kept: Direct3D cannot resize a surface while
    /// a view of it lives.
    for_host: Option<Draw>,
    prepared: bool,
}

impl Clone for Renderer {
    fn clone(&self) -> Self {
        Self { scaling: self.scaling, ..Self::on(self.context.clone(), self.scene, self.output) }
    }
}

impl Renderer {
    pub fn new(device: &wgpu::Device, scene: Format, output: Target) -> Result<Self> {
        scene.check_readable(device, Role::Scene)?;
        HALF_FLOAT.check_renderable(device, Role::Output).or(Err(Error::UnsupportedAdapter))?;
        output.check(device)?;
        Ok(Self::on(Context::new(device), scene, output))
    }

    fn on(context: Context, scene: Format, output: Target) -> Self {
        Self {
            recorder: Recorder::new(&context),
            context,
            scene,
            output,
            scaling: Scaling::default(),
            timestamps: None,
            scene_view: None,
            scratch: Vec::new(),
            passes: Vec::new(),
            for_host: None,
            prepared: false,
        }
    }

    /// The targets of `render` and of `composite`.
    pub fn declared_targets(&self) -> [Target; 2] {
        [self.output.format.into(), self.output]
    }

    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<TextureView> {
        // A minimised window reports zero, which no texture can be.
        let size = UVec2::new(width, height).max(UVec2::ONE);
        self.context.check_size(size)?;
        self.scene_view.take_if(|view| Region::from(&*view).size != size);
        if self.scene_view.is_none() {
            self.scene.check_renderable(&self.context.device, Role::Scene)?;
        }
        let create = || self.context.texture("wgpu-bloom scene", size, self.scene);
        Ok(self.scene_view.get_or_insert_with(create).clone())
    }

    /// Checks the host's views, lets `plan` list the draws, and records them.
    pub fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: Region,
        destination: Destination,
        plan: impl FnOnce(&mut Frame<'_>, Layer, Sink) -> Result<()>,
    ) -> Result<()> {
        self.prepared = false;
        let scene = Layer::new(scene, self.scene);
        scene.check(&self.context.device, Role::Scene)?;
        let sink = self.sink(&scene.region, destination)?;
        let for_host = sink.region.is_none();

        let mut frame = Frame {
            context: &self.context,
            scaling: self.scaling,
            draws: Vec::new(),
            uniforms: Vec::new(),
            spare: std::mem::take(&mut self.scratch),
            scratch: Vec::new(),
            alignment: self.context.device.limits().min_uniform_buffer_offset_alignment as usize,
        };
        if !scene.region.is_empty() && sink.size.is_none_or(|size| size.min_element() > 0) {
            plan(&mut frame, scene, sink)?;
            let timestamps = self.timestamps.as_ref();
            self.recorder.record(&self.context, encoder, &frame.draws, &frame.uniforms, timestamps)?;
        }
        self.passes = recorder::costs(&frame.draws);
        self.for_host = frame.draws.pop().filter(|_| for_host);
        self.scratch = frame.scratch;
        self.prepared = for_host;
        Ok(())
    }

    fn sink(&self, scene: &Region, destination: Destination) -> Result<Sink> {
        match destination {
            Destination::Output(output) => {
                output.check(Role::Output, self.output.format, TextureUsages::RENDER_ATTACHMENT)?;
                if output.shares_texture_with(scene) {
                    return Err(Error::Aliased { role: Role::Scene });
                }
                Ok(Layer::new(output, self.output.format).into())
            }
            Destination::InPlace => {
                scene.check(Role::Scene, self.scene, TextureUsages::RENDER_ATTACHMENT)?;
                Ok(Layer::new(scene, self.scene).into())
            }
            Destination::HostPass(size) => {
                self.context.check_size(size.unwrap_or_default())?;
                Ok(Sink { target: self.output, region: None, size })
            }
        }
    }

    pub fn check_prepared(&self) -> Result<()> {
        self.prepared.then_some(()).ok_or(Error::NotPrepared)
    }

    pub fn composite(&self, pass: &mut wgpu::RenderPass<'_>) -> Result<()> {
        self.check_prepared()?;
        self.recorder.draw_in_group(pass, self.for_host.as_slice());
        Ok(())
    }

    pub fn cost(&self) -> Cost {
        let mut cost = Cost { passes: self.passes.clone(), texture_bytes: 0 };
        cost.hold(self.scratch.iter().chain(&self.scene_view));
        cost
    }
}
