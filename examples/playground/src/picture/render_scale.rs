//! How large a built-in scene is drawn.

use wgpu_bloom::effect::choice;

choice! {
    /// A share of the picture's size on screen, as a game draws at a share of its window's.
    pub enum RenderScale {
        /// The scene's own size, whatever the window's.
        #[default]
        Off = "off",
        Full = "100",
        TwoThirds = "67",
        Half = "50",
    }
}

impl RenderScale {
    pub const ALL: [Self; 4] = [Self::Off, Self::Full, Self::TwoThirds, Self::Half];

    pub fn of(self, picture: [u32; 2]) -> Option<[u32; 2]> {
        let sixths = match self {
            Self::Off => return None,
            Self::Full => 6,
            Self::TwoThirds => 4,
            Self::Half => 3,
        };
        Some(picture.map(|side| (side * sixths).div_ceil(6)))
    }
}
