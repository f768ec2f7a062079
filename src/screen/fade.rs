//! A fade to one colour. `fade.wgsl` draws it.

use crate::effect::{Args, Effect, Frame, Settings, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// Fades the picture to one colour, in steps that look even: for flashes and cuts. Put it after
    /// tone mapping.
    pub struct Fade = "fade" {
        /// In linear light.
        pub color: [f32; 3] = [0.0; 3];
        /// 0 is the picture, and 1 the colour.
        pub amount: f32 = 0.0;
    }
}

impl Effect for Fade {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("screen/fade")]
    }

    fn plan(&self, _: &mut (), _: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        Ok((self.amount > 0.0).then(|| self.args()))
    }
}
