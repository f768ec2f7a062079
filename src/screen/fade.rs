//! A fade to one colour. `fade.wgsl` draws it.

use crate::effect::{Conditions, Effect, Shader, built_in, shader};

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

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.amount <= 0.0
    }
}
