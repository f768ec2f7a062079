//! Bloom: take the bright part of the picture, blur it, and add it back.
//!
//! The default bloom is three passes, and these files are all of it, in the order to read them:
//!
//! | Step | Rust | WGSL, in `shaders/bloom` |
//! |---|---|---|
//! | 1. Keep the light above the threshold, at half size | `prefilter.rs` | `prefilter.wgsl` |
//! | 2. Blur it with 17 taps | `ring.rs` | `ring.wgsl` |
//! | 3. Add it to the picture | this file | `composite.wgsl` |
//!
//! `settings.rs` has the fields, and `pass.rs` has `BloomPass`. The other files are for wider blurs, other
//! kernels, and options that the default leaves off.

mod gaussian;
pub(crate) mod glare;
mod kernel;
mod metric;
mod one_pass;
mod options;
mod pass;
mod prefilter;
pub(crate) mod pyramid;
mod ring;
mod settings;
mod shared;

use glam::Vec3;

pub use metric::Metric;
pub use pass::{BloomPass, Glow};
pub use settings::{Alpha, Bloom, Composite, Kernel, Quality};
pub use shared::Level;

pub(crate) use kernel::pixel_scale;
pub(crate) use prefilter::{Prefilter, Threshold};

use self::pyramid::Pyramid;
use crate::effect::{Args, Change, Effect, Frame, Light, Reads, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;

/// The bright part, blurred.
struct Blurred {
    image: Image,
    /// From the picture's UV to the image's, which has a margin on the right and at the bottom.
    uv_scale: [f32; 2],
    /// The share of a very narrow kernel that stays within its own pixel, and so is not in the image.
    unspread: Vec3,
}

impl Effect for Bloom {
    /// The last frame's glow, for [`BloomPass::glow`].
    type State = Option<Glow>;
    const READS: Reads = Reads::Unexposed;
    const CHANGE: Change = Change::Glow;

    fn shaders(&self) -> Vec<Shader> {
        let own = [shader!("bloom/composite", "bloom/options"), ring::shader(), one_pass::shader()];
        own.into_iter().chain(Prefilter::shaders()).chain(Pyramid::shaders()).collect()
    }

    fn textures(&self) -> Vec<&str> {
        vec![options::SELECTIVE, options::DIRT]
    }

    fn covers_glow(&self) -> bool {
        self.alpha == Alpha::CoverGlow
    }

    fn plan(&self, last_glow: &mut Option<Glow>, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        *last_glow = None;
        let gain = self.gain().to_array();
        if gain == [0.0; 3] {
            return Ok(None);
        }
        let Some(light) = options::light(frame) else { return Ok(None) };
        let Blurred { image, uv_scale, unspread } = self.blur_bright_part(frame, &light)?;
        *last_glow = Some(Glow { view: image.layer.region.view.clone(), uv_scale, gain });

        // Step 3. The chain runs `composite.wgsl` in its full-size draw, with these arguments.
        let composite = Args::new().image("glow", &image).value("glow_scale", uv_scale).value("gain", gain);
        options::add_to(composite, self, frame, &light, unspread).map(Some)
    }
}

impl Bloom {
    fn blur_bright_part(&self, frame: &mut Frame<'_, '_>, light: &Light) -> Result<Blurred> {
        if self.kernel == Kernel::RingOnePass {
            return one_pass::draw(frame, self, light);
        }
        let radius = self.radius_on(&light.image, frame);

        // Step 1.
        let prefilter = self.prefilter(radius);
        let bright = prefilter.draw(frame, light, self.to_threshold())?;

        // Step 2. The pyramid is the bright part and its ever smaller copies. A narrow ring needs only the first.
        let pyramid = prefilter.pyramid(&light.image);
        if self.kernel == Kernel::Ring && ring::is_narrow(radius, pyramid) {
            let image = ring::blur_narrow(frame, &bright, radius, pyramid)?;
            return Ok(Blurred { image, uv_scale: pyramid.uv_scale(), unspread: Vec3::ZERO });
        }
        self.blur_on_pyramid(frame, bright, radius, pyramid)
    }
}
