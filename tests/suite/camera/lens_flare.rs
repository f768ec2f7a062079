//! Ghosts and the halo.

use common::measure::{centroid, error, light, minus, spread, total};
use common::{Gpu, Picture};
use glam::{DVec2, Vec3, Vec4};
use wgpu_bloom::*;

use crate::support::*;

const GHOSTS: LensFlare =
    LensFlare { strength: 1.0, threshold: 0.0, knee: 0.0, halo: 0.0, size: 0.09, ..LensFlare::MODERN };

fn flare(gpu: &Gpu, post: &mut PostChain, frame: [u32; 2], corner: [u32; 2], value: f32) -> Picture {
    let scene = light(frame, corner, [4, 4], Vec3::splat(value));
    let mut glow = minus(&through(gpu, post, &scene, [HALF; 2], frame), &scene);
    // The flare on the light itself is lost in the light's rounding.
    glow.paste(corner, &Picture::flat([4, 4], Vec4::ZERO));
    glow
}

#[test]
fn ghosts_lie_on_the_line_through_the_centre_in_proportion_to_the_light() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, GHOSTS);
    let mut rng = fastrand::Rng::with_seed(1);
    for frame in [[640, 360], [401, 719]].repeat(4) {
        let corner = frame.map(|side| 4 * rng.u32(side / 20..side / 5));
        let [dim, bright] = [500.0, 8000.0].map(|value| flare(&gpu, &mut post, frame, corner, value));
        near!(error(&dim.map(|pixel| pixel * 16.0), &bright), 0, 0.01, "at {corner:?}");
        assert!(total(&bright) > 0.3 * 16.0 * 8000.0, "at {corner:?}");

        let centre = DVec2::from(frame.map(f64::from)) / 2.0;
        let direction = (DVec2::from(corner.map(f64::from)) + 2.0 - centre).normalize();
        near!((centroid(&bright) - centre).perp_dot(direction), 0, 0.5, "at {corner:?} of {frame:?}");
        for (x, y, _) in bright.enumerate().filter(|(.., pixel)| pixel.y > 0.0) {
            let off_the_line = (DVec2::new(x.into(), y.into()) - centre).perp_dot(direction).abs();
            assert!(
                off_the_line < 1.2 * 0.09 * centre.min_element() * 2.0 + 20.0,
                "({x}, {y}) for {corner:?}"
            );
        }
    }
}

#[test]
fn a_ghost_is_a_regular_hexagon_at_any_aspect() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, LensFlare { angle: 0.0, dispersion: 0.0, ..GHOSTS });
    for frame @ [width, height] in [[1400, 540], [540, 1400]] {
        // The outermost ghost, which is clear of the others.
        let offset = if width > height { [520, 0] } else { [0, 520] };
        let glow =
            flare(&gpu, &mut post, frame, [width / 2 + offset[0] - 2, height / 2 + offset[1] - 2], 8000.0);
        let whole = glow.crop([0, 0], if width > height { [240, height] } else { [width, 240] });
        near!(spread(&whole).x / spread(&whole).y, 1, 0.03, "{frame:?}");

        let centre = centroid(&whole);
        let at = |radius: f64, degrees: f64| {
            common::measure::sample(&whole, centre + radius * DVec2::from_angle(degrees.to_radians()))
        };
        // A regular hexagon's σ is 0.456 of the way to a corner.
        let radius = spread(&whole).x / 0.456;
        for degrees in (0..6).map(|corner| 60.0 * f64::from(corner)) {
            near!(at(0.5 * radius, degrees) / at(0.0, 0.0), 1, 0.1, "flat inside");
            assert!(
                at(0.92 * radius, degrees) > 1.5 * at(0.92 * radius, degrees + 30.0),
                "no corner at {degrees}°"
            );
        }
    }
}

#[test]
fn the_halo_is_a_ring_round_the_light() {
    let gpu = gpu();
    let [with_halo, without] = [1.0, 0.0].map(|halo| {
        let (mut post, _) = with(&gpu, LensFlare { halo, halo_radius: 0.3, ..GHOSTS });
        flare(&gpu, &mut post, [960, 540], [640, 268], 8000.0)
    });
    let (halo, light) = (minus(&with_halo, &without), DVec2::new(642.0, 270.0));
    let distances = halo
        .enumerate()
        .map(|(x, y, pixel)| light.distance(DVec2::new(x.into(), y.into())) * f64::from(pixel.y));
    near!(distances.sum::<f64>() / total(&halo), 162, 3.0, "its radius");
    assert!(centroid(&halo).x < light.x - 50.0, "it leans towards the centre");
}

#[test]
fn nothing_is_left_to_pop_when_the_light_leaves() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, LensFlare { halo: 1.0, ..GHOSTS });
    let totals: Vec<_> = (540..=636)
        .step_by(4)
        .map(|x| total(&flare(&gpu, &mut post, [640, 360], [x, 150], 8000.0)))
        .collect();
    assert!(totals[totals.len() - 1] < 0.005 * totals[0], "{totals:?}");
    assert!(totals.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.15 * totals[0]), "{totals:?}");
}

#[test]
fn a_fast_flare_has_the_same_light_in_the_same_place() {
    let gpu = gpu();
    let [high, fast] = [Quality::High, Quality::Fast].map(|quality| {
        let (mut post, _) = with(&gpu, LensFlare { halo: 0.5, quality, ..GHOSTS });
        flare(&gpu, &mut post, [960, 540], [640, 200], 8000.0)
    });
    near!(total(&fast) / total(&high), 1, 0.03, "its light");
    near!(centroid(&fast).distance(centroid(&high)), 0, 2.0, "its centre");
    near!(error(&fast, &high), 0, 0.3, "its shape");
}
