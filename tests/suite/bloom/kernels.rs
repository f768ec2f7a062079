//! Each kernel's energy, position, size and shape.

use common::Picture;
use common::measure::{self, centroid, error, light, spread, total};
use glam::{DVec2, Vec3, Vec4};
use wgpu_bloom::{Bloom, Kernel, Quality};

use crate::support::reference;
use crate::support::*;

#[test]
fn the_one_pass_ring_is_its_17_taps() {
    let mut rig = Rig::new();
    for scene in [noise(ODD, 1.5, 1), photograph(ODD), noise([5, 3], 2.0, 2)] {
        for (radius, stretch) in [(2.5, 1.0), (0.0, 1.0), (9.3, 2.0), (200.0, 1.0)] {
            let bloom = Bloom { kernel: Kernel::RingOnePass, radius, stretch, ..Bloom::default() };
            near!(
                error(&rig.glow(bloom, &scene), &reference::glow(&bloom, &scene)),
                0,
                0.01,
                "radius {radius}"
            );
        }
    }
}

#[test]
fn thin_lights_glow_alike_at_every_position() {
    let mut rig = Rig::new();
    let frames = [[128, 96], ODD];
    for (kernel, quality) in SMOOTH.into_iter().flat_map(|k| [(k, Quality::High), (k, Quality::Fast)]) {
        for (frame @ [width, height], i) in frames.into_iter().flat_map(|f| (0..16).map(move |i| (f, i))) {
            let shapes =
                [([48 + i, 40 + i * 7 % 16], [1, 1]), ([48 + i, 0], [1, height]), ([0, 40 + i], [width, 1])];
            for (origin, size) in shapes {
                let glow = rig.glow(
                    Bloom { kernel, quality, ..Bloom::default() },
                    &light(frame, origin, size, Vec3::ONE),
                );
                let right = 0.9 * 0.45 * f64::from(size[0] * size[1]);
                near!(
                    total(&glow) / right,
                    1,
                    0.02,
                    "{kernel:?} {quality:?} {size:?} at {origin:?} of {frame:?}"
                );
            }
        }
    }
}

#[test]
fn glow_is_in_proportion_to_the_light() {
    let mut rig = Rig::new();
    for (kernel, frame) in SMOOTH.into_iter().flat_map(|k| [(k, ODD), (k, [640, 719])]) {
        for (value, radius) in
            [100.0, 10_000.0].into_iter().flat_map(|v| [2.5, 7.0, 20.0, 64.0].map(|r| (v, r)))
        {
            let glow = rig.glow(plain(kernel, radius), &dot(frame, frame.map(|n| n / 2), value));
            near!(
                total(&glow) / f64::from(value),
                1,
                0.02,
                "{kernel:?} radius {radius}, light {value}, {frame:?}"
            );
        }
        let glow = rig.glow(plain(kernel, 2.5), &dot(ODD, [100, 60], 1.0));
        near!(total(&glow), 1, 0.02, "{kernel:?}, light 1");
    }
}

#[test]
fn the_glow_is_centred_and_round() {
    let mut rig = Rig::new();
    for frame in [[256, 256], ODD, [251, 241], [300, 719]] {
        for (radius, shift) in [2.5, 3.3, 4.0, 6.0, 8.0, 11.0, 16.0].into_iter().zip(0..) {
            // In the lowest frame, glare's mirror images are too near to be symmetric.
            for kernel in SMOOTH.into_iter().filter(|kernel| *kernel != Kernel::Glare || frame != ODD) {
                let at = [frame[0] / 2 + shift, frame[1] / 2 - shift % 3];
                // Glare reaches the edges, so it is judged in a square round the light.
                let reach = 60;
                let glow = rig.glow(plain(kernel, radius), &dot(frame, at, 1000.0));
                let glow = glow.crop(at.map(|n| n - reach), [2 * reach + 1; 2]);
                let context = format!("{kernel:?} radius {radius} in {frame:?}");
                near!(centroid(&glow).distance(DVec2::splat(f64::from(reach) + 0.5)), 0, 0.1, "{context}");
                near!(spread(&glow).x / spread(&glow).y, 1, 0.03, "{context}");
            }
        }
    }
}

/// The most that the glow rises again along any ray, as a share of its peak.
pub fn copies(glow: &Picture, centre: DVec2) -> f64 {
    let peak = glow.pixels.iter().map(|pixel| f64::from(pixel.y)).fold(0.0, f64::max);
    let rise = |ray: u32| {
        let direction = DVec2::from_angle(f64::from(ray).to_radians() * 11.25);
        let inside = |at: &DVec2| {
            at.min_element() > 1.0 && at.x < f64::from(glow.width - 1) && at.y < f64::from(glow.height - 1)
        };
        // The glow at the light itself is lost in the light's own rounding.
        let values = (2..)
            .map(|step| centre + direction * f64::from(step))
            .take_while(inside)
            .map(|at| measure::sample(glow, at));
        values
            .fold((f64::MAX, 0.0), |(least, rise): (f64, f64), value| {
                (least.min(value), rise.max(value - least))
            })
            .1
    };
    (0..32).map(rise).fold(0.0, f64::max) / peak
}

