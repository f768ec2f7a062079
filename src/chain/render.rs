//! The ways into a host's frame.

use std::mem::replace;
use std::sync::LazyLock;

use glam::UVec2;

use super::camera::Camera;
use super::depth::Depth;
use super::draw::Drawing;
use super::eyes::{Eye, Eyes, Places};
use super::host::HostViews;
use super::setup::{Setup, Shapes, Way};
use super::step::LiveStep;
use super::{Fit, PostChain};
use crate::effect::{Args, FrameInfo, Purpose};
use crate::error::{Error, Result, Role};
use crate::gpu::{
    Context, Cost, Layer, PassList, Place, Pool, Recorder, Region, Submission, Target, Timestamps,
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
    pub purpose: Purpose,
    recorder: Recorder,
    pub pool: Pool,
    views: HostViews,
    loss_probe: LossProbe,
    /// Those of the last frame.
    pub shapes: Shapes,
    /// The last frame that had a picture, for a screenshot.
    last_shown: Option<FrameInfo>,
    /// Few hosts do, so `compile` readies that way only then.
    pub has_drawn_in_place: bool,
    pub is_prepared: bool,
}

impl Clone for Renderer {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Drawing.
impl PostChain {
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
    ///
    /// # Errors
    ///
    /// A view of the wrong format, usage, sample count or dimension, a rectangle outside its view, and a texture that would be
    /// read while it is drawn to. An effect also fails if it lacks a texture, a file or a camera, or the backend refuses its WGSL.
    /// Each [`Error`] names its remedy, and nothing is recorded.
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
    /// Where hardware blending gives the same picture, this is the cheapest way in, and a NaN or infinite pixel stays
    /// as it was. Elsewhere it costs a copy more than [`render`](Self::render). The result keeps the scene's format and encoding.
    ///
    /// # Errors
    ///
    /// As for [`render`](Self::render).
    pub fn render_in_place(&mut self, encoder: &mut CommandEncoder, scene: impl Into<Region>) -> Result<()> {
        self.run(encoder, scene.into(), Destination::InPlace)
    }

    /// Records everything but the last draw, which [`composite`](Self::composite) will make in a
    /// viewport of this size. The two then cost what [`render`](Self::render) does.
    ///
    /// # Errors
    ///
    /// As for [`render`](Self::render).
    pub fn prepare_for(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        viewport_size: [u32; 2],
    ) -> Result<()> {
        self.run(encoder, scene.into(), Destination::HostPass(Some(viewport_size.into())))
    }

    #[doc(hidden)]
    #[deprecated(since = "0.4.0", note = "it is now called `prepare_for`, as on `BloomPass`")]
    pub fn prepare(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        size: [u32; 2],
    ) -> Result<()> {
        self.prepare_for(encoder, scene, size)
    }

    /// Makes the prepared last draw, over the current viewport of the host's own pass, which must
    /// match the [`Target`] and not draw to the scene.
    ///
    /// It sets the pipeline and bind group 0, and leaves the viewport, scissor and depth alone.
    ///
    /// # Errors
    ///
    /// [`Error::NotPrepared`], unless the last call that drew was a `prepare_for` that succeeded.
    pub fn composite(&self, pass: &mut RenderPass<'_>) -> Result<()> {
        self.prepared()?;
        self.renderer.recorder.draw_for_host(pass);
        Ok(())
    }

