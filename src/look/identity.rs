//! The one rule for which effect of one look is which effect of another: its label, or else its type and its place
//! among the effects of that type. `set_look`, `blend`, `fade_to` and a file's `from` all go by it.

use std::any::TypeId;

use crate::effect::AnyEffect;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Identity<'a> {
    sort: Sort<'a>,
    /// How many effects of the same sort come before it.
    pub place: usize,
}

/// A handle is typed, so effects of two types are never the same one, whatever their labels.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sort<'a> {
    /// A label stands in for the name.
    Labeled(TypeId, &'a str),
    /// The name is what tells the types of custom effects apart.
    Unlabeled(TypeId, &'a str),
}

/// Each effect's identity, in order.
///
/// A blend has the effects of both its looks. Those that are leaving keep the places that they had, and are not
/// counted, so that every other effect already has the place that it will have at the end.
pub(crate) fn identities<'a>(effects: impl IntoIterator<Item = &'a AnyEffect>) -> Vec<Identity<'a>> {
    let (mut identities, mut counted) = (Vec::new(), Vec::new());
    for effect in effects {
        let sort = match &effect.label {
            Some(label) => Sort::Labeled(effect.rust_type(), label),
            None => Sort::Unlabeled(effect.rust_type(), effect.name()),
        };
        let place = effect.leaving_place.unwrap_or_else(|| {
            counted.push(sort);
            counted.iter().filter(|earlier| **earlier == sort).count() - 1
        });
        identities.push(Identity { sort, place });
    }
    identities
}
