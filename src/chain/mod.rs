//! A chain runs effects in order, in as few full-size draws as they allow, and knows none of them by name.
//!
//! A frame is first decided, and then drawn:
//!
//! | File | What it does |
//! |---|---|
//! | `render.rs` | Checks the host's views, and calls the rest in this order |
//! | `setup.rs`, `formats.rs` | Describe what the frame starts from and ends in |
//! | `step.rs` | Asks each effect that is switched on whether it has anything to do |
//! | `plan/` | Decides which draws those steps make. **Start here** |
//! | `draw.rs` | Lists each draw's passes: those of its effects, and then its own |
//! | `pass.rs` | Binds what one draw reads |
//! | `recipe.rs` | Chooses how one draw reads, mixes and writes |
//! | `program.rs` | Writes a draw's WGSL |
//!
//! `compile.rs` builds the pipelines for all that ahead, and `stock.rs` those that the fades between many looks share.

mod amounts;
mod camera;
mod compile;
mod depth;
mod draw;
mod eyes;
mod fit;
mod formats;
mod handle;
mod host;
mod list;
mod look;
mod pass;
mod pinned;
mod plan;
mod program;
mod recipe;
mod render;
mod resolve;
mod setup;
mod slot;
mod step;
mod stock;

pub use fit::{Fit, Placement};
pub use handle::{EffectId, Handle};

pub(crate) use render::Destination;

use self::amounts::Amounts;
use self::camera::Camera;
use self::compile::Compiled;
use self::render::Renderer;
use self::slot::Slot;
use self::stock::Stock;
use crate::effect::{Quality, Scaling};
use crate::error::{Error, Result, Role};
use crate::gpu::{Context, Format, HALF_FLOAT, HdrDisplay, Layer, Target, Timestamps};
use crate::look::{Goal, Transition};
use crate::wgpu;

/// Bloom, tone mapping and looks, in any order.
///
/// Effects run in the order given, and share one full-size draw wherever they can. Pipelines depend
/// on that order, the formats, `Lanczos` and multisampling: changing a parameter other than `Bloom::alpha`, or
/// switching an effect off or on, never compiles.
///
/// It records into the host's encoder, and never submits, polls or blocks. It follows the size of
/// the views that it is given. A render uses the parameters that were set when it was recorded.
///
/// Give each camera its own chain: a clone copies the effects, takes the same handles, shares the
/// pipelines, and has its own textures and state.
#[derive(Clone, Debug)]
pub struct PostChain {
    slots: Vec<Slot>,
    /// The fade that is under way.
    transition: Option<Transition>,
    /// The look that `fade_to` was last given, even if it has arrived.
    goal: Option<Goal>,
    amounts: Amounts,
    compiled: Compiled,
    stock: Stock,
    context: Context,
    scene: Format,
    /// For `scene_view`.
    scene_samples: u32,
    depth: Option<Layer>,
    camera: Option<Camera>,
    output: Target,
    options: Options,
    /// In seconds. `None` until the host first moves the clock.
    time: Option<f64>,
    renderer: Renderer,
}

/// What the host chooses, whatever the look.
#[derive(Clone, Copy, Debug)]
struct Options {
    scaling: Scaling,
    scales_first: bool,
    fit: Fit,
    dither: bool,
    quality: Quality,
    display: Option<HdrDisplay>,
}

impl PostChain {
    /// An empty chain, which only converts and scales, for views of these formats.
    ///
    /// For a window, pass its `&SurfaceConfiguration` as the output, and otherwise a `TextureFormat`.
    /// Pass a [`Format`] if a texture holds something unusual, and a [`Target`] to
    /// [`composite`](Self::composite) in a pass with depth or MSAA.
    ///
    /// # Errors
    ///
    /// A format that the device cannot read or draw to, or a colour space that the crate cannot encode.
    pub fn new(device: &wgpu::Device, scene: impl Into<Format>, output: impl Into<Target>) -> Result<Self> {
        let scene = scene.into();
        scene.check_is_color(device, Role::Scene)?;
        HALF_FLOAT.check_renderable(device, Role::Output).or(Err(Error::UnsupportedAdapter))?;
        Ok(Self {
            output: output.into().checked(device)?,
            scene,
            scene_samples: 1,
            depth: None,
            camera: None,
            slots: Vec::new(),
            transition: None,
            goal: None,
            amounts: Amounts::default(),
            compiled: Compiled::default(),
            stock: Stock::default(),
            context: Context::new(device),
            options: Options {
                scaling: Scaling::default(),
                scales_first: false,
                fit: Fit::default(),
                dither: true,
                quality: Quality::High,
                display: None,
            },
            time: None,
            renderer: Renderer::default(),
        })
    }

