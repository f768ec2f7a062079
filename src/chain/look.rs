//! A look in a running game. The look's effects are replaced as a whole, and the game's pinned ones stay.

use super::slot::Slot;
use super::{Handle, PostChain};
use crate::effect::{AnyEffect, Effect};
use crate::look::{Goal, Look, Transition, identities};

/// Looks.
impl PostChain {
    /// Makes the chain's effects those of a look, but for any that are [pinned](Self::pin), and ends any fade.
    /// It is cheap enough for every frame, and compiles nothing if the effects and their order are as before.
    ///
    /// An effect that is [the same as one](Look#which-effect-is-which) already in the chain keeps that one's
    /// handle, textures and state.
    pub fn set_look(&mut self, look: &Look) {
        (self.transition, self.goal) = (None, None);
        self.show(look);
    }

    /// [Blends](Look::blend) from the picture as it is to a look, as [`advance`](Self::advance) counts the seconds,
    /// and ends as [`set_look`](Self::set_look) does. Until then, each `advance` sets all but the pinned effects.
    ///
    /// Another fade may interrupt it with no jump. A call for the look that it has, or is fading to, does nothing.
    ///
    /// A game may call it on every frame with a look whose numbers keep changing, as a live focus does. While they move
    /// in small steps, the fade keeps its end, and after that end the chain follows them at once. A step is small if it is
    /// within a tenth of the number, or a fiftieth of its range.
    pub fn fade_to(&mut self, look: &Look, seconds: f32) {
        if seconds.is_nan() || seconds <= 0.0 {
            return self.set_look(look);
        }
        let is_on_its_way = match &self.transition {
            Some(transition) => transition.to == *look,
            None => self.look() == *look,
        };
        if is_on_its_way {
            return;
        }
        let mut goal = Goal::new(look, seconds);
        let to_same_end = match (&self.goal, &self.transition) {
            (Some(last), Some(transition)) if last.can_turn_to(&goal) => Some(transition.seconds_left()),
            (Some(last), None) if last.drifts_to(&goal) && last.look == self.look() => Some(0.0),
            _ => None,
        };
        goal.is_live = to_same_end.is_some();
        self.goal = Some(goal);
        let seconds_left = to_same_end.unwrap_or(seconds.into());
        if seconds_left > 0.0 {
            self.transition = Some(Transition::new(self.look(), look.clone(), seconds_left));
            self.advance_transition(0.0);
        } else {
            self.show(look);
        }
    }

    /// The chain's effects as they are set now, without the pinned ones.
    pub fn look(&self) -> Look {
        let of_look = self.slots.iter().filter(|slot| !slot.is_pinned);
        Look { effects: of_look.map(|slot| slot.effect.clone()).collect() }
    }

    /// The look's first effect of this type. It is never a pinned one.
    pub fn find<E: Effect>(&self) -> Option<Handle<E>> {
        self.find_among(|_| true)
    }

    /// The look's effect of this type that has this [label](AnyEffect::label).
    pub fn find_labeled<E: Effect>(&self, label: &str) -> Option<Handle<E>> {
        self.find_among(|effect| effect.label.as_deref() == Some(label))
    }

    fn find_among<E: Effect>(&self, is_wanted: impl Fn(&AnyEffect) -> bool) -> Option<Handle<E>> {
        let of_type = self.slots.iter().filter(|slot| !slot.is_pinned && slot.effect.get::<E>().is_some());
        // During a fade, the handle of an effect that is leaving would soon find nothing.
        let best =
            of_type.filter(|slot| is_wanted(&slot.effect)).min_by_key(|slot| slot.effect.is_leaving())?;
        Some(Handle::new(best.id))
    }

    pub(super) fn advance_transition(&mut self, seconds: f64) {
        if let Some(goal) = &mut self.goal {
            goal.age += seconds;
        }
        let Some(mut transition) = self.transition.take() else { return };
        match transition.advance(seconds) {
            Some(look) => {
                self.show(&look);
                self.transition = Some(transition);
            }
            None => self.show(&transition.to),
        }
    }

    fn show(&mut self, look: &Look) {
        self.rank_pinned();
        let (pinned, old): (Vec<_>, Vec<_>) = self.slots.drain(..).partition(|slot| slot.is_pinned);
        self.slots = take_over(old, &look.effects);
        pinned.into_iter().for_each(|slot| self.put_by_rank(slot));
    }
}

/// A slot for each of the effects, with whatever the `old` slot of the same effect held.
fn take_over(mut old: Vec<Slot>, effects: &[AnyEffect]) -> Vec<Slot> {
    let identities_of_new = identities(effects);
    let mut slots: Vec<_> = effects.iter().cloned().map(Slot::new).collect();
    // For each old slot, the place of the first new one of the same effect.
    let heir_of = |identity| identities_of_new.iter().position(|new| *new == identity);
    let heirs: Vec<_> = identities(old.iter().map(|slot| &slot.effect)).into_iter().map(heir_of).collect();
    for (place, identity) in identities_of_new.iter().enumerate() {
        let was = old.iter_mut().zip(&heirs).filter(|(_, heir)| **heir == Some(place)).map(|(slot, _)| slot);
        let is =
            slots.iter_mut().zip(&identities_of_new).filter(|(_, it)| *it == identity).map(|(slot, _)| slot);
        hand_on(was.collect(), is.collect());
    }
    slots
}

/// Hands one effect's handle, textures and state from its old slots to its new ones. Each list has one slot, except
/// while a blend moves the effect to another place in the order. It is then there twice: once leaving, and once staying.
fn hand_on<'a>(mut was: Vec<&'a mut Slot>, mut is: Vec<&'a mut Slot>) {
    // As such a move starts or ends, the state goes with the copy that shows. In between, each copy keeps its own.
    if was.len() != is.len() {
        for copies in [&mut was, &mut is] {
            copies.sort_by(|a, b| b.effect.weight.total_cmp(&a.effect.weight));
        }
    }
    for (old, new) in was.iter_mut().zip(&mut is) {
        new.take_states_of(old);
    }
    // The handle goes with the copy that stays, and both have its textures.
    for copies in [&mut was, &mut is] {
        copies.sort_by_key(|slot| slot.effect.is_leaving());
    }
    for (old, new) in was.iter().zip(&mut is) {
        new.id = old.id;
    }
    if let Some(old) = was.first() {
        is.iter_mut().for_each(|new| new.textures.clone_from(&old.textures));
    }
}
