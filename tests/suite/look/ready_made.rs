//! The ready-made looks, on pictures that are hard for them and at any resolution.

use common::measure::light;
use common::scenes::Scene;
use common::{Gpu, Picture};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::*;

fn undithered(gpu: &Gpu, look: &Look) -> PostChain {
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    post.set_dither(false);
    post.set_look(look);
    post
}

fn codes(gpu: &Gpu, post: &mut PostChain, scene: &Picture) -> Picture {
    through(gpu, post, scene, [HALF, Rgba8Unorm], scene.size()).map(|pixel| (255.0 * pixel).round())
}

#[test]
fn cinema_shows_a_backlit_room_and_keeps_night_black_and_grass_whole() {
    let gpu = gpu();
    let mut post = undithered(&gpu, &Look::cinema());
    let mut lit_by = |ground: f32, size, lamp: f32| {
        let mut scene = Picture::flat([320, 180], grey(ground));
        scene.paste([100, 10], &Picture::flat(size, grey(lamp)));
        let shown = codes(&gpu, &mut post, &scene);
        [shown[[40, 150]].y, shown[[100 + size[0] / 2, 10 + size[1] / 2]].y]
    };
    let [room, window] = lit_by(0.02, [140, 90], 20.0);
    assert!(room >= 24.0 && window <= 245.0, "the room is code {room}, and its window {window}");
    let [night, candle] = lit_by(2e-4, [4, 8], 30.0);
    assert!(night <= 2.0 && candle >= 200.0, "the night is code {night}, and its candle {candle}");

    let grass = codes(&gpu, &mut post, &Picture::flat([32, 18], Vec4::new(0.12, 0.2, 0.02, 1.0)));
    let least_blue = grass.pixels.iter().map(|pixel| pixel.z).fold(f32::MAX, f32::min);
    assert!(least_blue >= 8.0, "code {least_blue}");
}

fn luma(codes: Vec4) -> f32 {
    codes.truncate().dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

#[test]
fn cinema_is_nearly_as_bright_as_natural_by_day_and_keeps_a_yellow_wall_whole() {
    let gpu = gpu();
    let mut chains = [Look::cinema(), Look::natural()].map(|look| undithered(&gpu, &look));
    let mut under_a_sky = |ground: Vec3, sky: f32| {
        let scene = Picture::from_fn([160, 90], |_, y| if y < 36 { grey(sky) } else { ground.extend(1.0) });
        chains.each_mut().map(|post| codes(&gpu, post, &scene)[[80, 66]])
    };
    for (ground, sky) in [(0.1, 1.0), (0.2, 3.0), (0.4, 8.0)] {
        let [cinema, natural] = under_a_sky(Vec3::splat(ground), sky).map(luma);
        assert!(cinema >= 0.82 * natural, "code {cinema} against {natural}, under a sky of {sky}");
    }
    let [wall, _] = under_a_sky(Vec3::new(0.5, 0.47, 0.02), 1.0);
    assert!(wall.z >= 8.0, "{wall}");
}

#[test]
fn cinemas_ghosts_are_see_through_however_bright_the_lamp() {
    let gpu = gpu();
    let mut without_flare = Look::cinema();
    without_flare.get_mut::<LensFlare>().unwrap().strength = 0.0;
    let mut chains = [Look::cinema(), without_flare].map(|look| undithered(&gpu, &look));
    for lamp in [500.0, 5000.0, 50_000.0] {
        let mut scene = Picture::flat([320, 180], grey(0.01));
        scene.paste([200, 40], &Picture::flat([20, 20], grey(lamp)));
        let [with, without] = chains.each_mut().map(|post| codes(&gpu, post, &scene));
        let added = largest_difference(&with, &without);
        assert!((2.0..=60.0).contains(&added), "{added} codes from a lamp of {lamp}");
    }
}

#[test]
fn vivid_blazes_round_a_hand_lit_emitter_and_leaves_the_rest_dark() {
    let gpu = gpu();
    let mut post = undithered(&gpu, &Look::vivid());
    let mut scene = Picture::flat([960, 540], grey(0.05));
    let ground = codes(&gpu, &mut post, &scene)[[0, 0]];
    scene.paste([420, 210], &Picture::flat([120, 120], Vec4::new(5.0, 2.2, 1.0, 1.0)));
    let shown = codes(&gpu, &mut post, &scene);
    // 16 pixels are 3% of the height.
    let [near, far] = [[540 + 16, 270], [40, 40]].map(|at| (shown[at] - ground).max_element());
    assert!(near >= 60.0 && far <= 3.0, "{near} codes beside it, and {far} in the corner");
}

#[test]
fn natural_keeps_the_shadows_beside_a_window_dark() {
    let gpu = gpu();
    let scene = light([320, 180], [100, 10], [140, 90], Vec3::splat(4.0));
    let shadow = codes(&gpu, &mut undithered(&gpu, &Look::natural()), &scene)[[170, 160]].y;
    assert!(shadow <= 8.0, "code {shadow}");
}

#[test]
fn a_look_is_the_same_at_any_resolution() {
    let gpu = gpu();
    for (look, scene) in [
        (Look::arcade(), Scene::Title),
        (Look::vivid(), Scene::Forge),
        (Look::natural(), Scene::Harbour),
        (Look::cinema(), Scene::Harbour),
    ] {
        let small = gpu.download(&scene.still(&gpu, [640, 360])).unwrap();
        let large = Picture::from_fn([1920, 1080], |x, y| small[[x / 3, y / 3]]);
        let mut post = undithered(&gpu, &look);
        let [small, large] =
            [(small, 8), (large, 24)].map(|(scene, by)| codes(&gpu, &mut post, &scene).shrunk(by));
        let differences = small.pixels.iter().zip(&large.pixels).map(|(a, b)| (a - b).abs().max_element());
        near!(
            differences.sum::<f32>() / small.pixels.len() as f32,
            0,
            1.0,
            "the mean, in codes, on {scene:?}"
        );
    }
}

#[test]
fn nothing_pops_as_the_window_grows_taller() {
    let gpu = gpu();
    let with_curve = |effect: AnyEffect| Look::default().with(effect).with(ToneMap::AGX);
    // Near these heights, a glow moves to a coarser level. Each is tried at the start and the end of its move.
    for (look, width, heights, lamp) in [
        (with_curve(Bloom::NATURAL.into()), 320, [948, 972], (1, 1000.0)),
        (with_curve(LensFlare::MODERN.into()), 770, [728, 764], (2, 20_000.0)),
        (with_curve(LensFlare::VINTAGE.into()), 770, [728, 764], (2, 20_000.0)),
        (with_curve(LensFlare::SCI_FI.into()), 770, [728, 764], (2, 20_000.0)),
        (Look::cinema(), 320, [999, 1024], (1, 10_000.0)),
        (Look::arcade(), 320, [493, 1020], (20, 1.0)),
    ] {
        let mut post = undithered(&gpu, &look);
        for at in heights {
            let (side, brightness) = lamp;
            let mut shown = |height| {
                let scene = light([width, height], [201, 122], [side; 2], Vec3::splat(brightness));
                codes(&gpu, &mut post, &scene).crop([0, 0], [width, at - 2])
            };
            let pictures: Vec<_> = (at - 2..at + 2).map(&mut shown).collect();
            let steps = [0, 1, 2].map(|step| largest_difference(&pictures[step], &pictures[step + 1]));
            assert!(steps[1] <= steps[0].max(steps[2]) + 2.0, "steps of {steps:?} at {at}: {look:?}");
        }
    }
}
