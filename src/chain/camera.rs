//! The host's camera, as the matrices that the prelude needs. They are worked out in doubles, since a
//! product of four matrices that nearly cancel would lose a slow motion to rounding.

use glam::{DMat4, DVec2, DVec3, DVec4, Mat4, Vec4Swizzles};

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

    /// The same camera, had it drawn a picture of the shape that `later` draws. A change of shape is a resize, which is
    /// no motion. Any zoom stays: it is the change that the picture's width and height have in common.
    pub fn with_shape_of(self, later: Self) -> Self {
        let scale = |camera: Self| {
            let DMat4 { x_axis, y_axis, .. } = camera.projection;
            DVec2::new(x_axis.xy().length(), y_axis.xy().length())
        };
        let change = scale(self) / scale(later);
        if (change.x - change.y).abs() <= 1e-5 * change.x {
            return self;
        }
        let zoom = 1f64.max(change.min_element()).min(change.max_element());
        if zoom == 1.0 {
            return Self { projection: later.projection, ..self };
        }
        let about_centre =
            UV_TO_DEVICE.inverse() * DMat4::from_scale(DVec3::new(zoom, zoom, 1.0)) * UV_TO_DEVICE;
        Self { projection: about_centre * later.projection, ..self }
    }

    /// From a UV and a depth to view space, but with z growing away from the camera whichever way that looks.
    pub fn to_position(self) -> DMat4 {
        DMat4::from_scale(DVec3::new(1.0, 1.0, self.ahead())) * self.projection.inverse()
    }

    /// The sign of z ahead of the camera, in view space.
    fn ahead(self) -> f64 {
        // In perspective, w grows with the distance. No depth would tell as much, since part of the range may be unused.
        if self.projection.z_axis.w != 0.0 {
            return self.projection.z_axis.w.signum();
        }
        // The middle of an orthographic range is ahead of the camera. If it is at the camera, as in a 2D game's range
        // of -1 to 1, the camera is taken to look down -z.
        if self.projection.inverse().project_point3(DVec3::splat(0.5)).z <= 0.0 { -1.0 } else { 1.0 }
    }

    /// 1, or 0 if depth is reversed.
    pub fn far_depth(self) -> f32 {
        let DMat4 { z_axis, w_axis, .. } = self.projection;
        // Along the axis, depth is a ratio of two linear functions of z. This has the sign of that ratio's slope.
        let slope = z_axis.z * w_axis.w - w_axis.z * z_axis.w;
        f32::from(slope * self.ahead() > 0.0)
    }

    /// From a UV and a depth to the UV at which an `earlier` camera saw the same point.
    pub fn to_uv_of(self, earlier: Self) -> DMat4 {
        if self == earlier {
            return DMat4::IDENTITY;
        }
        earlier.projection * earlier.view * self.view.inverse() * self.projection.inverse()
    }

    /// The same for the sky. It lies on the far plane only for want of anywhere further, so only a turn moves it.
    /// Without perspective, distance makes no difference, and the sky moves as all else does.
    pub fn sky_to_uv_of(self, earlier: Self) -> DMat4 {
        let has_perspective = self.projection.row(3).xyz() != DVec3::ZERO;
        if self == earlier || !has_perspective {
            return self.to_uv_of(earlier);
        }
        let to_view = self.projection.inverse();
        // Every pixel's ray starts at the eye, which a projection may have moved from the origin.
        let eye = to_view.z_axis.xyz() / to_view.z_axis.w;
        let to_direction = DMat4 { w_axis: -eye.extend(0.0), ..DMat4::IDENTITY };
        earlier.projection * earlier.view * self.view.inverse() * to_direction * to_view
    }
}
