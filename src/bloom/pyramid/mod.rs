//! Wide blurs, made cheap by a pyramid: downsample an image again and again, then upsample it back,
//! and add a share of each level on the way. A kernel only says which Gaussians it is the sum of.
//!
//! Level `k` has one texel for every `2^k` pixels, so "down" means smaller and coarser. `plan.rs` chooses the
//! levels, and this file lists their passes.

mod axis;
mod extra;
mod plan;
mod taps;
#[cfg(test)]
mod tests;

use std::f32::consts::{PI, TAU};

use glam::{BVec2, UVec2, Vec2, Vec3};

pub(crate) use taps::bisect;

use self::axis::{Axis, texel_size};
use self::plan::{Plan, Step, TAIL_TERMS, Tail};
use self::taps::MAX_THREE_TEXEL_VARIANCE;
use crate::effect::{Args, Frame, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;

/// One Gaussian of a kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    /// Along each axis, in pixels squared.
    pub variance: Vec2,
    /// The share of the kernel's light that this Gaussian carries, in each channel.
    pub share: Vec3,
}

/// Blurs a level by a variance in texels squared.
pub(crate) type Blur = fn(&mut Frame<'_, '_>, &Image, Vec2) -> Result<Image>;

/// A kernel, as a sum of Gaussians.
#[derive(Clone, Debug)]
pub(crate) struct Mixture {
    /// From narrow to wide, each four times the variance of the last. Their shares sum to 1.
    pub terms: Vec<Term>,
    /// The narrowest term that a level takes, in that level's texels squared. A higher minimum keeps terms on
    /// finer levels, which costs more taps, but leaves less of the shape to the pyramid's own filters.
    pub min_variance: f32,
    /// A term starts to cross-fade into the next level at this fraction of the least variance that the next
    /// level takes.
    pub fades_from: f32,
    /// Blurs each level, in place of a Gaussian.
    pub custom_blur: Option<Blur>,
}

/// The levels over one picture. Each axis has its own level, which is how a glow is stretched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pyramid {
    axes: [Axis; 2],
}

/// The base, and any smaller levels that an earlier blur of that base has drawn.
pub(crate) struct Levels {
    pub base: Image,
    smaller: Vec<(UVec2, Image)>,
}

impl From<Image> for Levels {
    fn from(base: Image) -> Self {
        Self { base, smaller: Vec::new() }
    }
}

/// What one upsampling pass adds of its own level: some as it is, and some after a small blur.
#[derive(Default)]
struct Contribution {
    image: Option<Image>,
    sharp_share: Vec3,
    blurred: Option<Term>,
}

/// The glow of the coarser levels, as gathered so far on the way up.
enum Sum {
    Nothing,
    /// The image has yet to be multiplied by `share`.
    Image {
        image: Image,
        level: UVec2,
        share: Vec3,
    },
    /// The smallest level, which has yet to be blurred by the tail's Gaussians.
    Tail(Image, Tail),
}

impl Pyramid {
    pub fn new(size: [u32; 2], base: u32, prefilter_variance: f32, bilinear_up_to: u32) -> Self {
        let axis = |pixels| Axis { pixels, base, prefilter_variance, bilinear_up_to };
        Self { axes: size.map(axis) }
    }

    /// The pyramid over the same picture whose base is this level.
    pub fn starting_at(self, base: u32) -> Self {
        Self { axes: self.axes.map(|axis| Axis { base, ..axis }) }
    }

    pub fn shaders() -> [Shader; 3] {
        [
            shader!("bloom/pyramid/downsample"),
            shader!("bloom/pyramid/blur"),
            shader!("bloom/pyramid/upsample"),
        ]
    }

    pub fn base_size(self) -> [u32; 2] {
        self.size(self.base())
    }

    /// From the picture's UV to the base's.
    pub fn uv_scale(self) -> [f32; 2] {
        (self.per_axis(self.base(), Axis::extent) / UVec2::from(self.base_size()).as_vec2()).into()
    }

    /// How many of the picture's pixels apart the base's texels are.
    pub fn base_texel_size(self) -> f32 {
        texel_size(self.base().x)
    }