#[test]
fn the_ring_has_its_size_and_no_copies() {
    let mut rig = Rig::new();
    for step in 0..=48 {
        let radius = 2.0 * 64f32.powf(step as f32 / 48.0);
        let side = ((8.0 * radius) as u32).max(64) + step % 2;
        let at = [side / 2 + step % 3, side / 2];
        let scene = dot([side; 2], at, 1000.0);
        let mut glow = rig.glow(plain(Kernel::Ring, radius), &scene);
        near!(spread(&glow).length() / f64::from(radius), 1.15, 0.115, "radius {radius}");
        glow[at] = glow[[at[0] + 1, at[1]]];
        near!(copies(&glow, DVec2::new(at[0].into(), at[1].into()) + 0.5), 0, 0.02, "radius {radius}");
    }
}

#[test]
fn nothing_pops_while_the_radius_animates() {
    let mut rig = Rig::new();
    for (kernel, frame) in SMOOTH.into_iter().flat_map(|k| [(k, ODD), (k, [320, 320])]) {
        let scene = light(frame, [131, 62], [4, 4], Vec3::splat(100.0));
        let mut last = rig.glow(plain(kernel, 2.0), &scene);
        for radius in (1..).map(|step| 2.0 * 1.01f32.powi(step)).take_while(|radius| *radius < 128.0) {
            let glow = rig.glow(plain(kernel, radius), &scene);
            near!(error(&glow, &last), 0, 0.04, "{kernel:?} at radius {radius} in {frame:?}");
            last = glow;
        }
    }
}

#[test]
fn each_kernel_is_its_formula() {
    let mut rig = Rig::new();
    let small = [ODD, [256, 200]].map(|frame| light(frame, [121, 66], [4, 4], Vec3::splat(100.0)));
    let tall = light([200, 719], [90, 333], [4, 4], Vec3::splat(100.0));
    let radii = [4.0, 5.0, 5.9, 6.1, 8.0, 11.0, 12.5, 16.0, 22.0, 25.0, 32.0];
    let cases = [
        (&small[0], &radii[..], 0.05),
        (&small[1], &radii, 0.05),
        (&tall, &[9.0], 0.05),
        (&photograph(ODD), &radii, 0.035),
    ];
    for (scene, radii, glare_bound) in cases {
        for &radius in radii {
            for (kernel, bound) in [(Kernel::Gaussian, 0.02), (Kernel::Glare, glare_bound)] {
                let bloom = plain(kernel, radius);
                let error = error(&rig.glow(bloom, scene), &reference::glow(&bloom, scene));
                near!(error, 0, bound, "{kernel:?} radius {radius} in {:?}", scene.size());
            }
        }
    }
}

#[test]
fn glare_is_steady_and_round() {
    let mut rig = Rig::new();
    // The wider glow starts at quarter size.
    for (frame, radius) in
        [[640, 640], [701, 719]].into_iter().flat_map(|f| [(f, 8.0), (f, Bloom::NATURAL.radius)])
    {
        let found = measure::steadiness(frame, &[16.0, 32.0, 64.0, 128.0], |scene| {
            Ok(rig.glow(plain(Kernel::Glare, radius), scene))
        })
        .unwrap();
        near!(found.worst_shimmer, 0, 0.015, "shimmer in {frame:?}");
        near!(found.out_of_round, 0, 0.1, "roundness in {frame:?}");
    }
}

#[test]
fn a_light_at_an_edge_keeps_its_glow() {
    let mut rig = Rig::new();
    for (kernel, frame @ [width, height]) in
        SMOOTH.into_iter().flat_map(|k| [(k, ODD), (k, [256, 128]), (k, [130, 719])])
    {
        for radius in [2.5, 8.0, 20.0, 64.0] {
            let bloom = plain(kernel, radius);
            let centre = total(&rig.glow(bloom, &dot(frame, [width / 2, height / 2], 1000.0)));
            for at in [0, width / 2, width - 2, width - 1]
                .into_iter()
                .flat_map(|x| [[x, 0], [x, height / 2], [x, height - 1]])
            {
                let glow = rig.glow(bloom, &dot(frame, at, 1000.0));
                let context = format!("{kernel:?} radius {radius} at {at:?} of {frame:?}");
                near!(total(&glow) / centre, 1, 0.03, "{context}");
                if at[0] == 0 && radius <= 8.0 {
                    near!(
                        glow[[width - 1, at[1]]].y / glow[[1, at[1]]].y,
                        0,
                        0.001,
                        "wraps round: {context}"
                    );
                }
            }
        }
    }
}

