//! The effect contract, for an effect with passes or state of its own. For one WGSL function,
//! [`Custom`] is enough.
//!
//! An effect lists some passes, and ends in one WGSL function that the chain runs in a full-size draw.
//! Its WGSL may call anything in the [prelude](#the-prelude), which is printed below the example. Stored looks
//! call it too, so every later release keeps its names and their types.
//!
//! ```
//! use wgpu_bloom::Error;
//! use wgpu_bloom::effect::{Args, Effect, Frame, Reads, Settings, Shader, settings};
//!
//! settings! {
//!     /// Mixes the picture with a very coarse copy of itself.
//!     pub struct Haze = "haze" {
//!         /// 0 is off.
//!         pub amount: f32 = 0.3, 0.0..=1.0;
//!     }
//! }
//!
//! const WGSL: &str = "
//!     struct Params { amount: f32, image: View }
//!     var<uniform> pass_params: Params;
//!     var image: texture_2d<f32>;
//!
//!     @fragment fn shrink(in: Fragment) -> @location(0) vec4f {
//!         return sample(image, pass_params.image, in.uv);
//!     }
//!
//!     fn effect(uv: vec2f, params: Params) -> vec4f {
//!         return mix(input(uv), sample(image, params.image, uv), params.amount);
//!     }";
//!
//! impl Effect for Haze {
//!     type State = ();
//!     const READS: Reads = Reads::Picture;
//!
//!     fn shaders(&self) -> Vec<Shader> {
//!         vec![Shader::new("haze", WGSL).expect("the WGSL is valid")]
//!     }
//!
//!     fn plan(&self, _: &mut (), frame: &mut Frame) -> Result<Option<Args>, Error> {
//!         let small = frame.pass("shrink", [16, 9], Args::new().image("image", &frame.picture()))?;
//!         Ok(Some(self.args().image("image", &small)))
//!     }
//! }
//! # Haze::default().shaders();
//! ```
//!
//! For a threshold or a wide blur, call [`Bloom::draw_bright_part`](crate::Bloom::draw_bright_part) or
//! [`Bloom::draw_glow`](crate::Bloom::draw_glow) from `plan`. To save the effect in look files, call
//! `Look::register`, which needs the `serde` feature.
//!
//! # The prelude
//!
#![doc = concat!("```wgsl\n", include_str!("../../shaders/prelude.wgsl"), "\n", include_str!("../../shaders/threshold.wgsl"), "```")]

mod any;
mod args;
mod conditions;
mod custom;
mod erased;
mod frame;
mod level;
mod memory;
mod moments;
mod quality;
mod scaling;
mod settings;
#[cfg(feature = "serde")]
pub(crate) mod stored;
mod texts;
mod value;

use std::fmt::Debug;

pub use any::AnyEffect;
pub use args::Args;
pub use conditions::Conditions;
pub use custom::Custom;
pub use frame::Frame;
pub use level::Level;
pub use memory::{Memory, Past};
pub use quality::Quality;
pub use scaling::Scaling;
pub use settings::{Field, Parameter, Settings};
pub use value::Value;

pub use crate::gpu::{Image, Texels, Upload};
pub use crate::wgsl::Shader;
#[doc(inline)]
pub use crate::{__choice as choice, __settings as settings};

pub(crate) use any::Form;
pub(crate) use erased::{AnyState, Erased};
pub(crate) use frame::{CameraMotion, FrameInfo, HostTexture, Light, Purpose};
pub(crate) use moments::{Moment, Moments};
pub(crate) use settings::{built_in, built_in_choice, find, nothing_stored, parse};
pub(crate) use texts::{HasTexts, Texts};

pub(crate) use crate::wgsl::{HUGE, shader};

use crate::error::Result;
use crate::wgpu::WasmNotSendSync;

/// What a [`PostChain`](crate::PostChain) can hold.
pub trait Effect: Settings + Debug + Send + Sync {
    /// What it keeps between frames, such as a [`Memory`] or an [`Upload`]. Each chain and each clone has its own.
    type State: Default + WasmNotSendSync + 'static;

    /// What its passes read. This decides whether the effects before it must be drawn first.
    const READS: Reads = Reads::Nothing;

    /// What it does to the picture. This decides whether a later effect's passes need it to be drawn first.
    const CHANGE: Change = Change::Any;

