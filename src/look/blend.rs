//! From one look to another.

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

        // The most pairs that can be made in order, from each two places on.
        let mut pairs = vec![vec![0; to.len() + 1]; from.len() + 1];
        for (i, j) in (0..from.len()).rev().flat_map(|i| (0..to.len()).rev().map(move |j| (i, j))) {
            let paired = if can_pair(&from[i], &to[j]) { pairs[i + 1][j + 1] + 1 } else { 0 };
            pairs[i][j] = paired.max(pairs[i + 1][j]).max(pairs[i][j + 1]);
        }

        let (mut effects, mut i, mut j) = (Vec::new(), 0, 0);
        while i < from.len() || j < to.len() {
            if i < from.len() && j < to.len() && can_pair(&from[i], &to[j]) {
                effects.push(between(&from[i], &to[j], t));
                (i, j) = (i + 1, j + 1);
                continue;
            }
            let may_leave = i < from.len() && pairs[i + 1][j] == pairs[i][j];
            let may_join = j < to.len() && pairs[i][j + 1] == pairs[i][j];
            let may_swap = may_leave && may_join && pairs[i + 1][j + 1] == pairs[i][j];
            if may_swap && from[i].kind() == to[j].kind() {
                effects.push(faded(&from[i], 1.0 - t));
                effects.push(AnyEffect { cross_fades: true, ..faded(&to[j], t) });
                (i, j) = (i + 1, j + 1);
                continue;
            }
            // Where either could come next, they go in a camera's order: a bloom before a curve.
            if may_leave && !(may_join && to[j].place_in_camera() < from[i].place_in_camera()) {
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

/// Whether there is a straight line from one to the other.
fn can_pair(from: &AnyEffect, to: &AnyEffect) -> bool {
    let values = from.sanitized_values().into_iter().zip(to.sanitized_values());
    from.is_like(to)
        && values.zip(from.parameters()).all(|((from, to), parameter)| {
            from == to
                || !(parameter.is_whole || matches!(from, Value::Word(_)) || matches!(to, Value::Word(_)))
        })
}

fn between(from: &AnyEffect, to: &AnyEffect, t: f32) -> AnyEffect {
    // Written so, it is exact at both ends.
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
        // It is the effect's own parameter, with its own count of numbers.
        _ = effect.set(&parameter.name, &numbers[..]);
    }
    effect
}