#[test]
fn grey_stays_grey() {
    let mut rig = Rig::new();
    for (kernel, value) in KERNELS.into_iter().flat_map(|k| [0.01, 0.18, 0.7, 5.0].map(|v| (k, v))) {
        for pixel in rig.glow(plain(kernel, 1e4), &Picture::flat(ODD, grey(value))).pixels {
            near!(
                pixel.truncate().max_element() / pixel.truncate().min_element(),
                1,
                0.005,
                "{kernel:?} on {value}"
            );
            near!(pixel.y / value, 1, 0.01, "{kernel:?} on {value}");
        }
    }
}

#[test]
fn stretch_widens_the_glow_without_copies() {
    let mut rig = Rig::new();
    for (kernel, radius) in SMOOTH.into_iter().flat_map(|k| [(k, 2.5), (k, 7.0)]) {
        for stretch in [0.7, 1.0, 1.3, 2.0, 3.0, 4.5, 8.0] {
            // With a short tail, so that the frame holds it.
            let bloom = Bloom {
                stretch,
                falloff: [4.0; 3],
                radius: if kernel == Kernel::Glare { 2.0 * radius } else { radius },
                ..plain(kernel, 0.0)
            };
            let glow = rig.glow(bloom, &dot([1201, 241], [600, 120], 1000.0));
            let context = format!("{kernel:?} radius {radius} stretch {stretch}");
            near!(spread(&glow).x / spread(&glow).y / f64::from(stretch), 1, 0.1, "{context}");
            near!(copies(&glow, DVec2::new(600.5, 120.5)), 0, 0.02, "{context}");
            near!(total(&glow), 1000, 20.0, "{context}");
        }
    }
}

#[test]
fn radius_zero_does_not_spread() {
    let mut rig = Rig::new();
    let scene = noise([33, 20], 1.0, 3);
    for (kernel, radius) in SMOOTH.into_iter().flat_map(|k| [(k, 0.0), (k, -5.0)]) {
        let doubled = scene.map(|pixel| pixel * Vec4::new(2.0, 2.0, 2.0, 1.0));
        near!(largest_difference(&rig.run(plain(kernel, radius), &scene), &doubled), 0, 0.003, "{kernel:?}");
    }
}

#[test]
fn fast_has_the_same_size_and_energy() {
    let mut rig = Rig::new();
    for (kernel, frame) in SMOOTH.into_iter().flat_map(|k| [(k, [640, 360]), (k, [501, 719])]) {
        for radius in [2.5, 4.0, 5.5, 8.0, 12.0, 16.0, 32.0] {
            // Fast's grid is 4 pixels, and a glow little wider than that depends on its place in it.
            let ratios = [0, 1, 2, 3].map(|shift| {
                let scene = light(frame, [240 + shift, 180 + shift], [4, 4], Vec3::splat(100.0));
                let [high, fast] = [Quality::High, Quality::Fast]
                    .map(|quality| rig.glow(Bloom { quality, ..plain(kernel, radius) }, &scene));
                near!(total(&fast) / total(&high), 1, 0.02, "{kernel:?} radius {radius} in {frame:?}");
                measure::half_radius(&fast, centroid(&scene)) / measure::half_radius(&high, centroid(&scene))
            });
            let mean = [ratios.iter().sum::<f64>() / 4.0];
            for ratio in if radius < 5.0 { &mean[..] } else { &ratios } {
                near!(*ratio, 1, 0.1, "{kernel:?} radius {radius} in {frame:?}: {ratios:?}");
            }
        }
    }
}

#[test]
fn each_preset_is_its_formula_at_1080p() {
    let mut rig = Rig::new();
    let tile = photograph([331, 197]);
    let scene = Picture::from_fn([1920, 1080], |x, y| tile[[x % 331, y % 197]]);
    // The ring is only close to its Gaussian.
    for (preset, bound) in [
        (Bloom::ARCADE, 0.035),
        (Bloom::NATURAL, 0.035),
        (Bloom::EMISSIVE, 0.035),
        (Bloom::ANAMORPHIC, 0.035),
        (Bloom::BLUR, 0.02),
    ] {
        near!(error(&rig.glow(preset, &scene), &reference::glow(&preset, &scene)), 0, bound, "{preset:?}");
    }
}

#[test]
fn a_small_sun_gets_a_tail_and_no_edge() {
    let scene = light([960, 1080], [478, 538], [4, 4], Vec3::splat(20_000.0));
    let glow = Rig::new().glow(Bloom::EMISSIVE, &scene);
    for distance in [20, 50, 100, 200] {
        let [near, far] = [1, 2].map(|times| glow[[480, 540 + times * distance]].y);
        assert!((4.0..10.0).contains(&(near / far)), "from {near} to {far} past {distance} pixels");
    }
}
