//! Bevy, as both this benchmark and `benches/deck` run it.

pub mod peer;
