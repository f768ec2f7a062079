//! Motion blur against the mean of 64 moments.

use common::cards::{Card, Cards, error_in_codes};
use common::{Gpu, Picture};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};
use wgpu_bloom::*;

use crate::support::*;

const SIZE: [u32; 2] = Cards::SIZE;
const SHUTTER: f32 = 0.5;
const MOST_OF_THE_ERROR: f32 = 0.4;
/// The fast blur is soft across its streaks too, which these small pictures show.
const MOST_WHEN_FAST: f32 = 0.6;

fn cards() -> Cards {
    Cards::ball_before_a_wall(3.0, 9.0)
}

/// A frame from `last_view`, and then the frame from the origin.
fn after(gpu: &Gpu, post: &mut PostChain, scene: &Picture, last_view: Mat4) -> Picture {
    let [_, shown] = [last_view, Mat4::IDENTITY].map(|view| {
        post.advance(1.0 / 60.0);
        post.set_camera(view.to_cols_array_2d(), projection(scene.size()).to_cols_array_2d());
        through(gpu, post, scene, [HALF; 2], scene.size())
    });
    shown
}

fn chain(gpu: &Gpu, cards: &Cards) -> (PostChain, Handle<MotionBlur>) {
    let (mut post, handle) = with(gpu, MotionBlur { shutter: SHUTTER, ..MotionBlur::default() });
    set_distances(gpu, &mut post, SIZE, |x, y| cards.card_at(x, y).distance);
    (post, handle)
}

fn assert_near_truth(name: &str, cards: &Cards, shown: &Picture, truth: &Picture, most: f32) {
    let [error, with_none] = [shown, &cards.sharp()].map(|picture| error_in_codes(picture, truth, 20));
    println!("{name}: {error:.2} codes, and {with_none:.2} with no blur");
    assert!(error <= most * with_none, "{name}: {error} codes, and {with_none} with no blur");
}

#[test]
fn a_moving_camera_is_near_to_the_mean_of_64_moments() {
    let (gpu, cards) = (gpu(), cards());
    let (mut post, _) = chain(&gpu, &cards);
    /// The view so many frames from now.
    type View = fn(f32) -> Mat4;
    let moves: [(&str, View); 6] = [
        ("a slow pan", |frames| Mat4::from_translation(frames * vec3(0.3, 0.0, 0.0))),
        ("a pan", |frames| Mat4::from_translation(frames * vec3(1.2, 0.3, 0.0))),
        ("a slow turn", |frames| Mat4::from_rotation_y(0.06 * frames)),
        ("a turn", |frames| Mat4::from_rotation_y(0.25 * frames)),
        ("a roll", |frames| Mat4::from_rotation_z(0.25 * frames)),
        ("a run forwards", |frames| Mat4::from_translation(frames * vec3(0.0, 0.0, 1.0))),
    ];
    let half_width = SIZE[0] as f32 / 2.0;
    let centre = vec2(half_width, SIZE[1] as f32 / 2.0);
    for (name, view) in moves {
        let truth = cards.through_shutter(|moment, card, at| {
            let to_world = view(moment * SHUTTER).inverse_or_zero();
            let ray = to_world.transform_vector3(((at - centre) * vec2(1.0, -1.0)).extend(-half_width));
            let eye = to_world.transform_point3(Vec3::ZERO);
            let on_card = eye + ray * (-card.distance - eye.z) / ray.z;
            centre + on_card.xy() * vec2(1.0, -1.0) * half_width / card.distance
        });
        for (quality, most) in [(Quality::High, MOST_OF_THE_ERROR), (Quality::Fast, MOST_WHEN_FAST)] {
            post.set_quality(quality);
            let shown = after(&gpu, &mut post, &cards.sharp(), view(-1.0));
            assert_near_truth(&format!("{name}, {quality:?}"), &cards, &shown, &truth, most);
        }
    }
}

