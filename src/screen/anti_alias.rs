//! Morphological anti-aliasing. `anti_alias.wgsl` explains it.

use super::neighbours;
use crate::effect::{Args, Conditions, Effect, Frame, Reads, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// Smooths the stair-steps of a scene that has one sample for each pixel. Put it after tone mapping, and before grain.
    ///
    /// It finds edges by colour, and leaves alone those that run along an axis for over five pixels. It starts a new draw.
    pub struct AntiAlias = "anti-alias" {
        /// 0 is off.
        pub strength: f32 = 1.0;
        /// The least contrast that counts as an edge. 0.08 is about 6 codes of grey. A higher one keeps more of a fine texture.
        pub threshold: f32 = 0.08, 0.05..=0.3;
    }
}

impl Effect for AntiAlias {
    type State = ();
    const READS: Reads = Reads::Display;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("screen/anti_alias", "screen/neighbours")]
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength <= 0.0
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let args = neighbours::args(frame)
            .image("filtered_picture", &frame.picture())
            .value("strength", self.strength.min(1.0))
            .value("sensitivity", self.threshold.max(1e-3).powi(-2));
        Ok(Some(args))
    }
}
