//! Depth buffers and cameras for made-up scenes.

use common::{Gpu, Picture};
use glam::{Mat4, Vec4};
use wgpu_bloom::wgpu::TextureFormat::Rgba32Float;
use wgpu_bloom::{DepthOfField, Layer, PostChain};

use super::{HALF, through};

const NEAR_PLANE: f32 = 0.1;

/// Looks down -z with a right angle of view across. Its depth is reversed, and it has no far plane.
pub fn projection([width, height]: [u32; 2]) -> Mat4 {
    Mat4::from_cols(Vec4::X, Vec4::Y * width as f32 / height as f32, Vec4::NEG_W, NEAR_PLANE * Vec4::Z)
}

/// Gives a chain a still camera, and the depth of each pixel's distance.
pub fn set_distances(gpu: &Gpu, post: &mut PostChain, size: [u32; 2], distance: impl Fn(u32, u32) -> f32) {
    let depth = Picture::from_fn(size, |x, y| Vec4::splat(NEAR_PLANE / distance(x, y)));
    post.set_depth(Some(Layer::new(&gpu.upload(&depth, Rgba32Float), Rgba32Float)));
    post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection(size).to_cols_array_2d());
}

/// What the chain shows of a scene whose pixels are at these distances.
pub fn draw_at(
    gpu: &Gpu,
    post: &mut PostChain,
    scene: &Picture,
    distance: impl Fn(u32, u32) -> f32,
) -> Picture {
    set_distances(gpu, post, scene.size(), distance);
    through(gpu, post, scene, [HALF; 2], scene.size())
}

/// The focus of [`lens`].
pub const FOCUS: f32 = 4.0;

/// Its radius is `blur` of the scene's own pixels, both at infinity and at half of its focus.
pub fn lens(blur: f32) -> DepthOfField {
    DepthOfField { focus: FOCUS, blur, reference_height: None, ..DepthOfField::default() }
}

/// Gives the effects that need depth and motion something to do in any picture: a near block that moves
/// before a far ground.
pub fn give_depth_and_motion(gpu: &Gpu, post: &mut PostChain) {
    let is_near = |x, y| (1..3).contains(&x) && y == 1;
    set_distances(gpu, post, [5, 3], |x, y| if is_near(x, y) { 2.0 } else { 30.0 });
    let velocity = Picture::from_fn([5, 3], |x, y| Vec4::new(0.1, 0.05, 0.0, 0.0) * f32::from(is_near(x, y)));
    let velocity = Layer::new(&gpu.upload(&velocity, HALF), HALF);
    for id in post.ids().filter(|id| id.kind() == "motion-blur").collect::<Vec<_>>() {
        post.set_texture(id, "velocity", Some(velocity.clone())).unwrap();
    }
}
