//! How a scene is enlarged for an output of another size.

use glam::Vec2;

use super::built_in_choice;

built_in_choice! {
    /// How a scene is enlarged to fit the output. Shrinking always averages every pixel.
    pub enum Scaling {
        /// Blend the four nearest pixels: smooth, for a render scale.
        #[default]
        Linear = "linear",
        /// Take the nearest pixel: hard blocks, which are uneven unless the zoom is whole.
        Nearest = "nearest",
        /// Crisp and even blocks at any zoom, for pixel art. Only a pixel that an edge crosses is blended.
        Sharp = "sharp",
        /// For a render scale: crisper than `Linear`, and it cannot ring. Where a warp or a `Crt` does the
        /// scaling, or if either axis shrinks, it is `Linear`.
        Lanczos = "lanczos",
    }
}

impl Scaling {
    /// Every scaling but Lanczos's averages a box round the position that it reads. The box's side is `x` pixels of
    /// the scene plus `y` pixels of the output.
    pub(crate) fn box_size(self) -> Vec2 {
        match self {
            Self::Linear | Self::Lanczos => Vec2::new(1.0, 0.0),
            Self::Nearest => Vec2::ZERO,
            Self::Sharp => Vec2::new(0.0, 1.0),
        }
    }
}
