//! A phosphor's afterglow.

use common::{Gpu, Picture};
use glam::Vec4;
use wgpu_bloom::*;

use crate::support::*;

fn frame(gpu: &Gpu, post: &mut PostChain, seconds: f32, light: f32) -> f32 {
    post.advance(seconds);
    through(gpu, post, &Picture::flat([2, 2], grey(light)), [HALF; 2], [2, 2])[[1, 1]].y
}

#[test]
fn a_flash_halves_in_each_half_life_at_any_frame_rate_and_ends_exactly_black() {
    let gpu = gpu();
    for (rate, half_life, halvings) in [(30u16, 0.1, 18), (60, 0.1, 18), (240, 0.1, 18), (240, 2.0, 1)] {
        let (mut post, _) = with(&gpu, Trails { half_life });
        let step = 1.0 / f32::from(rate);
        let mut light = frame(&gpu, &mut post, step, 3.0);
        for halved in 1..=halvings {
            for _ in 0..(half_life / step).round() as u32 {
                light = frame(&gpu, &mut post, step, 0.0);
            }
            let right = 3.0 / 2f32.powi(halved);
            if right > 2e-4 {
                near!(light / right, 1, 0.01, "after {halved} of {half_life} at {rate}");
            }
        }
        assert!(halvings == 1 || light == 0.0, "{light} is left at {rate}");
    }
}

#[test]
fn it_holds_while_the_clock_does_and_is_gone_after_a_cut() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Trails { half_life: 0.1 });
    frame(&gpu, &mut post, 0.013, 1.0);
    let left = frame(&gpu, &mut post, 0.03, 0.0);
    near!(left, 0.812, 0.002, "after 0.3 of a half-life");
    (0..50).for_each(|_| assert_eq!(frame(&gpu, &mut post, 0.0, 0.0), left));
    post.reset();
    assert_eq!(frame(&gpu, &mut post, 0.01, 0.0), 0.0);
}

#[test]
fn a_still_picture_keeps_its_bytes() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Trails::default());
    let scene = noise([32, 32], 100.0, 1).map(|pixel| pixel * Vec4::new(1.0, 1.0, -1.0, 0.5));
    for seconds in [0.007, 0.0, 0.0, 0.016, 1e-5, 0.2] {
        post.advance(seconds);
        assert!(through(&gpu, &mut post, &scene, [HALF; 2], [32, 32]) == scene, "after {seconds}");
    }
}

#[test]
fn each_eye_has_its_own() {
    let gpu = gpu();
    let flash = |light| Picture::from_fn([2, 1], |x, _| grey(light * f32::from(x == 0)));
    let (one, _) = with(&gpu, Trails { half_life: 0.1 });
    for mut chains in [vec![one.clone()], vec![one.clone(), one]] {
        let output = gpu.target([2, 1], HALF);
        for light in [1.0, 0.0, 0.0] {
            let scene = gpu.upload(&flash(light), HALF);
            chains.iter_mut().for_each(|post| post.advance(0.1));
            for eye in 0..2 {
                let half = |view| Region::new(view, [eye, 0], [1, 1]);
                let place = eye as usize % chains.len();
                gpu.submit(|encoder| chains[place].render(encoder, half(&scene), half(&output))).unwrap();
            }
        }
        let shown = gpu.download(&output).unwrap();
        near!(largest_difference(&shown, &flash(0.25)), 0, 0.001, "with {} chains", chains.len());
    }
}
