//! The effect: its settings, and the passes that it lists. `effect.wgsl` explains them.

use wgpu_bloom::Error;
use wgpu_bloom::effect::{Args, Effect, Frame, Reads, Settings, Shader, settings};

/// The host gives its depth buffer under this name, with `PostChain::set_texture`.
pub const DEPTH: &str = "depth";
/// As in `effect.wgsl`.
const TILE: u32 = 8;

settings! {
    /// Blurs what a lens would not have in focus. Put it before bloom and the tone curve.
    ///
    /// ```text
    /// radius = blur · |1 - focus / distance|      of the disc that a point spreads to, up to 32 pixels
    /// ```
    pub struct DepthOfField = "depth-of-field" {
        /// The distance that is sharp, in metres.
        pub focus: f32 = 5.0, 0.1..=100.0;
        /// The radius, in pixels, to which a very distant point spreads. 0 is off.
        pub blur: f32 = 12.0, 0.0..=32.0;
        /// The distances at which the depth buffer holds 0 and 1. For reversed depth, the far one is first.
        pub planes: [f32; 2] = [0.1, 100.0], 0.01..=1000.0;
    }
}

impl Effect for DepthOfField {
    /// It keeps nothing between frames.
    type State = ();
    /// Its first pass reads the picture, so the chain draws any earlier effects before it.
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        vec![Shader::new("depth-of-field", include_str!("effect.wgsl")).expect("the WGSL is valid")]
    }

    fn textures(&self) -> Vec<&str> {
        vec![DEPTH]
    }

    fn plan(&self, _: &mut (), frame: &mut Frame) -> Result<Option<Args>, Error> {
        // With no depth, or no blur, there is nothing to do.
        let Some(depth) = frame.texture(DEPTH).filter(|_| self.blur > 0.0) else { return Ok(None) };
        // `args` gives each setting to the member of `Params` that has its name.
        let lens = self.args().image(DEPTH, &depth);

        let picture = frame.picture();
        let size = picture.size().map(|side| side.div_ceil(2));
        let small = frame.pass("shrink", size, lens.clone().image("picture", &picture))?;
        let small = Args::new().image("small", &small);
        let tiles = frame.pass("widest", size.map(|side| side.div_ceil(TILE)), small.clone())?;
        let blurred = frame.pass("gather", size, small.image("tiles", &tiles))?;

        // If a side is odd, the half-size picture reaches one pixel past it.
        let scale = picture.size().map(|side| side as f32 / side.next_multiple_of(2) as f32);
        Ok(Some(lens.image("blurred", &blurred).value("blurred_scale", scale)))
    }
}
