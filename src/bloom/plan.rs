//! What to draw between the threshold and the composite. Pure arithmetic: no GPU is involved.
//!
//! Every smooth kernel goes down a pyramid and back up. Variances add under convolution, so each
//! image is tagged with the variance, in source pixels squared, that it will have once it is back
//! at full size. A kernel names the variances it wants, and the filters are solved to give them.

use glam::{UVec2, Vec2, Vec3};

use super::{Kernel, Quality, gaussian, glare, ring};

/// Less variance than this, in texels squared, is not worth a pass.
pub(super) const NEGLIGIBLE: f32 = 0.01;

/// All that a plan depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Request {
    pub ladder: Ladder,
    pub kernel: Kernel,
    /// In the ladder's pixels, along each axis.
    pub radius: Vec2,
    pub falloff: Vec3,
}

/// The pyramid's sizes. Level `k` has texels of about `2^k` pixels; each axis has its own level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ladder {
    pub source: UVec2,
    pub quality: Quality,
}

impl Ladder {
    /// The level that the threshold writes and the composite reads.
    pub fn base(self) -> u32 {
        match self.quality {
            Quality::High => 1,
            Quality::Fast => 2,
        }
    }

    /// The first level that is one texel.
    pub fn top(self) -> u32 {
        self.source.max_element().next_power_of_two().ilog2().max(self.base())
    }

    pub fn size(self, level: UVec2) -> UVec2 {
        UVec2::new(self.source.x.div_ceil(1 << level.x), self.source.y.div_ceil(1 << level.y))
    }

    /// The view's size in texels. The base is an exact ratio, and so may overhang the view.
    /// Deeper levels span the view exactly, which keeps mirrored edges in the right place.
    pub fn extent(self, level: UVec2) -> Vec2 {
        let exact = self.source.as_vec2() / (1 << self.base()) as f32;
        Vec2::select(level.cmpeq(UVec2::splat(self.base())), exact, self.size(level).as_vec2())
    }

    /// A texel's size in source pixels.
    pub fn pitch(self, level: UVec2) -> Vec2 {
        self.source.as_vec2() / self.extent(level)
    }

    /// The least variance of a trip down to `level` and back.
    pub fn variance(self, level: u32) -> f32 {
        // The threshold's filter, and the composite's bilinear tap.
        let base = match self.quality {
            Quality::High => 0.75 + 0.75,
            // A box adds from nothing, for a lone pixel, to 1.25, for a light that fills it.
            Quality::Fast => 0.75 + 2.75,
        };
        // Each further level adds a third of its texel squared going down, and again coming up.
        base + (self.base() + 1..=level).map(|k| 4f32.powi(k as i32) * 2.0 / 3.0).sum::<f32>()
    }

    /// The deepest level that blurs no more than `variance`.
    pub fn deepest(self, variance: f32) -> u32 {
        (self.base()..=self.top()).rfind(|&k| self.variance(k) <= variance).unwrap_or(self.base())
    }

    /// How many sigmas a Gaussian filter reaches.
    fn reach(self) -> f32 {
        match self.quality {
            Quality::High => 3.3,
            Quality::Fast => 2.5,
        }
    }
}

/// One of the pyramid's textures. A level has several, since a pass cannot read what it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub level: UVec2,
    pub copy: u32,
}

/// Sizes are in texels of the level read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Filter {
    Blur { sigma: Vec2, taps: UVec2 },
    Ring { radius: Vec2 },
    Grow,
}

/// One draw: `to = gain · filter(from) + keep · to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub filter: Filter,
    pub from: Slot,
    pub to: Slot,
    pub gain: Vec3,
    pub keep: Option<Vec3>,
}

/// The glow is `(1 - unspread) · result + unspread · B`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    pub result: Slot,
    pub unspread: Vec3,
}

