//! Dither, pixelation and fades.

use common::Picture;
use glam::Vec4;
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb, Rgba32Float};
use wgpu_bloom::*;

use crate::support::*;
use common::{srgb_decode, srgb_encode};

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
fn dither_is_true_on_average_at_every_level_and_leaves_black_and_white_alone() {
    let gpu = gpu();
    // Each band of 16 columns is a third of a code brighter than the last.
    let code = |x: u32| (x / 16) as f32 / 3.0;
    let bands =
        |first: u32| Picture::from_fn([2048, 16], move |x, _| grey(srgb_decode(code(first + x) / 255.0)));
    let formats = [Rgba32Float, Rgba8UnormSrgb];
    // After a curve, the noise is added to the light.
    let mut post = chain_of(&gpu, formats, &[|post| post.add(ToneMap::NONE).into()]);
    for first in (0..6).map(|part| 2048 * part) {
        let output = through(&gpu, &mut post, &bands(first), formats, [2048, 16]);
        for left in (0..2048).step_by(16) {
            let (band, right) = (output.crop([left, 0], [16, 16]), code(first + left).min(255.0));
            let codes = || band.pixels.iter().map(|pixel| (255.0 * pixel.x).round());
            // The hardware rounds, and Mesa's software curve is itself up to 0.2 out. Within a code of either end,
            // the noise narrows.
            let tolerance = if (1.0..=254.0).contains(&right) { 0.25 } else { 0.35 };
            near!(codes().sum::<f32>() / 256.0, right, tolerance, "the mean");
            assert!(codes().all(|code| (code - right).abs() < 1.4), "at {right}");
            assert!(right % 255.0 != 0.0 || codes().all(|code| code == right), "at {right}");
        }
    }
}

#[test]
fn dither_moves_no_code_that_the_glow_does_not_reach() {
    let gpu = gpu();
    let mut scene = Picture::from_fn([192, 64], |x, _| grey(x as f32 / 255.0));
    scene.paste([96, 4], &Picture::flat([4, 4], Vec4::ONE));
    for format in [Rgba8Unorm, Rgba8UnormSrgb] {
        let mut post = chain_of(&gpu, [format; 2], &[|post| post.add(Bloom::default()).into()]);
        let output = through(&gpu, &mut post, &scene, [format; 2], scene.size());
        assert!(code_difference(&output, &scene) > 10.0);
        assert_eq!(code_difference(&output.crop([0, 32], [192, 32]), &scene.crop([0, 32], [192, 32])), 0.0);
    }
}

#[test]
fn a_flat_colour_that_is_an_exact_code_stays_one() {
    let gpu = gpu();
    for formats in [[HALF, Rgba8UnormSrgb], [Rgba8UnormSrgb; 2]] {
        let mut glowing =
            chain_of(&gpu, formats, &[|post| post.add(Bloom { threshold: 1.0, ..Bloom::default() }).into()]);
        let mut faded = chain_of(&gpu, formats, &[|post| post.add(ToneMap::AGX).into()]);
        let fade = faded.add(Fade { amount: 1.0, ..Fade::default() });
        for code in [0.0, 11.0, 30.0, 60.0, 128.0, 200.0, 255.0] {
            let (right, light) = (Picture::flat([32, 32], grey(code / 255.0)), srgb_decode(code / 255.0));
            let scene = if formats[0] == HALF { Picture::flat([32, 32], grey(light)) } else { right.clone() };
            faded.get_mut(fade).unwrap().color = [light; 3];
            for post in [&mut glowing, &mut faded] {
                assert_eq!(
                    code_difference(&through(&gpu, post, &scene, formats, [32, 32]), &right),
                    0.0,
                    "{code}"
                );
            }
        }
    }
}

#[test]
fn pixelate_counts_source_pixels() {
    let gpu = gpu();
    let scene = noise([50, 31], 1.0, 1);
    for (size, zoom) in [(3, 1), (4, 1), (7, 3)] {
        let (mut post, _) = with(&gpu, Pixelate { size: size as f32 });
        post.set_scaling(Scaling::Nearest);
        let output = through(&gpu, &mut post, &scene, [HALF; 2], [50 * zoom, 31 * zoom]);
        let centre = |at: u32, last: u32| (at / zoom / size * size + size / 2).min(last);
        assert!(
            output.enumerate().all(|(x, y, pixel)| pixel == scene[[centre(x, 49), centre(y, 30)]]),
            "size {size}"
        );
    }
}

#[test]
fn pixelated_blocks_have_straight_edges_on_any_backend_and_in_any_rectangle() {
    let scene = noise([320, 180], 1.0, 1);
    for scaling in [Scaling::Linear, Scaling::Nearest, Scaling::Sharp] {
        let mut pictures = Vec::new();
        for gpu in every_backend() {
            let (mut post, _) = with(&gpu, Pixelate { size: 3.0 });
            post.set_scaling(scaling);
            let (scene, output) = (gpu.upload(&scene, HALF), gpu.target([517, 301], HALF));
            for origin in [[0, 0], [31, 17]] {
                gpu.submit(|encoder| post.render(encoder, &scene, Region::new(&output, origin, [480, 270])))
                    .unwrap();
                pictures.push(gpu.download(&output).unwrap().crop(origin, [480, 270]));
            }
        }
        // The middle pixel of each block, enlarged by 1.5. Ties go to the right and down.
        let middle = |at: u32| (2 * at + 1) / 3 / 3 * 3 + 1;
        let blocks = Picture::from_fn([480, 270], |x, y| scene[[middle(x).min(319), middle(y)]]);
        let right = if scaling == Scaling::Nearest { &blocks } else { &pictures[0] };
        pictures
            .iter()
            .for_each(|picture| near!(largest_difference(picture, right), 0, 0.001, "{scaling:?}"));
    }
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
