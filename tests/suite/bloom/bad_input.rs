//! Bad pixels, parameters and sizes.

use common::{Picture, measure};
use glam::{Vec2, Vec4};
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::*;

use crate::support::*;

fn is_finite(picture: &Picture) -> bool {
    picture.pixels.iter().all(|pixel| pixel.is_finite())
}

#[test]
fn a_bad_pixel_stays_one_pixel() {
    let clean = Picture::flat([65, 49], grey(0.7));
    let at = [31, 22];
    for mut rig in Rig::both(&gpu(), HALF, HALF) {
        for (bloom, way) in every_bloom().flat_map(|bloom| WAYS.map(|way| (bloom, way))) {
            let right = rig.run_by(way, bloom, &clean);
            for bad in [f32::NAN, -f32::NAN, f32::NEG_INFINITY, -1000.0] {
                for pixel in [Vec4::splat(bad), grey(0.7).with_y(bad)] {
                    let mut scene = clean.clone();
                    scene[at] = pixel;
                    let mut output = rig.run_by(way, bloom, &scene);
                    if way == Way::InPlace {
                        output[at] = right[at];
                    }
                    assert!(is_finite(&output), "{pixel} {way:?} {bloom:?}");
                    for (x, y, pixel) in output.enumerate() {
                        let is_far =
                            Vec2::new(x as f32 - 31.0, y as f32 - 22.0).length() > 3.0 * bloom.radius + 4.0;
                        let change = (pixel / right[[x, y]] - 1.0).truncate();
                        // Nearby pixels lose only the glow that the bad one would have given.
                        let least = if is_far { -0.01 } else { -0.05 };
                        assert!(
                            change.max_element() < 0.01 && ([x, y] == at || change.min_element() > least),
                            "{bad} {way:?} {bloom:?}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn huge_light_stays_finite() {
    for mut rig in Rig::both(&gpu(), HALF, HALF) {
        for (bloom, way) in every_bloom().flat_map(|bloom| WAYS.map(|way| (bloom, way))) {
            for strength in [bloom.strength, 1e30, -1e30] {
                let bloom = Bloom { strength, ..bloom };
                assert!(
                    is_finite(&rig.run_by(way, bloom, &Picture::flat([33, 17], grey(65504.0)))),
                    "{way:?} {bloom:?}"
                );
                let mut output = rig.run_by(way, bloom, &dot([33, 17], [9, 9], f32::INFINITY));
                if way == Way::InPlace {
                    output[[9, 9]] = Vec4::ZERO;
                }
                assert!(is_finite(&output), "{way:?} {bloom:?}");
            }
        }
    }
}

#[test]
fn infinity_glows_as_the_largest_half_float() {
    let mut rig = Rig::new();
    for bloom in every_bloom().filter(|bloom| bloom.kernel != Kernel::RingOnePass) {
        let [infinite, largest] = [f32::INFINITY, 65504.0]
            .map(|value| measure::total(&rig.run(bloom, &dot([64, 64], [31, 30], value))));
        near!(infinite / largest, 1, 0.01, "{bloom:?}");
    }
}

const NUMBERS: [fn(&mut Bloom, f32); 10] = [
    |b, x| b.threshold = x,
    |b, x| b.knee = x,
    |b, x| b.limit = Some(x),
    |b, x| b.strength = x,
    |b, x| b.tint[1] = x,
    |b, x| b.radius = x,
    |b, x| b.stretch = x,
    |b, x| b.reference_height = Some(x),
    |b, x| b.falloff[0] = x,
    |b, x| b.dirt_amount = x,
];

#[test]
fn a_nan_parameter_acts_as_its_default() {
    let mut rig = Rig::new();
    let scene = noise([40, 30], 2.0, 1);
    rig.post.set_layers(None, Some(Layer::new(&rig.gpu.upload(&scene, HALF), HALF)));
    for (kernel, set) in KERNELS.into_iter().flat_map(|kernel| NUMBERS.map(|set| (kernel, set))) {
        let mut bloom = Bloom { kernel, ..Bloom::default() };
        let right = rig.run(bloom, &scene);
        set(&mut bloom, f32::NAN);
        assert!(rig.run(bloom, &scene) == right, "{bloom:?}");
    }
}

#[test]
fn any_parameters_give_a_finite_picture() {
    let wild =
        [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, -0.0, 0.0, 1e-42, 1e-9, 0.3, 7.0, 1e6];
    let mut rng = fastrand::Rng::with_seed(2);
    let mut scene = noise([47, 23], 3.0, 1);
    scene[[5, 5]] = Vec4::splat(65504.0);
    let gpu = gpu();
    let dirt = Layer::new(&gpu.upload(&scene, HALF), HALF);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        for mut bloom in every_bloom().flat_map(|bloom| [bloom; 100]) {
            for _ in 0..rng.u32(1..5) {
                rng.choice(NUMBERS).unwrap()(&mut bloom, rng.choice(wild).unwrap());
            }
            if rng.u32(..4) == 0 {
                bloom.metric = Metric::Luminance([0; 3].map(|_| rng.choice(wild).unwrap()));
            }
            rig.post.set_layers(None, rng.bool().then(|| dirt.clone()));
            assert!(is_finite(&rig.run_by(rng.choice(WAYS).unwrap(), bloom, &scene)), "{bloom:?}");
            let cost = either!(&rig.post, cost());
            assert!(cost.texture_bytes < 8 * 47 * 23 * 8, "{bloom:?} {cost:?}");
        }
    }
}

#[test]
fn any_size_works() {
    let gpu = gpu();
    let widest = gpu.device.limits().max_texture_dimension_2d;
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        for size in [[1, 1], [2, 1], [3, 3], [2048, 1], [1, 2048], [widest, 2]] {
            for (bloom, radius) in every_bloom().flat_map(|bloom| [(bloom, 2.5), (bloom, 300.0)]) {
                let bloom = Bloom { radius, ..bloom };
                let scene = Picture::flat(size, grey(0.75));
                let right =
                    crate::support::reference::glow(&bloom, &Picture::flat([1, 1], grey(0.75)))[[0, 0]];
                near!(
                    largest_difference(&rig.glow(bloom, &scene), &Picture::flat(size, right)),
                    0,
                    0.005,
                    "{size:?} {bloom:?}"
                );
                let passes = either!(&rig.post, cost()).passes;
                assert!(passes.iter().all(|pass| pass.size[0] <= size[0] && pass.size[1] <= size[1]));
            }
        }
    }
}

#[test]
fn an_empty_rectangle_does_nothing() {
    let gpu = gpu();
    let before = noise([8, 8], 2.0, 1);
    let [scene, output] = [0; 2].map(|_| gpu.upload(&before, HALF));
    let empty = |view| Region::new(view, [8, 2], [0, 4]);
    for Rig { mut post, .. } in Rig::both(&gpu, HALF, HALF) {
        gpu.submit(|encoder| {
            either!(&mut post, render(encoder, empty(&scene), &output)).unwrap();
            either!(&mut post, render(encoder, &scene, empty(&output))).unwrap();
            either!(&mut post, render_in_place(encoder, empty(&output))).unwrap();
            post.prepare(encoder, empty(&scene), [0, 0]).unwrap();
            either!(&post, composite(&mut common::begin_pass(encoder, &scene, None, None))).unwrap();
        });
        assert!(gpu.download(&output).unwrap() == before);
        assert_eq!(either!(&mut post, scene_view(0, 0)).unwrap().texture().width(), 1);
    }
}

#[test]
fn finite_scene_values_pass_through_to_a_float_output() {
    let full = TextureFormat::Rgba32Float;
    let scene = Picture::from_fn([4, 4], |x, y| Vec4::new(-3e20, 1e30, x as f32 / 3.0, y as f32 - 1.0));
    let gpu = gpu();
    if !gpu.can_draw_to(full) {
        let refusal = |role| Error::NotRenderable { role, format: full };
        assert_eq!(BloomPass::new(&gpu.device, full, full).unwrap_err(), refusal(Role::Output));
        assert_eq!(
            BloomPass::new(&gpu.device, full, HALF).unwrap().scene_view(4, 4),
            Err(refusal(Role::Scene))
        );
        return;
    }
    for mut rig in Rig::both(&gpu, full, full) {
        for way in WAYS {
            assert_eq!(rig.run_by(way, Bloom { strength: 0.0, ..Bloom::default() }, &scene), scene);
        }
    }
}
