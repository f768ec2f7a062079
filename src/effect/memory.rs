//! An image that an effect carries from one moment to the next.

use super::{Args, Frame, Image, Moments};
use crate::error::Result;
use crate::gpu::HALF_FLOAT;

/// What an effect remembers: an image that one of its passes drew. Make it the effect's [`State`](super::Effect::State),
/// or a part of that.
///
/// Only time changes it. A *moment* lasts until the host next gives [`advance`](crate::PostChain::advance) more than 0, and
/// each render of a moment is given the same [`Past`]. So a frame can be drawn twice, fail or be dropped, and nothing
/// piles up while the game is paused.
///
/// This effect leaves an afterglow of the glow alone:
///
/// ```
/// use wgpu_bloom::effect::{Args, Effect, Frame, Memory, Reads, Shader, settings};
/// use wgpu_bloom::{Bloom, Error};
///
/// settings! {
///     pub struct Afterglow = "afterglow" {
///         /// The seconds in which it fades to half.
///         pub half_life: f32 = 0.2, 0.01..=2.0;
///     }
/// }
///
/// const WGSL: &str = "
///     struct Params { kept: f32, uv_scale: vec2f }
///     var<uniform> pass_params: Params; // `effect` is given its own
///     var glow: texture_2d<f32>;
///     var past: texture_2d<f32>;
///
///     @fragment fn linger(in: Fragment) -> @location(0) vec4f {
///         return store(max(tap(glow, in.uv), pass_params.kept * tap(past, in.uv)));
///     }
///
///     fn effect(uv: vec2f, params: Params) -> vec4f {
///         return add_glow(input(uv), tap(glow, uv * params.uv_scale));
///     }";
///
/// impl Effect for Afterglow {
///     type State = Memory;
///     const READS: Reads = Reads::Picture;
///
///     fn shaders(&self) -> Vec<Shader> {
///         [vec![Shader::new("afterglow", WGSL).unwrap()], Bloom::default().shaders()].concat()
///     }
///
///     fn plan(&self, memory: &mut Memory, frame: &mut Frame) -> Result<Option<Args>, Error> {
///         let glow = Bloom::default().draw_glow(frame, &frame.picture(), None)?;
///         let past = memory.of_this_eye(frame);
///         let kept = (-past.seconds / f64::from(self.half_life)).exp2();
///         let args = Args::new().image("glow", &glow.image).image("past", &past.image).value("kept", kept);
///         let afterglow = past.draw_next(frame, "linger", glow.image.size(), args)?;
///         Ok(Some(Args::new().image("glow", &afterglow).value("uv_scale", glow.uv_scale)))
///     }
/// }
/// # Afterglow::default().shaders();
/// ```
#[derive(Debug, Default)]
pub struct Memory {
    eyes: Vec<Moments<Remembered>>,
}

#[derive(Debug)]
struct Remembered {
    image: Image,
    /// The clock, and the eye, when it was drawn.
    time: f64,
    eye: usize,
    note: f64,
}

/// What a [`Memory`] holds of the last moment.
#[derive(Debug)]
#[non_exhaustive]
pub struct Past<'a> {
    /// `None` at first, and after a [`reset`](crate::PostChain::reset). Read it by UV, since the picture's size may have changed.
    pub image: Option<Image>,
    /// The time since that was drawn. It is infinite if there is no image, or if the host has no clock running.
    /// It is 0 if [both eyes](Memory::of_both_eyes) share the memory, and this moment's image has been drawn.
    pub seconds: f64,
    /// A number that was kept beside the image, or 0. Whatever it is set to is kept beside the next one.
    pub(crate) note: f64,
    /// `None` if this render must leave the memory as it is.
    moments: Option<&'a mut Moments<Remembered>>,
}

impl Memory {
    /// The past of the eye that is being drawn, for anything that looks like the picture.
    pub fn of_this_eye(&mut self, frame: &Frame<'_, '_>) -> Past<'_> {
        let moments = self.eye(frame.eye());
        let past = Past::of(moments.before(frame.info.moment), frame);
        Past { moments: (!frame.is_screenshot()).then_some(moments), ..past }
    }

    /// A past that all eyes share, for what they must agree on, such as an exposure. The first eye of a moment draws
    /// the next image. The other eye is given that very image, and 0 seconds.
    pub fn of_both_eyes(&mut self, frame: &Frame<'_, '_>) -> Past<'_> {
        let (moments, info) = (self.eye(0), frame.info);
        let leads = !frame.is_screenshot();
        if let Some(now) = moments.during(info.moment).filter(|now| now.eye != info.eye || !leads) {
            return Past { seconds: 0.0, ..Past::of(Some(now), frame) };
        }
        let past = Past::of(moments.before(info.moment), frame);
        Past { moments: leads.then_some(moments), ..past }
    }

    fn eye(&mut self, eye: usize) -> &mut Moments<Remembered> {
        self.eyes.resize_with(self.eyes.len().max(eye + 1), Moments::default);
        &mut self.eyes[eye]
    }
}

impl Past<'_> {
    fn of(last: Option<&Remembered>, frame: &Frame<'_, '_>) -> Self {
        Self {
            image: last.map(|last| last.image.clone()),
            seconds: last.zip(frame.time()).map_or(f64::INFINITY, |(last, now)| (now - last.time).max(0.0)),
            note: last.map_or(0.0, |last| last.note),
            moments: None,
        }
    }

    /// As [`Frame::pass`], and the image will be the next moment's past. That of a screenshot is not kept, and nor is that
    /// of a second eye that shares the first one's memory.
    pub fn draw_next(
        self,
        frame: &mut Frame<'_, '_>,
        name: &'static str,
        size: [u32; 2],
        args: Args,
    ) -> Result<Image> {
        let Some(moments) = self.moments else { return frame.pass(name, size, args) };
        let (size, info, list) = (frame.checked(size)?, frame.info, &mut *frame.list);
        let fits = |forgotten: &Remembered| forgotten.image.layer.region.size == size;
        let next = moments.write(info.moment, &list.pending.submission, fits, |spare| Remembered {
            image: spare.map_or_else(|| list.pool.take(list.context, size, HALF_FLOAT), |spare| spare.image),
            time: info.time.unwrap_or(0.0),
            eye: info.eye,
            note: self.note,
        });
        frame.pass_to(name, &next.image, args)?;
        Ok(next.image.clone())
    }
}