#[test]
fn moving_objects_are_near_to_the_mean_of_64_moments() {
    let (gpu, cards) = (gpu(), cards());
    let (mut post, handle) = chain(&gpu, &cards);
    // In pixels a frame.
    for (name, object, ground) in [
        ("a slow object", vec2(10.0, 3.0), Vec2::ZERO),
        ("an object", vec2(40.0, -16.0), Vec2::ZERO),
        ("an object that the camera follows", Vec2::ZERO, vec2(-44.0, 0.0)),
        ("an object across a pan", vec2(0.0, 36.0), vec2(28.0, 0.0)),
    ] {
        let velocity_of = |card: Card| if card.distance < 5.0 { object } else { ground };
        let in_uv = |x, y| velocity_of(cards.card_at(x, y)) / vec2(SIZE[0] as f32, SIZE[1] as f32);
        let velocity =
            gpu.upload(&Picture::from_fn(SIZE, |x, y| Vec4::from((in_uv(x, y), Vec2::ZERO))), HALF);
        post.set_texture(handle, "velocity", Some(Layer::new(&velocity, HALF))).unwrap();
        let truth = cards.through_shutter(|moment, card, at| at - moment * SHUTTER * velocity_of(card));
        let shown = after(&gpu, &mut post, &cards.sharp(), Mat4::IDENTITY);
        assert_near_truth(name, &cards, &shown, &truth, MOST_OF_THE_ERROR);

        let is_kept = |(x, y, pixel): (u32, u32, Vec4)| {
            let is_still_object = object == Vec2::ZERO && cards.card_at(x, y).distance < 5.0;
            !is_still_object || pixel.abs_diff_eq(truth[[x, y]], 0.001)
        };
        assert!(shown.enumerate().all(is_kept), "the ground is smeared over {name}");
    }
}

#[test]
fn a_small_lamp_draws_an_even_streak_that_keeps_its_light() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, MotionBlur { shutter: 1.0, ..MotionBlur::default() });
    set_distances(&gpu, &mut post, [128, 16], |_, _| 64.0);
    // At this distance, one unit is one pixel.
    for length in [5.0, 16.0, 27.0, 60.0] {
        let shown = after(
            &gpu,
            &mut post,
            &dot([128, 16], [64, 8], 1000.0),
            Mat4::from_translation(length * Vec3::X),
        );
        near!(common::measure::total(&shown), 1000, 20.0, "the light of a streak of {length}");
        for x in (0..128).filter(|x| (*x as f32 - 64.0).abs() < length / 2.0 - 1.5) {
            near!(shown[[x, 8]].y * length / 1000.0, 1, 0.25, "at {x}, in a streak of {length}");
        }
    }
}

#[test]
fn a_still_camera_and_the_frame_after_a_cut_have_no_blur_and_no_pass() {
    let (gpu, cards) = (gpu(), cards());
    let (mut post, handle) = chain(&gpu, &cards);
    let scene = noise(SIZE, 2.0, 1);
    assert!(after(&gpu, &mut post, &scene, Mat4::from_rotation_y(0.1)) != scene);
    assert!(after(&gpu, &mut post, &scene, Mat4::IDENTITY) == scene && post.cost().passes.len() == 1);

    let velocity =
        |speed| Some(Layer::new(&gpu.upload(&Picture::flat([1, 1], Vec4::splat(speed)), HALF), HALF));
    for speed in [0.0, f32::NAN] {
        post.set_texture(handle, "velocity", velocity(speed)).unwrap();
        assert!(after(&gpu, &mut post, &scene, Mat4::IDENTITY) == scene, "at a velocity of {speed}");
    }
    post.set_texture(handle, "velocity", velocity(0.1)).unwrap();
    post.reset();
    post.advance(0.01);
    post.set_camera(Mat4::from_rotation_y(2.0).to_cols_array_2d(), projection(SIZE).to_cols_array_2d());
    assert!(through(&gpu, &mut post, &scene, [HALF; 2], SIZE) == scene && post.cost().passes.len() == 1);
}

#[test]
fn the_fast_blur_keeps_a_lamps_light_the_longest_streak_and_what_is_still() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, MotionBlur { shutter: 1.0, quality: Quality::Fast });
    set_distances(&gpu, &mut post, [128, 16], |_, _| 64.0);
    // At this distance, one unit is one pixel.
    for (length, right) in [(16.0, 16), (40.0, 40), (200.0, 64)] {
        let shown = after(
            &gpu,
            &mut post,
            &dot([128, 16], [64, 8], 1000.0),
            Mat4::from_translation(length * Vec3::X),
        );
        near!(common::measure::total(&shown), 1000, 20.0, "the light of a streak of {length}");
        let lit = (0..128).filter(|x| shown[[*x, 8]].y > shown[[64, 8]].y / 2.0).count();
        near!(lit as f32, right, 2.0, "a streak of {length}");
    }

    let velocity = Picture::from_fn([2, 1], |x, _| Vec4::X * 0.1 * x as f32);
    post.set_texture(handle, "velocity", Some(Layer::new(&gpu.upload(&velocity, HALF), HALF))).unwrap();
    let scene = noise([127, 17], 1.0, 1);
    let shown = after(&gpu, &mut post, &scene, Mat4::IDENTITY);
    assert!(shown.crop([0, 0], [48, 17]) == scene.crop([0, 0], [48, 17]) && shown != scene);
}

