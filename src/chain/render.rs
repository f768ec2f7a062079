//! The ways into a host's frame.

use glam::UVec2;

use super::plan::plan;
use super::program::Variant;
use super::stage::{self, Sink};
use super::{Fit, PostChain};
use crate::effect::{FrameBuilder, FrameInfo, Shader};
use crate::error::{Error, Result, Role};
use crate::gpu::{
    Context, Cost, Draw, DrawList, HALF_FLOAT, HdrDisplay, Layer, PassCost, Pool, Recorder, Region, Target,
    Timestamps, texture_bytes,
};
use crate::version::is_unusable;
use crate::wgpu::{Backend, CommandEncoder, RenderPass, TextureDimension, TextureUsages, TextureView};

/// Where the host wants the picture.
pub(crate) enum Destination {
    Output(Region),
    InPlace,
    /// In its own pass, whose viewport has this size if that is known.
    HostPass(Option<UVec2>),
}

/// What a chain has on the GPU. A clone shares only the context.
#[derive(Debug)]
pub(super) struct Renderer {
    context: Context,
    pub timestamps: Option<Timestamps>,
    recorder: Recorder,
    pool: Pool,
    scene_view: Option<TextureView>,
    /// On OpenGL, where a scene that is a layer of an array is copied to.
    layer_copy: Option<TextureView>,
    /// The last frame's scene and output sizes.
    sizes: [UVec2; 2],
    passes: Vec<PassCost>,
    /// After `prepare`: the draw that `composite` makes, unless the frame was empty.
    prepared: Option<Option<Draw>>,
    can_run_in_place: bool,
}

impl Renderer {
    pub fn new(context: Context) -> Self {
        Self {
            recorder: Recorder::new(&context),
            context,
            timestamps: None,
            pool: Pool::default(),
            scene_view: None,
            layer_copy: None,
            sizes: Default::default(),
            passes: Vec::new(),
            prepared: None,
            can_run_in_place: false,
        }
    }
}

impl Clone for Renderer {
    fn clone(&self) -> Self {
        Self::new(self.context.clone())
    }
}

/// Drawing.
impl PostChain {
    /// Builds the pipelines for the present order now, instead of in its first frame. The 512
    /// pipelines last used stay built, so several orders can be readied in turn.
    pub fn compile(&mut self) {
        // An error is reported by the frame that meets it.
        _ = self.update();
    }

    /// A texture of the scene's format to draw the game into, for a host that has only its surface.
    /// It can be copied to and from too. It is kept between frames, and replaced when the size
    /// changes. A size of 0 counts as 1.
    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<TextureView> {
        let Renderer { context, scene_view, .. } = &mut self.renderer;
        // A minimised window reports zero, which no texture can be.
        let size = UVec2::new(width, height).max(UVec2::ONE);
        if let Some(view) = scene_view.as_ref().filter(|view| Region::from(*view).size == size) {
            return Ok(view.clone());
        }
        self.scene.check_renderable(&context.device, Role::Scene)?;
        let copies = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        Ok(scene_view.insert(context.target(size, self.scene, copies)?).clone())
    }

