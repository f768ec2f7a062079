//! Which levels a kernel is drawn on, and how much each is blurred. No GPU is involved.
//!
//! Variances add under convolution. A round trip to a level has a known variance, so a term of the
//! kernel goes to a level that blurs a little less than it should, and is blurred there by the rest.

use glam::{UVec2, Vec2, Vec3};

use super::axis::{Axis, Edges, texel_size};
use super::{Mixture, Term};

/// A term with this small a share is hidden by its wider neighbours.
const NEGLIGIBLE_SHARE: f32 = 1e-4;

/// With mirrored edges, a Gaussian whose σ is this many times the view's length is flat to 1 part in 30,000...
const FLAT: f32 = 1.5;
/// ...and at this many, to 4%. That is enough for the faint end of a tail.
const NEARLY_FLAT: f32 = 0.9;
pub(super) const TAIL_TERMS: usize = 4;

/// One level that the plan visits, and what it adds to the glow.
#[derive(Debug)]
pub(super) struct Step {
    pub level: UVec2,
    /// The variances here are what is left to blur, in this level's texels squared.
    pub parts: Vec<Term>,
}

/// The widest terms, which are all drawn from one level in one pass.
#[derive(Debug)]
pub(super) struct Tail {
    pub level: UVec2,
    pub terms: Vec<Term>,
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
        let terms = terms.iter().filter(|term| term.share.max_element() > NEGLIGIBLE_SHARE);
        // A part is kept however faint: beside a bright light, its far edge is all there is to see.
        for (level, part) in terms.flat_map(|term| place(axes, mixture, term)) {
            if part.share != Vec3::ZERO {
                plan.descend_to(level).add(part);
            }
        }
        if let Some(level) = plan.tail.as_ref().map(|tail| tail.level) {
            // The tail enlarges as it blurs, so a level that only it reads needs no pass on the way up.
            if plan.descend_to(level).parts.is_empty() && level != base {
                plan.steps.pop();
            }
        }
        plan
    }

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
    fn add(&mut self, part: Term) {
        match self.parts.last_mut() {
            Some(last) if last.variance == part.variance => last.share += part.share,
            _ => self.parts.push(part),
        }
    }
}

fn split_tail(axes: [Axis; 2], mixture: &Mixture) -> (&[Term], Option<Tail>) {
    let view = UVec2::from(axes.map(|axis| axis.pixels)).as_vec2();
    let terms = &mixture.terms[..];
    let first_flat = terms.iter().position(|term| term.variance.cmpge((NEARLY_FLAT * view).powf(2.0)).all());
    let Some(first_flat) = first_flat.filter(|first| *first >= TAIL_TERMS) else { return (terms, None) };
    let (narrow, wide) = terms[..first_flat].split_at(first_flat - TAIL_TERMS);
    let level = UVec2::from([0, 1].map(|axis| choose(axes[axis], mixture, wide[0].variance[axis]).level));
    let flat_share = terms[first_flat..].iter().map(|term| term.share).sum();
    (narrow, Some(Tail { level, terms: wide.into(), flat_share }))
}

/// A term as up to three parts, each with its level. There is more than one while the term fades
/// from a level to the next, so that a change of level never pops.
fn place(axes: [Axis; 2], mixture: &Mixture, term: &Term) -> [(UVec2, Term); 3] {
    let [x, y] = [0, 1].map(|axis| choose(axes[axis], mixture, term.variance[axis]));
    let part = |deeper: [bool; 2], weight: f32| {
        let level = UVec2::new(x.level, y.level) + UVec2::from(deeper.map(u32::from));
        let variance =
            Vec2::new(x.left_to_blur[usize::from(deeper[0])], y.left_to_blur[usize::from(deeper[1])]);
        (level, Term { variance, share: term.share * weight })
    };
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
    /// How far it has faded into the next level.
    fade: f32,
    /// On this level and on the next, in their texels squared.
    left_to_blur: [f32; 2],
}

fn choose(axis: Axis, mixture: &Mixture, variance: f32) -> Choice {
    let narrowest = |level| axis.variance(level).max(mixture.narrowest * texel_size(level).powi(2));
    let is_flat =
        |level| axis.edges == Edges::Mirrored && narrowest(level) >= (FLAT * axis.pixels as f32).powi(2);
    let mut level = axis.base;
    while narrowest(level + 1) <= variance && !is_flat(level) {
        level += 1;
    }
    let next = narrowest(level + 1);
    let variance = if is_flat(level) { variance.min(narrowest(level)) } else { variance };
    let widest = mixture.fades_from * next;
    let left_to_blur =
        |level, variance: f32| (variance - axis.variance(level)).max(0.0) / texel_size(level).powi(2);
    Choice {
        level,
        fade: ((variance - widest) / (next - widest)).max(0.0),
        left_to_blur: [left_to_blur(level, variance.min(widest)), left_to_blur(level + 1, next)],
    }
}
