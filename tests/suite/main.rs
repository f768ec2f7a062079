//! The crate's promises, on a real adapter. `WGPU_BACKEND` picks the backend.
//! A test's prefix is its row in `docs/accuracy.md`.

mod bad_input;
mod chain;
mod color;
mod controls;
mod cost;
mod custom;
mod entry_points;
mod errors;
mod kernels;
mod lighting;
mod looks;
mod reference;
mod rig;