    /// The picture's longer side, in pixels.
    pub fn longer_side(self) -> f32 {
        self.axes[0].pixels.max(self.axes[1].pixels) as f32
    }

    /// The blur, in pixels squared, of shrinking the picture to `levels_down` below the base and enlarging it
    /// again. At 0 it is the narrowest blur that the pyramid can give.
    pub fn round_trip_variance(self, levels_down: u32) -> f32 {
        self.per_axis(self.base() + levels_down, Axis::round_trip_variance).max_element()
    }

    /// Downsamples `base` so many times.
    pub fn shrink(self, frame: &mut Frame<'_, '_>, base: Image, times: u32) -> Result<Image> {
        let mut image = base;
        for levels_down in 0..times {
            let level = self.base() + levels_down;
            image = self.downsample(frame, image, level, level + 1)?;
        }
        Ok(image)
    }

    /// Blurs the base by the mixture, into an image of the same size.
    pub fn blur(self, frame: &mut Frame<'_, '_>, levels: Levels, mixture: &Mixture) -> Result<Image> {
        let Plan { steps, tail } = Plan::new(self.axes, mixture);
        let Levels { base, mut smaller } = levels;
        let mut descend = |finer, from, to| match smaller.iter().position(|(level, _)| *level == to) {
            Some(place) => Ok(smaller.swap_remove(place).1),
            None => self.downsample(frame, finer, from, to),
        };

        // On the way down, keep each level that has something to add. The others' textures can be reused.
        let (mut image, mut level) = (base, self.base());
        let mut kept = Vec::new();
        for step in &steps {
            (image, level) = (descend(image, level, step.level)?, step.level);
            kept.push((!step.parts.is_empty()).then(|| image.clone()));
        }
        let mut sum = match tail {
            Some(tail) => Sum::Tail(descend(image, level, tail.level)?, tail),
            None => Sum::Nothing,
        };

        // On the way up, enlarge the sum so far, and add each level's share to it.
        for (step, image) in steps.iter().zip(kept).rev() {
            for contribution in self.contributions(frame, step, image, mixture.custom_blur)? {
                sum = self.upsample(frame, sum, step.level, contribution)?;
            }
        }
        let Sum::Image { image, .. } = sum else { unreachable!("every step has a contribution") };
        Ok(image)
    }

    fn downsample(self, frame: &mut Frame<'_, '_>, finer: Image, from: UVec2, to: UVec2) -> Result<Image> {
        if from == to {
            return Ok(finer);
        }
        let rows: u32 = if from.y == to.y { 1 } else { 4 };
        let args = (Args::new().image("finer", &finer).reads(4 * rows))
            .value("rows", rows)
            .value("texel", self.texel(from))
            .value("extent", self.per_axis(from, Axis::extent).to_array())
            .value("ratio", size_ratio(from, to).to_array());
        self.pass(frame, "downsample", to, args)
    }

    /// What a step adds to the sum, as one contribution for each upsampling pass. A blur that is too wide for
    /// such a pass to do as it goes is drawn here.
    fn contributions(
        self,
        frame: &mut Frame<'_, '_>,
        step: &Step,
        image: Option<Image>,
        custom_blur: Option<Blur>,
    ) -> Result<Vec<Contribution>> {
        // A level with nothing to add still needs a pass, to enlarge the sum.
        let Some(image) = image else { return Ok(vec![Contribution::default()]) };
        let mut contributions: Vec<Contribution> = Vec::new();
        for part in &step.parts {
            let (part_image, variance_left) = match custom_blur {
                Some(blur) if part.variance != Vec2::ZERO => {
                    (blur(frame, &image, part.variance)?, Vec2::ZERO)
                }
                _ => self.blur_wide_axes(frame, image.clone(), step.level, part.variance)?,
            };
            let blurred = (variance_left != Vec2::ZERO).then_some(Term { variance: variance_left, ..*part });
            // One pass can add both a sharp and a blurred share, if they are of the same image.
            let can_share_pass = |last: &Contribution| {
                last.blurred.is_none() && blurred.is_some() && last.image.as_ref() == Some(&part_image)
            };
            match contributions.last_mut() {
                Some(last) if can_share_pass(last) => last.blurred = blurred,
                _ => {
                    let sharp_share = if blurred.is_none() { part.share } else { Vec3::ZERO };
                    contributions.push(Contribution { image: Some(part_image), sharp_share, blurred });
                }
            }
        }
        Ok(contributions)
    }

