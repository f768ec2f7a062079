//! The pyramid's sizes, and the blur that each level brings with it.

use glam::{UVec2, Vec2};

use super::Quality;
use super::filter::Filter;

/// Level `k` has texels of about `2^k` pixels; each axis has its own level.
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

    /// A Gaussian of `variance` source pixels squared, from one level to another.
    pub fn gaussian(self, from: UVec2, to: UVec2, variance: Vec2) -> Filter {
        let reach = match self.quality {
            Quality::High => 3.3,
            Quality::Fast => 2.5,
        };
        let variance = variance.max(Vec2::ZERO) / self.pitch(from).powf(2.0);
        Filter::gaussian(variance, self.size(from), self.extent(from) / self.extent(to), reach)
    }

    /// The filter that goes up from one level to another, and the variance that it adds.
    pub fn grow(self, from: UVec2, to: UVec2) -> (Filter, Vec2) {
        let texel_squared = self.pitch(from).powf(2.0);
        // One tap shimmers more than a spline. Into the base it saves the most, and shows least.
        let is_worth_it = self.quality == Quality::Fast || to == UVec2::splat(self.base());
        if is_worth_it && self.extent(to) == 2.0 * self.extent(from) {
            (Filter::DOUBLE, texel_squared * 3.0 / 16.0)
        } else {
            (Filter::Grow, Vec2::select(from.cmpeq(to), Vec2::ZERO, texel_squared / 3.0))
        }
    }
}