#[test]
fn a_resize_is_no_motion() {
    let (gpu, cards) = (gpu(), cards());
    let (mut post, _) = chain(&gpu, &cards);
    let [scene, output] = [0; 2].map(|_| gpu.target(SIZE, HALF));
    let blurs = |post: &mut PostChain, view: Mat4, size| {
        post.set_camera(view.to_cols_array_2d(), projection(size).to_cols_array_2d());
        gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
        post.cost().passes.len() > 1
    };
    for size in [SIZE, [200, 135]] {
        post.advance(0.01);
        assert!(!blurs(&mut post, Mat4::IDENTITY, size));
    }
}

#[test]
fn the_velocity_follows_the_scenes_rectangle() {
    let (gpu, cards) = (gpu(), cards());
    let (mut post, handle) = chain(&gpu, &cards);
    let velocity =
        Picture::from_fn(SIZE, |x, y| 0.1 * Vec4::X * f32::from(cards.card_at(x, y).distance < 5.0));
    let [alone, in_right_half] = [0, SIZE[0]].map(|left| {
        let placed = |picture: &Picture| {
            let mut whole = Picture::flat([left + SIZE[0], SIZE[1]], Vec4::ZERO);
            whole.paste([left, 0], picture);
            gpu.upload(&whole, HALF)
        };
        post.set_texture(handle, "velocity", Some(Layer::new(&placed(&velocity), HALF))).unwrap();
        let (scene, output) = (Region::new(&placed(&cards.sharp()), [left, 0], SIZE), gpu.target(SIZE, HALF));
        gpu.submit(|encoder| post.render(encoder, scene, &output)).unwrap();
        gpu.download(&output).unwrap()
    });
    assert!(alone == in_right_half && largest_difference(&alone, &cards.sharp()) > 0.1);
}

/// Bars move by so many pixels before still lamps, which fill whole columns. No lamp's light may leave its columns.
fn assert_lamps_stay_put(is_bar: fn(u32, u32) -> bool, is_lamp: fn(u32) -> bool, pixels: f32) {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, MotionBlur { shutter: 1.0, ..MotionBlur::default() });
    set_distances(&gpu, &mut post, [128, 16], |x, y| if is_bar(x, y) { 64.0 } else { f32::INFINITY });
    let scene =
        Picture::from_fn([128, 16], |x, y| grey(if is_lamp(x) && !is_bar(x, y) { 200.0 } else { 0.05 }));
    let shown = after(&gpu, &mut post, &scene, Mat4::from_translation(pixels * Vec3::X));
    for (x, y, pixel) in shown.enumerate().filter(|(x, ..)| !is_lamp(*x)) {
        assert!(pixel.y < 0.5, "{pixel} at ({x}, {y})");
    }
}

#[test]
fn still_lamps_behind_a_passing_fence_draw_no_streaks() {
    assert_lamps_stay_put(|x, _| x % 14 < 3, |x| x % 31 < 2, 20.0);
}

#[test]
fn a_wide_still_lamp_is_not_dragged_along_a_railing() {
    assert_lamps_stay_put(|_, y| y % 7 < 3, |x| (58..70).contains(&x), 40.0);
}

#[test]
fn no_pixel_ends_darker_or_brighter_than_all_of_the_scene() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, MotionBlur { shutter: 1.0, ..MotionBlur::default() });
    let mut rng = fastrand::Rng::with_seed(1);
    let leaves = noise([65, 47], 1.0, 1);
    let is_leaf = |x, y| leaves[[x, y]].x < 0.3;
    set_distances(&gpu, &mut post, leaves.size(), |x, y| if is_leaf(x, y) { 32.0 } else { f32::INFINITY });
    for _ in 0..24 {
        let [leaf, sky] = [0; 2].map(|_| 10_f32.powf(4.0 * rng.f32() - 1.0));
        let scene = Picture::from_fn(leaves.size(), |x, y| grey(if is_leaf(x, y) { leaf } else { sky }));
        let step = 40_f32.powf(rng.f32()) * Vec2::from_angle(7.0 * rng.f32());
        let range = 0.99 * leaf.min(sky)..=1.01 * leaf.max(sky);
        for (x, y, pixel) in
            after(&gpu, &mut post, &scene, Mat4::from_translation(step.extend(0.0))).enumerate()
        {
            assert!(
                range.contains(&pixel.y),
                "{pixel} at ({x}, {y}), from {leaf} before {sky}, moved by {step}"
            );
        }
    }
}
