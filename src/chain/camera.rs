//! The host's camera, as the matrices that the prelude needs. They are worked out in doubles, since a
//! product of four matrices that nearly cancel would lose a slow motion to rounding.

use glam::{DMat4, DVec3, DVec4, Mat4};

/// From a UV and a depth to wgpu's normalised device coordinates.
const UV_TO_DEVICE: DMat4 = DMat4::from_cols(
    DVec4::new(2.0, 0.0, 0.0, 0.0),
    DVec4::new(0.0, -2.0, 0.0, 0.0),
    DVec4::Z,
    DVec4::new(-1.0, 1.0, 0.0, 1.0),
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Camera {
    view: DMat4,
    /// From view space to a UV and a depth.
    projection: DMat4,
}

impl Camera {
    pub fn new(view: [[f32; 4]; 4], projection: [[f32; 4]; 4]) -> Self {
        let [view, projection] =
            [view, projection].map(|columns| Mat4::from_cols_array_2d(&columns).as_dmat4());
        Self { view, projection: UV_TO_DEVICE.inverse() * projection }
    }

    /// A matrix with a NaN, or one that flattens the scene, tells no distance.
    pub fn is_usable(&self) -> bool {
        (self.projection * self.view).try_inverse().is_some_and(|inverse| inverse.is_finite())
    }

    /// Whether both draw a picture of one shape. If not, the window has been resized, which is no motion.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |camera: &Self| camera.projection.x_axis.x / camera.projection.y_axis.y;
        (shape(self) - shape(other)).abs() <= 1e-5 * shape(self).abs()
    }

    /// From a UV and a depth to view space, but with z growing away from the camera whichever way that looks.
    pub fn to_position(self) -> DMat4 {
        let to_view = self.projection.inverse();
        // The middle of the depth range is ahead of the camera. If it is at the camera, as in a 2D game's range of
        // -1 to 1, the camera is taken to look down -z.
        let looks_down_z = to_view.project_point3(DVec3::splat(0.5)).z <= 0.0;
        DMat4::from_scale(DVec3::new(1.0, 1.0, if looks_down_z { -1.0 } else { 1.0 })) * to_view
    }

    /// 1, or 0 if depth is reversed.
    pub fn far_depth(self) -> f32 {
        let distance = |depth| self.to_position().project_point3(DVec3::new(0.5, 0.5, depth)).z;
        f32::from(distance(0.75) > distance(0.25))
    }

    /// From a UV and a depth to the UV at which an `earlier` camera saw the same point.
    pub fn to_uv_of(self, earlier: Self) -> DMat4 {
        if self == earlier {
            return DMat4::IDENTITY;
        }
        earlier.projection * earlier.view * self.view.inverse() * self.projection.inverse()
    }
}
