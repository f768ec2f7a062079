//! Blending one look into another. The two lists of effects are merged as in a diff: effects that can be
//! paired are interpolated, and the rest fade in or out.

use super::Look;
use crate::{AnyEffect, Value};

impl Look {
    /// The look `t` of the way from this one to `other`. At 0 and 1 it gives exactly their pictures.
    ///
    /// Numbers move in a straight line. An effect that only one look has fades in or out. Two
    /// effects that differ in a choice, such as a kernel or a curve, or in their table or WGSL,
    /// cross-fade. Meanwhile both are drawn.
    ///
    /// The result has the same effects in the same order for every `t`, so only the first frame compiles.
    #[must_use]
    pub fn blend(&self, other: &Self, t: f32) -> Self {
        let t = if t.is_nan() { 0.0 } else { t.clamp(0.0, 1.0) };
        let (from, to) = (&self.effects[..], &other.effects[..]);
        let faded =
            |effect: &AnyEffect, weight: f32| AnyEffect { weight: effect.shown() * weight, ..effect.clone() };

        let most_pairs = count_pairs(from, to);

        let (mut effects, mut i, mut j) = (Vec::new(), 0, 0);
        while i < from.len() || j < to.len() {
            if i < from.len() && j < to.len() && can_pair(&from[i], &to[j]) {
                effects.push(interpolate(&from[i], &to[j], t));
                (i, j) = (i + 1, j + 1);
                continue;
            }
            // An effect may go unpaired only if that loses no pair among the effects after it.
            let can_fade_out = i < from.len() && most_pairs[i + 1][j] == most_pairs[i][j];
            let can_fade_in = j < to.len() && most_pairs[i][j + 1] == most_pairs[i][j];
            let can_fade_both = can_fade_out && can_fade_in && most_pairs[i + 1][j + 1] == most_pairs[i][j];
            if can_fade_both && from[i].kind() == to[j].kind() {
                effects.push(faded(&from[i], 1.0 - t));
                effects.push(AnyEffect { cross_fades: true, ..faded(&to[j], t) });
                (i, j) = (i + 1, j + 1);
                continue;
            }
            // Where either could come next, they go in a camera's order: a bloom before a curve.
            if can_fade_out && !(can_fade_in && to[j].place_in_camera() < from[i].place_in_camera()) {
                effects.push(faded(&from[i], 1.0 - t));
                i += 1;
            } else {
                effects.push(faded(&to[j], t));
                j += 1;
            }
        }
        Self { effects }
    }
}

/// The table of a longest common subsequence: `[i][j]` is the most pairs that `from[i..]` and `to[j..]` can
/// make while both keep their order.
fn count_pairs(from: &[AnyEffect], to: &[AnyEffect]) -> Vec<Vec<u32>> {
    let mut most_pairs = vec![vec![0; to.len() + 1]; from.len() + 1];
    for i in (0..from.len()).rev() {
        for j in (0..to.len()).rev() {
            let if_paired = if can_pair(&from[i], &to[j]) { most_pairs[i + 1][j + 1] + 1 } else { 0 };
            most_pairs[i][j] = if_paired.max(most_pairs[i + 1][j]).max(most_pairs[i][j + 1]);
        }
    }
    most_pairs
}

/// Whether the two effects differ only in values that can be interpolated. Whole numbers and words cannot.
fn can_pair(from: &AnyEffect, to: &AnyEffect) -> bool {
    let values = from.sanitized_values().into_iter().zip(to.sanitized_values());
    from.is_like(to)
        && values.zip(from.parameters()).all(|((start, end), parameter)| {
            let is_word = matches!(start, Value::Word(_)) || matches!(end, Value::Word(_));
            start == end || !(parameter.is_whole || is_word)
        })
}

fn interpolate(from: &AnyEffect, to: &AnyEffect, t: f32) -> AnyEffect {
    // Unlike `from + (to - from) * t`, this form is exact at both ends.
    let mix = |from: f32, to: f32| if from == to { from } else { from * (1.0 - t) + to * t };
    let mut effect = AnyEffect {
        enabled: from.enabled || to.enabled,
        weight: mix(from.shown(), to.shown()),
        cross_fades: from.cross_fades || to.cross_fades,
        ..from.clone()
    };
    let values = from.sanitized_values().into_iter().zip(to.sanitized_values());
    for ((start, end), parameter) in values.zip(from.parameters()).filter(|((start, end), _)| start != end) {
        let numbers: Vec<_> = start.numbers().iter().zip(end.numbers()).map(|(a, b)| mix(*a, *b)).collect();
        // This cannot fail: the parameter is the effect's own, and the count of numbers is right.
        _ = effect.set(&parameter.name, &numbers[..]);
    }
    effect
}
