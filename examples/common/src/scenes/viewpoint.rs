//! Where the villa is seen from.

use std::f32::consts::PI;

use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};

/// How long the walk through the villa takes, from its dark room out into the low sun. It then walks back.
pub const WALK_SECONDS: f32 = 12.0;

/// As in `villa/depth.wgsl`. There is no far plane.
const NEAR_PLANE: f32 = 0.1;
const ASPECT_RATIO: f32 = 16.0 / 9.0;

/// A camera that looks along z, towards the sea. It aims by shifting its picture, so uprights stay upright.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// In metres.
    pub eye: Vec3,
    /// These two are in heights of the picture.
    pub focal_length: f32,
    pub shift: Vec2,
}

impl Viewpoint {
    /// Towards the sun, as in `villa/coast.wgsl`.
    pub const SUN: Vec3 = vec3(0.27, 0.14, 0.95263);

    /// In the dark room, facing the doorway, with the arcade and the sea beyond it.
    pub const IN_THE_ROOM: Self =
        Self { eye: vec3(-0.3, 1.45, -3.6), focal_length: 1.15, shift: vec2(0.0, 0.06) };

    /// Where it was a sixtieth of a second ago, if it is running forwards and to the right at 13 metres a second.
    pub fn a_frame_earlier(self) -> Self {
        Self { eye: self.eye - vec3(0.08, 0.0, 0.2), ..self }
    }

    /// So many seconds into the walk.
    pub fn walking(time: f32) -> Self {
        let way_gone = 0.5 - 0.5 * (PI * time / WALK_SECONDS).cos();
        let eye = vec3(-0.5, 1.45, -6.6).lerp(vec3(0.3, 1.45, 8.0), way_gone);
        Self { eye, ..Self::IN_THE_ROOM }
    }

    pub fn view(self) -> [[f32; 4]; 4] {
        Mat4::from_translation(-self.eye).to_cols_array_2d()
    }

    pub fn projection(self) -> [[f32; 4]; 4] {
        let to_device = vec2(2.0 / ASPECT_RATIO, 2.0);
        let (scale, shift) = (self.focal_length * to_device, -self.shift * to_device);
        let ahead = Vec4::new(shift.x, shift.y, 1.0, 1.0);
        Mat4::from_cols(scale.x * Vec4::X, scale.y * Vec4::Y, ahead, -NEAR_PLANE * Vec4::Z).to_cols_array_2d()
    }

    /// Where in the picture something far away in this direction is, as a UV.
    pub fn uv_of(self, direction: Vec3) -> [f32; 2] {
        let from_centre = direction.truncate() * self.focal_length / direction.z - self.shift;
        (0.5 + from_centre * vec2(1.0 / ASPECT_RATIO, -1.0)).into()
    }
}