    /// Draws a blur pass along each axis on which the variance needs more than three texels. Returns the
    /// result, and the variance that is left for the upsampling pass.
    fn blur_wide_axes(
        self,
        frame: &mut Frame<'_, '_>,
        mut image: Image,
        level: UVec2,
        variance: Vec2,
    ) -> Result<(Image, Vec2)> {
        let is_wide = variance.cmpgt(Vec2::splat(MAX_THREE_TEXEL_VARIANCE));
        for axis in (0..2).filter(|axis| is_wide.test(*axis)) {
            image = self.blur_in_one_pass(frame, &image, level, variance * Vec2::AXES[axis])?;
        }
        Ok((image, Vec2::select(is_wide, Vec2::ZERO, variance)))
    }

    /// Blurs a level by a Gaussian, on each axis whose variance needs more than three texels. Along both axes, that
    /// takes the square of the taps, so it is only for a very small level.
    fn blur_in_one_pass(
        self,
        frame: &mut Frame<'_, '_>,
        image: &Image,
        level: UVec2,
        variance: Vec2,
    ) -> Result<Image> {
        let taps = variance.to_array().map(taps::gaussian);
        let [across, down] = taps.each_ref().map(|taps| taps.len() as u32);
        // n taps cover 2n - 1 texels, so none lies as far as n from the centre.
        let reach = [across, down].map(|count| if count > 1 { count as f32 } else { 0.0 });
        let mut args = (Args::new().image("level", image).reads(across * down))
            .value("extent", self.per_axis(level, Axis::extent).to_array())
            .value("reach", reach);
        // The shader's inner loop is the cheaper, so it gets the axis with more taps.
        let names = if across >= down { ["along", "between"] } else { ["between", "along"] };
        for ((name, taps), direction) in names.into_iter().zip(taps).zip(Vec2::AXES) {
            args = args.value(format!("{name}_count"), taps.len() as u32);
            for (place, tap) in taps.iter().enumerate() {
                let offset = tap.offset * direction;
                let members = Args::new().value("offset", offset.to_array()).value("weight", tap.weight);
                args = args.inner(&format!("{name}[{place}]"), members);
            }
        }
        self.pass(frame, "blur", level, args)
    }

    /// Enlarges the sum to `level`, and adds to it.
    fn upsample(
        self,
        frame: &mut Frame<'_, '_>,
        sum: Sum,
        level: UVec2,
        contribution: Contribution,
    ) -> Result<Sum> {
        let (coarser, from, args) = match (&sum, &contribution) {
            // With nothing to enlarge and nothing to blur, no pass is needed. The next pass applies the share.
            (Sum::Nothing, Contribution { image: Some(image), sharp_share, blurred: None }) => {
                return Ok(Sum::Image { image: image.clone(), level, share: *sharp_share });
            }
            (Sum::Nothing, _) => (None, level, Args::new()),
            (Sum::Image { image, level, share }, _) => {
                (Some(image), *level, Args::new().value("coarser_share", share.to_array()))
            }
            (Sum::Tail(image, tail), _) => (Some(image), tail.level, self.tail_args(tail, level)),
        };
        let is_enlarged = from.cmpgt(level);
        let uses_spline = BVec2::from([0, 1].map(|axis| self.axes[axis].upsamples_with_spline(from[axis])));
        let is_cubic = is_enlarged & uses_spline;
        let blurred = contribution.blurred.unwrap_or(Term { variance: Vec2::ZERO, share: Vec3::ZERO });
        // Take the cheapest entry point that does all that is needed.
        let (pass, reads) = match sum {
            Sum::Tail(..) => ("upsample_tail", 5 + self.size(from).iter().product::<u32>()),
            _ if !is_cubic.any() && blurred.variance == Vec2::ZERO => ("upsample_bilinear", 2),
            _ => ("upsample", 9),
        };
        let args = (args.image("coarser", coarser).image("level", &contribution.image).reads(reads))
            .value("ratio", size_ratio(level, from).recip().to_array())
            .value("coarser_texel", self.texel(from))
            .value("texel", self.texel(level))
            .value("is_cubic", Vec2::from(is_cubic).to_array())
            .value("sharp_share", contribution.sharp_share.to_array())
            .value("blurred_share", blurred.share.to_array())
            .value("blur", blurred.variance.to_array());
        Ok(Sum::Image { image: self.pass(frame, pass, level, args)?, level, share: Vec3::ONE })
    }

