//! Barrel and pincushion distortion. `distortion.wgsl` draws it.

use crate::effect::{Conditions, Effect, Shader, built_in, shader};

built_in! {
    /// A lens's bending of straight lines. The picture is enlarged just enough to leave no corner empty.
    pub struct Distortion = "distortion" {
        /// Above 0 is barrel, as from a wide lens, and below 0 is pincushion. It acts from -0.45 to 2.
        pub strength: f32 = 0.08, -0.45..=1.0;
    }
}

impl Effect for Distortion {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("camera/distortion")]
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength == 0.0
    }
}
