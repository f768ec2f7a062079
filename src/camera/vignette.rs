//! The vignette: a fade towards the corners. `vignette.wgsl` draws it.

use crate::effect::{Args, Conditions, Effect, Frame, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// Fades the picture towards its corners. It is round at any aspect.
    pub struct Vignette = "vignette" {
        /// 0 is off; at 1 the picture fades all the way to the colour.
        pub strength: f32 = 0.7;
        /// Where the fade starts: 0 is the centre, 1 the corners.
        pub radius: f32 = 0.35;
        /// How far the fade runs, in the same units: 0 is a hard circle, 1 barely has an edge.
        pub softness: f32 = 0.75, 0.0..=1.5;
        /// In linear light. Black is a lens's falloff; red is the player getting hurt.
        pub color: [f32; 3] = [0.0; 3];
    }
}

impl Effect for Vignette {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("camera/vignette")]
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength == 0.0
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let [scene, output] = [frame.info.scene_size, frame.info.output_size].map(|size| size.as_vec2());
        // The fade is always at least a pixel wide, so that a hard circle is antialiased.
        let softness = self.softness.max(2.0 / scene.length());
        let args = Args::new()
            .value("scale", (2.0 * output.normalize()).to_array())
            .value("radius", self.radius)
            .value("sharpness", 1.0 / softness)
            .value("color", self.color)
            .value("strength", self.strength);
        Ok(Some(args))
    }
}
