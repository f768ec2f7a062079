//! The effect: its settings, and the passes that it lists. `effect.wgsl` explains them.

use wgpu_bloom::Error;
use wgpu_bloom::effect::{Args, Conditions, Effect, Frame, Reads, Settings, Shader, settings};

settings! {
    /// Rays of the sky's light that fan out from the sun, between the shadows of whatever stands before it.
    /// Put it before bloom and the tone curve.
    ///
    /// ```text
    /// source = the sky's light, up to 8, fading to nothing at `spread` from the sun
    /// out    = input + strength · the mean of the source, over `length` of the way from the pixel to the sun
    /// ```
    pub struct LightShafts = "light-shafts" {
        /// How much light the rays add. 0 is off.
        pub strength: f32 = 0.3;
        /// Where the sun is, from (0, 0) at the picture's top left to (1, 1). It may be outside.
        pub sun: [f32; 2] = [0.5, 0.3], -1.0..=2.0;
        /// How far round the sun the sky casts rays, in heights of the picture.
        pub spread: f32 = 0.5, 0.05..=2.0;
        /// How far along the way to the sun each pixel looks.
        pub length: f32 = 0.95;
    }
}

/// As in `effect.wgsl`.
const TAPS: u16 = 16;

impl Effect for LightShafts {
    /// It keeps nothing between frames.
    type State = ();
    /// Its first pass reads the picture, so the chain draws any earlier effects before it.
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        vec![Shader::new("light-shafts", include_str!("effect.wgsl")).expect("the WGSL is valid")]
    }

    /// It then costs no pass, and no draw.
    fn is_idle(&self, _: Conditions) -> bool {
        self.strength == 0.0
    }

    /// The WGSL asks for the scene's depth, so the chain calls this only if the host has given it one.
    fn plan(&self, _: &mut (), frame: &mut Frame) -> Result<Option<Args>, Error> {
        let picture = frame.picture();
        let size = picture.size().map(|side| side.div_ceil(2));
        // `args` gives each setting to the member of `Params` that has its name.
        let mut rays = frame.pass("sky_light", size, self.args().image("picture", &picture))?;

        // Each tap is this much nearer to the sun than the last. The second pass steps over a whole run of the first's taps.
        let short_step = (1.0 - self.length.clamp(0.0, 0.999)).powf(1.0 / f32::from(TAPS * TAPS));
        for step in [short_step, short_step.powi(TAPS.into())] {
            let args = self.args().image("rays", &rays).value("step", step).reads(TAPS.into());
            rays = frame.pass("towards_sun", size, args)?;
        }
        Ok(Some(self.args().image("rays", &rays)))
    }
}
