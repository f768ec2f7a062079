//! A look in a running game. The look's effects are replaced as a whole, and the game's pinned ones stay.

use super::slot::{Side, Slot};
use super::{EffectId, Handle, PostChain};
use crate::effect::{AnyEffect, Effect};
use crate::look::{Look, Transition, identities};

/// Looks.
impl PostChain {
    /// Makes the chain's effects those of a look, but for any that are [pinned](Self::pin), and ends any fade.
    /// It is cheap enough for every frame, and compiles nothing if the effects and their order are as before.
    ///
    /// An effect that is [the same as one](Look#which-effect-is-which) already in the chain keeps that one's
    /// handle, textures and state.
    pub fn set_look(&mut self, look: &Look) {
        self.transition = None;
        self.show(look);
    }

    /// [Blends](Look::blend) from the picture as it is to a look, as [`advance`](Self::advance) counts the seconds,
    /// and ends as [`set_look`](Self::set_look) does. Until then, each `advance` sets all but the pinned effects.
    ///
    /// Another fade may interrupt it with no jump. A call for the look that it has, or is fading to, does nothing.
    pub fn fade_to(&mut self, look: &Look, seconds: f32) {
        if seconds.is_nan() || seconds <= 0.0 {
            return self.set_look(look);
        }
        let is_on_its_way = match &self.transition {
            Some(transition) => transition.to == *look,
            None => self.look() == *look,
        };
        if !is_on_its_way {
            self.transition = Some(Transition::new(self.look(), look.clone(), seconds));
            self.advance_transition(0.0);
        }
    }

    /// The chain's effects as they are set now, without the pinned ones.
    pub fn look(&self) -> Look {
        let of_look = self.slots.iter().filter(|slot| !slot.is_pinned);
        Look { effects: of_look.map(|slot| slot.effect.clone()).collect() }
    }

    /// Makes an effect the game's own, such as a hit flash or the player's gamma. Looks then leave it alone.
    /// It runs before all of a look's effects if it was put there, and otherwise after them.
    pub fn pin(&mut self, effect: impl Into<EffectId>) {
        if let Some(index) = self.position(effect) {
            self.slots[index].is_pinned = true;
        }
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
        // Pinned effects that are before the look's first effect stay there, and the rest go after its last.
        // With no effect of a look to go by, each pinned effect stays on the side that it was last on.
        let first_of_look = self.slots.iter().position(|slot| !slot.is_pinned);
        let last_before = self.slots.iter().rposition(|slot| slot.side == Side::BeforeLook);
        let count_before = first_of_look.unwrap_or(last_before.map_or(0, |index| index + 1));
        for (index, slot) in self.slots.iter_mut().enumerate() {
            slot.side = if index < count_before { Side::BeforeLook } else { Side::AfterLook };
        }
        let (after, old): (Vec<_>, Vec<_>) =
            self.slots.drain(count_before..).partition(|slot| slot.is_pinned);
        self.slots.extend(take_over(old, &look.effects));
        self.slots.extend(after);
    }
}

/// A slot for each of the effects: the old slot of the same effect, or else a new one.
///
/// An effect that is moving to another place in the order is in a blend twice: once leaving, and once staying.
/// Each copy has a state of its own, both have the host's textures, and the one that stays has the handle.
fn take_over(old: Vec<Slot>, effects: &[AnyEffect]) -> Vec<Slot> {
    let old_identities = identities(old.iter().map(|slot| &slot.effect));
    let new_identities = identities(effects);
    let same_as = |new: usize| -> Vec<_> {
        (0..old.len()).filter(|index| old_identities[*index] == new_identities[new]).collect()
    };
    let with_handle: Vec<_> = (0..effects.len())
        .map(|new| {
            same_as(new).into_iter().map(|index| &old[index]).min_by_key(|slot| slot.effect.is_leaving())
        })
        .map(|slot| slot.map(|slot| (slot.id, slot.textures.clone())))
        .collect();

    // As a fade starts, the copy that shows has the weight that the effect had, and must go on with its state.
    let mut choosers: Vec<_> = (0..effects.len()).collect();
    choosers.sort_by_key(|new| (effects[*new].weight == 0.0, effects[*new].is_leaving()));
    let mut chosen: Vec<Option<usize>> = vec![None; effects.len()];
    for new in choosers {
        let differences = |index: &usize| {
            let (was, is) = (&old[*index].effect, &effects[new]);
            (was.weight != is.weight, was.is_leaving() != is.is_leaving())
        };
        let free = same_as(new).into_iter().filter(|index| !chosen.contains(&Some(*index)));
        chosen[new] = free.min_by_key(differences);
    }

    let mut old: Vec<_> = old.into_iter().map(Some).collect();
    let mut slots = Vec::new();
    for (effect, index) in effects.iter().zip(chosen) {
        slots.push(match index.and_then(|index| old[index].take()) {
            Some(slot) => slot.with_effect(effect.clone()),
            None => Slot::new(effect.clone()),
        });
    }
    for (new, with_handle) in with_handle.into_iter().enumerate() {
        let Some((id, textures)) = with_handle else { continue };
        slots[new].textures = textures;
        if !effects[new].is_leaving() {
            let own_id = std::mem::replace(&mut slots[new].id, id);
            let other_copy =
                slots.iter_mut().enumerate().find(|(index, slot)| *index != new && slot.id == id);
            other_copy.into_iter().for_each(|(_, slot)| slot.id = own_id);
        }
    }
    slots
}
