//! What to draw between the threshold and the composite. Pure arithmetic: no GPU is involved.
//!
//! Every smooth kernel goes down a pyramid and back up. Variances add under convolution, so each
//! image is tagged with the variance, in source pixels squared, that it will have once it is back
//! at full size. A kernel names the variances it wants, and the filters are solved to give them.

use glam::{UVec2, Vec2, Vec3};

use super::filter::Filter;
use super::ladder::Ladder;
use super::{Kernel, gaussian, glare, ring};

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

/// One of the pyramid's textures. A level has several, since a pass cannot read what it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub level: UVec2,
    pub copy: u32,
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
        let (_, climb) = self.ladder.grow(level, from.slot.level);
        // Going down needs a filter at least as wide as the way up, or it aliases.
        let variance = variance.max(from.variance + 2.0 * climb);
        let added = variance - from.variance - climb;
        let texel = self.ladder.pitch(from.slot.level);
        if level != from.slot.level || (added / (texel * texel)).max_element() > NEGLIGIBLE {
            self.push(self.ladder.gaussian(from.slot.level, level, added), from, level, variance);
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

    /// Retraces the path, adding each image that has a share. Returns where the glow ends up.
    fn climb(&mut self) -> Slot {
        let deepest = self.last();
        let mut sum = deepest.slot;
        let mut gain = self.path.pop().and_then(|(_, share)| share).unwrap_or(Vec3::ONE);
        while let Some((Image { slot, .. }, keep)) = self.path.pop() {
            if keep.is_none() && slot.level == sum.level {
                continue;
            }
            let (filter, bypassed) = self.ladder.grow(sum.level, slot.level);
            self.steps.push(Step { filter, from: sum, to: slot, gain, keep });
            for (variance, gain) in std::mem::take(&mut self.veils) {
                // A veil's Gaussian also does the work of the filter that it bypasses.
                let filter =
                    self.ladder.gaussian(sum.level, slot.level, variance - deepest.variance + bypassed);
                self.steps.push(Step { filter, from: sum, to: slot, gain, keep: Some(Vec3::ONE) });
            }
            (sum, gain) = (slot, Vec3::ONE);
        }
        sum
    }
}

#[cfg(test)]
mod tests;
