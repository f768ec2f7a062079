//! Threshold, composite, and the controls that artists use.

use common::Picture;
use common::measure::{self, error, light, minus, total};
use glam::{DVec2, Vec2, Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::*;

use crate::support::reference;
use crate::support::*;

#[test]
fn off_is_exactly_off() {
    for mut rig in Rig::both(&gpu(), HALF, HALF) {
        for (bloom, way) in every_bloom().flat_map(|bloom| WAYS.map(|way| (bloom, way))) {
            let signed =
                noise(ODD, 4.0, 1).map(|pixel| (pixel - 1.0).map(|c| half::f16::from_f32(c).to_f32()));
            assert!(
                rig.run_by(way, Bloom { strength: 0.0, ..bloom }, &signed) == signed,
                "{bloom:?} {way:?}"
            );
            let passes = either!(&rig.post, cost()).passes;
            assert!(passes.iter().all(|pass| pass.size == ODD), "strength 0 blurred: {passes:?}");

            let mut ordinary = noise(ODD, 1.0, 2);
            ordinary.paste([9, 9], &Picture::flat([20, 20], Vec4::ONE));
            assert!(
                rig.run_by(way, Bloom { threshold: 1.0, ..bloom }, &ordinary) == ordinary,
                "{bloom:?} {way:?}"
            );
            let dim = noise(ODD, 0.5, 3);
            assert!(rig.run_by(way, Bloom { threshold: 0.55, ..bloom }, &dim) == dim, "{bloom:?} {way:?}");
        }
    }
}

#[test]
fn the_defaults_on_a_flat_colour() {
    let mut rig = Rig::new();
    for (kernel, frame) in KERNELS.into_iter().flat_map(|k| [(k, ODD), (k, [64, 64])]) {
        for pixel in rig
            .run(Bloom { kernel, ..Bloom::default() }, &Picture::flat(frame, Vec4::new(0.8, 0.4, 0.2, 1.0)))
            .pixels
        {
            assert!(
                (pixel / Vec4::new(1.025, 0.5125, 0.25625, 1.0)).abs_diff_eq(Vec4::ONE, 0.005),
                "{kernel:?}: {pixel}"
            );
        }
    }
}

#[test]
fn saturated_colours_glow_by_brightest_channel_only() {
    let mut rig = Rig::new();
    for (color, threshold) in [(Vec3::Z, 0.55), (Vec3::new(100.0, 0.0, 100.0), 99.0)] {
        let scene = light([32, 32], [12, 12], [8, 8], color);
        for kernel in KERNELS {
            let bloom = Bloom { kernel, threshold, ..Bloom::default() };
            assert!(rig.run(bloom, &scene)[[10, 16]].z > 0.005, "{kernel:?}");
            for metric in [Metric::REC_709, Metric::DISPLAY_P3, Metric::REC_2020] {
                assert!(rig.run(Bloom { metric, ..bloom }, &scene) == scene, "{kernel:?} {metric:?}");
            }
        }
    }
}

#[test]
fn conserve_keeps_the_frames_light() {
    let mut rig = Rig::new();
    for (kernel, threshold) in SMOOTH.into_iter().flat_map(|k| [0.0, 0.55, 20.0].map(|t| (k, t))) {
        for radius in [1.0, 2.5, 12.0, 50.0] {
            let bloom = Bloom { threshold, composite: Composite::Conserve, ..plain(kernel, radius) };
            for (scene, bound) in
                [(photograph(ODD), 0.005), (photograph([200, 719]), 0.005), (dot(ODD, [70, 71], 500.0), 0.01)]
            {
                near!(total(&rig.run(bloom, &scene)) / total(&scene), 1, bound, "{bloom:?}");
            }
            let flat = Picture::flat(ODD, grey(30.0));
            near!(largest_difference(&rig.run(bloom, &flat), &flat) / 30.0, 0, 0.005, "{bloom:?}");
        }
    }
}

#[test]
fn reference_height_gives_one_look_at_any_resolution() {
    let mut rig = Rig::new();
    for (kernel, radius) in SMOOTH.into_iter().flat_map(|k| [(k, 8.0), (k, 30.0)]) {
        let sizes = [360, 719, 1080, 2160].map(|height: u32| {
            let centre = Vec2::new((height / 4) as f32, (height / 2) as f32);
            let disc = |x, y| {
                (0.02 * height as f32 + 0.5 - centre.distance(Vec2::new(x as f32, y as f32) + 0.5))
                    .clamp(0.0, 1.0)
            };
            let scene = Picture::from_fn([height / 2, height], |x, y| grey(10.0 * disc(x, y)));
            let glow = rig.glow(Bloom { reference_height: Some(1080.0), ..plain(kernel, radius) }, &scene);
            measure::half_radius(&glow, centre.as_dvec2()) / f64::from(height)
        });
        near!(
            sizes.into_iter().fold(0.0, f64::max) / sizes.into_iter().fold(1.0, f64::min),
            1,
            0.03,
            "{kernel:?}: {sizes:?}"
        );
    }
}

#[test]
fn each_control_follows_its_formula() {
    let scene = photograph(ODD);
    let mut rigs = Rig::both(&gpu(), HALF, HALF);
    for (kernel, bound) in [(Kernel::Gaussian, 0.02), (Kernel::Glare, 0.035), (Kernel::RingOnePass, 0.02)] {
        let base = Bloom { threshold: 0.5, ..plain(kernel, 8.0) };
        for bloom in [
            Bloom { knee: 3.0, limit: Some(2.0), ..base },
            Bloom { knee: 400.0, ..base },
            Bloom { limit: Some(0.25), ..base },
            Bloom { tint: [1.0, 0.3, -0.5], strength: 3.0, ..base },
            Bloom { strength: -0.7, ..base },
            Bloom { falloff: [1.1, 1.5, 2.0], ..base },
            Bloom { falloff: [1.25, 2.5, 3.0], radius: 11.0, ..base },
            Bloom { metric: Metric::Luminance([0.1, 0.1, 0.8]), threshold: 1.0, ..base },
            Bloom { composite: Composite::Conserve, strength: 0.4, ..base },
            Bloom { composite: Composite::Conserve, strength: 2.5, ..base },
        ] {
            let exact = reference::glow(&bloom, &scene);
            for (rig, way) in [0, 1].into_iter().flat_map(|rig| WAYS.map(|way| (rig, way))) {
                near!(
                    error(&minus(&rigs[rig].run_by(way, bloom, &scene), &scene), &exact),
                    0,
                    bound,
                    "{way:?} {bloom:?}"
                );
            }
        }
    }
}

#[test]
fn lens_dirt_follows_its_formula() {
    let gpu = gpu();
    let scene = photograph(ODD);
    let codes = Picture::from_fn(ODD, |x, y| Vec4::new((x % 2) as f32, (y % 256) as f32 / 255.0, 0.2, 1.0));
    let reds: Vec<u8> = codes.pixels.iter().map(|pixel| (pixel.x * 255.0) as u8).collect();
    let colored =
        (gpu.upload(&codes, TextureFormat::Rgba8Unorm), codes.map(|pixel| pixel.map(common::srgb_decode)));
    let one_channel =
        (gpu.upload_bytes(ODD, TextureFormat::R8Unorm, &reds), codes.map(|pixel| Vec4::splat(pixel.x)));
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        for (kernel, (view, dirt)) in KERNELS.into_iter().zip([&colored, &one_channel].into_iter().cycle()) {
            let bloom = Bloom { dirt_amount: 3.0, tint: [1.0, 0.5, 2.0], ..plain(kernel, 8.0) };
            rig.post.set_layers(None, None);
            let clean = rig.glow(bloom, &scene);
            let exact = Picture::from_fn(ODD, |x, y| clean[[x, y]] * (1.0 + 3.0 * dirt[[x, y]]));
            rig.post.set_layers(None, Some(Layer::new(view, view.texture().format())));
            for way in WAYS {
                near!(
                    error(&minus(&rig.run_by(way, bloom, &scene), &scene), &exact),
                    0,
                    0.005,
                    "{kernel:?} {way:?}"
                );
            }
        }
    }
}

