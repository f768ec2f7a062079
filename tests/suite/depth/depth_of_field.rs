//! Depth of field against its formula, and against the mean of 256 views through a lens.

use std::f32::consts::{PI, TAU};

use common::Picture;
use common::cards::{Cards, ball_on_a_post, error_in_codes};
use glam::{Vec2, Vec3, vec2};
use wgpu_bloom::wgpu::TextureFormat::Rgba8UnormSrgb;
use wgpu_bloom::*;

use crate::support::*;

#[test]
fn a_small_light_spreads_evenly_over_the_aperture() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, lens(0.0));
    let mut rng = fastrand::Rng::with_seed(1);
    for radius in [3.0, 4.5, 7.0, 10.0, 12.0, 13.0, 16.0, 23.0, 40.0, 64.0] {
        // At these distances the radius is `blur`, behind the focus and before it.
        for (distance, blades) in [(f32::INFINITY, 0), (FOCUS / 2.0, 0), (f32::INFINITY, 6), (FOCUS / 2.0, 5)]
        {
            let context = format!("a radius of {radius} at {distance} with {blades} blades");
            *post.get_mut(handle).unwrap() = DepthOfField { blades, ..lens(radius) };
            // The disc must be a whole radius from the frame's edge, where what lies outside is made up.
            let side = 4 * radius as u32 + 29;
            let at = [0; 2].map(|_| side / 2 - 2 + rng.u32(0..4));
            let shown = draw_at(&gpu, &mut post, &dot([side; 2], at, 1000.0), |_, _| distance);

            let lights = shown.enumerate().map(|(x, y, pixel)| (vec2(x as f32, y as f32), pixel.y));
            let total: f32 = lights.clone().map(|(_, light)| light).sum();
            near!(total / 1000.0, 1, 0.05, "the light, for {context}");
            let centre = lights.clone().map(|(at, light)| at * light).sum::<Vec2>() / total;
            let slack = if radius > 10.0 { 2.2 } else { 0.8 };
            near!(centre.distance(vec2(at[0] as f32, at[1] as f32)), 0, slack, "the centre, for {context}");

            let sides = if blades == 0 { 1000.0 } else { blades as f32 };
            let area_of_unit = sides / 2.0 * (TAU / sides).sin();
            let level = 1000.0 / (area_of_unit * radius * radius);
            let lit_area = lights.clone().filter(|(_, light)| *light > level / 2.0).count() as f32;
            near!((lit_area / area_of_unit).sqrt(), radius, f64::from(radius / 20.0).max(1.0), "{context}");

            // No holes and no rings: it is flat to within its soft edge, and black past that.
            let edge = if radius > 10.0 { 7.0 } else { 3.0 };
            for (at, light) in lights {
                let from_centre = at.distance(centre);
                assert!(light < 1.06 * level, "{} of the level at {at}, for {context}", light / level);
                if from_centre < radius * (PI / sides).cos() - edge {
                    near!(light / level, 1, 0.05, "at {at}, for {context}");
                } else if from_centre > radius + 1.5 * edge {
                    near!(light / level, 0, 0.01, "at {at}, for {context}");
                }
            }
        }
    }
}

#[test]
fn a_wall_in_focus_keeps_its_bytes_even_beside_a_blur() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, Rgba8UnormSrgb, Rgba8UnormSrgb).unwrap();
    post.add(lens(20.0));
    let scene = noise([161, 91], 1.0, 1).map(|pixel| (255.0 * pixel).round() / 255.0);
    set_distances(&gpu, &mut post, scene.size(), |_, y| if y < 41 { FOCUS } else { 100.0 });
    let shown = through(&gpu, &mut post, &scene, [Rgba8UnormSrgb; 2], scene.size());
    let wall = |picture: &Picture| picture.crop([0, 0], [161, 41]);
    assert_eq!(code_difference(&wall(&shown), &wall(&scene)), 0.0);
    assert!(code_difference(&shown, &scene) > 100.0);
}

