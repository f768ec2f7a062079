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
}

impl Goal {
    pub fn new(look: &Look, seconds: f32) -> Self {
        Self { look: look.clone(), seconds, age: 0.0 }
    }

    /// Whether the `next` goal is this one, only a moment later and a little adjusted.
    pub fn drifts_to(&self, next: &Self) -> bool {
        self.age <= LIVE_SECONDS
            && self.seconds == next.seconds
            && all_pairs(&self.look.effects, &next.look.effects, effect_drifts)
    }
}

fn effect_drifts(from: &AnyEffect, to: &AnyEffect) -> bool {
    (from.rust_type(), &from.label, from.enabled) == (to.rust_type(), &to.label, to.enabled)
        && number_drifts(from.clamped_weight(), to.clamped_weight(), 1.0)
        && all_pairs(&from.forms, &to.forms, form_drifts)
}

fn form_drifts(from: &Form, to: &Form) -> bool {
    let values = from.sanitized_values().into_iter().zip(to.sanitized_values());
    from.can_interpolate_to(to)
        && number_drifts(from.share, to.share, 1.0)
        && values.zip(from.inner.parameters()).all(|((start, end), parameter)| {
            let range = parameter.range.end() - parameter.range.start();
            all_pairs(start.numbers(), end.numbers(), |start, end| number_drifts(*start, *end, range))
        })
}

fn number_drifts(from: f32, to: f32, range: f32) -> bool {
    (to - from).abs() <= (SHARE_OF_NUMBER * from.abs()).max(SHARE_OF_RANGE * range)
}

fn all_pairs<T>(from: &[T], to: &[T], holds: impl Fn(&T, &T) -> bool) -> bool {
    from.len() == to.len() && from.iter().zip(to).all(|(from, to)| holds(from, to))
}
