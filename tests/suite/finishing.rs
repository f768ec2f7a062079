//! The small effects that finish a picture, and dither.

use common::Picture;
use glam::{Vec2, Vec4};
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
use wgpu_bloom::*;

use crate::rig::*;
use common::srgb_encode;

#[test]
fn dither_leaves_no_bands() {
    let gpu = gpu();
    let exact = |x: u32| 0.01 + 0.01 * x as f32 / 1023.0;
    let scene = Picture::from_fn([1024, 16], |x, _| grey(exact(x)));
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let [pass, chain] = [
            Post::Pass(BloomPass::new(&gpu.device, HALF, format).unwrap()),
            Post::chain(PostChain::new(&gpu.device, HALF, format).unwrap()),
        ];
        for mut post in [pass, chain] {
            let worst_strip = |post: &mut Post| {
                let output = gpu.target(scene.size(), format);
                gpu.submit(|encoder| either!(post, render(encoder, &gpu.upload(&scene, HALF), &output)))
                    .unwrap();
                let output = gpu.download(&output).unwrap();
                let strip = |left| {
                    let strip = output.crop([left, 0], [8, 16]);
                    strip.enumerate().map(|(x, _, pixel)| pixel.x - srgb_encode(exact(left + x))).sum::<f32>()
                };
                (0..128).map(|index| (strip(8 * index) * 255.0 / 128.0).abs()).fold(0.0, f32::max)
            };
            near!(worst_strip(&mut post), 0, 0.2, "{format:?}");
            either!(&mut post, set_dither(false));
            assert!(worst_strip(&mut post) > 0.3);
        }
    }
}

#[test]
fn the_crt_keeps_the_light_under_any_scaling() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.add(Crt::default());
    for value in [0.5, 1.0] {
        let output = through(&gpu, &mut post, &Picture::flat([80, 60], grey(value)), [HALF; 2], [480, 360]);
        let centre = output.crop([210, 150], [60, 60]);
        let kept = common::measure::total(&centre) / 3600.0 / f64::from(value);
        assert!((0.8..=1.0).contains(&kept), "{kept} of {value}");
        assert!(centre.pixels.iter().all(|pixel| pixel.max_element() < 1.01), "{value} would clip");
    }
    let [linear, nearest, sharp] = [Scaling::Linear, Scaling::Nearest, Scaling::Sharp].map(|scaling| {
        post.set_scaling(scaling);
        through(&gpu, &mut post, &noise([80, 60], 1.0, 1), [HALF; 2], [343, 257])
    });
    assert!(linear == nearest && linear == sharp);
}

#[test]
fn the_crts_mask_and_corners_follow_their_settings() {
    let gpu = gpu();
    let flat = Crt { curvature: 0.0, scanlines: 0.0, mask: 0.0, corners: 0.0 };
    let scene = Picture::flat([100, 100], grey(0.1));
    let masked = apply(&gpu, Crt { mask: 0.5, ..flat }, &scene, [300, 300]);
    for (x, right) in [(150, [1.5, 0.75, 0.75]), (151, [0.75, 1.5, 0.75]), (152, [0.75, 0.75, 1.5])] {
        assert!((masked[[x, 150]].truncate() * 10.0).abs_diff_eq(right.into(), 0.01), "column {x}");
    }
    let dimmed = apply(&gpu, Crt { corners: 0.5, ..flat }, &scene, [300, 300]);
    near!(dimmed[[150, 150]].x, 0.1, 0.001, "the centre");
    near!(dimmed[[0, 0]].x, 0.05, 0.001, "a corner");
}