#[test]
fn a_sharp_object_has_no_halo_and_a_flat_picture_stays_flat_at_any_depths() {
    let gpu = gpu();
    let mut rng = fastrand::Rng::with_seed(2);
    for blur in [4.0, 11.0, 30.0] {
        let (mut post, _) = with(&gpu, lens(blur));
        let is_object = |x: u32, y: u32| ball_on_a_post(vec2(x as f32, y as f32)).is_some();
        let scene = Picture::from_fn([201, 115], |x, y| grey(if is_object(x, y) { 50.0 } else { 0.1 }));
        let shown = draw_at(&gpu, &mut post, &scene, |x, y| if is_object(x, y) { FOCUS } else { 100.0 });
        near!(largest_difference(&shown, &scene), 0, 0.003, "the halo at a blur of {blur}");

        let distances: Vec<_> = (0..400).map(|_| 60f32.powf(rng.f32())).collect();
        let flat = Picture::flat([97, 61], grey(0.5));
        let shown = draw_at(&gpu, &mut post, &flat, |x, y| distances[(x / 7 + y / 5 * 14) as usize]);
        near!(largest_difference(&shown, &flat), 0, 0.003, "a flat picture at a blur of {blur}");
    }
}

#[test]
fn a_bright_sky_spreads_over_a_wall_before_it_only_as_far_as_that_wall_is_blurred() {
    let gpu = gpu();
    let scene = Picture::from_fn([96, 32], |x, _| grey(if x < 47 { 0.02 } else { 100.0 }));
    for blades in [0, 3, 7] {
        let (mut post, _) = with(&gpu, DepthOfField { blades, ..lens(24.0) });
        for radius in [-8.0, -3.3, -1.5, -0.8, 0.8, 1.5, 2.2, 3.3, 5.0, 8.0f32] {
            let wall = FOCUS / (1.0 - radius / 24.0);
            let shown = draw_at(&gpu, &mut post, &scene, |x, _| if x < 47 { wall } else { f32::INFINITY });
            for x in 0..43 - radius.abs().ceil() as u32 {
                near!(shown[[x, 16]].y, 0.02, 0.001, "at {x}, for a radius of {radius} and {blades} blades");
            }
        }
    }
}

#[test]
fn an_object_before_a_ground_is_near_to_256_views_through_the_lens() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, lens(0.0));
    // The last figure is the error, in codes, of a plain gather at half size that reads every texel and has one layer.
    for (name, blur, [object, ground], of_plain_gather) in [
        ("a sharp object", 8.0, [FOCUS, 100.0], 3.48),
        ("a sharp object", 16.0, [FOCUS, 100.0], 3.62),
        ("a blurred object", 8.0, [FOCUS / 2.0, FOCUS], 10.26),
        ("a blurred object", 16.0, [FOCUS / 2.0, FOCUS], 17.13),
    ] {
        post.get_mut(handle).unwrap().blur = blur;
        let cards = Cards::ball_before_a_wall(object, ground);
        let shown = draw_at(&gpu, &mut post, &cards.sharp(), |x, y| cards.card_at(x, y).distance);
        let truth = cards.through_lens(FOCUS, blur);
        let [error, with_none] = [&shown, &cards.sharp()].map(|picture| error_in_codes(picture, &truth, 20));
        println!("{name}, at a blur of {blur}: {error:.2} codes, and {with_none:.2} with no blur");
        assert!(error <= of_plain_gather / 2.0, "{name}, at a blur of {blur}: {error} codes");
    }
}

#[test]
fn an_outline_is_soft_whichever_side_of_the_focus_the_object_and_the_ground_are_on() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, lens(16.0));
    let radii = [-24.0, -12.0, -5.0, 0.0, 5.0, 12.0, 15.9];
    for (place, object) in radii.into_iter().enumerate() {
        for ground in &radii[place + 1..] {
            let [near, far] = [object, *ground].map(|radius| FOCUS / (1.0 - radius / 16.0));
            let cards = Cards::ball_before_a_wall(near, far);
            let shown = draw_at(&gpu, &mut post, &cards.sharp(), |x, y| cards.card_at(x, y).distance);
            let error = error_in_codes(&shown, &cards.through_lens(FOCUS, 16.0), 24);
            assert!(error < 5.5, "radii of {object} and {ground}: {error} codes");
        }
    }
}

