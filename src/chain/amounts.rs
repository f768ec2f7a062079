//! The player's switches and sliders: how much shows of each type of effect, whatever the look.

use std::any::TypeId;
use std::collections::HashMap;

use super::PostChain;
use super::step::PlacedForm;
use crate::effect::{Change, Effect, Erased, Quality, Value};

/// The parameter that a glow's light is in proportion to.
const STRENGTH: &str = "strength";

/// A type that is not here shows in full.
#[derive(Clone, Debug, Default)]
pub(super) struct Amounts(HashMap<TypeId, f32>);

impl Amounts {
    pub fn shows(&self, placed: &PlacedForm<'_>) -> bool {
        placed.weight() * self.of(placed) > 0.0
    }

    /// The settings to draw a form with, and how far it has faded in.
    ///
    /// A fade holds bright light back most, so half a fade has far less than half of a strong glow. A glow is therefore
    /// turned down by its strength.
    pub fn applied_to(
        &self,
        placed: &PlacedForm<'_>,
        change: Change,
        quality: Quality,
    ) -> (Box<dyn Erased>, f32) {
        let (mut settings, amount) = (placed.form.inner.as_drawn(quality), self.of(placed));
        let is_turned_down = change == Change::Glow
            && 0.0 < amount
            && amount < 1.0
            && multiply_strength(&mut *settings, amount);
        (settings, if is_turned_down { placed.weight() } else { placed.weight() * amount })
    }

    fn of(&self, placed: &PlacedForm<'_>) -> f32 {
        *self.0.get(&placed.slot.effect.rust_type()).unwrap_or(&1.0)
    }
}

/// Returns whether the settings have a strength.
fn multiply_strength(settings: &mut dyn Erased, by: f32) -> bool {
    let mut named = settings.parameters().iter().zip(settings.values());
    match named.find(|(parameter, _)| parameter.name == STRENGTH) {
        Some((_, Value::Number(strength))) => settings.set(STRENGTH, &Value::Number(strength * by)).is_ok(),
        _ => false,
    }
}

impl PostChain {
    /// For an options menu: how much shows of every effect of this type, in every look and fade, pinned or not.
    ///
    /// At 0 they are off and cost nothing, and at 1, as at first, they are as they are set. Between those, it multiplies
    /// a glow's `strength`, and any other effect is as if it had faded in that far. It does not change
    /// [`look`](Self::look), or compile.
    pub fn set_amount<E: Effect>(&mut self, amount: f32) {
        let amount = if amount.is_nan() { 1.0 } else { amount.clamp(0.0, 1.0) };
        self.amounts.0.insert(TypeId::of::<E>(), amount);
    }
}
