//! Film grain. `grain.wgsl` draws it.

use crate::effect::{Args, Conditions, Effect, Frame, Shader, built_in, shader};
use crate::error::Result;

/// The largest prime below 2^24. Arguments travel as `f32`, which holds every whole number up to there.
/// The remainder by a prime depends on every bit of the clock.
const LARGEST_EXACT_PRIME: u64 = 16_777_213;

/// In grains. With one grain for each pixel and no offset, each pixel would lie on a corner of the noise's grid,
/// and share nothing with its neighbours. At this offset, it shares as much as it does on average at other sizes.
const OFFSET: f32 = 0.21;

built_in! {
    fields_in_version_1 = 2;

    /// Film grain. It is new whenever [`advance`](crate::PostChain::advance) has moved the clock.
    /// Put it after tone mapping.
    pub struct Grain = "grain" {
        /// 0 is off, 0.05 a fine film, and 0.3 a fast one.
        pub strength: f32 = 0.05, 0.0..=0.5;
        /// A grain's width in pixels, from 1 up.
        pub size: f32 = 1.5, 1.0..=6.0;
        /// The output height at which the size is meant, so that the grain looks the same at any resolution.
        /// With none, the size counts real pixels.
        pub reference_height: Option<f32> = Some(1080.0), 180.0..=2160.0;
    }
}

impl Effect for Grain {
    type State = ();
    const GIVES_CONTINUOUS_TONES: bool = true;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("camera/grain")]
    }

    fn before_loading(&mut self) {
        self.reference_height = None;
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength == 0.0
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        // The shader's `time()` is too coarse after some hours, so the seed comes from the exact clock.
        let seed = frame.time().unwrap_or(0.0).to_bits() % LARGEST_EXACT_PRIME;
        let reference_height = self.reference_height.filter(|height| *height > 0.0);
        let scale = reference_height.map_or(1.0, |height| frame.info.output_size.y as f32 / height.max(1.0));
        let width = self.size.max(1.0) * scale;
        // A pixel that holds several grains shows their mean, which varies less than each of them does.
        let averaging = width.min(1.0);
        let args = Args::new()
            .value("amplitude", 2.0 * self.strength.abs() * averaging)
            .value("grains_per_pixel", 1.0 / width.max(1.0))
            .value("offset", if reference_height.is_some() { OFFSET } else { 0.0 })
            .value("seed", seed as u32);
        Ok(Some(args))
    }
}
