//! Metering, and adapting over time.

use common::{Gpu, Picture};
use glam::Vec4;
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::*;

/// The stops by which a flat frame is brightened.
fn stops(gpu: &Gpu, post: &mut PostChain, value: f32) -> f32 {
    (through(gpu, post, &Picture::flat([16, 9], grey(value)), [HALF; 2], [16, 9])[[8, 4]].y / value).log2()
}

#[test]
fn any_scene_is_brought_to_middle_grey() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Exposure::AUTO);
    let mut rng = fastrand::Rng::with_seed(1);
    for value in (0..=26).map(|step| 0.001 * 1.7f32.powi(step)) {
        for (share, other) in [(0.0, 0.0), (0.05, 10_000.0), (0.9, 0.0), (0.3, f32::NAN)] {
            let scattered = Picture::from_fn([320, 180], |x, _| {
                grey(if x > 0 && rng.f32() < share { other } else { value })
            });
            let in_a_block = Picture::from_fn([320, 180], |x, _| {
                grey(if (319 - x) as f32 / 320.0 < share { other } else { value })
            });
            for scene in [scattered, in_a_block] {
                let exposed = through(&gpu, &mut post, &scene, [HALF; 2], [320, 180])[[0, 0]].y;
                near!(exposed / 0.18, 1, 0.03, "{value} with {share} at {other}");
            }
        }
    }
}

#[test]
fn each_setting_follows_the_formula() {
    let gpu = gpu();
    // The middle half is 4 stops brighter than the sides.
    let scene = Picture::from_fn([128, 72], |x, _| {
        grey(if (32..96).contains(&x) { 0.18 * 64.0 } else { 0.18 * 4.0 })
    });
    for (exposure, right) in [
        (Exposure { stops: 1.5, ..Exposure::default() }, 1.5),
        (Exposure::AUTO, -4.0),
        (Exposure { auto: 0.5, stops: 1.0, ..Exposure::AUTO }, -1.0),
        (Exposure { range: [-3.0, 3.0], ..Exposure::AUTO }, -3.0),
        (Exposure { percentiles: [0.4, 0.8], ..Exposure::AUTO }, -5.0),
        (Exposure { percentiles: [0.0, 1.0], center_weight: 1.0, ..Exposure::AUTO }, -5.16),
    ] {
        let gain = apply(&gpu, exposure, &scene, [128, 72])[[0, 0]].y / 0.72;
        near!(gain.log2(), right, 0.03, "{exposure:?}");
    }
}

#[test]
fn thresholds_see_exposed_light_in_one_draw() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    post.add(Exposure::AUTO);
    let bloom = post.add(Bloom::ANAMORPHIC);
    post.add(ToneMap::AGX);
    let scene = photograph([320, 180]);
    for kernel in [Kernel::Glare, Kernel::RingOnePass] {
        post.get_mut(bloom).unwrap().kernel = kernel;
        let [dim, usual, bright] = [1.0 / 64.0, 1.0, 64.0].map(|gain| {
            through(
                &gpu,
                &mut post,
                &scene.map(|pixel| (pixel * gain).with_w(1.0)),
                [HALF, Rgba8Unorm],
                [320, 180],
            )
        });
        near!(code_difference(&dim, &usual).max(code_difference(&bright, &usual)), 0, 2.0, "{kernel:?}");
        assert_eq!(post.cost().passes.iter().filter(|pass| pass.label == "composite").count(), 1);
    }
}

#[test]
fn it_adapts_alike_at_any_frame_rate() {
    let gpu = gpu();
    let (fresh, _) = with(&gpu, Exposure::AUTO);
    for (from, to, speed, seconds) in [(0.18, 0.18 * 64.0, 3.0, 3), (0.18 * 64.0, 0.18, 1.0, 8)] {
        let courses = [30, 60, 240].map(|rate: u16| {
            let mut post = fresh.clone();
            post.advance(0.0);
            let start = stops(&gpu, &mut post, from);
            let scene = gpu.upload(&Picture::flat([2, 2], grey(to)), HALF);
            let output = gpu.target([2, 2], HALF);
            let sixth_of_a_second = |_| {
                for _ in 0..rate / 6 {
                    post.advance(1.0 / f32::from(rate));
                    gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
                }
                ((gpu.download(&output).unwrap()[[0, 0]].y / to).log2() - start).abs()
            };
            (0..6 * seconds).map(sixth_of_a_second).collect::<Vec<_>>()
        });
        for course in &courses {
            near!(course[5], speed, 0.02, "after one second");
            near!(course[course.len() - 1], 6, 0.02, "at the end");
            assert!(course.windows(2).all(|pair| pair[0] <= pair[1] && pair[1] < 6.005), "{course:?}");
            course.iter().zip(&courses[0]).for_each(|(own, other)| near!(*own, *other, 0.1, "{course:?}"));
        }
    }
}

