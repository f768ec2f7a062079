//! A phosphor's afterglow. `trails.wgsl` draws it.

use crate::effect::{Args, Conditions, Effect, Frame, Memory, Reads, Shader, built_in, shader};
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

/// After so many halvings, nothing is left of the brightest half float.
const HALVINGS_TO_BLACK: f64 = 40.0;

impl Effect for Trails {
    type State = Memory;
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("depth/trails")]
    }

    fn is_idle(&self, conditions: Conditions<'_>) -> bool {
        self.half_life <= 0.0 || conditions.time().is_none()
    }

    fn choices(&self, _: Conditions<'_>) -> Args {
        Args::new().flag("is_resized", false).flag("has_weighted_edges", false)
    }

    fn plan(&self, memory: &mut Memory, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let (picture, mut past) = (frame.picture(), memory.of_this_eye(frame));
        // A half float cannot follow a slow fade: one frame's step would be rounded away. So the image is only ever
        // halved, which is exact. Its note is the rest of the fade, from 0 to 1 half-life.
        let half_lives = (past.note + past.seconds / f64::from(self.half_life)).min(HALVINGS_TO_BLACK);
        past.note = half_lives.fract();
        let to_factor = |half_lives: f64| (-half_lives).exp2() as f32;

        let is_resized = past.image.as_ref().is_some_and(|last| last.size() != picture.size());
        let args = (Args::new()
            .image("last", &past.image)
            .image("last_to_resize", &past.image)
            .reads(2)
            .flag("is_resized", is_resized))
        .value("kept", to_factor(half_lives.floor()))
        .value("to_light", to_factor(half_lives.fract()));
        let name = if is_resized { "resized_afterglow" } else { "afterglow" };
        past.draw_next(frame, name, picture.size(), args.clone().image("picture", &picture))?;

        let has_weighted_edges = frame.input_has_weighted_edges;
        Ok(Some(
            args.flag("has_weighted_edges", has_weighted_edges)
                .reads(1 + u32::from(has_weighted_edges))
                .image("picture", has_weighted_edges.then_some(&picture)),
        ))
    }
}
