//! Where a scene lies on an output of another shape.

use glam::{UVec2, Vec2};

use crate::effect::built_in_choice;

built_in_choice! {
    /// Where the picture lies on an output of another shape. What it leaves free is black.
    pub enum Fit {
        /// It fills the output, whatever that does to its shape.
        #[default]
        Stretch = "stretch",
        /// As large as it can be while it keeps its shape.
        Contain = "contain",
        /// The largest whole multiple of its size. On an output too small for that, as `Contain`.
        Integer = "integer",
    }
}

/// The picture's rectangle on the output, in the output's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Placement {
    /// Its top left corner.
    pub origin: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
    scene: [u32; 2],
}

impl Fit {
    /// Where a scene of one size lies on an output of another.
    ///
    /// ```
    /// let placement = wgpu_bloom::Fit::Integer.place([320, 180], [1366, 768]);
    /// assert_eq!((placement.origin, placement.size), ([43, 24], [1280, 720]));
    /// assert_eq!(placement.to_scene([683.0, 384.0]), [160.0, 90.0]);
    /// ```
    pub fn place(self, scene: [u32; 2], output: [u32; 2]) -> Placement {
        let (from, to) = (UVec2::from(scene).max(UVec2::ONE), UVec2::from(output));
        let zoom = (to.as_dvec2() / from.as_dvec2()).min_element();
        let whole_zoom = (to / from).min_element();
        let size = match self {
            Self::Stretch => to,
            Self::Integer if whole_zoom > 0 => from * whole_zoom,
            _ => (from.as_dvec2() * zoom).round().as_uvec2().max(UVec2::ONE).min(to),
        };
        Placement { origin: ((to - size) / 2).into(), size: size.into(), scene }
    }
}

impl Placement {
    /// From a position on the output, such as the mouse's, to the scene's pixels.
    /// Over a bar, the result is outside the scene.
    pub fn to_scene(&self, position: [f32; 2]) -> [f32; 2] {
        let [origin, size, scene] = [self.origin, self.size, self.scene].map(|v| UVec2::from(v).as_vec2());
        ((Vec2::from(position) - origin) * scene / size.max(Vec2::ONE)).into()
    }
}
