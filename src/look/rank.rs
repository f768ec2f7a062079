//! Where an effect goes among others: by the order in which light meets them in a camera.

use crate::effect::AnyEffect;

/// A place in the camera's order, which holds in any look. Earlier ranks are the smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    First,
    /// Next to the built-in effects that have this place in a camera, or where those would be.
    Beside(usize, Side),
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Before,
    After,
}

impl Rank {
    /// Where a camera has this effect: after any others of its type. An effect that no camera has goes last.
    pub fn of(effect: &AnyEffect) -> Self {
        effect.place_in_camera().map_or(Self::Last, |place| Self::Beside(place, Side::After))
    }

    /// Just before any effect of this one's type. `None` if no camera has that type.
    pub fn before(effect: &AnyEffect) -> Option<Self> {
        effect.place_in_camera().map(|place| Self::Beside(place, Side::Before))
    }

    /// How many of these effects come before one of this rank.
    ///
    /// They need not be in a camera's order, so it takes the gap that leaves the least on the wrong side. Custom effects
    /// are right on either side. So is a type that comes again later, such as a pause screen's blur after the curve.
    pub fn gap_among(self, effects: &[&AnyEffect]) -> usize {
        let is_in_first_run_of_its_type = |index: usize| {
            let is_other = |earlier: &&&AnyEffect| earlier.kind() != effects[index].kind();
            !effects[..index].iter().skip_while(is_other).any(|earlier| is_other(&earlier))
        };
        // Each effect that counts: its place, whether it belongs before this rank, and how much that matters.
        let counted: Vec<_> = (effects.iter().enumerate())
            .filter(|(index, _)| is_in_first_run_of_its_type(*index))
            .filter_map(|(index, effect)| {
                Some((index, Self::before(effect)? < self, effect.worth_of_order()))
            })
            .collect();
        let wrongness = |gap: &usize| -> u32 {
            let on_wrong_side =
                counted.iter().filter(|(index, belongs_before, _)| *belongs_before != (index < gap));
            on_wrong_side.map(|(.., worth)| worth).sum()
        };
        let gaps = 0..=effects.len();
        let best = match self {
            Self::First => None,
            Self::Beside(_, Side::Before) => gaps.rev().min_by_key(wrongness),
            Self::Beside(_, Side::After) => gaps.min_by_key(wrongness),
            Self::Last => gaps.last(),
        };
        best.unwrap_or(0)
    }
}
