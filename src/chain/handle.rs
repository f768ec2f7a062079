//! Names for the effects in a chain.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::effect::Effect;

/// Names an effect of any type. It is never reused, so once the effect is removed it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId {
    number: usize,
    kind: &'static str,
}

/// Names an effect of type `E`. It converts to an [`EffectId`].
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

// A derive would ask each of these traits of `E` too, though a handle holds no `E`.

impl<E> Copy for Handle<E> {}

impl<E> Clone for Handle<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Eq for Handle<E> {}

impl<E> PartialEq for Handle<E> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<E> Hash for Handle<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<E> fmt::Debug for Handle<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Handle").field(&self.0).finish()
    }
}
