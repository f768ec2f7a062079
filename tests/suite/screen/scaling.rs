//! A scene on an output of another size or shape.

use common::Picture;
use common::measure::{light, total};
use glam::{Vec3, Vec4};
use wgpu_bloom::*;

use crate::support::*;

const OFF: Bloom = Bloom { strength: 0.0, ..Bloom::ARCADE };
const SCALINGS: [Scaling; 3] = [Scaling::Linear, Scaling::Nearest, Scaling::Sharp];

/// The pass and the chain, by each way that can scale.
fn each_way(mut test: impl FnMut(&mut dyn FnMut(Bloom, Scaling, &Picture, [u32; 2]) -> Picture)) {
    for mut rig in Rig::both(&gpu(), HALF, HALF) {
        for way in [Way::Render, Way::HostPass, Way::ToldHostPass] {
            test(&mut |bloom, scaling, scene, size| {
                rig.post.set(bloom);
                either!(&mut rig.post, set_scaling(scaling));
                rig.draw(way, &rig.gpu.upload(scene, HALF), size)
            });
        }
    }
}

#[test]
fn shrinking_keeps_a_thin_lines_light() {
    each_way(|draw| {
        for (side, scaling) in [64, 32, 24, 12].into_iter().flat_map(|side| SCALINGS.map(|s| (side, s))) {
            for offset in 40..48 {
                for (origin, size) in [([offset, 0], [1, 96]), ([0, offset], [96, 1])] {
                    let output = draw(OFF, scaling, &light([96, 96], origin, size, Vec3::ONE), [side; 2]);
                    let kept = total(&output) * 96.0 / f64::from(side * side);
                    near!(kept, 1, 0.05, "{scaling:?} to {side}, at {origin:?}");
                }
            }
        }
    });
}

#[test]
fn sharp_stripes_are_even_and_crisp() {
    let stripes = Picture::from_fn([100, 2], |x, _| grey((x % 2) as f32));
    each_way(|draw| {
        let row = draw(OFF, Scaling::Sharp, &stripes, [428, 9]).crop([0, 4], [428, 1]).pixels;
        let lit: Vec<_> = row.split(|pixel| pixel.x == 0.0).filter(|stripe| !stripe.is_empty()).collect();
        assert_eq!(lit.len(), 50);
        for stripe in lit {
            near!(stripe.iter().map(|pixel| pixel.x).sum::<f32>(), 4.28, 0.05, "{stripe:?}");
            assert!(stripe[1..stripe.len() - 1].iter().all(|pixel| pixel.x == 1.0), "{stripe:?}");
        }
    });
}

#[test]
fn nearest_breaks_every_tie_to_the_right() {
    let scene = Picture::from_fn([300, 2], |x, _| grey(x as f32));
    each_way(|draw| {
        for width in [450, 1350] {
            let output = draw(OFF, Scaling::Nearest, &scene, [width, 3]);
            assert!(output.enumerate().all(|(x, _, pixel)| pixel.x == ((2 * x + 1) * 150 / width) as f32));
        }
    });
}

#[test]
fn conserve_makes_no_light_when_scaled() {
    let scene = Picture::from_fn([120, 90], |x, y| grey(if x % 11 == 5 && y % 7 == 3 { 8.0 } else { 0.0 }));
    let bloom = Bloom { threshold: 4.0, composite: Composite::Conserve, ..plain(Kernel::Gaussian, 4.0) };
    each_way(|draw| {
        for size in [[80, 60], [180, 135], [240, 180]] {
            let [on, off] = [bloom, OFF].map(|bloom| total(&draw(bloom, Scaling::Linear, &scene, size)));
            near!(on / off, 1, 0.01, "at {size:?}");
        }
    });
}

#[test]
fn a_fitted_picture_is_centred_between_black_bars() {
    let gpu = gpu();
    let scene = photograph([320, 180]);
    let [_, mut rig] = Rig::both(&gpu, HALF, HALF);
    let Post::Chain(post, _) = &mut rig.post else { unreachable!() };
    post.add(Vignette { color: [1.0, 0.0, 0.0], ..Vignette::default() });
    post.set_scaling(Scaling::Sharp);
    for (fit, window, origin, size) in [
        (Fit::Contain, [1366, 768], [0, 0], [1365, 768]),
        (Fit::Contain, [1000, 1000], [0, 218], [1000, 563]),
        (Fit::Integer, [1366, 768], [43, 24], [1280, 720]),
        (Fit::Integer, [1000, 1000], [20, 230], [960, 540]),
        (Fit::Integer, [160, 200], [0, 55], [160, 90]),
    ] {
        let placement = fit.place([320, 180], window);
        assert_eq!((placement.origin, placement.size), (origin, size));
        let mut draw = |fit, way, size| {
            either!(&mut rig.post, set_fit(fit));
            rig.draw(way, &gpu.upload(&scene, HALF), size)
        };
        let alone = draw(Fit::Stretch, Way::Render, size);
        for way in [Way::Render, Way::HostPass] {
            let mut output = draw(fit, way, window);
            near!(
                common::measure::error(&output.crop(origin, size), &alone),
                0,
                0.001,
                "{fit:?} in {window:?}"
            );
            output.paste(origin, &Picture::flat(size, Vec4::W));
            assert!(output == Picture::flat(window, Vec4::W), "{fit:?} in {window:?} by {way:?}");
        }
    }
}

#[test]
fn the_pass_fits_only_an_output_that_it_knows() {
    let mut rig = Rig::new();
    let scene = rig.gpu.upload(&Picture::flat([4, 4], grey(0.25)), HALF);
    either!(&mut rig.post, set_fit(Fit::Contain));
    let output = rig.draw(Way::Render, &scene, [16, 8]);
    assert_eq!([output[[3, 4]], output[[4, 4]]], [Vec4::W, grey(0.25)]);
    assert_eq!(
        rig.gpu.submit(|encoder| rig.post.prepare(encoder, &scene, [16, 8])),
        Err(Error::UnknownViewport)
    );
    assert!(rig.draw(Way::ToldHostPass, &scene, [16, 8]) == output);
}

#[test]
#[expect(deprecated, reason = "programs that followed the manual of 0.3 must keep their picture")]
fn the_earlier_ways_to_prepare_draw_what_prepare_for_does() {
    let gpu = gpu();
    let (scene, size) = (gpu.upload(&noise([8, 8], 2.0, 1), HALF), [24, 12]);
    for mut rig in Rig::both(&gpu, HALF, HALF) {
        either!(&mut rig.post, set_fit(Fit::Contain));
        let (right, output) = (rig.draw(Way::ToldHostPass, &scene, size), gpu.target(size, HALF));
        gpu.submit(|encoder| {
            match &mut rig.post {
                Post::Pass(pass) => {
                    pass.set_viewport_size(Some(size));
                    pass.prepare(encoder, &scene)?;
                }
                Post::Chain(chain, _) => chain.prepare(encoder, &scene, size)?,
            }
            either!(&rig.post, composite(&mut common::begin_pass(encoder, &output, None, None)))
        })
        .unwrap();
        assert!(gpu.download(&output).unwrap() == right);
    }
}
