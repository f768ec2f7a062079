//! The ways into a host's frame.

use std::sync::LazyLock;

use glam::UVec2;

use super::Fit;
use super::PostChain;
use super::camera::Camera;
use super::depth::Depth;
use super::draw::Output;
use super::eyes::{Eye, Eyes};
use super::formats::Formats;
use super::host::HostViews;
use super::plan::plan;
use super::resolve;
use crate::effect::Scaling;
use crate::effect::{CameraMotion, FrameInfo};
use crate::error::{Error, Result, Role};
use crate::gpu::HdrDisplay;
use crate::gpu::{
    Context, Cost, Layer, PassList, Place, Pool, Recorder, Region, Target, Timestamps, Transparency,
};
use crate::version::LossProbe;
use crate::wgpu::{CommandEncoder, RenderPass, TextureView};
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
    pub eyes: Eyes,
    recorder: Recorder,
    pool: Pool,
    views: HostViews,
    loss_probe: LossProbe,
    /// The last frame's scene and output sizes.
    sizes: [UVec2; 2],
    pub is_prepared: bool,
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
        _ = self.build_pipelines();
        if self.scene_samples > 1 {
            resolve::compile(&self.context, self.scene, self.scene_samples);
        }
        self.compile_depth();
    }

    /// A texture of the scene's format to draw the game into, for a host that has only its surface.
    /// With one sample, it can be copied to and from too. It is kept between frames, and replaced when the size
    /// changes. A size of 0 counts as 1.
    pub fn scene_view(&mut self, width: u32, height: u32) -> Result<TextureView> {
        // A minimised window reports zero, which no texture can be.
        self.renderer.views.scene_view(
            &self.context,
            UVec2::new(width, height).max(UVec2::ONE),
            self.scene,
            self.scene_samples,
        )
    }

    /// Sets how many samples each pixel of [`scene_view`](Self::scene_view) has: 1 at first, or 4 for MSAA.
    /// A multisampled scene of your own needs this call only so that [`compile`](Self::compile) readies its resolve.
    pub fn set_scene_samples(&mut self, samples: u32) -> Result<()> {
        Target { samples, ..self.scene.into() }.checked(&self.context.device)?;
        self.scene_samples = samples;
        Ok(())
    }

    /// Draws `scene` through the effects to `output`, scaled to fit.
    ///
    /// Each is a `&TextureView` or a [`Region`] of one. The scene needs `TEXTURE_BINDING`, and
    /// the output `RENDER_ATTACHMENT`. The scene may be multisampled.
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
        let mut output = self.checked_output(&scene, to)?;
        self.build_pipelines()?;
        if output.formats.is_in_place {
            self.build_for(output.formats);
        }

        let depth = self.checked_depth(&scene.region, output.region.as_ref())?;
        // With no clock, each render is a moment of its own.
        if self.time.is_none() {
            self.renderer.eyes.start_moment();
        }
        let eye = self.renderer.eyes.draw(
            &scene.region,
            output.region.as_ref(),
            self.camera.filter(Camera::is_usable),
        );
        (output.frame.eye, output.frame.camera_motion) = (eye.index, eye.motion);

        let Renderer { pool, recorder, views, loss_probe, timestamps, sizes, .. } = &mut self.renderer;
        let FrameInfo { scene_size, output_size, .. } = output.frame;
        if scene_size.min(output_size).min_element() > 0 && !loss_probe.is_unusable(&self.context.device) {
            if *sizes != [scene_size, output_size] {
                *sizes = [scene_size, output_size];
                pool.expire();
            }
            let mut list =
                PassList::new(&self.context, pool, &frame_uniform(output.frame, depth.as_ref(), eye)?);
            list.depth = depth.as_ref().map(|depth| depth.image(&mut list));
            let planned = resolve::mean(&mut list, &readable_scene)
                .and_then(|scene| plan(&mut list, &mut self.slots, &self.compiled, scene, &output));
            list.pool.end_frame();
            planned?;
            depth.map_or(Ok(()), |depth| depth.list_copy(&mut list))?;
            let first = |encoder: &mut _| views.copy_layer(encoder, &scene.region);
            recorder.record(encoder, list, timestamps.as_ref(), first)?;
        }
        self.renderer.is_prepared = output.region.is_none();
        Ok(())
    }

    fn checked_output(&mut self, scene: &Layer, destination: Destination) -> Result<Output> {
        let (context, options) = (&self.context, self.options);
        let [mut formats, in_host_pass] = self.formats();
        let (region, viewport) = match destination {
            Destination::Output(region) => {
                let region = self.renderer.views.drawable_output(context, region, self.output.format)?;
                if region.shares_texture_with(&scene.region) {
                    return Err(Error::Aliased { role: Role::Scene });
                }
                (Some(region.clone()), Some(region.size))
            }
            Destination::InPlace => {
                scene.check_drawable(&context.device, Role::Scene)?;
                (formats.output.format, formats.is_in_place) = (self.scene, true);
                (Some(scene.region.clone()), Some(scene.region.size))
            }
            Destination::HostPass(None) if options.fit != Fit::Stretch => return Err(Error::UnknownViewport),
            Destination::HostPass(size) => {
                context.check_size(size.unwrap_or_default())?;
                formats = in_host_pass;
                (None, size)
            }
        };
        let scene_size = scene.region.size;
        let placement = options.fit.place(scene_size.into(), viewport.unwrap_or(scene_size).into());
        let levels = HdrDisplay::levels(options.display, formats.output.format);
        let frame = FrameInfo {
            scene_size,
            scene_place: Place::of(&scene.region),
            output_size: placement.size.into(),
            time: self.time,
            levels,
            quality: options.quality,
            is_transparent: !formats.is_opaque(),
            eye: 0,
            camera_motion: CameraMotion::Still,
        };
        let samples = resolve::samples_to_weigh(&context.device, scene);
        Ok(Output { samples, region, viewport, corner: placement.origin.into(), frame, formats, options })
    }

    /// For a pass of the chain's own, which has one sample and no depth, and for the host's pass.
    fn formats(&self) -> [Formats; 2] {
        let in_host_pass = Target { transparency: self.transparency(), ..self.output };
        let targets = [Target { samples: 1, depth: None, ..in_host_pass }, in_host_pass];
        let has_lanczos = self.options.scaling == Scaling::Lanczos;
        targets.map(|output| Formats { scene: self.scene, output, is_in_place: false, has_lanczos })
    }

    /// The declared transparency, raised if an effect needs alpha to cover its glow.
    fn transparency(&self) -> Transparency {
        let shown = self.slots.iter().map(|slot| &slot.effect).filter(|effect| effect.shown() > 0.0);
        let covers_glow =
            shown.flat_map(|effect| &effect.forms).any(|form| form.share > 0.0 && form.inner.covers_glow());
        match self.output.transparency {
            Transparency::Opaque if covers_glow => Transparency::Premultiplied,
            Transparency::Masked if covers_glow => Transparency::Straight,
            declared => declared,
        }
    }

    fn build_pipelines(&mut self) -> Result<()> {
        if self.compiled.update(&self.slots)? {
            self.renderer.pool.expire();
        }
        self.formats().into_iter().for_each(|formats| self.build_for(formats));
        Ok(())
    }

    fn build_for(&mut self, mut formats: Formats) {
        self.compiled.build(&self.context, formats);
        // Switching off an effect that has raised the transparency must not compile.
        formats.output.transparency = self.output.transparency;
        self.compiled.build(&self.context, formats);
    }
}

/// The words of the prelude's `Frame`.
fn frame_uniform(info: FrameInfo, depth: Option<&Depth>, eye: Eye) -> Result<Vec<u32>> {
    static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of("Frame", &[]));
    let members: &[(_, &[f32])] = &[
        ("source_size", &info.scene_size.as_vec2().to_array()),
        ("output_size", &info.output_size.as_vec2().to_array()),
        ("time", &[info.time.unwrap_or(0.0) as f32]),
        ("headroom", &[info.levels.headroom]),
    ];
    let of_depth = depth.map(|depth| depth.uniform(eye.last_camera));
    let of_depth = of_depth.iter().flatten().map(|(name, value)| (*name, value.numbers()));
    LAYOUT.write("prelude", &members.iter().copied().chain(of_depth).collect::<Vec<_>>())
}