    /// The members of `Tail` in `upsample.wgsl`, for a tail that is drawn to `level`.
    fn tail_args(self, tail: &Tail, level: UVec2) -> Args {
        /// The shader sums each light and three of its mirror images. That is enough for a σ of up to this
        /// many times the view's length.
        const MAX_SIGMA: f32 = 0.6;
        /// In texels squared: as good as no blur.
        const MIN_VARIANCE: f32 = 0.05;
        let extent = self.per_axis(tail.level, Axis::extent);
        let blurred_already =
            self.per_axis(tail.level, Axis::variance_down) + self.per_axis(level, Axis::variance_up);
        let mut args = Args::new().value("tail.extent", extent.to_array());
        let names = [["tail.x_sharpness", "tail.x_floor"], ["tail.y_sharpness", "tail.y_floor"]];
        for (axis, [sharpness_name, floor_name]) in names.into_iter().enumerate() {
            let (mut sharpness, mut floor) = ([0.0; TAIL_TERMS], [0.0; TAIL_TERMS]);
            for (index, term) in tail.terms.iter().enumerate() {
                let missing =
                    (term.variance[axis] - blurred_already[axis]) / texel_size(tail.level[axis]).powi(2);
                let variance = missing.max(MIN_VARIANCE).min((MAX_SIGMA * extent[axis]).powi(2));
                sharpness[index] = 0.5 / variance;
                // Between mirrors that are L apart, a wide Gaussian is a constant plus a cosine, and the
                // cosine decays as exp(-π²σ² / 2L²). The shader normalises its sum, so a larger constant
                // has the same result as a weaker cosine. The floor thus stands for any σ past `MAX_SIGMA`.
                let cosine_decay = PI * PI / 2.0 * (missing - variance).max(0.0) / extent[axis].powi(2);
                floor[index] = MAX_SIGMA * TAU.sqrt() * cosine_decay.min(10.0).exp_m1();
            }
            args = args.value(sharpness_name, sharpness).value(floor_name, floor);
        }
        let shares: Vec<_> = tail.terms.iter().flat_map(|term| term.share.to_array()).collect();
        args.value("tail.shares", &shares[..]).value("tail.flat_share", tail.flat_share.to_array())
    }

    fn pass(self, frame: &mut Frame<'_, '_>, name: &'static str, level: UVec2, args: Args) -> Result<Image> {
        frame.pass_from(&Self::shaders(), name, self.size(level), args)
    }

    fn base(self) -> UVec2 {
        self.axes.map(|axis| axis.base).into()
    }

    fn size(self, level: UVec2) -> [u32; 2] {
        [0, 1].map(|axis| self.axes[axis].size(level[axis]))
    }

    /// One texel of a level, in UV.
    fn texel(self, level: UVec2) -> [f32; 2] {
        self.size(level).map(|side| 1.0 / side as f32)
    }

    /// Measures each axis at its own level.
    fn per_axis(self, level: UVec2, measure: fn(Axis, u32) -> f32) -> Vec2 {
        [0, 1].map(|axis| measure(self.axes[axis], level[axis])).into()
    }
}

/// 2 on an axis that is halved between two neighbouring levels, and 1 on an axis that keeps its size.
fn size_ratio(finer: UVec2, coarser: UVec2) -> Vec2 {
    (coarser - finer + 1).as_vec2()
}