impl Plan {
    pub fn new(request: &Request) -> Self {
        let ladder = request.ladder;
        // A kernel much wider than the view is flat under mirroring, however wide it is.
        let radius = request.radius.min(Vec2::splat(4.0 * ladder.source.max_element() as f32));
        let mut builder = Builder::new(ladder);
        let unspread = match request.kernel {
            Kernel::Ring | Kernel::RingOnePass => Vec3::splat(ring::plan(&mut builder, radius)),
            Kernel::Gaussian => Vec3::splat(gaussian::plan(&mut builder, radius)),
            Kernel::Glare => glare::plan(&mut builder, radius, request.falloff),
        };
        let result = builder.climb();
        Self { steps: builder.steps, result, unspread }
    }
}

/// What a slot holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Image {
    pub slot: Slot,
    pub variance: Vec2,
}

/// Lists the steps down, and remembers the way for the steps back up.
pub(super) struct Builder {
    pub ladder: Ladder,
    steps: Vec<Step>,
    /// Each image made so far, with its share of the glow if it has one.
    path: Vec<(Image, Option<Vec3>)>,
    /// Blurs of the last image that are drawn on the way up, and so need no pass of their own.
    veils: Vec<(Vec2, Vec3)>,
}

impl Builder {
    fn new(ladder: Ladder) -> Self {
        let slot = Slot { level: UVec2::splat(ladder.base()), copy: 0 };
        let base = Image { slot, variance: Vec2::splat(ladder.variance(ladder.base())) };
        Self { ladder, steps: Vec::new(), path: vec![(base, None)], veils: Vec::new() }
    }

    pub fn last(&self) -> Image {
        self.path[self.path.len() - 1].0
    }

    /// The share of a blur of `variance` that is too narrow for the pyramid. The composite leaves
    /// that share where it is, so a glow shrinks smoothly to nothing with its radius.
    pub fn unspread(&self, variance: Vec2) -> f32 {
        (1.0 - variance.max_element() / self.ladder.variance(self.ladder.base())).max(0.0)
    }

    /// Gives the last image a share of the glow. The shares must sum to 1.
    pub fn weigh(&mut self, share: Vec3) {
        if let Some((_, weight)) = self.path.last_mut() {
            *weight = Some(weight.unwrap_or_default() + share);
        }
    }

    /// Whether a step up will follow, for a veil to join.
    pub fn can_veil(&self) -> bool {
        matches!(self.path[..], [.., (below, _), (last, Some(_))] if below.slot.level != last.slot.level)
    }

    /// Gives a share to a wider blur of the last image.
    pub fn veil(&mut self, variance: Vec2, share: Vec3) {
        self.veils.push((variance, share));
    }

    pub fn push(&mut self, filter: Filter, from: Image, level: UVec2, variance: Vec2) {
        let is_needed = |slot| {
            slot == from.slot || self.path.iter().any(|(image, share)| image.slot == slot && share.is_some())
        };
        let mut slot = Slot { level, copy: 0 };
        while is_needed(slot) {
            slot.copy += 1;
        }
        self.steps.push(Step { filter, from: from.slot, to: slot, gain: Vec3::ONE, keep: None });
        self.path.push((Image { slot, variance }, None));
    }

    /// One Gaussian pass to `level`, as wide as it takes to reach `variance`.
    pub fn blur(&mut self, from: Image, level: UVec2, variance: Vec2) {
        let pitch = self.ladder.pitch(level);
        let climb = Vec2::select(level.cmpeq(from.slot.level), Vec2::ZERO, pitch * pitch / 3.0);
        // Going down needs a filter as wide as the way up, or it aliases.
        let variance = variance.max(from.variance + 2.0 * climb);
        let added = variance - from.variance - climb;
        let texel = self.ladder.pitch(from.slot.level);
        if level != from.slot.level || (added / (texel * texel)).max_element() > NEGLIGIBLE {
            self.push(self.gaussian(from.slot.level, level, added), from, level, variance);
        }
    }