#[test]
fn only_the_selective_source_glows() {
    let gpu = gpu();
    let chosen = light([256, 64], [20, 28], [8, 8], Vec3::ONE);
    let mut scene = chosen.clone();
    scene.paste([228, 28], &Picture::flat([8, 8], Vec4::ONE));
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        for (bloom, way) in
            every_bloom().flat_map(|bloom| WAYS.map(|way| (Bloom { falloff: [3.0; 3], ..bloom }, way)))
        {
            rig.post.set_layers(None, None);
            let alone = rig.glow(bloom, &chosen);
            // The one-pass ring would filter encoded bytes.
            let bytes = if bloom.kernel == Kernel::RingOnePass {
                TextureFormat::Rgba8UnormSrgb
            } else {
                TextureFormat::Rgba8Unorm
            };
            for format in [HALF, bytes] {
                rig.post.set_layers(Some(Layer::new(&gpu.upload(&chosen, format), format)), None);
                let glow = minus(&rig.run_by(way, bloom, &scene), &scene);
                assert_eq!(glow[[230, 30]], Vec4::ZERO, "{way:?} {bloom:?}");
                near!(error(&glow, &alone), 0, 0.01, "{way:?} {format:?} {bloom:?}");
            }
        }
    }
}

#[test]
fn a_selective_source_of_another_size_glows_at_the_scenes_radius() {
    let mut rig = Rig::new();
    let source = rig.gpu.upload(&dot([64, 64], [32, 32], 100.0), HALF);
    rig.post.set_layers(Some(Layer::new(&source, HALF)), None);
    let glow = rig.glow(plain(Kernel::Gaussian, 12.0), &Picture::flat([128, 128], Vec4::W));
    assert!(measure::spread(&glow).abs_diff_eq(DVec2::splat(12.0), 0.3));
    assert!(measure::centroid(&glow).abs_diff_eq(DVec2::splat(65.0), 0.1));
}

#[test]
fn bright_part_is_the_formula() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..5000 {
        let mut number = || [0.0, rng.f32(), 20.0 * rng.f32()][rng.usize(..3)];
        let (color, limit) = (Vec3::new(number(), number() - 0.1, number()), number());
        let metric = if number() > 0.5 { Metric::Brightest } else { Metric::REC_2020 };
        let bloom = Bloom {
            threshold: number(),
            knee: number(),
            limit: (limit > 0.0).then_some(limit),
            metric,
            ..Bloom::default()
        };
        let right = reference::bright(&bloom, color).as_vec3();
        assert!(Vec3::from(bloom.bright_part(color)).abs_diff_eq(right, 1e-3), "{color} {bloom:?}");
    }
}

#[test]
fn conserve_takes_no_light_that_the_scene_lacks() {
    let mut rig = Rig::new();
    let source = rig.gpu.upload(&dot([32, 32], [9, 9], 500.0), HALF);
    rig.post.set_layers(Some(Layer::new(&source, HALF)), None);
    let output =
        rig.run(Bloom { reference_height: None, ..Bloom::NATURAL }, &Picture::flat([32, 32], grey(0.1)));
    assert!(output.pixels.iter().all(|pixel| pixel.x > 0.1));
}