    /// Changes the output, which is given as for [`new`](Self::new): for another surface, or another
    /// format. Handles, textures and state stay. The first frame for each format builds its pipelines.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn set_output(&mut self, output: impl Into<Target>) -> Result<()> {
        self.output = output.into().checked(&self.context.device)?;
        self.renderer.is_prepared = false;
        Ok(())
    }

    /// For an options menu. At `Fast`, every effect is drawn in its cheap form, whatever its own `quality`.
    /// At `High`, as at first, each is drawn as it is set. Neither changes [`look`](Self::look), or compiles.
    pub fn set_quality(&mut self, quality: Quality) {
        self.options.quality = quality;
    }

    /// Sets whether an 8- or 10-bit output is dithered, which hides banding. It is on at first, and
    /// leaves a value that is already an exact code as it is.
    pub fn set_dither(&mut self, dither: bool) {
        self.options.dither = dither;
    }

    /// Sets how the scene is enlarged for an output of another size. A change to or from `Lanczos` builds pipelines.
    pub fn set_scaling(&mut self, scaling: Scaling) {
        self.options.scaling = scaling;
    }

    /// Sets whether the scene is scaled to the output's size before any effect runs. For a supersampled scene, the
    /// effects then cost what they would at the output's size, and one draw more. It is off at first, and never compiles.
    pub fn set_scale_first(&mut self, scale_first: bool) {
        self.options.scales_first = scale_first;
    }

    /// Sets where the picture lies on an output of another shape.
    pub fn set_fit(&mut self, fit: Fit) {
        self.options.fit = fit;
    }

    /// Sets the levels of an HDR display, on any frame. A light of 1 is then shown at its paper white,
    /// and a tone curve rolls off to its peak. An output that cannot go above white ignores this.
    pub fn set_display(&mut self, display: HdrDisplay) {
        self.options.display = Some(display);
    }

    /// The linear value that the output shows as paper white. Multiply by it the colours of a HUD that
    /// you draw after the chain. It is 1, except on scRGB and PQ outputs.
    pub fn paper_white(&self) -> f32 {
        HdrDisplay::levels(self.options.display, self.output.format).white
    }

    /// Forgets what the effects remember, for a camera cut or a new level, and sets their clock back to 0.
    /// Auto exposure then starts at its goal, and the next frame has no motion. A fade goes on.
    pub fn reset(&mut self) {
        self.slots.iter_mut().for_each(Slot::reset);
        self.renderer.eyes.cut();
        self.time = self.time.map(|_| 0.0);
    }

    /// Times each pass on the GPU, from the next frame on. A clone starts without.
    pub fn set_timestamps(&mut self, timestamps: Option<Timestamps>) {
        self.renderer.timestamps = timestamps;
    }

    /// Moves the effects' clock on, and any fade. Call it once for each frame: the crate never reads a clock itself.
    ///
    /// Once the host calls this, a render no longer changes what the effects remember. Until this is next given more
    /// than 0, a frame can be drawn again, fail or be dropped, and the next picture is the same.
    pub fn advance(&mut self, seconds: f32) {
        if seconds.is_finite() {
            let seconds = f64::from(seconds.max(0.0));
            *self.time.get_or_insert(0.0) += seconds;
            self.renderer.eyes.start_frame();
            if seconds > 0.0 {
                self.renderer.eyes.start_moment();
            }
            self.advance_transition(seconds);
        }
    }
}
