//! The villa through a lens that focuses and a shutter, lamps out of focus, and the vector game with trails.

use std::f32::consts::PI;

use anyhow::Result;
use common::Picture;
use common::scenes::{DEPTH_FORMAT, FORMAT, Painter, Scene, Viewpoint};
use glam::camera::rh;
use glam::{Mat4, UVec2, Vec3, Vec4, vec2, vec3};
use wgpu_bloom::wgpu::{TextureFormat, TextureView};
use wgpu_bloom::*;

use crate::studio::{HALF_HD, HD, Studio};

const FRAME_SECONDS: f32 = 1.0 / 60.0;
/// A full-frame camera's picture is this high, in millimetres.
const SENSOR_HEIGHT: f32 = 24.0;

pub fn run(studio: &Studio) -> Result<()> {
    let mut villa = Painter::new(&studio.gpu.device, Scene::Villa);
    lantern(studio, &mut villa)?;
    bokeh(studio)?;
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

/// One view through one lens, focused on a lantern and then past it.
fn lantern(studio: &Studio, villa: &mut Painter) -> Result<()> {
    // As in `villa/plan.wgsl`.
    const LANTERN: Vec3 = vec3(2.4, 2.85, 6.3);
    const MILLIMETRES: f32 = 55.0;
    const TO_CYPRESSES: f32 = 30.0;
    let (eye, focal_length) = (vec3(2.3, 2.6, 4.05), MILLIMETRES / SENSOR_HEIGHT);
    let to_lantern = LANTERN - eye;
    let shift = to_lantern.truncate() * focal_length / to_lantern.z - vec2(-0.38, 0.07);

    let mut lens = DepthOfField { blades: 7, ..DepthOfField::lens(1.4, MILLIMETRES, to_lantern.z) };
    for (name, distance) in [("depth-of-field", to_lantern.z), ("near-blur", TO_CYPRESSES)] {
        lens.refocus(distance);
        let mut post = studio.with_look(&Look::cinema());
        post.place(lens);
        let scene = draw(studio, villa, Viewpoint { eye, focal_length, shift }, &mut post);
        studio.save(name, &studio.shoot(post, &scene, HD, "")?)?;
    }
    Ok(())
}

/// Strings of small lamps that run from before the focus to far behind it, through a round aperture and one of six blades.
fn bokeh(studio: &Studio) -> Result<()> {
    const NEAR_PLANE: f32 = 0.1;
    const STRIP: [u32; 2] = [HD[0], HD[1] / 2];
    const LAMPS: u16 = 14;
    const COLORS: [Vec3; 3] = [vec3(1.0, 0.55, 0.2), vec3(1.0, 0.25, 0.15), vec3(0.25, 0.55, 1.0)];
    let size = UVec2::from(STRIP).as_vec2();
    let mut scene =
        Picture::from_fn(STRIP, |_, y| (vec3(0.002, 0.004, 0.012) * (1.0 + y as f32 / 120.0)).extend(1.0));
    let mut depth = Picture::flat(STRIP, Vec4::ZERO);
    for (string, height) in [0.17, 0.5].into_iter().enumerate() {
        for lamp in 0..LAMPS {
            let along = (f32::from(lamp) + 0.3 * string as f32 + 0.5) / (f32::from(LAMPS) + 1.0);
            let sag = 0.2 * (PI * (1.7 * along + 0.2 * string as f32)).sin().abs();
            let corner = (size * vec2(along, height + sag)).as_uvec2();
            for pixel in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|offset| (corner + offset).into())
            {
                scene[pixel] = (200.0 * COLORS[(usize::from(lamp) + string) % COLORS.len()]).extend(1.0);
                // Depth is reversed. Nearness falls evenly along a string, as it does in perspective.
                depth[pixel] = Vec4::splat(NEAR_PLANE * (1.0 - along));
            }
        }
    }
    let [scene, depth] = [(scene, FORMAT), (depth, TextureFormat::Rgba32Float)]
        .map(|(it, format)| studio.gpu.upload(&it, format));
    let projection = rh::proj::directx::perspective_infinite_reverse(1.0, size.x / size.y, NEAR_PLANE);

    let cells = [(0, "a disc"), (6, "six blades")].map(|(blades, caption)| {
        let lens = DepthOfField {
            focus: 1.3,
            blur: 52.0,
            reference_height: None,
            blades,
            ..DepthOfField::default()
        };
        let mut post = studio.with_look(&Look::default().with(lens).with(ToneMap::default()));
        post.set_depth(Some(Layer::new(&depth, TextureFormat::Rgba32Float)));
        post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection.to_cols_array_2d());
        studio.shoot(post, &scene, STRIP, caption)
    });
    studio.sheet("bokeh", 1, cells)
}

/// The camera moves four times as far in a frame as the benchmarks' does, so that the blur shows at the manual's size.
fn running(studio: &Studio, villa: &mut Painter) -> Result<()> {
    let now = Viewpoint::walking(5.6);
    let earlier = Viewpoint { eye: now.eye.lerp(now.a_frame_earlier().eye, 4.0), ..now };
    let cells = [0.0, 0.5].map(|shutter| {
        let mut post =
            studio.with_look(&Look::cinema().placing(MotionBlur { shutter, ..MotionBlur::default() }));
        let mut frame = |viewpoint| {
            post.advance(FRAME_SECONDS);
            let scene = draw(studio, villa, viewpoint, &mut post);
            studio.shoot(&mut post, &scene, [960, 540], &format!("shutter {shutter}"))
        };
        frame(earlier)?;
        frame(now)
    });
    studio.sheet("motion-blur", 2, cells)
}

fn trails(studio: &Studio) -> Result<()> {
    let (painter, scene) =
        (Painter::new(&studio.gpu.device, Scene::Sparks), studio.gpu.target(HALF_HD, FORMAT));
    let cells = [(0.0, "no trails"), (0.2, "half life 0.2 s")].map(|(half_life, caption)| {
        let mut post = studio.with_look(&Look::arcade().placing(Trails { half_life }));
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