#[test]
fn only_a_reset_makes_it_jump() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, Exposure::AUTO);
    post.advance(0.01);
    near!(stops(&gpu, &mut post, 0.72), -2, 0.03, "the first frame");
    let before = stops(&gpu, &mut post, 0.72);

    // A black frame, a resize, a dropped encoder, and a new look with the same effect.
    post.advance(5.0);
    through(&gpu, &mut post, &Picture::flat([40, 30], Vec4::W), [HALF; 2], [80, 60]);
    for _ in 0..3 {
        post.advance(1e-5);
        let [scene, output] = [0; 2].map(|_| gpu.upload(&Picture::flat([4, 4], grey(99.0)), HALF));
        post.render(&mut gpu.device.create_command_encoder(&Default::default()), &scene, &output).unwrap();
    }
    post.set_look(&post.look().with(Vignette::default()));
    assert!(post.get(handle).is_some());
    near!(stops(&gpu, &mut post, 0.045), before, 0.005, "with no time passed");

    near!(stops(&gpu, &mut post.clone(), 0.045), 2, 0.03, "a clone");
    near!(stops(&gpu, &mut post, 0.045), before, 0.005, "after its clone");
    post.reset();
    near!(stops(&gpu, &mut post, 0.045), 2, 0.03, "after a reset");
}

#[test]
fn a_slow_fade_moves_it_smoothly() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Exposure::AUTO);
    let course: Vec<_> =
        (0..150).map(|step| stops(&gpu, &mut post, 2f32.powf(step as f32 / 200.0))).collect();
    course.windows(2).for_each(|pair| near!(pair[0] - pair[1], 0, 0.01, "{course:?}"));
}

#[test]
fn a_sun_in_real_nits_glows_alike_whether_or_not_the_device_filters_floats() {
    let adapter = common::Gpu::adapter(None).unwrap();
    let scene = common::measure::light([128, 128], [62, 62], [4, 4], glam::Vec3::splat(1.6e8));
    for features in [wgpu::Features::empty(), adapter.features() & wgpu::Features::FLOAT32_FILTERABLE] {
        let gpu = common::Gpu::on(common::Gpu::adapter(None).unwrap(), features, adapter.limits()).unwrap();
        let mut post = PostChain::new(&gpu.device, wgpu::TextureFormat::Rgba32Float, HALF).unwrap();
        post.add(Exposure { stops: -14.0, ..Exposure::default() });
        post.add(Bloom { reference_height: None, ..Bloom::NATURAL });
        let output = through(&gpu, &mut post, &scene, [wgpu::TextureFormat::Rgba32Float, HALF], [128, 128]);
        near!(common::measure::total(&output) / (16.0 * 1.6e8 / 16384.0), 1, 0.01, "{features:?}");
    }
}

/// The exposure's gain, in stops, as the last pixel shows it.
fn stops_on(gpu: &Gpu, post: &mut PostChain, scene: &Picture) -> f32 {
    let last = [scene.width - 1, scene.height - 1];
    (through(gpu, post, scene, [HALF; 2], scene.size())[last].y / scene[last].y).log2()
}

/// The top `share` of the frame is `rest`, and what lies under that is `subject`.
fn beside(subject: f32, rest: f32, share: f32) -> Picture {
    Picture::from_fn([128, 72], |_, y| grey(if (y as f32) < 72.0 * share { rest } else { subject }))
}

#[test]
fn nearly_black_counts_as_black() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Exposure::AUTO);
    let code_1 = 1.0 / 255.0 / 12.92;
    for (rest, share) in [
        (0.0, 0.5),
        (1e-7, 0.5),
        (1e-5, 0.5),
        (1e-5, 0.97),
        (code_1, 0.25),
        (code_1, 0.5),
        (code_1, 0.7),
        (3e-5, 0.85),
    ] {
        near!(stops_on(&gpu, &mut post, &beside(0.18, rest, share)), 0, 0.25, "{share} at {rest}");
    }

    let course: Vec<_> =
        (-28..=0).map(|stop| stops_on(&gpu, &mut post, &beside(0.18, 0.18 * 2f32.powi(stop), 0.5))).collect();
    course.windows(2).for_each(|pair| near!(pair[0] - pair[1], 0, 1.5, "{course:?}"));
}