#[test]
fn sharp_lamps_behind_a_blurred_fence_stay_points() {
    let gpu = gpu();
    let is_wire = |x: u32, y: u32| (x + y) % 24 < 2 || (x + 240 - y) % 24 < 2;
    let is_lamp = |x: u32, y: u32| x % 19 < 3 && (40..43).contains(&y);
    let light = |x, y| {
        if is_wire(x, y) {
            0.01
        } else if is_lamp(x, y) {
            200.0
        } else {
            0.05
        }
    };
    let scene = Picture::from_fn([200, 80], |x, y| grey(light(x, y)));
    for blur in [6.0, 12.0, 24.0] {
        let (mut post, _) = with(&gpu, lens(blur));
        let shown = draw_at(&gpu, &mut post, &scene, |x, y| if is_wire(x, y) { FOCUS / 2.0 } else { FOCUS });
        // The ground that is made up beside a lamp may be three times too bright. A disc would be 20 times or more.
        for (x, y, pixel) in shown.enumerate().filter(|(_, y, _)| !(34..49).contains(y)) {
            assert!((0.02..0.2).contains(&pixel.y), "{pixel} at ({x}, {y}), at a blur of {blur}");
        }
    }
}

#[test]
fn it_fades_in_by_its_radius_and_shows_no_double_image() {
    let gpu = gpu();
    let scene = dot([48, 48], [24, 24], 100.0);
    let (mut post, _) = with(&gpu, lens(4.0));
    let right = draw_at(&gpu, &mut post, &scene, |_, _| f32::INFINITY);
    post.set_look(&Look::default().blend(&Look::default().with(lens(16.0)), 0.25));
    assert!(draw_at(&gpu, &mut post, &scene, |_, _| f32::INFINITY) == right);
}

#[test]
fn coverage_is_blurred_as_light_is() {
    let gpu = gpu();
    let output = Target { transparency: Transparency::Premultiplied, ..HALF.into() };
    let mut post = PostChain::new(&gpu.device, HALF, output).unwrap();
    post.add(lens(8.0));
    let scene = Picture::from_fn([64, 32], |x, _| Vec3::splat(0.5).extend(1.0) * f32::from(x < 32));
    let shown = draw_at(&gpu, &mut post, &scene, |x, _| if x < 32 { FOCUS / 2.0 } else { f32::INFINITY });
    assert!((0.1..0.4).contains(&shown[[35, 16]].w), "{}", shown[[35, 16]]);
    shown.pixels.iter().for_each(|pixel| near!(pixel.x, 0.5 * pixel.w, 0.003, "{pixel}"));
}

#[test]
fn no_pixel_ends_darker_or_brighter_than_all_of_the_scene() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, DepthOfField::default());
    let mut rng = fastrand::Rng::with_seed(1);
    let leaves = noise([65, 47], 1.0, 1);
    for _ in 0..24 {
        let leaf_size = rng.u32(1..9);
        let is_leaf = |x, y| leaves[[x / leaf_size, y / leaf_size]].x < 0.3;
        set_distances(&gpu, &mut post, leaves.size(), |x, y| if is_leaf(x, y) { 2.0 } else { 20.0 });
        let [leaf, sky] = [0; 2].map(|_| 10_f32.powf(4.0 * rng.f32() - 1.0));
        let scene = Picture::from_fn(leaves.size(), |x, y| grey(if is_leaf(x, y) { leaf } else { sky }));
        let (focus, blur) = (rng.choice([1.0, 2.0, 4.0, 20.0]).unwrap(), 30_f32.powf(rng.f32()));
        *post.get_mut(handle).unwrap() =
            DepthOfField { focus, blur, reference_height: None, ..Default::default() };
        let range = 0.99 * leaf.min(sky)..=1.01 * leaf.max(sky);
        for (x, y, pixel) in through(&gpu, &mut post, &scene, [HALF; 2], scene.size()).enumerate() {
            assert!(
                range.contains(&pixel.y),
                "{pixel} at ({x}, {y}), from {leaf} before {sky}, at {focus} by {blur}"
            );
        }
    }
}
