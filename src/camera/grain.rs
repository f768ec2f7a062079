//! Film grain. `grain.wgsl` draws it.

use crate::effect::{Args, Effect, Frame, Shader, built_in, shader};
use crate::error::Result;

/// The largest prime below 2^24. Arguments travel as `f32`, which holds every whole number up to there.
/// The remainder by a prime depends on every bit of the clock.
const LARGEST_EXACT_PRIME: u64 = 16_777_213;

built_in! {
    /// Film grain. It is new whenever [`advance`](crate::PostChain::advance) has moved the clock.
    /// Put it after tone mapping.
    pub struct Grain = "grain" {
        /// 0 is off, 0.05 a fine film, and 0.3 a fast one.
        pub strength: f32 = 0.05, 0.0..=0.5;
        /// A grain's width in the output's pixels, from 1 up.
        pub size: f32 = 1.5, 1.0..=6.0;
    }
}

impl Effect for Grain {
    type State = ();
    const GIVES_CONTINUOUS_TONES: bool = true;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("camera/grain")]
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        // The shader's `time()` is too coarse after some hours, so the seed comes from the exact clock.
        let seed = frame.time().unwrap_or(0.0).to_bits() % LARGEST_EXACT_PRIME;
        let args = Args::new()
            .value("amplitude", 2.0 * self.strength.abs())
            .value("grains_per_pixel", 1.0 / self.size.max(1.0))
            .value("to_level", 1.0 / frame.headroom())
            .value("seed", seed as u32);
        Ok((self.strength != 0.0).then_some(args))
    }
}
