//! The CRT.

use common::Picture;
use glam::Vec4;
use wgpu_bloom::*;

use crate::support::*;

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