#[test]
fn drifting_stars_do_not_make_it_pump() {
    const SIZE: [u32; 2] = [640, 360];
    let gpu = gpu();
    let mut rng = fastrand::Rng::with_seed(3);
    let mut star = || ([rng.u32(..SIZE[0]), rng.u32(..SIZE[1] - 1)], 1024f32.powf(rng.f32()) / 64.0);
    let stars: Vec<_> = (0..100).map(|_| star()).collect();
    let in_cinema = *Look::cinema().effects[0].get::<Exposure>().unwrap();
    for (exposure, [width, height]) in
        [(Exposure::AUTO, [24, 16]), (in_cinema, [24, 16]), (in_cinema, [6, 6])]
    {
        let (mut post, _) = with(&gpu, exposure);
        let ship = Picture::from_fn([width, height], |x, _| grey(0.2 + 0.6 * x as f32 / width as f32));
        let mut course = Vec::new();
        for frame in 0..60 {
            let mut scene = dot(SIZE, [SIZE[0] - 1, SIZE[1] - 1], 0.1);
            for ([x, y], light) in &stars {
                scene[[(x + frame) % SIZE[0], *y]] = grey(*light);
            }
            scene.paste([300 + frame / 2, 170], &ship);
            post.advance(1.0 / 30.0);
            course.push(stops_on(&gpu, &mut post, &scene));
        }
        course.sort_by(f32::total_cmp);
        near!(course[59] - course[0], 0, 0.15, "a ship {width} wide, under {exposure:?}");
    }
}

#[test]
fn a_small_subject_on_black_is_not_left_burnt_out() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Exposure::AUTO);
    post.advance(1.0);
    stops(&gpu, &mut post, 0.002);
    let scene = common::measure::light([320, 180], [300, 170], [20, 10], glam::Vec3::ONE);
    let mut after_a_second = |_| {
        post.advance(1.0);
        stops_on(&gpu, &mut post, &scene)
    };
    near!((0..5).map(&mut after_a_second).last().unwrap(), 0.18f32.log2(), 2.0, "after 5 seconds");
}

#[test]
fn a_change_of_auto_or_range_acts_at_once() {
    let gpu = gpu();
    let look = |exposure: Exposure| Look::default().with(exposure);
    let (automatic, fixed) = (look(Exposure::AUTO), look(Exposure { stops: 1.0, ..Exposure::default() }));
    let narrow = look(Exposure { range: [-2.0, 2.0], ..Exposure::AUTO });
    for seconds in [0.0, 1.0 / 60.0] {
        for (next, right) in [(&fixed, 1.0), (&automatic.blend(&fixed, 0.5), -2.5), (&narrow, -2.0)] {
            let (mut post, _) = with(&gpu, Exposure::AUTO);
            post.advance(0.0);
            near!(stops(&gpu, &mut post, 11.52), -6, 0.03, "adapted");
            post.set_look(next);
            post.advance(seconds);
            near!(stops(&gpu, &mut post, 11.52), right, 0.03, "{next:?}");
        }
    }
}

#[test]
fn a_scene_that_fades_in_is_never_burnt_out() {
    let gpu = gpu();
    let (fresh, _) = with(&gpu, Exposure::AUTO);
    // The last case holds each picture for two frames, as a game with a fixed time step does.
    for (first, floor, full, ease, held) in [
        (0, 0.0, 0.18, 1, 1),
        (1, 0.0, 0.18, 1, 1),
        (0, 1e-4, 0.18, 1, 1),
        (-30, 3e-4, 0.18, 1, 1),
        (0, 0.0, 900.0, 3, 1),
        (2, 0.0, 0.18, 2, 2),
    ] {
        let mut post = fresh.clone();
        for frame in first..90i16 {
            let light = floor + full * (f32::from(frame - frame % held) / 60.0).clamp(0.0, 1.0).powi(ease);
            post.advance(1.0 / 60.0);
            let shown = through(&gpu, &mut post, &Picture::flat([4, 4], grey(light)), [HALF; 2], [4, 4]);
            assert!(shown[[0, 0]].y <= 0.4, "{} at frame {frame}, on the way to {full}", shown[[0, 0]].y);
        }
    }
}

#[test]
fn the_meter_counts_each_place_by_its_mask() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, Exposure { percentiles: [0.0, 1.0], ..Exposure::AUTO });
    // A sky that is 4 stops brighter than the ground.
    let scene = beside(0.18, 0.18 * 16.0, 0.5);
    for (sky, ground, right) in [(1.0, 1.0, -2.0), (0.0, 1.0, 0.0), (1.0, 0.0, -4.0), (0.25, 1.0, -0.8)] {
        let mask = gpu.upload(&Picture::from_fn([1, 2], |_, y| grey([sky, ground][y as usize])), HALF);
        post.set_texture(handle, "mask", Some(Layer::new(&mask, HALF))).unwrap();
        near!(stops_on(&gpu, &mut post, &scene), right, 0.03, "a sky that counts by {sky}");
    }
    post.set_texture(handle, "mask", None).unwrap();
    near!(stops_on(&gpu, &mut post, &scene), -2, 0.03, "with no mask");
}
