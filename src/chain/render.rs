//! The ways into a host's frame.

use std::sync::LazyLock;

use glam::UVec2;

use super::draw::{Output, copy_shader};
use super::host::HostViews;
use super::plan::Planner;
use super::program::{Entry, Formats};
use super::{Fit, PostChain};
use crate::effect::FrameInfo;
use crate::error::{Error, Result, Role};
use crate::gpu::{
    Context, Cost, HdrDisplay, Layer, PassList, Pool, Recorder, Region, Target, Timestamps, Transparency,
};
use crate::version::LossProbe;
use crate::wgpu::{CommandEncoder, RenderPass, TextureDimension, TextureUsages, TextureView};
use crate::wgsl::Layout;

/// Where the host wants the picture.
pub(crate) enum Destination {
    Output(Region),
    InPlace,
    /// In its own pass, whose viewport has this size if that is known.
    HostPass(Option<UVec2>),
}

/// What a chain has on the GPU. A clone starts with none of it.
#[derive(Debug, Default)]
pub(super) struct Renderer {
    pub timestamps: Option<Timestamps>,
    recorder: Recorder,
    pool: Pool,
    views: HostViews,
    loss_probe: LossProbe,
    /// The last frame's scene and output sizes.
    sizes: [UVec2; 2],
    is_prepared: bool,
}

impl Clone for Renderer {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Drawing.
impl PostChain {
    /// Builds the pipelines for the present order now, instead of in its first frame.
    ///
    /// Several orders can be readied in turn: the 256 shaders last used stay built. One with a custom effect
    /// stays for as long as that effect, or a clone of it, exists somewhere.
    pub fn compile(&mut self) {
        // An error is reported by the frame that meets it.
        _ = self.build();
    }

    /// A texture of the scene's format to draw the game into, for a host that has only its surface.
    /// It can be copied to and from too. It is kept between frames, and replaced when the size
    /// changes. A size of 0 counts as 1.
    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<TextureView> {
        // A minimised window reports zero, which no texture can be.
        self.renderer.views.scene_view(&self.context, UVec2::new(width, height).max(UVec2::ONE), self.scene)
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
        self.prepared()?;
        self.renderer.recorder.draw_for_host(pass);
        Ok(())
    }

    /// The last frame's passes, and the memory held.
    pub fn cost(&self) -> Cost {
        let Renderer { recorder, pool, views, .. } = &self.renderer;
        Cost { passes: recorder.costs.clone(), texture_bytes: pool.bytes() + views.bytes() }
    }

    /// The context, if the last call was a `prepare` that succeeded.
    pub(crate) fn prepared(&self) -> Result<&Context> {
        self.renderer.is_prepared.then_some(&self.context).ok_or(Error::NotPrepared)
    }

    /// Checks the host's views, lists the passes, and records them.
    pub(crate) fn run(&mut self, encoder: &mut CommandEncoder, scene: Region, to: Destination) -> Result<()> {
        self.renderer.is_prepared = false;
        self.renderer.recorder.begin_frame();
        let scene = Layer { region: scene, format: self.scene };
        let readable_scene = self.renderer.views.readable_scene(&self.context, &scene)?;
        let output = self.checked_output(&scene, to)?;
        self.build()?;
        if output.region.as_ref() == Some(&scene.region) {
            self.build_for_in_place(output.formats);
        }

        let (context, Renderer { pool, recorder, views, loss_probe, timestamps, sizes, .. }) =
            (&self.context, &mut self.renderer);
        let (scene_size, output_size) = (scene.region.size, output.placement.size.into());
        if scene_size.min(output_size).min_element() > 0 && !loss_probe.is_unusable(&context.device) {
            if std::mem::replace(sizes, [scene_size, output_size]) != *sizes {
                pool.expire();
            }
            let headroom = HdrDisplay::levels(self.options.display, output.formats.output.format).headroom;
            let info = FrameInfo { scene_size, output_size, time: self.time, headroom };
            let mut list = PassList::new(context, pool, &frame_uniform(info)?);
            let planner =
                Planner::new(&mut list, info, &output, &self.compiled.programs, readable_scene.into());
            let planned = planner.plan(&mut self.slots, &self.compiled.steps);
            list.pool.get_mut().end_frame();
            planned?;
            recorder.record(encoder, list, timestamps.as_ref(), |encoder| {
                views.copy_layer(encoder, &scene.region)
            })?;
        }
        self.renderer.is_prepared = output.region.is_none();
        Ok(())
    }

