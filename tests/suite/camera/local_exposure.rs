//! Lifting the dark regions of a picture, and holding back the bright ones.

use common::{Gpu, Picture, srgb_encode};
use glam::Vec4;
use wgpu_bloom::*;

use crate::support::*;

/// Grey, this many stops from middle grey.
fn at_stops(stops: f32) -> Vec4 {
    grey(0.18 * stops.exp2())
}

/// The stops by which each pixel is brightened.
fn change(gpu: &Gpu, post: &mut PostChain, scene: &Picture) -> Picture {
    let output = through(gpu, post, scene, [HALF; 2], scene.size());
    Picture::from_fn(scene.size(), |x, y| Vec4::splat((output[[x, y]].y / scene[[x, y]].y).log2()))
}

#[test]
fn an_even_picture_follows_the_formula() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, LocalExposure::default());
    let stops_and_changes = [
        (0.0, 0.0),
        (-0.5, 0.0625),
        (-3.0, 1.25),
        (-6.5, 2.75),
        (-8.5, 1.5),
        (-10.0, 0.0),
        (3.0, -1.0),
        (14.0, -2.75),
    ];
    for (stops, right) in stops_and_changes {
        for pixel in change(&gpu, &mut post, &Picture::flat([33, 19], at_stops(stops))).pixels {
            near!(pixel.y, right, 0.02, "{stops} stops from middle grey");
        }
    }
    let black = Picture::flat([33, 19], Vec4::W);
    assert!(through(&gpu, &mut post, &black, [HALF; 2], [33, 19]) == black);
}

#[test]
fn two_halves_come_closer_and_keep_their_texture_with_no_halo() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, LocalExposure::default());
    for (size @ [width, height], dark) in [([321, 181], -3.5), ([960, 540], -6.5), ([321, 181], 0.0)] {
        let texture = |x: u32, y: u32| if (x / 2 + y / 2).is_multiple_of(2) { 0.5 } else { -0.5 };
        let scene = Picture::from_fn(size, |x, y| {
            at_stops(dark + texture(x, y) + if x < width / 2 { 0.0 } else { 7.0 })
        });
        let change = change(&gpu, &mut post, &scene);
        // Two pixels of a column, of which one is light and one dark.
        let pair = |x| [0, 2].map(|down| change[[x, height / 2 + down]].y);
        let mean = |x| (pair(x)[0] + pair(x)[1]) / 2.0;

        let [left, right] = [width / 8, width * 7 / 8];
        assert!(mean(left) - mean(right) >= 2.0, "{} and {} at {size:?}", mean(left), mean(right));
        for far in [left, right] {
            near!(pair(far)[0] - pair(far)[1], 0, 0.15, "the texture's contrast, of 1 stop, at {size:?}");
        }
        for x in 0..width {
            near!(mean(x), mean(if x < width / 2 { left } else { right }), 0.3, "column {x} at {size:?}");
        }
    }
}

#[test]
fn nothing_flickers_under_a_slow_pan() {
    const SIZE: [u32; 2] = [480, 270];
    let gpu = gpu();
    let (mut post, _) = with(&gpu, LocalExposure::default());
    post.add(ToneMap::AGX);
    let mut rng = fastrand::Rng::with_seed(1);
    let wide = [SIZE[0] + 12, SIZE[1]];
    let halves = Picture::from_fn(wide, |x, _| at_stops(rng.f32() - if x < 240 { 4.0 } else { -3.0 }));
    let mut stars_on = |sky| Picture::from_fn(wide, |_, _| if rng.f32() < 1e-3 { grey(0.5) } else { sky });
    let [in_space, at_dusk] = [Vec4::W, at_stops(-6.0)].map(&mut stars_on);
    for (index, scene) in [halves, photograph(wide), in_space, at_dusk].into_iter().enumerate() {
        // The same part of the scene, clear of the frame's edges, as the camera moves a pixel at a time.
        let mut shown = |pan: u32| {
            let frame = through(&gpu, &mut post, &scene.crop([pan, 0], SIZE), [HALF; 2], SIZE);
            frame.crop([80 - pan, 0], [320, 270]).map(|pixel| pixel.map(srgb_encode))
        };
        let frames: Vec<_> = (0..=12).map(&mut shown).collect();
        for pair in frames.windows(2) {
            near!(255.0 * largest_difference(&pair[0], &pair[1]), 0, 1.0, "scene {index}");
        }
    }
}

#[test]
fn it_sees_exposed_light_in_a_draw_that_it_shares() {
    let gpu = gpu();
    let scene = photograph([320, 180]);
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    let mut shown = |look: Look, scene: &Picture| {
        post.set_look(&look.with(LocalExposure::default()).with(ToneMap::AGX));
        let picture = through(&gpu, &mut post, scene, [HALF; 2], scene.size());
        assert_eq!(post.cost().passes.iter().filter(|pass| pass.label == "composite").count(), 1);
        picture.map(|pixel| pixel.map(srgb_encode))
    };
    let right = shown(Look::default(), &scene);
    let exposed = Look::default().with(Exposure { stops: -5.0, ..Exposure::default() });
    let bright = scene.map(|pixel| (32.0 * pixel).with_w(1.0));
    near!(code_difference(&shown(exposed.clone(), &bright), &right), 0, 1.0, "after an exposure");
    // This bloom adds next to nothing, but its prefilter's result is used in place of a new one.
    let faint = Bloom { strength: 1e-6, ..Bloom::NATURAL };
    near!(code_difference(&shown(exposed.with(faint), &bright), &right), 0, 2.0, "after a bloom");
}

#[test]
fn what_is_partly_covered_is_not_taken_for_dark() {
    let gpu = gpu();
    let output = Target { transparency: Transparency::Premultiplied, ..HALF.into() };
    let mut post = PostChain::new(&gpu.device, HALF, output).unwrap();
    post.add(LocalExposure::default());
    for alpha in [0.05, 0.25, 0.5] {
        let panel = Picture::flat([32, 18], alpha * at_stops(0.0));
        near!(change(&gpu, &mut post, &panel)[[9, 9]].y, 0, 0.1, "at a coverage of {alpha}");
    }
}
