//! A value that changes only with time.
//!
//! A *moment* lasts until the host next moves the clock on. Each render reads what the last moment left, and writes this
//! moment's value. So a render can be repeated, can fail or be dropped, and the next one still gives the same picture.

use crate::gpu::{Submission, Submissions};

/// Tells one moment from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moment(u64);

impl Moment {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// The values of the last two moments that were drawn.
#[derive(Clone, Debug)]
pub(crate) struct Moments<T> {
    older: Option<Written<T>>,
    newer: Option<Written<T>>,
}

#[derive(Clone, Debug)]
struct Written<T> {
    value: T,
    moment: Moment,
    by: Submissions,
}

impl<T> Default for Moments<T> {
    fn default() -> Self {
        Self { older: None, newer: None }
    }
}

impl<T> Moments<T> {
    /// What the last moment before this one left.
    pub fn before(&self, moment: Moment) -> Option<&T> {
        self.newest_first().find(|written| written.moment != moment).map(|written| &written.value)
    }

    /// What an earlier render of this moment wrote.
    pub fn during(&self, moment: Moment) -> Option<&T> {
        self.newest_first().find(|written| written.moment == moment).map(|written| &written.value)
    }

    /// Sets this moment's value. Only two values are kept, so one is forgotten. If `is_reusable` says so, `make` is given
    /// that one, to draw over its texture.
    pub fn write(
        &mut self,
        moment: Moment,
        by: &Submission,
        is_reusable: impl FnOnce(&T) -> bool,
        make: impl FnOnce(Option<T>) -> T,
    ) -> &T {
        let is_past = |newer: &mut Written<T>| newer.moment != moment && newer.by.any_counts();
        let forgotten = match self.newer.take_if(is_past) {
            Some(past) => self.older.replace(past),
            None => self.newer.take(),
        };
        let forgotten = forgotten.filter(|written| is_reusable(&written.value));
        let earlier = forgotten.as_ref().filter(|written| written.moment == moment);
        let by = earlier.map_or_else(|| Submissions::new(by), |earlier| earlier.by.clone().and(by));
        let value = make(forgotten.map(|written| written.value));
        &self.newer.insert(Written { value, moment, by }).value
    }

    fn newest_first(&self) -> impl Iterator<Item = &Written<T>> {
        self.newer.iter().chain(&self.older).filter(|written| written.by.any_counts())
    }
}