    /// Goes down to `level`, one level a pass, and arrives with at least `variance`.
    pub fn descend(&mut self, level: UVec2, variance: Vec2) {
        loop {
            let from = self.last();
            let next = (from.slot.level + 1).min(level).max(from.slot.level);
            let least = Vec2::from(next.to_array().map(|k| self.ladder.variance(k)));
            if next.cmpge(level).all() {
                return self.blur(from, next, least.max(variance));
            }
            self.blur(from, next, least);
        }
    }

    /// A Gaussian of `variance` source pixels squared.
    fn gaussian(&self, from: UVec2, to: UVec2, variance: Vec2) -> Filter {
        let ladder = self.ladder;
        let ratio = ladder.extent(from) / ladder.extent(to);
        let wanted = (variance.max(Vec2::ZERO) / ladder.pitch(from).powf(2.0)).to_array();
        let size = ladder.size(from);
        let [x, y] = [0, 1].map(|axis| {
            // Mirrored, anything as wide as the texture is flat.
            let sigma = wanted[axis].sqrt().min(size[axis] as f32);
            match ratio[axis] {
                _ if size[axis] == 1 => (1.0, 1),
                1.0 => on_a_texel(sigma, ladder.reach()),
                // Always midway between two texels, so the window's edges are half a texel clear.
                2.0 => (sigma, (ladder.reach() * sigma - 0.5).ceil().max(1.0) as u32),
                _ => (sigma, (ladder.reach() * sigma).ceil() as u32),
            }
        });
        Filter::Blur { sigma: Vec2::new(x.0, y.0), taps: UVec2::new(x.1, y.1) }
    }

    /// Retraces the path, adding each image that has a share. Returns where the glow ends up.
    fn climb(&mut self) -> Slot {
        let deepest = self.last();
        let mut sum = deepest.slot;
        let mut gain = self.path.pop().and_then(|(_, share)| share).unwrap_or(Vec3::ONE);
        while let Some((Image { slot, .. }, keep)) = self.path.pop() {
            if keep.is_none() && slot.level == sum.level {
                continue;
            }
            self.steps.push(Step { filter: Filter::Grow, from: sum, to: slot, gain, keep });
            for (variance, gain) in std::mem::take(&mut self.veils) {
                // A veil's Gaussian also does the work of the B-spline that it bypasses.
                let spline = self.ladder.pitch(sum.level).powf(2.0) / 3.0;
                let filter = self.gaussian(sum.level, slot.level, variance - deepest.variance + spline);
                self.steps.push(Step { filter, from: sum, to: slot, gain, keep: Some(Vec3::ONE) });
            }
            (sum, gain) = (slot, Vec3::ONE);
        }
        sum
    }
}

/// The sigma and taps of a Gaussian centred on a texel, whose *samples* have the variance
/// `sigma²`. Below about a texel, that is not the curve's own variance.
fn on_a_texel(sigma: f32, reach: f32) -> (f32, u32) {
    const NARROWEST: f32 = 0.1;
    let taps = (reach * sigma + 0.5).ceil() as i32;
    let sampled = |sigma: f32| {
        let weights =
            (1 - taps..=taps).map(|i| (i * i) as f32).map(|d2| (d2, (-0.5 * d2 / (sigma * sigma)).exp()));
        let (moment, sum) = weights.fold((0.0, 0.0), |(moment, sum), (d2, w)| (moment + d2 * w, sum + w));
        moment / sum
    };
    (solve(sampled, sigma * sigma, NARROWEST, sigma + 1.0), taps as u32)
}

/// Where the rising function `f` reaches `target`, between `low` and `high`.
pub(super) fn solve(f: impl Fn(f32) -> f32, target: f32, mut low: f32, mut high: f32) -> f32 {
    for _ in 0..14 {
        let middle = (low + high) / 2.0;
        if f(middle) < target { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}

#[cfg(test)]
mod tests;
