//! Drawing a chain.

use glam::Vec4;

use super::{Entry, PostChain};
use crate::bloom::{OnePass, Pipelines};
use crate::effects::{Code, Reach};
use crate::error::Result;
use crate::gpu::{Cost, Destination, HALF_FLOAT, Reading, Region, Scaling, Stage, Timestamps};
use crate::{Bloom, wgpu};

/// Drawing. Each method that [`BloomPass`](crate::BloomPass) also has does the same here.
impl PostChain {
    /// Sets whether an 8-bit output is dithered, which hides banding. It is on at first, and
    /// leaves a value that is already an exact code as it is.
    pub fn set_dither(&mut self, dither: bool) {
        self.dither = dither;
    }

    /// Sets how the scene is fitted to an output of another size.
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.renderer.scaling = scaling;
    }

    /// Times each pass on the GPU, from the next frame on. A clone starts without.
    pub fn set_timestamps(&mut self, timestamps: Option<Timestamps>) {
        self.renderer.timestamps = timestamps;
    }

    /// Builds the pipelines for the present order now, instead of in its first `render` or
    /// `prepare`. The 128 draws last used stay built, so several orders can be readied in turn.
    pub fn compile(&mut self) {
        let runs = self.fused.update(&self.entries);
        let context = &self.renderer.context;
        for (index, run) in runs.iter().enumerate() {
            let source = if index == 0 { self.renderer.scene } else { HALF_FLOAT };
            let is_last = index + 1 == runs.len();
            for target in if is_last { self.renderer.declared_targets() } else { [HALF_FLOAT.into(); 2] } {
                context.program(&run.body, source, target);
            }
        }
        if self.entries.iter().any(|entry| matches!(entry.effect.code(), Code::Bloom(_))) {
            self.bloom_pipelines.get_or_init(|| Pipelines::new(context));
        }
    }

    /// A texture of the scene's format to draw the game into, kept and resized by the chain.
    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<wgpu::TextureView> {
        self.renderer.scene_view(width, height)
    }

    /// Draws `scene` through the effects to `output`, scaled to fit.
    pub fn render(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: impl Into<Region>,
        output: impl Into<Region>,
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::Output(output.into()))
    }

    /// Draws `scene` through the effects, back onto itself.
    pub fn render_in_place(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: impl Into<Region>,
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::InPlace)
    }

    /// Records everything but the last draw, which [`composite`](Self::composite) will make in a
    /// viewport of `output_size` pixels.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: impl Into<Region>,
        output_size: [u32; 2],
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::HostPass(Some(output_size.into())))
    }

    /// Makes the prepared last draw, over the current viewport of the host's own pass.
    pub fn composite(&self, pass: &mut wgpu::RenderPass<'_>) -> Result<()> {
        self.renderer.composite(pass)
    }

    /// The last frame's passes, and the memory held.
    pub fn cost(&self) -> Cost {
        let mut cost = self.renderer.cost();
        for entry in &self.entries {
            entry.node.count_textures(&mut cost);
        }
        cost
    }

    fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: Region,
        destination: Destination,
    ) -> Result<()> {
        let Self { entries, fused, dither, bloom_pipelines, renderer } = self;
        let runs = fused.update(entries);
        renderer.run(encoder, scene, destination, |frame, mut source, output| {
            let scene_size = source.region.size;
            let mut size = scene_size;
            let mut covers_glow = false;
            for (index, run) in runs.iter().enumerate() {
                let mut stage = Stage::new("post chain", run.body.clone(), source.clone());
                stage.scene_size = scene_size;
                let mut slots = Vec::new();
                for Entry { effect, enabled, node, .. } in &mut entries[run.entries.clone()] {
                    match effect.code() {
                        Code::Bloom(params) => {
                            let params = if *enabled { *params } else { Bloom { strength: 0.0, ..*params } };
                            let pipelines = bloom_pipelines.get_or_init(|| Pipelines::new(frame.context));
                            node.check(&frame.context.device, &output)?;
                            node.draw(frame, pipelines, &params, OnePass::Stored, &mut stage)?;
                            covers_glow |= params.covers_glow();
                        }
                        Code::Shader(shader, values) => {
                            slots.push(Vec4::splat(f32::from(*enabled)));
                            slots.extend(values);
                            if *enabled && shader.reach > Reach::Here {
                                stage.reading = Reading::Anywhere;
                            }
                            // The picture is scaled as late as it can be.
                            if *enabled && shader.counts_output_pixels {
                                size = output.size.unwrap_or(size);
                            }
                        }
                    }
                }
                stage.uniforms[1] = frame.uniform(&slots);

                if index + 1 < runs.len() {
                    source = frame.scratch(size, HALF_FLOAT, &source);
                    frame.stage(stage, source.clone().into());
                } else {
                    stage.dither = *dither;
                    if covers_glow {
                        stage.cover_glow();
                    }
                    frame.stage(stage, output.clone());
                }
            }
            Ok(())
        })
    }
}
