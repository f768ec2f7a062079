//! The villa through a lens that focuses and a shutter, and the vector game with trails.

use anyhow::Result;
use common::Picture;
use common::scenes::{DEPTH_FORMAT, FORMAT, Painter, Scene, Viewpoint};
use glam::{Vec3, vec2, vec3};
use wgpu_bloom::wgpu::TextureView;
use wgpu_bloom::*;

use crate::studio::{HALF_HD, HD, Studio};

const FRAME_SECONDS: f32 = 1.0 / 60.0;
/// A full-frame camera's picture is this high, in millimetres.
const SENSOR_HEIGHT: f32 = 24.0;

pub fn run(studio: &Studio) -> Result<()> {
    let mut villa = Painter::new(&studio.gpu.device, Scene::Villa);
    lantern(studio, &mut villa)?;
    running(studio, &mut villa)?;
    trails(studio)
}

/// Draws the villa, and gives a chain its depth and camera.
fn draw(studio: &Studio, villa: &mut Painter, viewpoint: Viewpoint, post: &mut PostChain) -> TextureView {
    let [scene, depth] = [FORMAT, DEPTH_FORMAT].map(|format| studio.gpu.target(HD, format));
    villa.viewpoint = Some(viewpoint);
    studio.gpu.submit(|encoder| villa.draw_with_depth(encoder, [&scene, &depth], 0.0));
    post.set_depth(Some(Layer::new(&depth, DEPTH_FORMAT)));
    post.set_camera(viewpoint.view(), viewpoint.projection());
    scene
}

fn lantern(studio: &Studio, villa: &mut Painter) -> Result<()> {
    // As in `villa/plan.wgsl`.
    const LANTERN: Vec3 = vec3(2.4, 2.85, 6.3);
    const MILLIMETRES: f32 = 55.0;
    let (eye, focal_length) = (vec3(2.3, 2.6, 4.05), MILLIMETRES / SENSOR_HEIGHT);
    let to_lantern = LANTERN - eye;
    let shift = to_lantern.truncate() * focal_length / to_lantern.z - vec2(-0.38, 0.07);

    let mut post = studio.with_look(&Look::cinema());
    post.insert(0, DepthOfField { blades: 7, ..DepthOfField::lens(1.4, MILLIMETRES, to_lantern.z) });
    let scene = draw(studio, villa, Viewpoint { eye, focal_length, shift }, &mut post);
    studio.save("depth-of-field", &studio.shoot(post, &scene, HD, "")?)
}

fn running(studio: &Studio, villa: &mut Painter) -> Result<()> {
    let now = Viewpoint::walking(7.2);
    let mut post = studio.with_look(&Look::cinema());
    post.insert(0, MotionBlur::default());
    let mut shown = Picture::flat(HD, Default::default());
    for viewpoint in [now.a_frame_earlier(), now] {
        post.advance(FRAME_SECONDS);
        let scene = draw(studio, villa, viewpoint, &mut post);
        shown = studio.shoot(&mut post, &scene, HD, "")?;
    }
    studio.save("motion-blur", &shown)
}

fn trails(studio: &Studio) -> Result<()> {
    let (painter, scene) =
        (Painter::new(&studio.gpu.device, Scene::Vectors), studio.gpu.target(HALF_HD, FORMAT));
    let cells = [(Look::arcade(), "arcade"), (Look::vector(), "vector")].map(|(look, caption)| {
        let mut post = studio.with_look(&look);
        let mut frame = |index: u16| {
            post.advance(FRAME_SECONDS);
            studio.gpu.submit(|encoder| painter.draw(encoder, &scene, f32::from(index) * FRAME_SECONDS));
            studio.shoot(&mut post, &scene, HALF_HD, caption)
        };
        (0..30).try_for_each(|index| frame(index).map(drop))?;
        frame(30)
    });
    studio.sheet("trails", 2, cells)
}
