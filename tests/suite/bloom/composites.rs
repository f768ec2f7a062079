//! The composites other than plain adding: conserving past a strength of 1, and screening.

use common::measure::{error, light, minus};
use common::scenes::Scene;
use common::{Picture, srgb_encode};
use glam::{Vec3, Vec4};
use wgpu_bloom::*;

use crate::support::*;

#[test]
fn a_strong_conserving_glow_never_turns_its_lamp_black() {
    let scene = light([160, 90], [78, 42], [4, 4], Vec3::ONE);
    let mut rig = Rig::new();
    for (strength, threshold, tint) in [(1.5, 0.0, 1.0), (5.0, 0.0, 1.0), (5.0, 0.1, 1.0), (0.5, 0.0, 4.0)] {
        let bloom = Bloom { strength, threshold, tint: [tint; 3], reference_height: None, ..Bloom::NATURAL };
        for way in WAYS {
            let output = rig.run_by(way, bloom, &scene);
            let (x, y, _) = output.enumerate().max_by(|a, b| a.2.y.total_cmp(&b.2.y)).unwrap();
            assert_eq!(scene[[x, y]], Vec4::ONE, "the brightest pixel is not the lamp's: {way:?} {bloom:?}");
            assert!(output.pixels.iter().all(|pixel| pixel.min_element() >= 0.0), "{way:?} {bloom:?}");
        }
    }
}

#[test]
fn screen_follows_its_formula() {
    let gpu = gpu();
    let mut rigs = Rig::both(&gpu, HALF, HALF);
    // On the meadow, a weaker glow would be lost in the output's own rounding.
    let neon = Bloom { radius: 6.0, strength: 6.0, reference_height: None, ..Bloom::NEON };
    for scene in [Scene::Vectors, Scene::Racer, Scene::Meadow] {
        let picture = gpu.download(&scene.still(&gpu, [321, 181])).unwrap();
        for (bloom, bound) in [
            (neon, 0.035),
            (Bloom { radius: 12.0, tint: [1.0, 0.3, 2.0], knee: 0.3, ..neon }, 0.035),
            (Bloom { kernel: Kernel::Gaussian, strength: 40.0, ..neon }, 0.02),
            (Bloom { kernel: Kernel::RingOnePass, ..neon }, 0.02),
        ] {
            let exact = reference::glow(&bloom, &picture);
            for (rig, way) in [0, 1].into_iter().flat_map(|rig| WAYS.map(|way| (rig, way))) {
                let glow = minus(&rigs[rig].run_by(way, bloom, &picture), &picture);
                near!(error(&glow, &exact), 0, bound, "{scene:?} {way:?} {bloom:?}");
            }
        }
    }
}

#[test]
fn a_wide_screened_glow_never_rises_with_distance_from_the_moon() {
    let gpu = gpu();
    let harbour = gpu.download(&Scene::Harbour.still(&gpu, [480, 270])).unwrap();
    let (mut rig, [moon_x, moon_y]) = (Rig::new(), [386, 52]);
    assert!(harbour[[moon_x, moon_y]].y > 10.0);
    for radius in [60.0, 100.0, 150.0, 200.0] {
        let glow = rig.glow(Bloom { radius, ..Bloom::NEON }, &harbour);
        let room = |x| 1.0 - harbour[[x, moon_y]].truncate().max_element();
        // To the right of the moon there is only sky, and a few stars.
        let sky = (moon_x..480).filter(|x| room(*x) > 0.5);
        let row: Vec<_> = sky.map(|x| codes(glow[[x, moon_y]] / room(x)).y).collect();
        assert!(row.windows(8).all(|it| it[7] <= it[0] + 0.5), "{row:?} at {radius}");
    }
}

/// In 8-bit codes, which are not limited to 255.
fn codes(pixel: Vec4) -> Vec3 {
    255.0 * pixel.truncate().map(srgb_encode)
}

fn arcade(post: &mut PostChain, gpu: &common::Gpu, scene: &Picture) -> Picture {
    post.set_look(&Look::arcade());
    through(gpu, post, scene, [HALF; 2], scene.size())
}

#[test]
fn arcade_glows_far_on_a_dark_ground() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    for height in [240, 720] {
        let (middle, diameter) = (height / 2, height / 20);
        let from_middle = |at: u32| at as f32 + 0.5 - middle as f32;
        let is_in_disc = |x, y| from_middle(x).hypot(from_middle(y)) < diameter as f32 / 2.0;
        let disc = Picture::from_fn([height; 2], |x, y| grey(f32::from(is_in_disc(x, y))));
        let code = codes(arcade(&mut post, &gpu, &disc)[[middle + diameter, middle]]).y;
        assert!(code >= 30.0, "code {code} at a height of {height}");
    }
}

#[test]
fn arcade_leaves_a_bright_frame_as_it_was() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    let mut rng = fastrand::Rng::with_seed(4);
    for step in 0..=30 {
        let hue = Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let color = (hue / hue.max_element() * (0.25 + step as f32 / 40.0)).extend(1.0);
        let shown = arcade(&mut post, &gpu, &Picture::flat([32, 18], color))[[9, 9]];
        near!((codes(shown) - codes(color)).abs().max_element(), 0, 6.0, "{color}");
    }

    let meadow = gpu.download(&Scene::Meadow.still(&gpu, [640, 360])).unwrap();
    let shown = arcade(&mut post, &gpu, &meadow);
    for (x, y, before) in meadow.enumerate() {
        let after = shown[[x, y]];
        assert!(after.max_element() <= 1.0, "{after} at ({x}, {y})");
        // The gem in the cave, on the right, is meant to light up the dark round it.
        let rise = (codes(after) - codes(before)).max_element();
        assert!(rise <= 30.0 || x > 500, "{rise} codes at ({x}, {y})");
    }
}