#[test]
fn the_crt_has_scanlines_and_no_moire() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let crt = post.add(Crt::default());
    for (height, curvature) in
        [480, 720, 1000, 1080].into_iter().flat_map(|h| [0.0, 0.05, 0.2].map(|c| (h, c)))
    {
        for rows in [180, 240, height] {
            post.set(crt, "curvature", curvature).unwrap();
            let output =
                through(&gpu, &mut post, &Picture::flat([120, rows], grey(0.4)), [HALF; 2], [240, height]);
            let zoom = height as f32 / rows as f32;
            let period = zoom * (2.6 / zoom).ceil();
            // A window four scanlines high, and one period of the mask wide.
            let mean = |x: u32, y: u32| {
                let reach = (2.0 * period).ceil() as i32;
                let weights =
                    (-reach..=reach).map(|dy| (dy, (1.0 - dy.abs() as f32 / (2.0 * period)).max(0.0)));
                let sum: Vec4 = weights
                    .flat_map(|(dy, w)| (0..3).map(move |dx| (dx, dy, w)))
                    .map(|(dx, dy, w)| w * output[[x + dx, y.wrapping_add_signed(dy)]])
                    .sum();
                sum.y / sum.w
            };
            let means: Vec<_> =
                (height / 4..height * 3 / 4).flat_map(|y| [60, 120, 177].map(|x| mean(x, y))).collect();
            let range = |values: &[f32]| {
                values.iter().copied().fold(0.0, f32::max) / values.iter().copied().fold(9.0, f32::min) - 1.0
            };
            let context = format!("{rows} rows at height {height}, curvature {curvature}");
            near!(range(&means), 0, 0.02, "{context}");
            assert!(
                range(&(0..12).map(|y| output[[120, height / 2 + y]].y).collect::<Vec<_>>()) > 0.5,
                "no scanlines: {context}"
            );
        }
    }
}

#[test]
fn the_vignette_is_round() {
    let gpu = gpu();
    let vignette = Vignette { radius: 0.1, color: [0.5, 0.0, 0.0], ..Vignette::default() };
    for size @ [width, height] in [[320, 180], [180, 320], [420, 180]] {
        let output = apply(&gpu, vignette, &Picture::flat([64, 64], Vec4::ONE), size);
        let centre = Vec2::new(width as f32, height as f32) / 2.0;
        for (x, y, pixel) in output.enumerate() {
            let distance = centre.distance(Vec2::new(x as f32, y as f32) + 0.5) / centre.length();
            let t = ((distance - vignette.radius) / vignette.softness).clamp(0.0, 1.0);
            let right =
                Vec4::ONE.lerp(Vec4::new(0.5, 0.0, 0.0, 1.0), vignette.strength * t * t * (3.0 - 2.0 * t));
            assert!(pixel.abs_diff_eq(right, 0.002), "({x}, {y}) of {size:?}");
        }
    }
}

#[test]
fn pixelate_counts_source_pixels() {
    let gpu = gpu();
    let scene = noise([50, 31], 1.0, 1);
    for (size, zoom) in [(3, 1), (4, 1), (7, 3)] {
        let output = apply(&gpu, Pixelate { size: size as f32 }, &scene, [50 * zoom, 31 * zoom]);
        let centre = |at: u32, last: u32| (at / zoom / size * size + size / 2).min(last);
        assert!(
            output.enumerate().all(|(x, y, pixel)| pixel == scene[[centre(x, 49), centre(y, 30)]]),
            "size {size}"
        );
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
    let grain = post.add(Grain { strength: 0.2, size: 1.0 });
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
fn a_fade_is_even_in_codes_and_reaches_its_colour() {
    let gpu = gpu();
    let (scene, color) = (noise([8, 8], 30.0, 1), [0.25, 0.5, 0.0]);
    let faded = apply(&gpu, Fade { color, amount: 1.0 }, &scene, [8, 8]);
    assert_eq!(faded, Picture::flat([8, 8], Vec4::new(0.25, 0.5, 0.0, 1.0)));
    for amount in [0.1, 0.5, 0.9] {
        let pixel =
            apply(&gpu, Fade { amount, ..Fade::default() }, &Picture::flat([1, 1], Vec4::ONE), [1, 1])
                [[0, 0]];
        near!(srgb_encode(pixel.x), 1.0 - amount, 0.001, "at {amount}");
    }
}