    /// Draws `scene` through the effects to `output`, scaled to fit.
    ///
    /// Each is a `&TextureView` or a [`Region`] of one. The scene needs `TEXTURE_BINDING`, and
    /// the output `RENDER_ATTACHMENT`.
    pub fn render(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        output: impl Into<Region>,
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::Output(output.into()))
    }

    /// Draws `scene` through the effects, back onto itself. It needs both usages, and the first call
    /// builds pipelines.
    ///
    /// Where hardware blending gives the same picture, this is the cheapest way in. Elsewhere it
    /// costs a copy more than [`render`](Self::render). The result keeps the scene's format and encoding.
    pub fn render_in_place(&mut self, encoder: &mut CommandEncoder, scene: impl Into<Region>) -> Result<()> {
        self.run(encoder, scene.into(), Destination::InPlace)
    }

    /// Records everything but the last draw, which [`composite`](Self::composite) will make in a
    /// viewport of `output_size` pixels.
    pub fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        output_size: [u32; 2],
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::HostPass(Some(output_size.into())))
    }

    /// Makes the prepared last draw, over the current viewport of the host's own pass, which must
    /// match the [`Target`] and not draw to the scene.
    ///
    /// It sets the pipeline and bind group 0, and leaves the viewport, scissor and depth alone.
    pub fn composite(&self, pass: &mut RenderPass<'_>) -> Result<()> {
        if let Some(draw) = self.renderer.prepared.as_ref().ok_or(Error::NotPrepared)? {
            self.renderer.recorder.draw(pass, draw);
        }
        Ok(())
    }

    /// The last frame's passes, and the memory held.
    pub fn cost(&self) -> Cost {
        let Renderer { passes, pool, scene_view, layer_copy, .. } = &self.renderer;
        Cost {
            passes: passes.clone(),
            texture_bytes: pool.bytes() + scene_view.iter().chain(layer_copy).map(texture_bytes).sum::<u64>(),
        }
    }

    /// One black texel, once a frame is prepared.
    pub(crate) fn blank_if_prepared(&self) -> Result<TextureView> {
        self.renderer.prepared.as_ref().ok_or(Error::NotPrepared)?;
        Ok(self.renderer.context.blank(TextureDimension::D2).clone())
    }

    /// Checks the host's views, lists the draws, and records them.
    pub(crate) fn run(&mut self, encoder: &mut CommandEncoder, scene: Region, to: Destination) -> Result<()> {
        self.renderer.prepared = None;
        let scene = Layer { region: scene, format: self.scene };
        let copy = self.check_scene(&scene)?;
        let is_in_place = matches!(to, Destination::InPlace);
        let sink = self.sink(&scene, to)?;
        self.update()?;
        if is_in_place && !std::mem::replace(&mut self.renderer.can_run_in_place, true) {
            self.build(self.in_place_target(), &[Variant::Blend]);
        }

        let Renderer { context, pool, recorder, timestamps, sizes, .. } = &mut self.renderer;
        let scene_size = scene.region.size;
        let output_size = sink.place.map_or(scene_size, |(_, picture)| picture.size.into());
        let mut list = DrawList::default();
        if scene_size.min(output_size).min_element() > 0 && !is_unusable(&context.device) {
            if std::mem::replace(sizes, [scene_size, output_size]) != *sizes {
                pool.expire();
            }
            let (_, headroom) = HdrDisplay::levels(self.options.display, sink.target.format);
            let info = FrameInfo { scene_size, output_size, time: self.time, headroom };
            let mut builder = FrameBuilder::new(context, pool, info)?;
            builder.list.layer_copy =
                copy.as_ref().map(|copy| (scene.region.clone(), copy.texture().clone()));
            let scene = copy.map_or(scene, |copy| Layer::new(&copy, self.scene));
            let runs = self.fused.runs(&self.links);
            let planned = plan(&mut builder, &mut self.links, &runs, scene.into(), &sink, self.options);
            list = builder.list;
            pool.end_frame();
            planned?;
            recorder.record(context, encoder, &list, timestamps.as_ref())?;
        }
        self.renderer.passes = list.costs();
        self.renderer.prepared = sink.region.is_none().then(|| list.draws.pop());
        Ok(())
    }

    /// Returns the texture that the scene must be copied to, if it cannot be read where it is.
    fn check_scene(&mut self, scene: &Layer) -> Result<Option<TextureView>> {
        let (Renderer { context, layer_copy, .. }, array) = (&mut self.renderer, scene.region.view.texture());
        let is_layer = scene.region.layer.is_some() && scene.region.is_in_array();
        let must_copy = is_layer && context.device.adapter_info().backend == Backend::Gl;
        let usage = if must_copy { TextureUsages::COPY_SRC } else { TextureUsages::TEXTURE_BINDING };
        scene.check(&context.device, Role::Scene, TextureDimension::D2, usage)?;
        layer_copy.take_if(|copy| !must_copy || Region::from(&*copy).size != scene.region.size);
        Ok(must_copy.then(|| layer_copy.get_or_insert_with(|| context.layer_copy(array)).clone()))
    }

    fn sink(&self, scene: &Layer, destination: Destination) -> Result<Sink> {
        let drawn = |layer: &Layer, role| {
            layer.check(
                &self.renderer.context.device,
                role,
                TextureDimension::D2,
                TextureUsages::RENDER_ATTACHMENT,
            )
        };
        let (target, region, size) = match destination {
            Destination::Output(region) => {
                drawn(&Layer { region: region.clone(), format: self.output.format }, Role::Output)?;
                if region.shares_texture_with(&scene.region) {
                    return Err(Error::Aliased { role: Role::Scene });
                }
                let region = region.drawn_as(&self.renderer.context.device, self.output.format.view)?;
                (self.own_target(), Some(region.clone()), Some(region.size))
            }
            Destination::InPlace => {
                drawn(scene, Role::Scene)?;
                (self.in_place_target(), Some(scene.region.clone()), Some(scene.region.size))
            }
            Destination::HostPass(None) if self.options.fit != Fit::Stretch => {
                return Err(Error::UnknownViewport);
            }
            Destination::HostPass(size) => {
                self.renderer.context.check_size(size.unwrap_or_default())?;
                (self.output, None, size)
            }
        };
        let place = size.map(|size| (size, self.options.fit.place(scene.region.size.into(), size.into())));
        Ok(Sink { target, region, place })
    }

    /// The output in a pass of the chain's own, which has one sample and no depth.
    fn own_target(&self) -> Target {
        Target { samples: 1, depth: None, ..self.output }
    }

    fn in_place_target(&self) -> Target {
        Target { format: self.scene, ..self.own_target() }
    }

    /// After a change of order, builds all that any parameters or switches could need.
    fn update(&mut self) -> Result<()> {
        if self.fused.update(&self.links)? {
            self.renderer.pool.expire();
            self.renderer.can_run_in_place = false;
            self.build(self.own_target(), &[]);
            self.build(self.output, &[]);
        }
        Ok(())
    }

    /// A pipeline that fails is remembered, and reported by a frame that needs it.
    fn build(&self, output: Target, more: &[Variant]) {
        const USUAL: [Variant; 4] = [Variant::Direct, Variant::Full, Variant::Resampled, Variant::General];
        let context = &self.renderer.context;
        let shaders: Vec<_> = self.links.iter().flat_map(|link| link.effect.inner.shaders()).collect();
        for (shader, pass) in shaders.iter().flat_map(Shader::passes) {
            _ = shader.pipeline(context, pass, HALF_FLOAT.into());
        }
        for program in &self.fused.programs {
            let (may_follow, may_lead) = self.fused.neighbours(program);
            for source in [self.scene].into_iter().chain(may_follow.then_some(HALF_FLOAT)) {
                for target in [output].into_iter().chain(may_lead.then_some(HALF_FLOAT.into())) {
                    USUAL.iter().for_each(|variant| _ = program.pipeline(context, source, target, *variant));
                }
            }
            for variant in more.iter().filter(|_| self.scene.blends_light()) {
                _ = program.pipeline(context, self.scene, output, *variant);
            }
        }
        if !more.is_empty() {
            stage::copy_shader()
                .passes()
                .for_each(|(copy, pass)| _ = copy.pipeline(context, pass, self.scene.into()));
        }
    }
}
