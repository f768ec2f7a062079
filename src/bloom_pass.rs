//! Bloom on its own: a chain of one effect, under the names that a host wants for it.

use crate::bloom::{Bloom, DIRT, Glow, SELECTIVE};
use crate::chain::{Destination, Fit, Handle, PostChain};
use crate::effect::Scaling;
use crate::error::{Result, Role};
use crate::gpu::{Cost, Format, HdrDisplay, Layer, Region, Target, Timestamps};
use crate::wgpu::{CommandEncoder, Device, RenderPass, TextureDimension, TextureView};

/// Adds a glow to the bright parts of a frame.
///
/// It records into the host's encoder, and never submits, polls or blocks. It follows the size of
/// the views that it is given. A render uses the parameters that were set when it was recorded.
///
/// A call that can fail gives the errors of [`PostChain`]'s call of the same name.
///
/// Give each camera its own pass: a clone copies the parameters and layers, shares the pipelines,
/// and has its own textures.
#[derive(Clone, Debug)]
pub struct BloomPass {
    params: Bloom,
    chain: PostChain,
    handle: Handle<Bloom>,
    viewport_size: Option<[u32; 2]>,
}

impl BloomPass {
    /// Builds the pipelines, for views of these formats, and starts at [`Bloom::ARCADE`].
    ///
    /// The formats are given as for [`PostChain::new`].
    pub fn new(device: &Device, scene: impl Into<Format>, output: impl Into<Target>) -> Result<Self> {
        let params = Bloom::default();
        let mut chain = PostChain::new(device, scene, output)?;
        let handle = chain.add(params);
        chain.compile()?;
        Ok(Self { params, chain, handle, viewport_size: None })
    }

    /// Specialises the last draw for the present parameters and layers, and the last frame's sizes, as
    /// [`PostChain::compile`] does. [`new`](Self::new) has done that for any preset on a scene that is not scaled.
    /// Nothing needs this call: it makes frames with lens dirt, for example, a little cheaper.
    pub fn compile(&mut self) -> Result<()> {
        self.updated_chain().compile()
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
    /// It is stretched over the scene, so it may have any size. The threshold still applies.
    pub fn set_selective_source(&mut self, layer: Option<Layer>) {
        self.chain.set_selective_source(self.handle, layer);
    }

    /// Sets the specks and smears that the glow lights up, by [`Bloom::dirt_amount`].
    /// They are stretched over the scene, and a one-channel texture counts as grey.
    pub fn set_lens_dirt(&mut self, layer: Option<Layer>) {
        self.chain.set_lens_dirt(self.handle, layer);
    }

    /// As [`PostChain::set_output`].
    pub fn set_output(&mut self, output: impl Into<Target>) -> Result<()> {
        self.chain.set_output(output)
    }

    /// As [`PostChain::set_dither`].
    pub fn set_dither(&mut self, dither: bool) {
        self.chain.set_dither(dither);
    }

    /// As [`PostChain::set_scaling`].
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.chain.set_scaling(scaling);
    }

    /// As [`PostChain::set_fit`]. In your own pass, it needs [`prepare_for`](Self::prepare_for).
    pub fn set_fit(&mut self, fit: Fit) {
        self.chain.set_fit(fit);
    }

    /// As [`PostChain::set_scale_first`].
    pub fn set_scale_first(&mut self, scale_first: bool) {
        self.chain.set_scale_first(scale_first);
    }

    #[doc(hidden)]
    #[deprecated(since = "0.4.0", note = "give the size to `prepare_for`, in place of `prepare`")]
    pub fn set_viewport_size(&mut self, size: Option<[u32; 2]>) {
        self.viewport_size = size;
    }

    /// As [`PostChain::set_display`].
    pub fn set_display(&mut self, display: HdrDisplay) {
        self.chain.set_display(display);
    }

    /// As [`PostChain::paper_white`].
    pub fn paper_white(&self) -> f32 {
        self.chain.paper_white()
    }

    /// As [`PostChain::set_timestamps`].
    pub fn set_timestamps(&mut self, timestamps: Option<Timestamps>) {
        self.chain.set_timestamps(timestamps);
    }

    /// As [`PostChain::scene_view`]: a texture to draw the game into.
    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<TextureView> {
        self.chain.scene_view(width, height)
    }

    /// As [`PostChain::set_scene_samples`].
    pub fn set_scene_samples(&mut self, samples: u32) -> Result<()> {
        self.chain.set_scene_samples(samples)
    }

    /// Draws `scene` and its glow to `output`, as [`PostChain::render`] does.
    pub fn render(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        output: impl Into<Region>,
    ) -> Result<()> {
        self.updated_chain().render(encoder, scene, output)
    }

    /// Adds the glow to `scene` itself, as [`PostChain::render_in_place`] does.
    pub fn render_in_place(&mut self, encoder: &mut CommandEncoder, scene: impl Into<Region>) -> Result<()> {
        self.updated_chain().render_in_place(encoder, scene)
    }

    /// Records everything but the last draw, as [`PostChain::prepare_for`] does.
    pub fn prepare_for(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        viewport_size: [u32; 2],
    ) -> Result<()> {
        self.updated_chain().prepare_for(encoder, scene, viewport_size)
    }

    /// The same with no viewport, for [`glow`](Self::glow). It also readies [`composite`](Self::composite) for a viewport of any
    /// size, but then that cannot add bars, and some settings cost one more pass.
    pub fn prepare(&mut self, encoder: &mut CommandEncoder, scene: impl Into<Region>) -> Result<()> {
        let destination = Destination::HostPass(self.viewport_size.map(Into::into));
        self.updated_chain().run(encoder, scene.into(), destination)
    }

    /// Draws the prepared scene and its glow in the host's own pass, as [`PostChain::composite`] does.
    pub fn composite(&self, pass: &mut RenderPass<'_>) -> Result<()> {
        self.chain.composite(pass)
    }

    /// Draws the picture once more, from a scene of any size, as [`PostChain::screenshot`] does.
    pub fn screenshot(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        shot: Layer,
    ) -> Result<()> {
        self.updated_chain().screenshot(encoder, scene, shot)
    }

    /// The prepared glow, for the host's own final shader.
    pub fn glow(&self) -> Result<Glow> {
        let black = self.chain.prepared()?.blank(TextureDimension::D2).clone();
        let no_glow = Glow { view: black, uv_scale: [1.0; 2], gain: [0.0; 3] };
        Ok(self.chain.state(self.handle).cloned().flatten().unwrap_or(no_glow))
    }

    /// The last frame's passes, and the memory held.
    pub fn cost(&self) -> Cost {
        self.chain.cost()
    }

    /// The chain, after the current parameters have been copied into it.
    fn updated_chain(&mut self) -> &mut PostChain {
        if let Some(bloom) = self.chain.get_mut(self.handle) {
            *bloom = self.params;
        }
        &mut self.chain
    }
}

/// Bloom's layers.
impl PostChain {
    /// As [`BloomPass::set_selective_source`].
    pub fn set_selective_source(&mut self, bloom: Handle<Bloom>, layer: Option<Layer>) {
        self.put_texture(bloom.into(), SELECTIVE, layer, Role::SelectiveSource);
    }

    /// As [`BloomPass::set_lens_dirt`].
    pub fn set_lens_dirt(&mut self, bloom: Handle<Bloom>, layer: Option<Layer>) {
        self.put_texture(bloom.into(), DIRT, layer, Role::LensDirt);
    }
}
