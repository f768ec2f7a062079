//! The crate's promises, on a real adapter. `WGPU_BACKEND` picks the backend.

mod bad_input;
mod chain;
mod color;
mod continuity;
mod controls;
mod cost;
mod custom;
mod entry_points;
mod errors;
mod fitting;
mod fusing;
mod kernels;
mod lighting;
mod looks;
mod portability;
mod reference;
mod rig;
mod textures;
mod transparency;
