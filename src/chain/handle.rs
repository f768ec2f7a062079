//! Names for the effects in a chain.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use derive_where::derive_where;

use crate::effect::Effect;

/// Names an effect of any type. It is never reused, so once the effect is removed it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId {
    number: usize,
    kind: &'static str,
}

/// Names an effect of type `E`. It converts to an [`EffectId`].
#[derive_where(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle<E>(EffectId, PhantomData<fn() -> E>);

impl EffectId {
    /// Unique among all chains, so that another chain's handle cannot find the wrong effect.
    pub(super) fn new(kind: &'static str) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self { number: NEXT.fetch_add(1, Ordering::Relaxed), kind }
    }

    /// The effect's type, in lower case with hyphens: `"bloom"`, `"tone-map"`, `"custom"`.
    pub fn kind(self) -> &'static str {
        self.kind
    }

    /// The effect's handle, if it is an `E`.
    pub fn handle<E: Effect>(self) -> Option<Handle<E>> {
        (self.kind == E::KIND).then(|| Handle::new(self))
    }
}

impl<E> Handle<E> {
    pub(super) fn new(id: EffectId) -> Self {
        Self(id, PhantomData)
    }
}

impl<E> From<Handle<E>> for EffectId {
    fn from(handle: Handle<E>) -> Self {
        handle.0
    }
}
