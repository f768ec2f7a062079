//! The game's own effects, and their places among those of any look. Each has a [`Rank`] in the camera's order.

use super::slot::{End, Slot};
use super::{EffectId, Handle, PostChain};
use crate::effect::Effect;
use crate::look::Rank;

/// Placing and pinning.
impl PostChain {
    /// Adds an effect where a camera has it, after any others of its type: `AntiAlias` after the curve and before
    /// `Grain`, for one. An effect of your own goes last.
    pub fn place<E: Effect>(&mut self, effect: E) -> Handle<E> {
        let slot = Slot::new(effect.into());
        let (id, rank) = (slot.id, Rank::of(&slot.effect));
        self.rank_pinned();
        self.put_by_rank(Slot { rank: Some(rank), ..slot });
        Handle::new(id)
    }

    /// Makes an effect the game's own, such as a hit flash or the player's gamma. Looks then leave it alone.
    ///
    /// It keeps its rank in the camera's order through every look. That is its type's if it was [placed](Self::place),
    /// and otherwise that of the effect that it was put before. One that was put first or last stays there.
    pub fn pin(&mut self, effect: impl Into<EffectId>) {
        if let Some(slot) = self.slot_mut(effect) {
            slot.is_pinned = true;
        }
    }

    /// Makes a pinned effect part of the present look, so the next look or step of a fade replaces it.
    pub fn unpin(&mut self, effect: impl Into<EffectId>) {
        if let Some(slot) = self.slot_mut(effect) {
            slot.is_pinned = false;
        }
    }

    /// Gives a rank to each pinned effect that has none yet, by the effects that are round it now.
    pub(super) fn rank_pinned(&mut self) {
        let is_first = |slot: &&Slot| slot.is_pinned && slot.rank.is_none_or(|rank| rank == Rank::First);
        let mut count_first = self.slots.iter().take_while(is_first).count();
        // With no effect of a look to be in front of, an effect is first only if it was put there.
        if self.slots.iter().all(|slot| slot.is_pinned) {
            let leading = &self.slots[..count_first];
            count_first = leading.iter().rposition(Slot::is_at_front).map_or(0, |index| index + 1);
        }
        let (mut rank_of_next, mut next_custom, mut is_after_look) = (Rank::Last, None, true);
        for (index, slot) in self.slots.iter_mut().enumerate().rev() {
            if !slot.is_pinned {
                let rank = Rank::before(&slot.effect);
                next_custom = rank.is_none().then(|| slot.effect.name().to_owned());
                (rank_of_next, is_after_look) = (rank.unwrap_or(rank_of_next), false);
                continue;
            }
            if slot.rank.is_none() {
                (slot.rank, slot.before_custom) = match slot.put_at {
                    _ if index < count_first => (Some(Rank::First), None),
                    End::Back if is_after_look => (Some(Rank::Last), None),
                    _ => (Some(rank_of_next), next_custom.clone()),
                };
            }
            rank_of_next = slot.rank.unwrap_or(rank_of_next);
        }
    }

    /// Puts a slot among the look's effects by its rank, and after any pinned ones there whose ranks are no later.
    pub(super) fn put_by_rank(&mut self, slot: Slot) {
        let rank = slot.rank.unwrap_or(Rank::Last);
        let of_look = self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_pinned);
        let (indices, effects): (Vec<_>, Vec<_>) = of_look.map(|(index, slot)| (index, &slot.effect)).unzip();
        let custom = effects.iter().position(|effect| Some(effect.name()) == slot.before_custom.as_deref());
        let gap_start =
            indices[..custom.unwrap_or_else(|| rank.gap_among(&effects))].last().map_or(0, |index| index + 1);
        let is_pinned_before = |other: &&Slot| other.is_pinned && other.rank <= Some(rank);
        let pinned_before = self.slots[gap_start..].iter().take_while(is_pinned_before).count();
        self.slots.insert(gap_start + pinned_before, slot);
    }
}
