//! The look of a CRT monitor. `crt.wgsl` draws it.

use crate::effect::{Args, Effect, Frame, Scaling, Settings, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// An arcade monitor: curved glass, scanlines and a phosphor mask. Put it after tone mapping.
    pub struct Crt = "crt" {
        /// 0 is flat, 0.05 an arcade cabinet, and 0.3 a fishbowl.
        pub curvature: f32 = 0.05, 0.0..=0.3;
        /// 0 is none; at 1 the gaps between dim lines are black. Bright lines are wider.
        ///
        /// There is a line for each of the scene's rows, or for every few rows where the output is
        /// too coarse to show that many.
        pub scanlines: f32 = 0.6;
        /// 0 is none; at 1 the red, green and blue stripes are stark. They repeat every 3 output pixels.
        pub mask: f32 = 0.25;
        /// 0 is evenly lit; at 1 the edges and corners fade to black.
        pub corners: f32 = 0.5;
    }
}

impl Effect for Crt {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("screen/crt")]
    }

    fn plan(&self, _: &mut (), _: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        // The shader keeps pixels crisp by moving its reads towards their centres. That needs linear filtering,
        // whatever scaling the host has chosen.
        Ok(Some(self.args().scaling(Scaling::Linear)))
    }
}
