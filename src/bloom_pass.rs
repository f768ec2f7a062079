//! Bloom on its own: a chain of one effect, under the names that a host wants for it.

use crate::chain::Destination;
use crate::effects::{DIRT, OnePassRing, SELECTIVE};
use crate::error::Result;
use crate::wgpu::{CommandEncoder, Device, RenderPass, TextureView};
use crate::{
    Alpha, Bloom, Composite, Cost, EffectId, Fit, Format, Glow, Handle, HdrDisplay, Kernel, Layer, PostChain,
    Region, Role, Scaling, Target, Timestamps,
};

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
    chain: PostChain,
    id: EffectId,
    can_filter_scene: bool,
}

impl BloomPass {
    /// Builds the pipelines, for views of these formats, and starts at [`Bloom::ARCADE`].
    ///
    /// The formats are given as for [`PostChain::new`].
    pub fn new(device: &Device, scene: impl Into<Format>, output: impl Into<Target>) -> Result<Self> {
        let (scene, params) = (scene.into(), Bloom::default());
        let mut chain = PostChain::new(device, scene, output)?;
        let id = chain.add(OnePassRing(params)).into();
        chain.compile();
        chain.replace(id, params);
        chain.compile();
        Ok(Self { params, chain, id, can_filter_scene: scene.is_filterable(device) })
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
        self.chain.put_texture(self.id, SELECTIVE, layer, Role::SelectiveSource);
    }

    /// Sets the specks and smears that the glow lights up, by [`Bloom::dirt_amount`].
    /// They are stretched over the scene, and a one-channel texture counts as grey.
    pub fn set_lens_dirt(&mut self, layer: Option<Layer>) {
        self.chain.put_texture(self.id, DIRT, layer, Role::LensDirt);
    }

    /// As [`PostChain::set_dither`].
    pub fn set_dither(&mut self, dither: bool) {
        self.chain.set_dither(dither);
    }

    /// As [`PostChain::set_scaling`].
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.chain.set_scaling(scaling);
    }

    /// As [`PostChain::set_fit`], for [`render`](Self::render). In your own pass, set the viewport
    /// from [`Fit::place`] instead.
    pub fn set_fit(&mut self, fit: Fit) {
        self.chain.set_fit(fit);
    }

    /// As [`PostChain::set_display`].
    pub fn set_display(&mut self, display: HdrDisplay) {
        self.chain.set_display(display);
    }

    /// As [`PostChain::set_timestamps`].
    pub fn set_timestamps(&mut self, timestamps: Option<Timestamps>) {
        self.chain.set_timestamps(timestamps);
    }

    /// As [`PostChain::scene_view`]: a texture to draw the game into.
    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<TextureView> {
        self.chain.scene_view(width, height)
    }

    /// Draws `scene` and its glow to `output`, as [`PostChain::render`] does.
    pub fn render(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        output: impl Into<Region>,
    ) -> Result<()> {
        let Bloom { kernel, composite, alpha, .. } = self.params;
        let is_plain =
            (composite, alpha) == (Composite::Add, Alpha::Keep) && !self.chain.has_textures(self.id);
        if kernel == Kernel::RingOnePass && is_plain && self.can_filter_scene {
            self.chain.replace(self.id, OnePassRing(self.params));
            return self.chain.render(encoder, scene, output);
        }
        self.chain().render(encoder, scene, output)
    }

    /// Adds the glow to `scene` itself, as [`PostChain::render_in_place`] does.
    pub fn render_in_place(&mut self, encoder: &mut CommandEncoder, scene: impl Into<Region>) -> Result<()> {
        self.chain().render_in_place(encoder, scene)
    }

    /// Records everything but the last draw. Follow it with [`composite`](Self::composite) or
    /// [`glow`](Self::glow).
    pub fn prepare(&mut self, encoder: &mut CommandEncoder, scene: impl Into<Region>) -> Result<()> {
        self.chain().run(encoder, scene.into(), Destination::HostPass(None))
    }

    /// Draws the prepared scene and its glow in the host's own pass, as [`PostChain::composite`] does.
    pub fn composite(&self, pass: &mut RenderPass<'_>) -> Result<()> {
        self.chain.composite(pass)
    }

    /// The prepared glow, for the host's own final shader.
    pub fn glow(&self) -> Result<Glow> {
        let none = Glow { view: self.chain.blank_if_prepared()?, uv_scale: [1.0; 2], gain: [0.0; 3] };
        Ok(self.chain.state::<Bloom>(self.id).cloned().flatten().unwrap_or(none))
    }

    /// The last frame's passes, and the memory held.
    pub fn cost(&self) -> Cost {
        self.chain.cost()
    }

    /// The chain, with the current parameters.
    fn chain(&mut self) -> &mut PostChain {
        self.chain.replace(self.id, self.params);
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
