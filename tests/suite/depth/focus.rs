//! Where a lens is sharp, and how wide it blurs the rest: its controls, its blends and its auto focus.

use std::f32::consts::PI;

use common::{Gpu, Picture};
use glam::camera::rh;
use glam::{Mat4, Vec3, Vec4, vec2};
use wgpu_bloom::wgpu::TextureFormat::Rgba32Float;
use wgpu_bloom::*;

use crate::support::*;

/// The radius of the disc that a point draws, in a picture of this size that is all at one distance.
fn radius_shown(gpu: &Gpu, post: &mut PostChain, size: [u32; 2], distance: f32) -> f32 {
    let shown = draw_at(gpu, post, &dot(size, size.map(|side| side / 2), 10000.0), |_, _| distance);
    let peak = shown.pixels.iter().fold(0.0, |peak, pixel| pixel.y.max(peak));
    (shown.pixels.iter().filter(|pixel| pixel.y > peak / 2.0).count() as f32 / PI).sqrt()
}

#[test]
fn both_qualities_stop_at_one_radius() {
    let gpu = gpu();
    let scene = Picture::from_fn([400, 8], |x, _| grey(f32::from(x < 140)));
    for quality in [Quality::High, Quality::Fast] {
        let (mut post, _) = with(&gpu, DepthOfField { max_radius: 500.0, quality, ..lens(500.0) });
        let shown = draw_at(&gpu, &mut post, &scene, |_, _| 1e6);
        let reach = (140..400).filter(|x| shown[[*x, 4]].y > 1e-3).count();
        near!(reach as f32, 128, 6.0, "{quality:?}");
    }
}

/// The formula, in pixels of the lens's reference height.
fn radius_of(lens: &DepthOfField, distance: f32) -> f32 {
    let side = if distance < lens.focus { lens.near } else { 1.0 };
    lens.max_radius.min(lens.blur * side * ((1.0 - lens.focus / distance).abs() - lens.sharp).max(0.0))
}

#[test]
fn any_lens_gives_the_radius_of_its_formula() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, lens(0.0));
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..24 {
        let (max_radius, sharp, near) = (6.0 + 24.0 * rng.f32(), 0.4 * rng.f32(), 1.5 * rng.f32());
        let settings = DepthOfField { max_radius, sharp, near, ..lens(8.0 + 32.0 * rng.f32()) };
        *post.get_mut(handle).unwrap() = settings;
        let distance = FOCUS * 30f32.powf(rng.f32() - 0.4);
        let right = radius_of(&settings, distance);
        let slack = f64::from(right / 20.0).max(1.0);
        near!(
            radius_shown(&gpu, &mut post, [96; 2], distance),
            right,
            slack,
            "at {distance} for {settings:?}"
        );
    }
}

#[test]
fn what_is_in_the_sharp_range_or_before_a_lens_with_no_near_blur_keeps_its_pixels() {
    let gpu = gpu();
    let scene = noise([64, 48], 1.0, 1);
    let (mut post, handle) = with(&gpu, DepthOfField { sharp: 0.2, ..lens(40.0) });
    let from_to = |near: f32, far: f32| move |x, _| FOCUS * (near + (far - near) * x as f32 / 63.0);
    assert!(draw_at(&gpu, &mut post, &scene, from_to(0.834, 1.25)) == scene);
    assert!(draw_at(&gpu, &mut post, &scene, from_to(0.8, 1.25)) != scene);
    assert!(draw_at(&gpu, &mut post, &scene, from_to(0.834, 1.3)) != scene);
    post.get_mut(handle).unwrap().near = 0.0;
    assert!(draw_at(&gpu, &mut post, &scene, from_to(0.05, 1.25)) == scene);
}

#[test]
fn the_largest_radius_is_the_same_share_of_any_height() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, DepthOfField::default());
    for rows in [1080, 1440, 1619, 1620] {
        let share = radius_shown(&gpu, &mut post, [rows / 7, rows], 0.2) / rows as f32;
        near!(share * 1080.0 / 64.0, 1, 0.03, "at {rows} rows");
    }
}

#[test]
fn a_blend_moves_the_radius_at_every_distance_in_a_straight_line() {
    let between = |from: DepthOfField, to: DepthOfField, t| {
        let [from, to] = [from, to].map(|lens| Look::default().with(lens));
        *from.blend(&to, t).effects[0].get::<DepthOfField>().unwrap()
    };
    let signed_radius = |lens: DepthOfField, distance: f32| lens.blur * (1.0 - lens.focus / distance);
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let [from, to] = [0; 2].map(|_| DepthOfField {
            focus: 1000f32.powf(rng.f32()) / 2.0,
            blur: (40.0 * rng.f32() - 4.0).max(0.0),
            ..DepthOfField::default()
        });
        assert_eq!([0.0, 1.0].map(|t| between(from, to, t)), [from, to]);
        let (t, distance) = (rng.f32(), 100f32.powf(rng.f32()));
        let right = (1.0 - t) * signed_radius(from, distance) + t * signed_radius(to, distance);
        let slack = f64::from(1e-3 * (1.0 + right.abs()));
        near!(signed_radius(between(from, to, t), distance), right, slack, "{t} of {from:?} to {to:?}");
    }

    let (wide, close_up) = (DepthOfField::lens(8.0, 35.0, 50.0), DepthOfField::lens(1.4, 50.0, 1.5));
    for step in 0..=20 {
        let at_360_rows = radius_of(&between(wide, close_up, step as f32 / 20.0), 1.5) / 3.0;
        assert!(at_360_rows < 1.5, "{at_360_rows} at step {step}");
    }
}

