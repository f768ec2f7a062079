//! The prefilter's short cuts, and the pass that glows share.

use common::measure::{error, minus, total};
use common::{Picture, srgb_decode};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};
use wgpu_bloom::*;

use crate::support::reference;
use crate::support::*;

/// It skips pixels that cannot pass, by a test on their stored channels.
#[test]
fn no_pixel_that_passes_the_threshold_is_skipped() {
    let gpu = gpu();
    let mut rng = fastrand::Rng::with_seed(1);
    for format in [HALF, Rgba32Float, Rgba8Unorm] {
        let mut post = PostChain::new(&gpu.device, format, HALF).unwrap();
        let (exposure, bloom) = (post.add(Exposure::default()), post.add(Bloom::default()));
        for _ in 0..150 {
            let stops = rng.i8(-3..=3);
            let weights = [0; 3].map(|_| 2.0 * rng.f32() - 0.3);
            let settings = Bloom {
                threshold: rng.choice([0.0, -0.0, rng.clone().f32(), 3.0]).unwrap(),
                knee: rng.choice([0.0, 0.5]).unwrap(),
                metric: rng.choice([Metric::Brightest, Metric::REC_709, Metric::Luminance(weights)]).unwrap(),
                ..plain(Kernel::Ring, 2.5)
            };
            post.get_mut(exposure).unwrap().stops = stops.into();
            *post.get_mut(bloom).unwrap() = settings;

            let stored = Vec3::from([0; 3].map(|_| f32::from(rng.u8(..)) / 255.0));
            let light = if format == Rgba8Unorm { stored.map(srgb_decode) } else { stored };
            let exposed = light * 2f32.powi(stops.into());
            let right = exposed + reference::bright(&settings, exposed).as_vec3();
            let scene = Picture::flat([24, 24], stored.extend(1.0));
            let drawn = through(&gpu, &mut post, &scene, [format, HALF], [24, 24])[[12, 12]].truncate();
            let tolerance = 0.005 * right.max_element();
            assert!(drawn.abs_diff_eq(right, tolerance), "{drawn} is not {right}: {format:?} {settings:?}");
        }
    }
}

#[test]
fn glows_that_share_a_pass_draw_what_each_draws_alone() {
    let gpu = gpu();
    let mut scene = photograph(ODD);
    scene.paste([60, 40], &Picture::flat([3, 3], Vec4::new(900.0, 500.0, 200.0, 1.0)));
    let empty = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let draw = |effects: &[AnyEffect]| {
        let mut post = empty.clone();
        post.set_look(&Look { effects: effects.into() });
        // The second frame finds textures in the pool, and must not take one that another pass draws to.
        let [first, second] = [0; 2].map(|_| through(&gpu, &mut post, &scene, [HALF; 2], ODD));
        assert!(first == second);
        let prefilters = post.cost().passes.iter().filter(|pass| pass.label.starts_with("prefilter")).count();
        (minus(&first, &scene), prefilters)
    };
    for (quality, passes) in [(Quality::High, 2), (Quality::Fast, 1)] {
        let glows: [AnyEffect; 3] = [
            Bloom { strength: 0.2, quality, ..plain(Kernel::Glare, 12.0) }.into(),
            Starburst { strength: 0.2, threshold: 2.0, quality, ..Starburst::default() }.into(),
            LensFlare { strength: 0.2, limit: Some(300.0), quality, ..LensFlare::default() }.into(),
        ];
        let alone = glows.clone().map(|glow| draw(&[glow]).0);
        let (together, prefilters) = draw(&glows);
        assert_eq!(prefilters, passes);
        for (index, own) in alone.iter().enumerate() {
            let others = [1, 2].map(|step| &alone[(index + step) % 3]);
            near!(
                error(&minus(&minus(&together, others[0]), others[1]), own),
                0,
                0.03,
                "glow {index}, {quality:?}"
            );
        }
    }
}

/// Under a high threshold, it skips 2×2 pixels whose mean is too dark to hide a bright pixel. A lone pixel on black has
/// the darkest such mean.
#[test]
fn no_lone_pixel_that_passes_a_high_threshold_is_skipped() {
    let mut rig = Rig::new();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let threshold = 2f32.powi(rng.i32(4..12));
        let (kernel, radius) = rng.choice([(Kernel::Ring, 2.5), (Kernel::Glare, 12.0)]).unwrap();
        let quality = rng.choice([Quality::High, Quality::Fast]).unwrap();
        let bloom = Bloom { threshold, quality, strength: 1000.0, ..plain(kernel, radius) };
        let excess = threshold / 256.0;
        let scene = dot([97, 81], [rng.u32(40..56), rng.u32(32..48)], threshold + excess);
        near!(total(&rig.glow(bloom, &scene)) / f64::from(1000.0 * excess), 1, 0.02, "{bloom:?}");
    }
}