    /// Draws the eye that was drawn last once more, with its exposure, trails and motion, to a `shot` of any format.
    ///
    /// It changes nothing: the next frame, a prepared draw and [`cost`](Self::cost) are as they would have been. The
    /// first call for a format builds pipelines.
    ///
    /// The scene may have any size, and a radius in its pixels is scaled by its height over the last scene's. Give it the
    /// same view, and its own depth. A scene that has been through `render_in_place` would get the effects twice.
    ///
    /// # Errors
    ///
    /// As for [`render`](Self::render).
    pub fn screenshot(
        &mut self,
        encoder: &mut CommandEncoder,
        scene: impl Into<Region>,
        shot: Layer,
    ) -> Result<()> {
        let output = Target { transparency: self.output.transparency, ..shot.format.into() };
        let output = output.checked(&self.context.device)?;
        // The screenshot gets a renderer of its own, so it draws over none of the window's textures, and keeps none.
        let last = self.renderer.last_shown;
        let mut eyes = self.renderer.eyes.clone();
        eyes.moment = last.map_or(eyes.moment, |last| last.moment);
        let purpose = Purpose::Screenshot {
            eye: last.map_or(0, |last| last.eye),
            of_height: last.map(|last| last.scene_size.y),
        };
        let window = (
            replace(&mut self.renderer, Renderer { eyes, purpose, ..Renderer::default() }),
            replace(&mut self.output, output),
            self.time,
        );
        self.time = last.map_or(self.time, |last| last.time);
        let drawn = self.run(encoder, scene.into(), Destination::Output(shot.region));
        (self.renderer, self.output, self.time) = window;
        drawn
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

    /// Checks the host's views, decides the draws, lists their passes, and records those.
    pub(crate) fn run(&mut self, encoder: &mut CommandEncoder, scene: Region, to: Destination) -> Result<()> {
        self.renderer.is_prepared = false;
        self.renderer.recorder.begin_frame();
        let scene = Layer { region: scene, format: self.scene };
        let readable_scene = self.renderer.views.readable_scene(&self.context, &scene)?;
        let (way, output, viewport) = self.checked_output(&scene, to)?;
        let shapes = Shapes { scene: Place::of(&scene.region), viewport };
        let last_shapes = replace(&mut self.renderer.shapes, shapes);
        if (last_shapes.scene.size, last_shapes.viewport) != (shapes.scene.size, viewport) {
            self.renderer.pool.expire();
        }
        self.renderer.has_drawn_in_place |= way == Way::InPlace;
        self.compile_for(way)?;
        let depth = self.checked_depth(&scene.region, output.as_ref())?;

        let places = Places::new(&scene.region, output.as_ref());
        let eye = self.eye_at(&places);
        let mut setup = self.setup(self.formats(way, self.transparency()), shapes);
        setup.info = FrameInfo { time: self.time, eye: eye.index, camera_motion: eye.motion, ..setup.info };

        let has_pixels = setup.info.scene_size.min(setup.info.output_size).min_element() > 0;
        let mut submission = Submission::default();
        if has_pixels && !self.renderer.loss_probe.is_unusable(&self.context.device) {
            let steps = self.checked_steps(&setup, depth.is_some(), output.as_ref())?;
            let plans = self.compiled.plans(&steps, setup.route());
            let depth = depth.filter(|_| steps.iter().any(|live| !live.is_idle() && live.step.reads_depth()));

            let Renderer { pool, recorder, views, timestamps, .. } = &mut self.renderer;
            let mut list =
                PassList::new(&self.context, pool, &frame_uniform(setup.info, depth.as_ref(), eye)?);
            submission = list.pending.submission.clone();
            let drawing = Drawing {
                setup: &setup,
                compiled: &self.compiled,
                steps: &steps,
                scene: readable_scene,
                output,
            };
            let listed = (depth.map_or(Ok(()), |depth| depth.give_to(&mut list)))
                .and_then(|()| drawing.list(&mut list, &mut self.slots, &plans));
            list.pool.end_frame();
            listed?;
            let first = |encoder: &mut _| views.copy_layer(encoder, &scene.region);
            recorder.record(encoder, list, timestamps.as_ref(), first)?;
            self.renderer.last_shown = Some(setup.info);
        }
        self.renderer.eyes.note(eye, places, &submission);
        self.renderer.is_prepared = way == Way::HostPass;
        Ok(())
    }

    /// The eye that a render between these places is of.
    fn eye_at(&mut self, places: &Places) -> Eye {
        let Renderer { eyes, purpose, .. } = &mut self.renderer;
        // With no clock, each render is a moment of its own.
        if self.time.is_none() && *purpose == Purpose::Frame {
            eyes.start_moment();
        }
        let camera = self.camera.filter(Camera::is_usable);
        match *purpose {
            Purpose::Frame => eyes.eye(eyes.index_of(places, camera), camera),
            Purpose::Screenshot { eye, .. } => eyes.eye(eye, camera),
        }
    }

    /// The way in, the region that the last draw writes unless that is the host's, and the viewport's size if it is known.
    fn checked_output(
        &mut self,
        scene: &Layer,
        to: Destination,
    ) -> Result<(Way, Option<Region>, Option<UVec2>)> {
        let context = &self.context;
        match to {
            Destination::Output(region) => {
                let region = self.renderer.views.drawable_output(context, region, self.output.format)?;
                if region.shares_texture_with(&scene.region) {
                    return Err(Error::Aliased { role: Role::Scene });
                }
                Ok((Way::Render, Some(region.clone()), Some(region.size)))
            }
            Destination::InPlace => {
                scene.check_drawable(&context.device, Role::Scene)?;
                Ok((Way::InPlace, Some(scene.region.clone()), Some(scene.region.size)))
            }
            Destination::HostPass(None) if self.options.fit != Fit::Stretch => Err(Error::UnknownViewport),
            Destination::HostPass(size) => {
                context.check_size(size.unwrap_or_default())?;
                Ok((Way::HostPass, None, size))
            }
        }
    }

    /// The steps of the effects that are switched on, if the host's textures for them can be used.
    /// An effect that has nothing to do forgets its past.
    fn checked_steps(
        &mut self,
        setup: &Setup,
        has_depth: bool,
        output: Option<&Region>,
    ) -> Result<Vec<LiveStep>> {
        let steps = self.live_steps(&setup.info, has_depth);
        for live in steps.iter().filter(|live| live.weight > 0.0) {
            let slot = &mut self.slots[live.slot];
            slot.check_textures(&self.context.device, &live.step.shaders, output)?;
            if live.is_idle() && setup.info.purpose == Purpose::Frame {
                live.settings.reset(&mut slot.states[live.step.id.form]);
            }
        }
        Ok(steps)
    }
}

/// The words of the prelude's `Frame`.
fn frame_uniform(info: FrameInfo, depth: Option<&Depth>, eye: Eye) -> Result<Vec<u32>> {
    static LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::of("Frame", &[]));
    (depth.map_or_else(Args::new, |depth| depth.args(eye.last_camera)))
        .value("source_size", info.scene_size.as_vec2().to_array())
        .value("output_size", info.output_size.as_vec2().to_array())
        .value("time", info.time.unwrap_or(0.0))
        .value("headroom", info.levels.headroom)
        .words(&LAYOUT, "prelude")
}
