//! Wide blurs, made cheap by a pyramid: downsample an image again and again, then upsample it back,
//! and add a share of each level on the way. A kernel only says which Gaussians it is the sum of.

mod axis;
mod plan;
mod taps;
#[cfg(test)]
mod tests;

use std::f32::consts::{PI, TAU};

use glam::{BVec2, UVec2, Vec2, Vec3};

pub(crate) use axis::MARGIN;
pub(crate) use taps::solve;

use self::axis::{Axis, Edges, texel_size};
use self::plan::{Plan, Step, TAIL_TERMS, Tail};
use self::taps::{MAX_TAPS, MAX_THREE_TEXEL_VARIANCE};
use crate::effect::{Args, Frame, Shader, shader};
use crate::error::Result;
use crate::gpu::Image;

/// One Gaussian of a kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    /// Along each axis, in pixels squared.
    pub variance: Vec2,
    /// Of the light, in each channel.
    pub share: Vec3,
}

/// Blurs a level by a variance in texels squared.
pub(crate) type Filter = fn(&mut Frame<'_, '_>, &Image, Vec2) -> Result<Image>;

/// A kernel, as a sum of Gaussians.
#[derive(Clone, Debug)]
pub(crate) struct Mixture {
    /// From narrow to wide, each four times the variance of the last. Their shares sum to 1.
    pub terms: Vec<Term>,
    /// A level takes no term narrower than this, in its texels squared. With more, the shape owes
    /// less to the pyramid's own filters, and costs more taps.
    pub narrowest: f32,
    /// A term starts to fade into the next level at this fraction of that level's narrowest.
    pub fades_from: f32,
    /// What blurs a level, if not a Gaussian.
    pub filter: Option<Filter>,
}

/// The levels over one picture. Each axis has its own level, which is how a glow is stretched.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pyramid {
    axes: [Axis; 2],
    /// If only so many rows at the top hold anything. Such a pyramid never halves its height.
    rows_in_use: Option<u32>,
}

/// What one upsampling pass adds of its own level: some as it is, and some after a small blur.
#[derive(Default)]
struct Contribution {
    image: Option<Image>,
    sharp_share: Vec3,
    blurred: Option<Term>,
}

/// What has been gathered on the way up.
enum Sum {
    Nothing,
    Image { image: Image, level: UVec2, share: Vec3 },
    Tail(Image, Tail),
}

impl Pyramid {
    pub fn new(size: [u32; 2], base: u32, prefilter_variance: f32, bilinear_up_to: u32) -> Self {
        let axis = |pixels| Axis { pixels, base, edges: Edges::Mirrored, prefilter_variance, bilinear_up_to };
        Self { axes: size.map(axis), rows_in_use: None }
    }

    /// For an image whose rows are each blurred by themselves, and have open ends. Its size is its rows' length
    /// in pixels, and their number.
    pub fn of_rows([length, rows]: [u32; 2], rows_in_use: u32, base: u32, prefilter_variance: f32) -> Self {
        let along = Axis { pixels: length, base, edges: Edges::Open, prefilter_variance, bilinear_up_to: 0 };
        let across = Axis { pixels: rows, base: 0, edges: Edges::Mirrored, ..along };
        Self { axes: [along, across], rows_in_use: Some(rows_in_use) }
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
        (self.each(self.base(), Axis::extent) / UVec2::from(self.base_size()).as_vec2()).into()
    }

    /// In the picture's pixels.
    pub fn base_texel_size(self) -> f32 {
        texel_size(self.base().x)
    }

    /// The picture's, in pixels.
    pub fn longer_side(self) -> f32 {
        self.axes[0].pixels.max(self.axes[1].pixels) as f32
    }

    /// The blur of a round trip to so many levels below the base, in pixels squared. None can be narrower than at 0.
    pub fn variance_of(self, levels_down: u32) -> f32 {
        self.each(self.base() + levels_down, Axis::variance).max_element()
    }

    /// Downsamples `base` so many times.
    pub fn shrink(self, frame: &mut Frame<'_, '_>, base: Image, times: u32) -> Result<Image> {
        (0..times).try_fold(base, |image, done| {
            self.downsample(frame, image, self.base() + done, self.base() + done + 1)
        })
    }

