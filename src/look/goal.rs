//! Tells a look that a game keeps adjusting, as with a live focus, from another look.

use super::Look;
use crate::effect::{AnyEffect, Form};

/// A look counts as live for so many seconds after each change.
const LIVE_SECONDS: f64 = 0.25;
/// A number has only drifted if it has moved by no more than either share: of itself, or of its useful range.
const SHARE_OF_NUMBER: f32 = 0.1;
const SHARE_OF_RANGE: f32 = 0.02;

/// What a game has asked to fade to.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub look: Look,
    /// How long it asked the fade to take.
    seconds: f32,
    /// The seconds since it last changed the look.
    pub age: f64,
    /// It has taken the place of a goal that was nearly the same.
    pub is_live: bool,
}

impl Goal {
    pub fn new(look: &Look, seconds: f32) -> Self {
        Self { look: look.clone(), seconds, age: 0.0, is_live: false }
    }

    /// Whether a fade to this goal can turn to the `next` and keep its end. A live focus may jump to another object.
    pub fn can_turn_to(&self, next: &Self) -> bool {
        self.jumps_to(next)
            .is_some_and(|jumps| jumps <= usize::from(self.is_live && self.age <= LIVE_SECONDS))
    }

    /// Whether a chain that has reached this goal can show the `next` at once.
    pub fn drifts_to(&self, next: &Self) -> bool {
        self.age <= LIVE_SECONDS && self.jumps_to(next) == Some(0)
    }

    /// How many numbers have done more than drift. `None` if anything but numbers has changed.
    fn jumps_to(&self, next: &Self) -> Option<usize> {
        sum_over_pairs(&self.look.effects, &next.look.effects, jumps_in_effect)
            .filter(|_| self.seconds == next.seconds)
    }
}

fn jumps_in_effect(from: &AnyEffect, to: &AnyEffect) -> Option<usize> {
    let is_same = (from.rust_type(), &from.label, from.enabled) == (to.rust_type(), &to.label, to.enabled);
    let in_forms = is_same.then(|| sum_over_pairs(&from.forms, &to.forms, jumps_in_form))??;
    Some(in_forms + jumps(from.clamped_weight(), to.clamped_weight(), 1.0))
}

fn jumps_in_form(from: &Form, to: &Form) -> Option<usize> {
    let values = from.sanitized_values().into_iter().zip(to.sanitized_values());
    let in_parameters = values.zip(from.inner.parameters()).map(|((start, end), parameter)| {
        let range = parameter.range.end() - parameter.range.start();
        start
            .numbers()
            .iter()
            .zip(end.numbers())
            .map(|(start, end)| jumps(*start, *end, range))
            .sum::<usize>()
    });
    from.can_interpolate_to(to).then(|| in_parameters.sum::<usize>() + jumps(from.share, to.share, 1.0))
}

/// 0 if the number has only drifted, and otherwise 1.
fn jumps(from: f32, to: f32, range: f32) -> usize {
    usize::from((to - from).abs() > (SHARE_OF_NUMBER * from.abs()).max(SHARE_OF_RANGE * range))
}

fn sum_over_pairs<T>(from: &[T], to: &[T], count: impl Fn(&T, &T) -> Option<usize>) -> Option<usize> {
    (from.len() == to.len()).then(|| from.iter().zip(to).map(|(from, to)| count(from, to)).sum())?
}