#[test]
fn refocusing_keeps_the_aperture() {
    let gpu = gpu();
    let mut far = DepthOfField { reference_height: None, ..DepthOfField::default() };
    far.refocus(1000.0);
    let (mut post, _) = with(&gpu, far);
    let scene = noise([48, 48], 1.0, 1);
    assert!(draw_at(&gpu, &mut post, &scene, |x, _| if x < 24 { 1000.0 } else { f32::INFINITY }) == scene);
    assert!(radius_of(&far, 5.0) <= 8.0);
    near!(radius_shown(&gpu, &mut post, [48; 2], 5.0), 8, 0.5, "at 5");

    for distance in [f32::INFINITY, 0.0, -1.0, f32::NAN, 1e-30, 5.0] {
        far.refocus(distance);
        near!(far.blur * far.focus, 40, 1e-3, "after {distance}");
    }
}

#[test]
fn auto_focus_keeps_its_subject_while_a_blade_of_grass_sways_before_it() {
    let gpu = gpu();
    for size @ [width, height] in [[80, 135], [120, 360]] {
        let (mut post, _) = with(&gpu, DepthOfField { auto_focus: 1.0, focus: 10.0, ..lens(8.0) });
        let scene = noise(size, 1.0, 1);
        // The blade stands on the middle, so it leaves the top rows to the subject.
        let subject = |picture: &Picture| picture.crop([0, 0], [width, 4]);
        for frame in 0..30 {
            let sway = 0.1 * (frame as f32 / 4.0).sin();
            let from_blade =
                |x, y| vec2(x as f32 - width as f32 / 2.0, (height - y) as f32).dot(vec2(1.0, sway));
            let is_blade = |x, y| y > 3 * height / 7 && (-1.0..1.0).contains(&from_blade(x, y));
            post.advance(1.0 / 30.0);
            let shown = draw_at(&gpu, &mut post, &scene, |x, y| if is_blade(x, y) { 1.5 } else { 10.0 });
            assert!(subject(&shown) == subject(&scene), "in frame {frame} at {height} rows");
        }
    }
}

#[test]
fn auto_focus_finds_a_subject_at_an_orthographic_camera_or_behind_it() {
    let gpu = gpu();
    let projection = rh::proj::directx::orthographic(-4.0, 4.0, -3.0, 3.0, -1000.0, 1000.0);
    let (mut post, _) = with(&gpu, DepthOfField { auto_focus: 1.0, ..lens(8.0) });
    post.set_camera(Mat4::IDENTITY.to_cols_array_2d(), projection.to_cols_array_2d());
    let scene = noise([64, 48], 1.0, 1);
    for subject in [0.0, -5.0, 3.0] {
        let depth_at = |distance: f32| Vec4::splat(projection.project_point3(distance * Vec3::NEG_Z).z);
        let depth = Picture::from_fn([64, 48], |x, _| depth_at(if x < 48 { subject } else { 200.0 }));
        post.set_depth(Some(Layer::new(&gpu.upload(&depth, Rgba32Float), Rgba32Float)));
        let shown = through(&gpu, &mut post, &scene, [HALF; 2], scene.size());
        assert!(shown.crop([0, 0], [48, 48]) == scene.crop([0, 0], [48, 48]), "the subject at {subject}");
        assert!(code_difference(&shown, &scene) > 100.0, "the ground behind a subject at {subject}");
    }
}

#[test]
fn auto_focus_follows_the_middle_at_any_frame_rate() {
    let gpu = gpu();
    let scene = noise([64, 48], 1.0, 3);
    let is_subject = |x, y| (26..38).contains(&x) && (18..30).contains(&y);
    let subject = |picture: &Picture| picture.crop([26, 18], [12, 12]);
    let at = |distance| move |x, y| if is_subject(x, y) { distance } else { 50.0 };
    let [slow, fast] = [30u16, 240].map(|rate| {
        let (mut post, _) = with(&gpu, DepthOfField { auto_focus: 1.0, focus: 10.0, ..lens(8.0) });
        assert!(subject(&draw_at(&gpu, &mut post, &scene, at(7.0))) == subject(&scene), "with no clock");
        post.advance(0.0);
        draw_at(&gpu, &mut post, &scene, at(7.0));
        let mut after = |seconds: f32| {
            let frames = (0..(seconds * f32::from(rate)).round() as u32).map(|_| {
                post.advance(1.0 / f32::from(rate));
                draw_at(&gpu, &mut post, &scene, at(2.0))
            });
            frames.fold(scene.clone(), |_, last| last)
        };
        let on_its_way = after(0.1);
        assert!(
            subject(&on_its_way) != subject(&scene) && subject(&after(0.7)) == subject(&scene),
            "at {rate}"
        );
        on_its_way
    });
    near!(largest_difference(&slow, &fast), 0, 0.01, "after a tenth of a second");

    let (mut post, _) = with(&gpu, DepthOfField { auto_focus: 1.0, ..lens(8.0) });
    let sky_over_hills = |_, y| if y < 40 { f32::INFINITY } else { 100.0 };
    assert!(draw_at(&gpu, &mut post, &scene, sky_over_hills) == scene, "focused on the sky");
}

#[test]
fn a_real_lens_has_its_blur() {
    // A 50 mm lens at f/1.4 and 2 m draws a distant point 0.916 mm across.
    near!(DepthOfField::lens(1.4, 50.0, 2.0).blur, 0.916 / 2.0 / 24.0 * 1080.0, 0.02, "in pixels");
    // Focused at infinity, it draws a point at 2 m 0.893 mm across.
    let DepthOfField { blur, focus, .. } = DepthOfField::lens(1.4, 50.0, f32::INFINITY);
    near!(blur * (focus / 2.0 - 1.0), 0.893 / 2.0 / 24.0 * 1080.0, 0.02, "focused at infinity");
}
