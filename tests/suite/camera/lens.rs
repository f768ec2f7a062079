//! The vignette, aberration, distortion and grain.

use common::Picture;
use glam::{Vec2, Vec4};
use wgpu_bloom::*;

use crate::support::*;

#[test]
fn the_vignette_is_round() {
    let gpu = gpu();
    let vignette = Vignette { radius: 0.1, color: [0.5, 0.0, 0.0], ..Vignette::default() };
    let sizes = [[320, 180], [180, 320], [420, 180]];
    // Scaling only repeats a scene's outermost pixels, so a stretched scene's rim is left out.
    let cases = sizes.into_iter().flat_map(|size| [(size, size, 0), ([64, 64], size, 3)]);
    for (scene, size @ [width, height], rim) in cases {
        let output = apply(&gpu, vignette, &Picture::flat(scene, Vec4::ONE), size);
        let is_inside =
            |(x, y, _): &(u32, u32, Vec4)| *x.min(y) >= rim && x + rim < width && y + rim < height;
        let centre = Vec2::new(width as f32, height as f32) / 2.0;
        for (x, y, pixel) in output.enumerate().filter(is_inside) {
            let distance = centre.distance(Vec2::new(x as f32, y as f32) + 0.5) / centre.length();
            let t = ((distance - vignette.radius) / vignette.softness).clamp(0.0, 1.0);
            let right =
                Vec4::ONE.lerp(Vec4::new(0.5, 0.0, 0.0, 1.0), vignette.strength * t * t * (3.0 - 2.0 * t));
            assert!(pixel.abs_diff_eq(right, 0.002), "({x}, {y}) of {size:?}");
        }
    }
}

#[test]
fn aberration_parts_the_colours_outwards_and_leaves_the_centre_alone() {
    let gpu = gpu();
    let flat = Picture::flat(ODD, Vec4::new(0.5, 0.25, 2.0, 1.0));
    assert_eq!(apply(&gpu, Aberration { strength: 0.05 }, &flat, ODD), flat);
    let scene = noise(ODD, 1.0, 1);
    near!(
        (apply(&gpu, Aberration { strength: 0.05 }, &scene, ODD)[[128, 64]] - scene[[128, 64]]).length(),
        0,
        0.001,
        "centre"
    );

    let (mut nearest, _) = with(&gpu, Aberration::default());
    nearest.set_scaling(Scaling::Nearest);
    assert!(
        through(&gpu, &mut nearest, &scene, [HALF; 2], ODD)
            == apply(&gpu, Aberration::default(), &scene, ODD)
    );

    let output = apply(&gpu, Aberration { strength: 0.04 }, &dot(ODD, [228, 64], 10.0), ODD);
    let [red, blue] =
        [0, 2].map(|channel| common::measure::centroid(&output.map(|p| Vec4::splat(p[channel]))).x);
    // Each is the mean of two of the five reads, which span 4% of the distance.
    near!(red - blue, 0.75 * 4.0, 0.25, "red at {red}, blue at {blue}");
}

#[test]
fn distortion_follows_its_curve_and_leaves_no_corner_empty() {
    let gpu = gpu();
    let positions = Picture::from_fn([160, 90], |x, y| Vec4::new(x as f32 - 79.5, y as f32 - 44.5, 0.0, 1.0));
    for strength in [-0.4, -0.1, 0.1, 1.0] {
        let output = apply(&gpu, Distortion { strength }, &positions, [160, 90]);
        let corner = Vec2::new(80.0, 45.0).length_squared();
        let fixed = if strength > 0.0 { corner } else { 45.0 * 45.0 };
        for (x, y, pixel) in output.enumerate() {
            let at = Vec2::new(x as f32 - 79.5, y as f32 - 44.5);
            let right = at * (strength * (at.length_squared() - fixed) / corner).exp();
            assert!(right.abs().cmple(Vec2::new(80.0, 45.0)).all());
            near!(Vec2::new(pixel.x, pixel.y).distance(right), 0, 0.1, "({x}, {y}) at {strength}");
        }
    }
}

#[test]
fn grain_keeps_the_mean_and_repeats_for_the_same_time() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let grain = post.add(Grain { strength: 0.2, size: 1.0, reference_height: None });
    let draw = |post: &mut PostChain, value| {
        through(&gpu, post, &Picture::flat([512, 512], grey(value)), [HALF; 2], [512; 2])
    };
    for (value, size) in [0.005, 0.18, 0.9].into_iter().flat_map(|v| [1.0, 1.5, 3.0].map(|s| (v, s))) {
        post.set(grain, "size", size).unwrap();
        let output = draw(&mut post, value);
        near!(
            common::measure::total(&output) / f64::from(value * 512.0 * 512.0),
            1,
            0.005,
            "{value} at size {size}"
        );
        assert!(output.pixels.iter().all(|pixel| (0.0..=1.0).contains(&pixel.x)));
        assert!(output.pixels.iter().any(|pixel| pixel.x > 1.03 * value), "no grain on {value}");
    }
    assert!(draw(&mut post, 0.0).pixels.iter().all(|pixel| *pixel == Vec4::W));

    post.advance(36_000.0);
    let first = draw(&mut post, 0.18);
    assert!(draw(&mut post.clone(), 0.18) == first);
    post.advance(0.001);
    assert!(common::measure::error(&draw(&mut post, 0.18), &first) > 0.1);
}

#[test]
fn grain_is_as_strong_on_any_display() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Grain::default());
    // The standard deviation, seen from so far away that the picture has `seen_height` rows.
    let mut strength = |height: u32, seen_height: u32, peak: f32| {
        post.set_display(HdrDisplay { paper_white: 100.0, peak });
        let (size, by) = ([height / 5, height], height / seen_height);
        let shown = through(&gpu, &mut post, &Picture::flat(size, grey(0.18)), [HALF; 2], size);
        let seen = shown.shrunk(by).pixels;
        (seen.iter().map(|pixel| (pixel.y - 0.18).powi(2)).sum::<f32>() / seen.len() as f32).sqrt()
    };
    for peak in [500.0, 2000.0] {
        near!(strength(540, 540, peak) / strength(540, 540, 100.0), 1, 0.1, "a peak of {peak} nits");
    }
    for (height, seen_height) in [(540, 540), (540, 270), (1080, 540), (720, 360), (1440, 720)] {
        let ratio = strength(height, seen_height, 100.0) / strength(2160, seen_height, 100.0);
        near!(ratio, 1, 0.1, "a height of {height}, seen at {seen_height}");
    }
}
