//! Bloom: take the bright part of the picture, blur it, and add it back.
//!
//! The default bloom is three passes, and these files are all of it, in the order to read them:
//!
//! | Step | Rust | WGSL, in `shaders/bloom` |
//! |---|---|---|
//! | 1. Keep the light above the threshold, at half size | `prefilter.rs` | `prefilter.wgsl`, with `prefilter_sum.wgsl` and `../threshold.wgsl` |
//! | 2. Blur it with 17 taps | `ring.rs` | `ring.wgsl` |
//! | 3. Add it to the picture | this file | `composite.wgsl` |
//!
//! `settings.rs` has the fields, and `../bloom_pass.rs` has `BloomPass`. The other files are for wider blurs, other
//! kernels, and options that the default leaves off.
//!
//! Some words that all these files use:
//!
//! - The *picture* is the scene after any earlier effects. It may be one rectangle of a texture: the *view*.
//! - A *pixel* belongs to the picture, and a *texel* to a smaller copy. A *tap* is one bilinear read.
//! - The *kernel* is the shape of the glow round one point of light.
//! - The *pyramid* is the bright part and its ever smaller copies, or *levels*. The largest is the *base*.
//!   The default bloom draws only the base, and asks [`Pyramid`] only for its size and how much it blurs.
//! - A [`Light`] is an image, with the exposure that it has yet to be multiplied by.
//!
//! No code here calls wgpu. [`Frame`] lists each pass, and the chain of effects records the list later.
//! [`Args`] sets a shader's textures, and the members of its `Params`, by name.

mod gaussian;
pub(crate) mod glare;
mod glow;
mod kernel;
mod metric;
mod one_pass;
mod options;
mod outside;
mod prefilter;
mod presets;
pub(crate) mod pyramid;
mod ring;
mod screen;
mod settings;
pub(crate) mod sharing;
mod taps;

use glam::Vec3;

pub use glow::Glow;
pub use metric::Metric;
pub use settings::{Alpha, Bloom, Composite, Kernel};

pub(crate) use options::{DIRT, SELECTIVE};
pub(crate) use prefilter::{Prefilter, Threshold};

use self::pyramid::{Levels, Pyramid};
use crate::effect::{Args, Change, Conditions, Effect, Frame, Light, Quality, Reads, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;

/// The bright part, blurred.
struct Blurred {
    image: Image,
    /// Multiplies the picture's UV to give the image's. The image has a few spare texels past the view's right
    /// and bottom edges, its *margin*, so the scale is a little under 1.
    uv_scale: [f32; 2],
    /// The share of the light that a very narrow kernel leaves in its own pixel. The image is too coarse to
    /// hold that share, so the composite adds it. It is 0 for the default bloom.
    unspread: Vec3,
}

impl Effect for Bloom {
    /// The last frame's glow, for [`BloomPass::glow`](crate::BloomPass::glow).
    type State = Option<Glow>;
    // The prefilter applies any exposure itself, which saves a full-size pass before it.
    const READS: Reads = Reads::Unexposed;
    const CHANGE: Change = Change::Glow;

    fn shaders(&self) -> Vec<Shader> {
        let own = [
            shader!("bloom/composite", "bloom/options"),
            ring::shader(),
            one_pass::shader(),
            screen::shader(),
        ];
        own.into_iter().chain(Prefilter::shaders()).chain(Pyramid::shaders()).collect()
    }

    fn textures(&self) -> Vec<&str> {
        vec![options::SELECTIVE, options::DIRT]
    }

    fn covers_glow(&self) -> bool {
        self.alpha == Alpha::CoverGlow
    }

    fn make_fast(&mut self) {
        self.quality = Quality::Fast;
    }

    fn is_idle(&self, conditions: Conditions<'_>) -> bool {
        self.gain() == Vec3::ZERO || conditions.texture(SELECTIVE).is_some_and(|source| !source.has_pixels())
    }

    fn choices(&self, conditions: Conditions<'_>) -> Args {
        options::choices(self, conditions, self.expected_unspread(conditions))
    }

    /// Lists the passes of steps 1 and 2, and returns the arguments of step 3.
    fn plan(&self, last_glow: &mut Option<Glow>, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        // This is the picture, unless the host has given another texture to take the glow from.
        let light = options::glow_source(frame);
        let Blurred { image, uv_scale, unspread } = self.blur_bright_part(frame, &light)?;
        let gain = options::composite_gain(self).to_array();
        if !frame.is_screenshot() {
            *last_glow = Some(Glow { view: image.layer.region.view.clone(), uv_scale, gain });
        }

        // Step 3. The chain runs `composite.wgsl` in a full-size draw, which later effects may share.
        let composite = options::args(self, frame, &light, unspread)?;
        Ok(Some(composite.image("glow", &image).value("glow_scale", uv_scale).value("gain", gain)))
    }
}

impl Bloom {
    fn blur_bright_part(&self, frame: &mut Frame<'_, '_>, light: &Light) -> Result<Blurred> {
        if self.composite == Composite::Screen {
            return screen::draw(frame, self, light);
        }
        if self.kernel == Kernel::RingOnePass {
            return one_pass::draw(frame, self, light);
        }
        // Step 1. For the default bloom, the choice is `Prefilter::HALF`.
        let prefilter = self.choose_prefilter(self.radius_in_pixels(light.image.size(), &frame.info));
        let bright = prefilter.draw(frame, light, self.bright_threshold())?;
        self.blur(frame, light, bright.into(), prefilter.pyramid(light.image.size()))
    }

    /// Step 2. The default ring is blurred on the base alone. Any other blur takes the general path.
    fn blur(
        &self,
        frame: &mut Frame<'_, '_>,
        light: &Light,
        bright: Levels,
        pyramid: Pyramid,
    ) -> Result<Blurred> {
        let radius = self.radius_in_pixels(light.image.size(), &frame.info);
        if self.kernel == Kernel::Ring && ring::fits_base(radius, pyramid) {
            let image = ring::blur_base(frame, &bright.base, radius, pyramid)?;
            return Ok(Blurred { image, uv_scale: pyramid.uv_scale(), unspread: Vec3::ZERO });
        }
        self.blur_on_pyramid(frame, light, bright, radius, pyramid)
    }
}
