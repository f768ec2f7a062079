//! Sharpening. `sharpen.wgsl` draws it.

use super::neighbours;
use crate::effect::{Args, Conditions, Effect, Frame, Reads, Shader, built_in, shader};
use crate::error::Result;

built_in! {
    /// Makes soft edges and fine detail crisper, leaves crisp ones alone, and never clips. Put it after tone mapping and
    /// anti-aliasing. It starts a new draw, at the scene's size.
    ///
    /// ```text
    /// low, high = the least and the most of a pixel and its four neighbours, in each channel
    /// room      = min(low, white - high) / 4
    /// detail    = input - the neighbours' mean
    /// crispness = brightest(|detail|) / (0.065 · √(brightest(high) + 0.01))
    /// out       = clamp(input + 2 · strength · detail / (1 + crispness⁴), low - room, high + room)
    /// ```
    pub struct Sharpen = "sharpen" {
        /// 0 is off, and 1 is strong.
        pub strength: f32 = 0.3;
    }
}

impl Effect for Sharpen {
    type State = ();
    const READS: Reads = Reads::Display;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("screen/sharpen", "screen/neighbours")]
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength <= 0.0
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let args = neighbours::args(frame).value("gain", 2.0 * self.strength);
        Ok(Some(args))
    }
}
