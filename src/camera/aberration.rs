//! Chromatic aberration. `aberration.wgsl` draws it.

use crate::effect::{Args, Conditions, Effect, Frame, Scaling, Settings, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// Chromatic aberration: colour fringes that grow from the centre. It reads its neighbours, so
    /// the effects before it are drawn first.
    pub struct Aberration = "aberration" {
        /// How far red and blue part, as a share of the distance from the centre. 0 is off, 0.003 a
        /// real lens, and 0.03 a blow to the head.
        pub strength: f32 = 0.003, -0.05..=0.05;
    }
}

impl Effect for Aberration {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("camera/aberration")]
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength == 0.0
    }

    fn plan(&self, _: &mut (), _: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        // The shader makes five reads, and the cost report already counts one for the draw.
        // They lie less than a pixel apart, so the nearest pixel would be the same for all of them.
        Ok(Some(self.args().reads(4).scaling(Scaling::Linear)))
    }
}