    /// Blurs `base` by the mixture, into an image of the same size.
    pub fn blur(self, frame: &mut Frame<'_, '_>, base: Image, mixture: &Mixture) -> Result<Image> {
        let Plan { steps, tail } = Plan::new(self.axes, mixture);

        // Down, keeping each level that has something to add.
        let (mut image, mut level) = (base, self.base());
        let mut kept = Vec::new();
        for step in &steps {
            (image, level) = (self.downsample(frame, image, level, step.level)?, step.level);
            kept.push((!step.parts.is_empty()).then(|| image.clone()));
        }
        let mut sum = match tail {
            Some(tail) => Sum::Tail(self.downsample(frame, image, level, tail.level)?, tail),
            None => Sum::Nothing,
        };

        // And up again.
        for (step, image) in steps.iter().zip(kept).rev() {
            for contribution in self.contributions(frame, step, image, mixture.filter)? {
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
        let reads = if from.y == to.y { 4 } else { 16 };
        let args = (Args::new().image("finer", &finer).reads(reads))
            .value("extent", self.each(from, Axis::extent).to_array())
            .value("near_margin", self.axes.map(Axis::near_margin))
            .value("ratio", (to - from + 1).as_vec2().to_array());
        self.pass(frame, "downsample", to, args)
    }

    /// Draws the blurs that are too wide for an upsampling pass to do as it goes.
    fn contributions(
        self,
        frame: &mut Frame<'_, '_>,
        step: &Step,
        image: Option<Image>,
        filter: Option<Filter>,
    ) -> Result<Vec<Contribution>> {
        let Some(image) = image else { return Ok(vec![Contribution::default()]) };
        let mut contributions: Vec<Contribution> = Vec::new();
        for part in &step.parts {
            let (own, variance) = match filter {
                Some(filter) if part.variance != Vec2::ZERO => {
                    (filter(frame, &image, part.variance)?, Vec2::ZERO)
                }
                _ => self.blur_wide_axes(frame, image.clone(), step.level, part.variance)?,
            };
            let blurred = (variance != Vec2::ZERO).then_some(Term { variance, ..*part });
            match contributions.last_mut() {
                Some(last)
                    if last.blurred.is_none() && blurred.is_some() && last.image.as_ref() == Some(&own) =>
                {
                    last.blurred = blurred;
                }
                _ => {
                    let sharp_share = if blurred.is_none() { part.share } else { Vec3::ZERO };
                    contributions.push(Contribution { image: Some(own), sharp_share, blurred });
                }
            }
        }
        Ok(contributions)
    }

    /// Returns the image, and the variance that is left.
    fn blur_wide_axes(
        self,
        frame: &mut Frame<'_, '_>,
        mut image: Image,
        level: UVec2,
        variance: Vec2,
    ) -> Result<(Image, Vec2)> {
        let is_wide = variance.cmpgt(Vec2::splat(MAX_THREE_TEXEL_VARIANCE));
        for axis in (0..2).filter(|axis| is_wide.test(*axis)) {
            let taps = taps::gaussian(variance[axis]);
            let mut packed = [[0.0; 4]; MAX_TAPS];
            for (slot, (offset, weight)) in packed.iter_mut().zip(&taps) {
                (slot[axis], slot[2]) = (*offset, *weight);
            }
            let args = (Args::new().image("level", &image).reads(taps.len() as u32))
                .value("extent", self.each(level, Axis::extent).to_array())
                .value("count", taps.len() as u32)
                .value("taps", packed);
            image = self.pass(frame, "blur", level, args)?;
        }
        Ok((image, Vec2::select(is_wide, Vec2::ZERO, variance)))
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
            // The first image needs no pass. The next one will weigh it.
            (Sum::Nothing, Contribution { image: Some(image), sharp_share, blurred: None }) => {
                return Ok(Sum::Image { image: image.clone(), level, share: *sharp_share });
            }
            (Sum::Nothing, _) => (None, level, Args::new()),
            (Sum::Image { image, level, share }, _) => {
                (Some(image), *level, Args::new().value("coarser_share", share.to_array()))
            }
            (Sum::Tail(image, tail), _) => (Some(image), tail.level, self.tail_args(tail, level)),
        };
        let is_cubic = from.cmpgt(level)
            & BVec2::from([0, 1].map(|axis| self.axes[axis].upsamples_with_spline(from[axis])));
        let blurred = contribution.blurred.unwrap_or(Term { variance: Vec2::ZERO, share: Vec3::ZERO });
        let (pass, reads) = match sum {
            Sum::Tail(..) => ("upsample_tail", 5 + self.size(from).iter().product::<u32>()),
            _ if !is_cubic.any() && blurred.variance == Vec2::ZERO => ("upsample_bilinear", 2),
            _ if !is_cubic.y && blurred.variance.y == 0.0 => ("upsample_rows", 5),
            _ => ("upsample", 9),
        };
        let args = (args.image("coarser", coarser).image("level", &contribution.image).reads(reads))
            .value("ratio", (from - level + 1).as_vec2().recip().to_array())
            .value("near_margin", self.axes.map(Axis::near_margin))
            .value("is_cubic", Vec2::from(is_cubic).to_array())
            .value("sharp_share", contribution.sharp_share.to_array())
            .value("blurred_share", blurred.share.to_array())
            .value("blur", blurred.variance.to_array());
        Ok(Sum::Image { image: self.pass(frame, pass, level, args)?, level, share: Vec3::ONE })
    }

    /// For a tail that is drawn to `level`.
    fn tail_args(self, tail: &Tail, level: UVec2) -> Args {
        /// The shader counts four images of each light, which is enough up to this σ, in views.
        const WIDEST: f32 = 0.6;
        /// In texels squared: as good as no blur.
        const MIN_VARIANCE: f32 = 0.05;
        let extent = self.each(tail.level, Axis::extent);
        let blurred_already =
            self.each(tail.level, Axis::variance_down) + self.each(level, Axis::variance_up);
        let mut args = Args::new().value("tail.extent", extent.to_array());
        let names = [["tail.x_sharpness", "tail.x_floor"], ["tail.y_sharpness", "tail.y_floor"]];
        for (axis, [sharpness_name, floor_name]) in names.into_iter().enumerate() {
            let (mut sharpness, mut floor) = ([0.0; TAIL_TERMS], [0.0; TAIL_TERMS]);
            for (index, term) in tail.terms.iter().enumerate() {
                let left =
                    (term.variance[axis] - blurred_already[axis]) / texel_size(tail.level[axis]).powi(2);
                let variance = left.max(MIN_VARIANCE).min((WIDEST * extent[axis]).powi(2));
                sharpness[index] = 0.5 / variance;
                // With mirrored edges, a wide Gaussian is a constant plus a cosine, which decays as
                // exp(-π²σ² / 2L²). So adding a constant stands for the rest of its width.
                let fading = PI * PI / 2.0 * (left - variance).max(0.0) / extent[axis].powi(2);
                floor[index] = WIDEST * TAU.sqrt() * fading.min(10.0).exp_m1();
            }
            args = args.value(sharpness_name, sharpness).value(floor_name, floor);
        }
        let shares: Vec<_> = tail.terms.iter().flat_map(|term| term.share.to_array()).collect();
        args.value("tail.shares", &shares[..]).value("tail.flat_share", tail.flat_share.to_array())
    }

    fn pass(
        self,
        frame: &mut Frame<'_, '_>,
        name: &'static str,
        level: UVec2,
        mut args: Args,
    ) -> Result<Image> {
        args.rows = self.rows_in_use;
        frame.pass_from(&Self::shaders(), name, self.size(level), args)
    }

    fn base(self) -> UVec2 {
        self.axes.map(|axis| axis.base).into()
    }

    fn size(self, level: UVec2) -> [u32; 2] {
        [0, 1].map(|axis| self.axes[axis].size(level[axis]))
    }

    fn each(self, level: UVec2, measure: fn(Axis, u32) -> f32) -> Vec2 {
        [0, 1].map(|axis| measure(self.axes[axis], level[axis])).into()
    }
}
