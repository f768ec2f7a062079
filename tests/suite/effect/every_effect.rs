//! What holds for every built-in effect: bad pixels, wild parameters, any size, rectangles, memory.

use common::measure::{error, minus};
use common::{Gpu, Picture};
use glam::Vec4;
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
use wgpu_bloom::*;

use crate::support::*;

fn alone(gpu: &Gpu, effect: &AnyEffect) -> PostChain {
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.set_look(&Look::default().with(effect.clone()));
    give_depth_and_motion(gpu, &mut post);
    post
}

fn draw(gpu: &Gpu, post: &mut PostChain, scene: &Picture) -> Picture {
    through(gpu, post, scene, [HALF; 2], scene.size())
}

fn is_finite(picture: &Picture) -> bool {
    picture.pixels.iter().all(|pixel| pixel.is_finite())
}

#[test]
fn a_bad_pixel_spoils_no_more_than_a_black_one() {
    let gpu = gpu();
    // A warp reads round a bad pixel with exact weights, and round a black one with the hardware's.
    let tolerance = f64::from(0.001 + 0.7 * filter_step(&gpu));
    for effect in every_effect_at_each_quality() {
        let mut post = alone(&gpu, &effect);
        let mut with_pixel = |value| {
            let mut scene = Picture::flat([65, 49], grey(0.7));
            scene[[31, 22]] = grey(value);
            draw(&gpu, &mut post, &scene)
        };
        let right = with_pixel(0.0);
        for bad in [f32::NAN, f32::NEG_INFINITY] {
            near!(largest_difference(&with_pixel(bad), &right), 0, tolerance, "{bad} in {effect:?}");
        }
        let negative = with_pixel(-1000.0);
        let is_far = |(x, y, _): &(u32, u32, Vec4)| x.abs_diff(31).max(y.abs_diff(22)) > 8;
        assert!(
            negative.enumerate().filter(is_far).all(|(x, y, pixel)| pixel.abs_diff_eq(right[[x, y]], 0.005)),
            "{effect:?}"
        );
        assert!(is_finite(&negative) && is_finite(&with_pixel(f32::INFINITY)), "{effect:?}");
        assert!(is_finite(&draw(&gpu, &mut post, &Picture::flat([9, 9], grey(65504.0)))), "{effect:?}");
    }
}

#[test]
fn any_parameters_give_a_finite_picture_in_bounded_memory() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0, 1e-42, 1e-9, 0.3, 7.0, 1e6];
    let gpu = gpu();
    let mut rng = fastrand::Rng::with_seed(2);
    let mut scene = noise([47, 23], 3.0, 1);
    scene[[5, 5]] = Vec4::splat(65504.0);
    for effect in every_effect_at_each_quality() {
        let mut post = alone(&gpu, &effect);
        let numeric: Vec<_> = effect.parameters().iter().filter(|parameter| parameter.count > 0).collect();
        for _ in 0..60 {
            let mut effect = AnyEffect::clone(&effect);
            effect.weight = rng.choice([1.0, 1.0, 0.5, f32::NAN]).unwrap();
            for _ in 0..rng.u32(1..4) {
                let parameter = rng.choice(&numeric).unwrap();
                let numbers: Vec<_> = (0..parameter.count).map(|_| rng.choice(wild).unwrap()).collect();
                effect.set(&parameter.name, &numbers[..]).unwrap();
            }
            post.set_look(&Look::default().with(effect.clone()));
            post.advance(rng.choice(wild).unwrap());
            assert!(is_finite(&draw(&gpu, &mut post, &scene)), "{effect:?}");
        }
        assert!(post.cost().texture_bytes < 2_000_000, "{effect:?}");
    }
}

