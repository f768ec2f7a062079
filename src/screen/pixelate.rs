//! Pixelation: the picture as coarse blocks. `pixelate.wgsl` draws it.

use crate::effect::{Args, Effect, Frame, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// Coarse square pixels, each the colour of its centre.
    pub struct Pixelate = "pixelate" {
        /// A block's side, rounded to whole pixels of the scene. 1 keeps every pixel; 32 is a mosaic.
        pub size: f32 = 6.0, 1.0..=32.0;
    }
}

impl Effect for Pixelate {
    type State = ();

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("screen/pixelate")]
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        Ok(Some(Args::new().value("size", self.size.round_ties_even().max(1.0) * frame.info.zoom())))
    }
}
