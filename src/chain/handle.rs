//! Names for the effects in a chain.

use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Names an effect of any type. It is never reused, so once the effect is removed it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(usize);

/// Names an effect of type `E`. It converts to an [`EffectId`].
pub struct Handle<E>(EffectId, PhantomData<fn() -> E>);

impl<E> Handle<E> {
    /// Unique among all chains, so that another chain's handle cannot find the wrong effect.
    pub(super) fn new() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self(EffectId(NEXT.fetch_add(1, Ordering::Relaxed)), PhantomData)
    }
}

impl<E> From<Handle<E>> for EffectId {
    fn from(handle: Handle<E>) -> Self {
        handle.0
    }
}

// Derived, these would ask the same of `E`.
impl<E> Clone for Handle<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Handle<E> {}

impl<E> PartialEq for Handle<E> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<E> Eq for Handle<E> {}

impl<E> fmt::Debug for Handle<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
