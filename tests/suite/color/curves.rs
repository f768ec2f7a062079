//! The tone curves.

use common::Picture;
use glam::Vec3;
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::*;

const CURVES: [ToneMap; 6] = [
    ToneMap::AGX,
    ToneMap::BLENDER_AGX,
    ToneMap::NEUTRAL,
    ToneMap::ACES,
    ToneMap::ACES_FILM,
    ToneMap::REINHARD,
];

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
fn aces_film_is_narkowiczs_formula_on_each_channel() {
    let scene = noise([32, 32], 2.0, 1).map(|pixel| pixel.powf(4.0).with_w(1.0));
    let fit = |x: f32| (x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)).min(1.0);
    let right = scene.map(|pixel| (0.7 * pixel).map(fit).with_w(1.0));
    let shown = apply(&gpu(), ToneMap { exposure: 0.7, ..ToneMap::ACES_FILM }, &scene, scene.size());
    near!(largest_difference(&shown, &right), 0, 0.0015, "the light");
}

#[test]
fn no_curve_falls_or_minds_negatives() {
    let gpu = gpu();
    let ramp = Picture::from_fn([1024, 1], |x, _| match x {
        0..=16 => grey(x as f32 / 4.0 - 4.0),
        _ => grey(65504.0 * 2f32.powf((x as f32 - 1023.0) / 32.0)),
    });
    for tone_map in CURVES.into_iter().chain([ToneMap::NONE]) {
        let output = apply(&gpu, tone_map, &ramp, [1024, 1]).pixels;
        assert!(output[..16].iter().all(|pixel| *pixel == output[16]), "{tone_map:?}");
        assert!(
            output.windows(2).all(|pair| pair[1].is_finite() && pair[1].cmpge(pair[0]).all()),
            "{tone_map:?}"
        );
    }
}

#[test]
fn blender_agx_matches_blender() {
    let number = |text: &str| text.parse::<f32>().unwrap();
    let rows: Vec<Vec<_>> = include_str!("blender-agx.csv")
        .lines()
        .skip(2)
        .map(|row| row.split(',').map(number).collect())
        .collect();
    assert_eq!(rows.len(), 69);
    let scene = Picture::from_fn([69, 1], |x, _| Vec3::from_slice(&rows[x as usize]).extend(1.0));
    let output = apply(&gpu(), ToneMap::BLENDER_AGX, &scene, [69, 1]);
    let mut total = 0.0;
    for (row, pixel) in rows.iter().zip(output.pixels) {
        let errors = (255.0 * pixel.truncate().map(common::srgb_encode) - Vec3::from_slice(&row[3..])).abs();
        assert!(row[0] != row[1] || row[1] != row[2] || errors.max_element() <= 1.0, "{errors} for {row:?}");
        total += errors.element_sum();
    }
    near!(total / (3.0 * 69.0), 0, 1.0, "the mean error in codes");
}

#[test]
fn every_curve_rolls_off_to_the_headroom() {
    let gpu = gpu();
    let ramp = Picture::from_fn([512, 1], |x, _| grey(65504.0 * 2f32.powf((x as f32 - 511.0) / 20.0)));
    for curve in CURVES {
        let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
        post.add(curve);
        let usual = through(&gpu, &mut post, &ramp, [HALF; 2], [512, 1]);
        let mut draw = |headroom: f32| {
            post.set_display(HdrDisplay { paper_white: 100.0, peak: 100.0 * headroom });
            through(&gpu, &mut post, &ramp, [HALF; 2], [512, 1])
        };
        assert!(draw(1.0) == usual);
        for headroom in [2.0, 5.0, 50.0] {
            let (output, context) = (draw(headroom).pixels, format!("{curve:?} at {headroom}"));
            assert!(output.windows(2).all(|pair| pair[1].y >= pair[0].y), "{context} falls");
            assert!(
                (0.9 * headroom..=headroom).contains(&output[511].y),
                "{context} ends at {}",
                output[511].y
            );
            for index in (0..512).filter(|index| ramp.pixels[*index].y <= 0.18) {
                near!(
                    output[index].y,
                    usual.pixels[index].y,
                    0.02 * f64::from(usual.pixels[index].y),
                    "{context}"
                );
            }
        }
        assert_continuous("the headroom", [0.5, 8.0], 6, |headroom| draw(headroom).map(|pixel| pixel / 4.0));
    }
}
