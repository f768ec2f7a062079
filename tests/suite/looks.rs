//! The built-in effects, and dither.

use common::{Gpu, Picture};
use glam::{Vec2, Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
use wgpu_bloom::*;

use crate::rig::*;
use common::srgb_encode;

fn apply(gpu: &Gpu, effect: impl Effect, scene: &Picture, size: [u32; 2]) -> Picture {
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.add(effect);
    through(gpu, &mut post, scene, [HALF; 2], size)
}

#[test]
fn the_curves_match_three_js() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    post.set_dither(false);
    let tone_map = post.add(ToneMap { exposure: 0.5, ..ToneMap::AGX });
    let rows: Vec<_> =
        include_str!("tone-curves.csv").lines().filter(|line| !line.starts_with('#')).skip(1).collect();
    assert_eq!(rows.len(), 160);
    for row in rows {
        let (curve, numbers) = row.split_once(',').unwrap();
        let numbers: Vec<f32> = numbers.split(',').map(|number| number.parse().unwrap()).collect();
        post.set(tone_map, "curve", curve).unwrap();
        let scene = Picture::flat([1, 1], (2.0 * Vec3::from_slice(&numbers)).extend(1.0));
        let codes = 255.0 * through(&gpu, &mut post, &scene, [HALF, Rgba8Unorm], [1, 1])[[0, 0]].truncate();
        assert!(codes.abs_diff_eq(Vec3::from_slice(&numbers[3..]), 1.0), "{codes} for {row}");
    }
}

#[test]
fn no_curve_falls_or_minds_negatives() {
    let gpu = gpu();
    let ramp = Picture::from_fn([1024, 1], |x, _| match x {
        0..=16 => grey(x as f32 / 4.0 - 4.0),
        _ => grey(65504.0 * 2f32.powf((x as f32 - 1023.0) / 32.0)),
    });
    for tone_map in [ToneMap::AGX, ToneMap::NEUTRAL, ToneMap::ACES, ToneMap::REINHARD, ToneMap::NONE] {
        let output = apply(&gpu, tone_map, &ramp, [1024, 1]).pixels;
        assert!(output[..16].iter().all(|pixel| *pixel == output[16]), "{tone_map:?}");
        assert!(
            output.windows(2).all(|pair| pair[1].is_finite() && pair[1].cmpge(pair[0]).all()),
            "{tone_map:?}"
        );
    }
}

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