#[test]
fn any_size_works_and_leaves_nothing_behind() {
    let gpu = gpu();
    let widest = gpu.device.limits().max_texture_dimension_2d;
    let last = photograph([90, 70]);
    for effect in every_effect_at_each_quality() {
        let mut post = alone(&gpu, &effect);
        // A memory has its second image from the second frame on.
        let [fresh, _] = [0; 2].map(|_| draw(&gpu, &mut post, &last));
        let held = post.cost().texture_bytes;
        let small = (0..40).map(|index| [1 + index % 8, 1 + index / 8]);
        for size in small.chain([[2048, 1], [1, 2048], [widest, 2]]) {
            assert!(
                is_finite(&draw(&gpu, &mut post, &Picture::flat(size, grey(0.75)))),
                "{size:?} {effect:?}"
            );
            let most = 1_000_000 + 1000 * u64::from(size[0] * size[1]);
            assert!(post.cost().texture_bytes < most, "{size:?} {effect:?} {}", post.cost().texture_bytes);
        }
        assert!(draw(&gpu, &mut post, &last) == fresh && post.cost().texture_bytes == held, "{effect:?}");
    }
}

#[test]
fn after_one_sweep_frames_add_no_pipeline_texture_or_buffer() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.set_look(&Look { effects: every_effect() });
    give_depth_and_motion(&gpu, &mut post);
    let [scene, output] = [0; 2].map(|_| gpu.target([64, 36], HALF));
    let mut frame = |step: u16| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        post.advance(0.02);
        for id in post.ids().collect::<Vec<_>>() {
            // An effect that has no such parameter refuses it.
            for name in ["threshold", "strength", "angle", "length", "size", "amount", "stops"] {
                _ = post.set(id, name, 0.1 + 0.4 * f32::from(step * step));
            }
        }
        post.render(&mut encoder, &scene, &output.texture().create_view(&Default::default())).unwrap();
        encoder.finish()
    };
    // Never submitted, these keep their resources alive, so that a replacement would show.
    let _held: Vec<_> = (0..10).map(&mut frame).collect();
    gpu.queue.submit([frame(0)]);
    let before = alive(&gpu);
    for step in 0..10 {
        gpu.queue.submit([frame(step)]);
        assert_eq!(alive(&gpu), before);
    }
}

#[test]
fn a_rectangle_is_a_view_of_its_own_after_any_dropped_frame() {
    let gpu = gpu();
    let inside = photograph([61, 37]);
    let framed = |origin, inside: &Picture| {
        let mut picture = Picture::flat([100, 80], Vec4::splat(1000.0));
        picture.paste(origin, inside);
        picture
    };
    for effect in every_effect_at_each_quality() {
        let mut post = alone(&gpu, &effect);
        let right = draw(&gpu, &mut post.clone(), &inside);
        let [scene, output] = [[13, 7], [30, 39]].map(|origin| gpu.upload(&framed(origin, &inside), HALF));
        let [source, target] =
            [(&scene, [13, 7]), (&output, [30, 39])].map(|(view, at)| Region::new(view, at, [61, 37]));
        post.render(&mut gpu.device.create_command_encoder(&Default::default()), &source, &target).unwrap();
        gpu.submit(|encoder| {
            post.render(encoder, &source, &target).unwrap();
            post.render_in_place(encoder, &source).unwrap();
        });
        for (view, origin) in [(&output, [30, 39]), (&scene, [13, 7])] {
            let mut drawn = gpu.download(view).unwrap();
            near!(error(&drawn.crop(origin, [61, 37]), &right), 0, 0.002, "{effect:?}");
            drawn.paste(origin, &inside);
            assert!(drawn == framed(origin, &inside), "{effect:?} drew outside");
        }
    }
}

#[test]
fn two_renders_in_one_submit_each_keep_their_parameters() {
    let gpu = gpu();
    let scene = photograph([61, 37]);
    // Trails show nothing in a still picture.
    for effect in every_effect_at_each_quality().into_iter().filter(|effect| effect.kind() != "trails") {
        let mut other = effect.clone();
        let first = effect.parameters().iter().find(|parameter| parameter.count == 1).unwrap();
        other.set(&first.name, 0.45 * first.range.end()).unwrap();
        let (mut post, outputs) = (alone(&gpu, &effect), [0; 2].map(|_| gpu.target(scene.size(), HALF)));
        gpu.submit(|encoder| {
            for (effect, output) in [&effect, &other].into_iter().zip(&outputs) {
                post.set_look(&Look::default().with(effect.clone()));
                post.render(encoder, &gpu.upload(&scene, HALF), output).unwrap();
            }
        });
        let right = [&effect, &other].map(|effect| draw(&gpu, &mut alone(&gpu, effect), &scene));
        assert!(
            right[0] != right[1] && outputs.map(|view| gpu.download(&view).unwrap()) == right,
            "{effect:?}"
        );
    }
}

