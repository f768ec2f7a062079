//! Bloom on its own.

use std::sync::{Arc, LazyLock};

use super::pipelines::ONE_PASS_HEAD;
use super::{Bloom, BloomNode, Glow, Kernel, OnePass, Pipelines, STORED_HEAD, in_place};
use crate::error::Result;
use crate::gpu::{
    Cost, Destination, Format, Layer, Region, Renderer, Scaling, Stage, Target, Timestamps, wgsl,
};
use crate::wgpu;

static STORED: LazyLock<Arc<str>> = LazyLock::new(|| [STORED_HEAD, wgsl!("bloom/alone")].concat().into());
static INLINE: LazyLock<Arc<str>> = LazyLock::new(|| [ONE_PASS_HEAD, wgsl!("bloom/alone")].concat().into());

/// Adds a glow to the bright parts of a frame.
///
/// It records into the host's encoder, and never submits, polls or blocks. It follows the size of
/// the views that it is given. A render uses the parameters that were set when it was recorded.
///
/// Give each camera its own pass: a clone copies the parameters and layers, shares the pipelines,
/// and has its own textures.
#[derive(Clone, Debug)]
pub struct BloomPass {
    params: Bloom,
    node: BloomNode,
    pipelines: Pipelines,
    renderer: Renderer,
}

impl BloomPass {
    /// Builds the pipelines, for views of these formats, and starts at [`Bloom::ARCADE`].
    ///
    /// Both are usually a plain `TextureFormat`. Pass a [`Format`] if a texture holds something
    /// unusual, and a [`Target`] to [`composite`](Self::composite) in a pass with depth or MSAA.
    pub fn new(device: &wgpu::Device, scene: impl Into<Format>, output: impl Into<Target>) -> Result<Self> {
        let renderer = Renderer::new(device, scene.into(), output.into())?;
        let [own, hosts] = renderer.declared_targets();
        for (body, target) in [(&STORED, own), (&INLINE, own), (&STORED, hosts)] {
            renderer.context.program(body, renderer.scene, target);
        }
        let pipelines = Pipelines::new(&renderer.context);
        Ok(Self { params: Bloom::default(), node: BloomNode::default(), pipelines, renderer })
    }

    /// The current parameters.
    pub fn params(&self) -> &Bloom {
        &self.params
    }

    /// The parameters, to change on any frame.
    pub fn params_mut(&mut self) -> &mut Bloom {
        &mut self.params
    }

    /// Sets [`Bloom::strength`].
    pub fn set_strength(&mut self, strength: f32) {
        self.params.strength = strength;
    }

    /// Sets [`Bloom::threshold`].
    pub fn set_threshold(&mut self, threshold: f32) {
        self.params.threshold = threshold;
    }

    /// Sets [`Bloom::radius`].
    pub fn set_radius(&mut self, radius: f32) {
        self.params.radius = radius;
    }

    /// Takes the glow from this layer instead of the scene: an emissive target, or chosen sprites.
    /// The threshold still applies.
    pub fn set_selective_source(&mut self, layer: Option<Layer>) {
        self.node.selective = layer;
    }

    /// Sets the specks and smears that the glow lights up, by [`Bloom::dirt_amount`].
    /// A one-channel texture counts as grey.
    pub fn set_lens_dirt(&mut self, layer: Option<Layer>) {
        self.node.dirt = layer;
    }

    /// Sets how the scene is fitted to an output of another size.
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.renderer.scaling = scaling;
    }

    /// Times each pass on the GPU, from the next frame on. A clone starts without.
    pub fn set_timestamps(&mut self, timestamps: Option<Timestamps>) {
        self.renderer.timestamps = timestamps;
    }

    /// A texture of the scene's format to draw the game into, for a host that has only its surface.
    /// It is kept between frames, and replaced when the size changes. A size of 0 counts as 1.
    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<wgpu::TextureView> {
        self.renderer.scene_view(width, height)
    }

    /// Draws `scene` and its glow to `output`, scaled to fit.
    ///
    /// Each is a `&TextureView` or a [`Region`] of one. The scene needs `TEXTURE_BINDING`, and
    /// the output `RENDER_ATTACHMENT`.
    pub fn render(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: impl Into<Region>,
        output: impl Into<Region>,
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::Output(output.into()))
    }

    /// Adds the glow to `scene` itself, which needs both usages. The first call builds pipelines.
    ///
    /// Where hardware blending gives the same picture, this is the cheapest way in. Elsewhere it
    /// costs a copy more than [`render`](Self::render).
    pub fn render_in_place(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: impl Into<Region>,
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::InPlace)
    }

    /// Records everything but the last draw. Follow it with [`composite`](Self::composite) or
    /// [`glow`](Self::glow).
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, scene: impl Into<Region>) -> Result<()> {
        self.run(encoder, scene.into(), Destination::HostPass(None))
    }

    /// Draws the prepared scene and its glow over the current viewport of the host's own pass,
    /// which must match the [`Target`] and not draw to the scene.
    ///
    /// It sets the pipeline and bind group 0, and leaves the viewport, scissor and depth alone.
    pub fn composite(&self, pass: &mut wgpu::RenderPass<'_>) -> Result<()> {
        self.renderer.composite(pass)
    }

    /// The prepared glow, for the host's own final shader.
    pub fn glow(&self) -> Result<Glow> {
        self.renderer.check_prepared()?;
        let none = || Glow { view: self.renderer.context.blank.clone(), uv_scale: [1.0; 2], gain: [0.0; 3] };
        Ok(self.node.glow.clone().unwrap_or_else(none))
    }

    /// The last frame's passes, and the memory held.
    pub fn cost(&self) -> Cost {
        let mut cost = self.renderer.cost();
        self.node.count_textures(&mut cost);
        cost
    }

    fn run(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: Region,
        destination: Destination,
    ) -> Result<()> {
        let Self { params, node, pipelines, renderer } = self;
        let inline = params.kernel == Kernel::RingOnePass && matches!(destination, Destination::Output(_));
        let (one_pass, body) = if inline { (OnePass::Inline, &INLINE) } else { (OnePass::Stored, &STORED) };
        node.glow = None;
        renderer.run(encoder, scene, destination, |frame, scene, sink| {
            node.check(&frame.context.device, &sink)?;
            let mut stage = Stage::new("bloom composite", Arc::clone(body), scene);
            if params.covers_glow() {
                stage.cover_glow();
            }
            node.draw(frame, pipelines, params, one_pass, &mut stage)?;
            if sink.overwrites(&stage.source) {
                in_place::composite(frame, pipelines, params, stage, sink);
            } else {
                frame.stage(stage, sink);
            }
            Ok(())
        })
    }
}
