//! A phosphor's afterglow. `trails.wgsl` draws it.

use crate::effect::{Args, Conditions, Effect, Frame, Image, Reads, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// Leaves a fading trail behind whatever moves, as the phosphor of a vector monitor does. Put it before bloom, so
    /// that the trails glow too.
    ///
    /// ```text
    /// out = max(input, last out · 2^(-seconds / half_life))
    /// ```
    ///
    /// It needs [`advance`](crate::PostChain::advance) on each frame, and holds still while that clock does.
    pub struct Trails = "trails" {
        /// The seconds in which a trail fades to half its light. 0 is off.
        pub half_life: f32 = 0.05, 0.0..=1.0;
    }
}

/// What [`Trails`] remembers of one eye.
///
/// A half float cannot follow a slow fade: one frame's step would be rounded away. So the image is only ever halved,
/// which is exact, and the rest of the fade is kept here.
#[derive(Debug, Default)]
pub struct Afterglow {
    /// The last frame's image, and one to draw the next to.
    images: [Option<Image>; 2],
    /// How far the image has faded since it was last halved: from 0 to 1 half-life.
    half_lives: f64,
    /// The clock at the last frame.
    time: f64,
}

/// After so many halvings, nothing is left of the brightest half float.
const HALVINGS_TO_BLACK: f64 = 40.0;

impl Effect for Trails {
    type State = Vec<Afterglow>;
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("depth/trails")]
    }

    fn is_idle(&self, conditions: Conditions<'_>) -> bool {
        self.half_life <= 0.0 || conditions.time().is_none()
    }

    fn plan(&self, eyes: &mut Vec<Afterglow>, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let now = frame.time().unwrap_or_default();
        eyes.resize_with(eyes.len().max(frame.eye() + 1), Afterglow::default);
        let Afterglow { images, half_lives, time } = &mut eyes[frame.eye()];
        let faded = (*half_lives + (now - *time) / f64::from(self.half_life)).min(HALVINGS_TO_BLACK);
        let to_factor = |half_lives: f64| (-half_lives).exp2() as f32;

        let picture = frame.picture();
        let last = frame.kept(&mut images[0], picture.size())?;
        let next = frame.kept(&mut images[1], picture.size())?;
        let args = (Args::new().image("last", &last))
            .value("kept", to_factor(faded.floor()))
            .value("to_light", to_factor(faded.fract()));
        frame.pass_to("afterglow", &next, args.clone().image("picture", &picture))?;

        images.swap(0, 1);
        (*half_lives, *time) = (faded.fract(), now);
        Ok(Some(args))
    }
}
