//! Counts what a frame costs on a Steam Deck, with no GPU present.
//!
//! 1. [`ours`] draws a frame through the library's public API, and [`trace`] finds its draws.
//! 2. [`radv`] compiles each draw's shader with the Deck's own driver.
//! 3. [`wave`] runs that assembly on tiles of pixels, so each branch and loop counts as often as it runs.
//! 4. [`count`] takes the mean over an even sample of the draw's tiles.
//! 5. [`model`] turns cycles, reads and bytes into a time, and [`rows`] holds the budgets.
//!
//! A shader gets the frame's real uniforms, the real sizes of its textures, and the scene's real pixels.
//! No pass's result is kept: what an earlier pass drew reads as one value, and an exposure as a gain of 1.
//! So a branch on the scene is counted truly, and a branch on a glow as if that glow were everywhere.
//! Vertex shaders, blending, and the idle lanes of a tile at a target's edge are not counted.

#[cfg(feature = "bevy")]
pub mod bevy;
pub mod count;
pub mod depth;
pub mod draw;
pub mod model;
pub mod ours;
pub mod radv;
pub mod report;
pub mod rows;
pub mod scene;
pub mod spirv;
pub mod start_up;
pub mod trace;
pub mod wave;