    /// Whether it leaves only continuous tones, as a curve does, and no flat colour that should stay an exact
    /// 8-bit code. A chain that ends in such an effect has a cheaper dither.
    #[doc(hidden)]
    const GIVES_CONTINUOUS_TONES: bool = false;

    /// Its WGSL. The first defines `fn effect`. Any of them may have passes, as `@fragment` entry points.
    /// A chain asks once, and keeps the answer.
    fn shaders(&self) -> Vec<Shader>;

    /// For an effect whose WGSL can change, as in a hot reload: when this number changes, the chain asks
    /// for its [`shaders`](Self::shaders) again.
    #[doc(hidden)]
    fn shaders_version(&self) -> u64 {
        0
    }

    /// The textures that the host may give it with [`set_texture`](crate::PostChain::set_texture).
    fn textures(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Whether it asks for a transparent output, whose alpha covers the glow.
    #[doc(hidden)]
    fn covers_glow(&self) -> bool {
        false
    }

    /// Called on the default settings, just before stored ones are read into them. If a new field's default
    /// changes the picture, set here the value that does not. Files from before that field then draw as they did.
    fn before_loading(&mut self) {}

    /// Refuses settings that someone has typed in a file, and cannot have meant. What the crate has saved is not checked.
    #[doc(hidden)]
    fn check_typed(&self) -> Result<()> {
        Ok(())
    }

    /// Changes it to its cheap form, if it has one. Under [`set_quality`](crate::PostChain::set_quality), the chain
    /// calls this on the copy that it draws.
    fn make_fast(&mut self) {}

    /// For a number that must keep in step with another while two looks blend: how far along a straight line the
    /// `parameter` has come, when the blend is `t` of the way from these settings `to` those. It must be `t` at 0 and 1.
    #[doc(hidden)]
    fn blend_progress(&self, _to: &Self, _parameter: &str, _t: f32) -> Option<f32> {
        None
    }

    /// Forgets the past, at a [`reset`](crate::PostChain::reset). Keep what is only slow to make again.
    fn reset(state: &mut Self::State) {
        *state = Self::State::default();
    }

    /// Whether it would change nothing in this frame, as at a strength of 0. It is then as good as off: the chain
    /// makes no draw for it, and calls [`reset`](Self::reset) in place of [`plan`](Self::plan).
    fn is_idle(&self, _conditions: Conditions<'_>) -> bool {
        false
    }

    /// The members of its `Params` that choose among the code of `fn effect`, and seldom change, with the values
    /// that `plan` will give them. A specialised pipeline has these as constants. Any frame in which they differ is
    /// drawn by the general pipeline, so a wrong answer costs only a little time.
    fn choices(&self, _conditions: Conditions<'_>) -> Args {
        Args::new()
    }

    /// Lists this frame's passes, and returns the arguments of `fn effect`. By default there are no passes, and each
    /// parameter is an argument. With `None`, the function is skipped, but its draw has already been decided.
    ///
    /// It may be called more than once for one moment, so keep what changes with time in a [`Memory`].
    /// Here, as in `is_idle` and `choices`, every number in `self` is finite.
    fn plan(&self, _state: &mut Self::State, _frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        Ok(Some(self.args()))
    }
}

/// What an effect's passes need [`Frame::picture`] to be. The less they need, the more draws are shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reads {
    /// The picture so far, exactly.
    Picture,
    /// As `Picture`, for an effect that works on what the display will show. Directly after a tone curve, the
    /// picture may already be rounded to 8 bits, which halves its bytes. It is finite linear light of at most 65504,
    /// fills its texture and can be filtered, so the prelude's taps can read it.
    Display,
    /// The picture so far, before any exposure that is directly ahead. The effect's passes must apply
    /// [`Frame::exposure`] themselves.
    Unexposed,
    /// As `Unexposed`, and without the glows that earlier effects have added.
    Lights,
    /// The effect has no passes that read the picture.
    Nothing,
}

/// What an effect does to the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Change {
    /// It multiplies the light by what it gives to [`Frame::set_exposure`].
    Exposure,
    /// It adds light that has spread from the picture's own.
    Glow,
    /// Anything else. Only this kind may return NaN or infinity, which the chain then replaces.
    Any,
}
