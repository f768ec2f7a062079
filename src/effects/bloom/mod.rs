//! Bloom, in three steps. The prefilter keeps the picture's bright part, the pyramid blurs that by
//! the kernel, and the composite adds it to the picture.

mod gaussian;
mod one_pass;
mod ring;
mod settings;

use glam::{UVec2, Vec2, Vec3};

pub use settings::{Alpha, Bloom, Composite, Kernel, Quality};

pub(crate) use one_pass::OnePassRing;

use super::glare;
use super::prefilter::{HALF_MAX, Prefilter, pixel_scale};
use super::pyramid::{Mixture, Pyramid};
use crate::effect::{Args, Change, Effect, Frame, Reads, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;
use crate::wgpu::TextureView;

/// The host's textures, as `composite.wgsl` calls them.
pub(crate) const SELECTIVE: &str = "selective";
pub(crate) const DIRT: &str = "dirt";

/// All that a quality means.
struct QualitySettings {
    prefilter: Prefilter,
    /// For a glow that is too smooth to have any finer detail.
    prefilter_if_smooth: Prefilter,
    glare_blurs_base: bool,
}

impl Quality {
    fn settings(self) -> QualitySettings {
        use Prefilter as P;
        match self {
            Self::High => QualitySettings {
                prefilter: P::HALF,
                prefilter_if_smooth: P::QUARTER,
                glare_blurs_base: true,
            },
            Self::Fast => QualitySettings {
                prefilter: P::QUARTER_BOX,
                prefilter_if_smooth: P::QUARTER_BOX,
                glare_blurs_base: false,
            },
        }
    }
}

/// The glow alone, for a host's own final shader.
///
/// ```wgsl
/// let color = scene + gain * textureSample(view, linear_clamp, uv * uv_scale).rgb;
/// ```
///
/// That is [`Composite::Add`]. The rest of the composite (conserving, lens dirt, alpha, and radii
/// under a texel) is then the host's to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glow {
    /// `G` of [`Bloom`]'s formula, in `Rgba16Float` with an alpha of 0. Sample it bilinearly, clamped to the edge.
    /// The view changes with the size and the parameters, so compare it before reusing a bind group.
    pub view: TextureView,
    /// From the frame's UV to the view's, which has a margin on the right and at the bottom.
    pub uv_scale: [f32; 2],
    /// `strength · tint`
    pub gain: [f32; 3],
}

/// The bright part, blurred: `G = (1 - subpixel) · image + subpixel · B`.
struct Blurred {
    image: Image,
    uv_scale: [f32; 2],
    subpixel: Vec3,
}

impl Effect for Bloom {
    /// The last frame's glow, for [`BloomPass::glow`](crate::BloomPass::glow).
    type State = Option<Glow>;
    const READS: Reads = Reads::Unexposed;
    const CHANGE: Change = Change::Glow;

    fn shaders(&self) -> Vec<Shader> {
        let own = [shader!("effects/bloom/composite"), Prefilter::shader(), ring::shader()];
        own.into_iter().chain(Pyramid::shaders()).collect()
    }

    fn textures(&self) -> Vec<&str> {
        vec![SELECTIVE, DIRT]
    }

    fn covers_glow(&self) -> bool {
        self.alpha == Alpha::CoverGlow
    }

