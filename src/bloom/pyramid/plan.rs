//! Which levels a kernel is drawn on, and how much each is blurred. No GPU is involved.
//!
//! Variances add under convolution. A round trip to a level has a known variance, so a term of the
//! kernel goes to a level that blurs a little less than it should, and is blurred there by the rest.

use glam::{UVec2, Vec2, Vec3};

use super::axis::{Axis, texel_size};
use super::{Mixture, Term};

/// A term with this small a share is hidden by its wider neighbours.
const NEGLIGIBLE_SHARE: f32 = 1e-4;

/// With mirrored edges, a Gaussian whose σ is this many times the view's length is flat to 1 part in 30,000...
const FLAT: f32 = 1.5;
/// ...and at this many, to 4%. That is flat enough for the faint end of a tail.
const NEARLY_FLAT: f32 = 0.9;
/// As many Gaussians as `upsample.wgsl` can sum at once, one in each lane of a `vec4f`.
pub(super) const TAIL_TERMS: usize = 4;

/// One level that the plan visits, and what it adds to the glow.
#[derive(Debug)]
pub(super) struct Step {
    pub level: UVec2,
    /// The terms, or parts of terms, that are drawn on this level. Their variances are what is left to blur
    /// after the round trip, in this level's texels squared.
    pub parts: Vec<Term>,
}

/// The widest terms, which are all drawn from one level in one pass.
#[derive(Debug)]
pub(super) struct Tail {
    pub level: UVec2,
    pub terms: Vec<Term>,
    /// The share of the still wider terms, which are drawn as one constant over the view.
    pub flat_share: Vec3,
}

#[derive(Debug)]
pub(super) struct Plan {
    /// From the base down. Each is at most one level below the last, on each axis.
    pub steps: Vec<Step>,
    pub tail: Option<Tail>,
}

impl Plan {
    pub fn new(axes: [Axis; 2], mixture: &Mixture) -> Self {
        let (terms, tail) = split_tail(axes, mixture);
        let base = UVec2::from(axes.map(|axis| axis.base));
        let mut plan = Self { steps: vec![Step { level: base, parts: Vec::new() }], tail };
        for term in terms.iter().filter(|term| term.share.max_element() > NEGLIGIBLE_SHARE) {
            for (level, part) in split_between_levels(axes, mixture, term) {
                // A part is kept however faint: beside a bright light, its far edge is all there is to see.
                if part.share != Vec3::ZERO {
                    plan.descend_to(level).add(part);
                }
            }
        }
        if let Some(level) = plan.tail.as_ref().map(|tail| tail.level) {
            // The tail's pass enlarges as it blurs, so a level that only the tail reads needs no step.
            if plan.descend_to(level).parts.is_empty() && level != base {
                plan.steps.pop();
            }
        }
        plan
    }

    /// Adds steps until one is at least as coarse as `goal` on both axes, and returns that step.
    fn descend_to(&mut self, goal: UVec2) -> &mut Step {
        loop {
            let last = self.steps.len() - 1;
            let level = self.steps[last].level;
            if level.cmpge(goal).all() {
                return &mut self.steps[last];
            }
            self.steps.push(Step { level: (level + 1).min(goal).max(level), parts: Vec::new() });
        }
    }
}

impl Step {
    /// Two parts in a row that need the same blur become one.
    fn add(&mut self, part: Term) {
        match self.parts.last_mut() {
            Some(last) if last.variance == part.variance => last.share += part.share,
            _ => self.parts.push(part),
        }
    }
}

/// The terms that get levels of their own, and the tail. There is a tail only if some term is nearly flat,
/// and [`TAIL_TERMS`] others come before it.
fn split_tail(axes: [Axis; 2], mixture: &Mixture) -> (&[Term], Option<Tail>) {
    let view = UVec2::from(axes.map(|axis| axis.pixels)).as_vec2();
    let terms = &mixture.terms[..];
    let first_flat = terms.iter().position(|term| term.variance.cmpge((NEARLY_FLAT * view).powf(2.0)).all());
    let Some(first_flat) = first_flat.filter(|first| *first >= TAIL_TERMS) else { return (terms, None) };
    let (narrow, wide) = terms[..first_flat].split_at(first_flat - TAIL_TERMS);
    let level =
        UVec2::from([0, 1].map(|axis| choose_level(axes[axis], mixture, wide[0].variance[axis]).level));
    let flat_share = terms[first_flat..].iter().map(|term| term.share).sum();
    (narrow, Some(Tail { level, terms: wide.into(), flat_share }))
}

/// A term as three parts, each with its level. More than one has a share only while the term cross-fades
/// from a level to the next, which it does so that a change of level never pops.
fn split_between_levels(axes: [Axis; 2], mixture: &Mixture, term: &Term) -> [(UVec2, Term); 3] {
    let [x, y] = [0, 1].map(|axis| choose_level(axes[axis], mixture, term.variance[axis]));
    let part = |on_next_level: [bool; 2], weight: f32| {
        let level = UVec2::new(x.level, y.level) + UVec2::from(on_next_level.map(u32::from));
        let [x_index, y_index] = on_next_level.map(usize::from);
        let variance = Vec2::new(x.left_to_blur[x_index], y.left_to_blur[y_index]);
        (level, Term { variance, share: term.share * weight })
    };
    // On the next level along neither axis, along only the axis that has faded further, and along both.
    [
        part([false, false], 1.0 - x.fade.max(y.fade)),
        part([x.fade > y.fade, y.fade > x.fade], (x.fade - y.fade).abs()),
        part([true, true], x.fade.min(y.fade)),
    ]
}

/// Where a term is drawn, along one axis.
#[derive(Clone, Copy)]
struct Choice {
    level: u32,
    /// How far the term has faded into the next level, from 0 to 1.
    fade: f32,
    /// The variance that is still missing on this level and on the next, each in its own texels squared.
    left_to_blur: [f32; 2],
}

/// Picks the coarsest level that can take a term of this variance, in pixels squared.
fn choose_level(axis: Axis, mixture: &Mixture, variance: f32) -> Choice {
    let min_variance =
        |level| axis.round_trip_variance(level).max(mixture.min_variance * texel_size(level).powi(2));
    // Once a level's narrowest blur is flat across the view, a coarser level would look no different.
    let is_flat = |level| min_variance(level) >= (FLAT * axis.pixels as f32).powi(2);
    let mut level = axis.base;
    while min_variance(level + 1) <= variance && !is_flat(level) {
        level += 1;
    }
    let variance = if is_flat(level) { variance.min(min_variance(level)) } else { variance };

    // Between these two variances, the term is a mix of this level at the first and the next at the second.
    let fade_end = min_variance(level + 1);
    let fade_start = mixture.fades_from * fade_end;
    let left_to_blur = |level, variance: f32| {
        (variance - axis.round_trip_variance(level)).max(0.0) / texel_size(level).powi(2)
    };
    Choice {
        level,
        fade: ((variance - fade_start) / (fade_end - fade_start)).max(0.0),
        left_to_blur: [left_to_blur(level, variance.min(fade_start)), left_to_blur(level + 1, fade_end)],
    }
}