    fn checked_output(&mut self, scene: &Layer, destination: Destination) -> Result<Output> {
        let (target, region, viewport) = match destination {
            Destination::Output(region) => {
                let region =
                    self.renderer.views.drawable_output(&self.context, region, self.output.format)?;
                if region.shares_texture_with(&scene.region) {
                    return Err(Error::Aliased { role: Role::Scene });
                }
                (self.own_target(), Some(region.clone()), Some(region.size))
            }
            Destination::InPlace => {
                scene.check(
                    &self.context.device,
                    Role::Scene,
                    TextureDimension::D2,
                    TextureUsages::RENDER_ATTACHMENT,
                )?;
                (
                    Target { format: self.scene, ..self.own_target() },
                    Some(scene.region.clone()),
                    Some(scene.region.size),
                )
            }
            Destination::HostPass(None) if self.options.fit != Fit::Stretch => {
                return Err(Error::UnknownViewport);
            }
            Destination::HostPass(size) => {
                self.context.check_size(size.unwrap_or_default())?;
                (self.output, None, size)
            }
        };
        let placement =
            self.options.fit.place(scene.region.size.into(), viewport.unwrap_or(scene.region.size).into());
        let formats =
            Formats { scene: self.scene, output: Target { transparency: self.transparency(), ..target } };
        Ok(Output { region, viewport, placement, formats, options: self.options })
    }

    /// The output in a pass of the chain's own, which has one sample and no depth.
    fn own_target(&self) -> Target {
        Target { samples: 1, depth: None, ..self.output }
    }

    /// The output's transparency, or more if an effect asks for alpha to cover its glow.
    fn transparency(&self) -> Transparency {
        let covers_glow = self.effects().any(|effect| effect.shown() > 0.0 && effect.inner.covers_glow());
        match self.output.transparency {
            Transparency::Opaque if covers_glow => Transparency::Premultiplied,
            Transparency::Masked if covers_glow => Transparency::Straight,
            declared => declared,
        }
    }

    /// Builds all that any parameters, switches or sizes could need, unless that is done.
    fn build(&mut self) -> Result<()> {
        if self.compiled.update(&self.slots)? {
            self.renderer.pool.expire();
        }
        for transparency in [self.output.transparency, self.transparency()] {
            for target in [self.own_target(), self.output] {
                let formats = Formats { scene: self.scene, output: Target { transparency, ..target } };
                self.compiled.build(
                    &self.context,
                    formats,
                    &[Entry::ToTexture, Entry::ToOutput, Entry::Lean],
                );
            }
        }
        Ok(())
    }

    fn build_for_in_place(&mut self, formats: Formats) {
        self.compiled.build(&self.context, formats, &Entry::ALL);
        let copy = copy_shader();
        _ = copy.pipeline(&self.context, &copy.interface().passes[0], self.scene.into());
    }
}

/// The words of the prelude's `Frame`.
fn frame_uniform(info: FrameInfo) -> Result<Vec<u32>> {
    static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of("Frame", &[]));
    LAYOUT.write(&[
        ("source_size", &info.scene_size.as_vec2().to_array()),
        ("output_size", &info.output_size.as_vec2().to_array()),
        ("time", &[info.time.unwrap_or(0.0) as f32]),
        ("headroom", &[info.headroom]),
    ])
}