#[test]
fn a_destroyed_device_causes_no_panic() {
    let gpu = gpu();
    let [scene, output] = [0; 2].map(|_| gpu.target([32, 32], HALF));
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    gpu.device.destroy();
    post.set_look(&Look { effects: every_effect() });
    assert_eq!(gpu.submit(|encoder| post.render(encoder, &scene, &output)), Ok(()));
}

#[test]
fn at_zero_the_small_effects_change_no_byte() {
    let gpu = gpu();
    let scene = noise([64, 16], 1.0, 1).map(|pixel| (pixel * 255.0).round() / 255.0);
    let look = (Look::default().with(Exposure::default()).with(Grade::default()).with(Lut::default()))
        .with(Aberration { strength: 0.0 })
        .with(Distortion { strength: 0.0 })
        .with(Grain { strength: 0.0, ..Grain::default() })
        .with(Fade::default());
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let mut post = PostChain::new(&gpu.device, format, format).unwrap();
        post.set_look(&look);
        assert_eq!(code_difference(&through(&gpu, &mut post, &scene, [format; 2], [64, 16]), &scene), 0.0);
    }
}

#[test]
fn every_backend_draws_each_effect_alike() {
    let scene = photograph([129, 65]);
    let gpus = every_backend();
    for effect in every_effect_at_each_quality() {
        let change = |gpu| minus(&draw(gpu, &mut alone(gpu, &effect), &scene), &scene);
        let first = change(&gpus[0]);
        gpus[1..]
            .iter()
            .for_each(|gpu| near!(error(&change(gpu), &first), 0, 0.02, "{} {effect:?}", gpu.name()));
    }
}

#[test]
fn the_whole_camera_is_one_full_size_draw_within_its_budget() {
    let gpu = gpu();
    let [scene, output] = [0; 2].map(|_| gpu.target([1920, 1080], HALF));
    let cost = |look: &Look| {
        let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
        post.set_look(look);
        post.render(&mut gpu.device.create_command_encoder(&Default::default()), &scene, &output).unwrap();
        post.cost()
    };
    let draws = |look: &Look| cost(look).passes.iter().filter(|pass| pass.size[0] == 1920).count();
    assert_eq!(draws(&Look::cinema().with(Lut::default())), 1);
    // Aberration, distortion, anti-aliasing, sharpening, pixelation and the CRT read elsewhere, so each has a draw.
    assert_eq!(draws(&Look { effects: AnyEffect::built_in() }), 7);

    let cinema = cost(&Look::cinema()).passes;
    // A half-float output is 8 MB larger than the 8-bit one that the budget of 135 MB is for.
    assert!(
        cinema.len() <= 36 && cinema.iter().map(|pass| pass.bytes).sum::<u64>() <= 143_000_000,
        "{cinema:?}"
    );

    let natural = || Look::default().with(Bloom::NATURAL);
    let base = cost(&natural());
    for (look, passes, bytes) in [
        (Look::default().with(Exposure::AUTO).with(Bloom::NATURAL), 4, 500_000),
        (natural().with(Starburst::default()), 8, 21_000_000),
        (natural().with(LensFlare::default()), 7, 4_000_000),
        (natural().with(LocalExposure::default()), 3, 200_000),
    ] {
        let cost = cost(&look);
        let added = (cost.passes.len() - base.passes.len(), cost.texture_bytes - base.texture_bytes);
        assert!(added.0 <= passes && added.1 <= bytes, "{added:?} for {look:?}");
    }
}