    fn plan(&self, last_glow: &mut Option<Glow>, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        *last_glow = None;
        let (picture, gain) = (frame.picture(), self.gain());
        let selective = frame.texture(SELECTIVE);
        let light = selective.as_ref().unwrap_or(&picture);
        if gain == Vec3::ZERO || light.size().contains(&0) {
            return Ok(None);
        }
        let exposure = if selective.is_some() { frame.scene_exposure() } else { frame.exposure() };
        let Blurred { image, uv_scale, subpixel } = self.blur(frame, light, &exposure)?;
        *last_glow = Some(Glow { view: image.layer.region.view.clone(), uv_scale, gain: gain.into() });

        let dirt = frame.texture(DIRT).filter(|dirt| self.dirt_amount != 0.0 && !dirt.size().contains(&0));
        let conserves = self.composite == Composite::Conserve;
        let gives_all = self.bright().passes_everything() && picture.layer.format.largest() <= HALF_MAX;
        let needs_full =
            selective.is_some() || dirt.is_some() || subpixel != Vec3::ZERO || (conserves && !gives_all);
        // Blending must not be able to overflow, nor be asked for negative light.
        let is_bounded =
            if conserves { gain.max_element() <= 1.0 } else { picture.layer.format.codes().is_some() };
        let keep =
            (is_bounded && gain.min_element() >= 0.0).then(|| (1.0 - gain * f32::from(conserves)).into());

        let args = (self.bright().args().image("glow", &image).image("exposure", &exposure))
            .image(SELECTIVE, &selective)
            .image(DIRT, &dirt)
            .value("gain", gain.to_array())
            .value("conserve", f32::from(conserves))
            .value("glow_scale", uv_scale)
            .value("subpixel", subpixel.to_array())
            .value("has_selective", u32::from(selective.is_some()))
            .value("dirt_amount", if dirt.is_some() { self.dirt_amount } else { 0.0 })
            .reads(1 + 4 * (selective.iter().count() + dirt.iter().count()) as u32);
        Ok(Some(args.full(needs_full).blendable(keep)))
    }
}

impl Bloom {
    fn blur(&self, frame: &mut Frame<'_, '_>, light: &Image, exposure: &Option<Image>) -> Result<Blurred> {
        let reach = UVec2::from(light.size()).max_element() as f32;
        // With mirrored edges, a blur much wider than the view gives a constant, so the radius can stop there.
        let radius = self.radius_on(light, frame).min(Vec2::splat(4.0 * reach));
        let (settings, falloff) = (self.quality.settings(), Vec3::from(self.falloff));
        let (mut mixture, smooth_radius) = match self.kernel {
            Kernel::Ring => (ring::mixture(radius), ring::SMOOTH_RADIUS),
            Kernel::Gaussian => (gaussian::mixture(radius), gaussian::SMOOTH_RADIUS),
            Kernel::Glare => (glare::mixture(radius, falloff, reach), glare::smooth_radius(falloff)),
            Kernel::RingOnePass => {
                let image = one_pass::glow(frame, self, light.clone(), exposure)?;
                return Ok(Blurred { image, uv_scale: [1.0; 2], subpixel: Vec3::ZERO });
            }
        };
        if self.kernel == Kernel::Glare && !settings.glare_blurs_base {
            glare::skip_blur_at_base(&mut mixture);
        }
        let prefilter = if radius.min_element() < smooth_radius {
            settings.prefilter
        } else {
            settings.prefilter_if_smooth
        };
        let pyramid = prefilter.pyramid(light);
        let subpixel = split_off_subpixel(&mut mixture, pyramid.min_variance());
        let base = prefilter.draw(frame, light, exposure, self.bright())?;
        Ok(Blurred { image: pyramid.blur(frame, base, &mixture)?, uv_scale: pyramid.uv_scale(), subpixel })
    }

    /// The radius along each axis, in pixels of the image that gives the light.
    fn radius_on(&self, light: &Image, frame: &Frame<'_, '_>) -> Vec2 {
        self.radius.max(0.0)
            * Vec2::new(self.stretch.max(0.0), 1.0)
            * pixel_scale(frame, light, self.reference_height)
    }
}

/// Takes out of a mixture the share that is narrower than the pyramid can blur, and returns it.
/// The composite leaves that light where it is, so a glow shrinks smoothly to nothing with its radius.
fn split_off_subpixel(mixture: &mut Mixture, min_variance: f32) -> Vec3 {
    /// Less than this is not worth the longer composite.
    const NEGLIGIBLE: f32 = 0.002;
    for term in &mut mixture.terms {
        // A trace stays, so that there is always something to scale back up to 1.
        term.share *= (term.variance.max_element() / min_variance).clamp(1e-9, 1.0);
    }
    let spread: Vec3 = mixture.terms.iter().map(|term| term.share).sum();
    mixture.terms.iter_mut().for_each(|term| term.share /= spread);
    if spread.min_element() < 1.0 - NEGLIGIBLE { 1.0 - spread } else { Vec3::ZERO }
}
