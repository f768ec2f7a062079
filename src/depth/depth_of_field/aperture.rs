//! The aperture's shape, as the list of taps that `depth_of_field/discs.wgsl` walks.
//!
//! Each tap lies on a corner of the texels, and so reads four of them. Round the centre texel, the taps fill four
//! quadrants that are set like a pinwheel's vanes. So every other texel is read exactly once.

use std::f32::consts::{PI, TAU};
use std::iter::successors;

use glam::{FloatExt, Vec2, vec2};

use crate::wgsl::same_in_wgsl;

/// The widest radius that a gather covers, in its own texels.
pub(super) const WIDEST_RADIUS: u32 = 32;
/// The length of the list, which is what the widest disc needs.
const TAPS: usize = 860;

/// A gather takes so many taps at a time.
const RING: usize = 4;

/// A tap on a disc's edge moves towards the centre by this times the share of it that is outside, in texels along both
/// axes together. Any more would make the disc's rim brighter than its middle.
const LEAN: f32 = 0.7;

/// Fewer blades than this close no shape, so they give a disc.
const FEWEST_BLADES: u32 = 3;
/// Turns the polygon a little, since sides that lie along the axes look drawn and not photographed.
const TURN: f32 = 0.2;

#[derive(Debug)]
pub(super) struct Aperture {
    pub blades: u32,
    /// Four numbers for each tap, as `gather.wgsl` lists them. They are in the order in which the growing shape
    /// touches them, so a gather stops at the first that is too far out.
    pub taps: Vec<f32>,
}

impl Aperture {
    pub fn new(blades: u32) -> Self {
        // A triangle's corners lie half as far out again as the rim of a disc of the same area.
        let steps = || (0..WIDEST_RADIUS).map(|step| 2.0 * step as f32);
        let quadrant = steps().flat_map(|y| steps().map(move |x| vec2(1.5 + x, 0.5 + y)));
        let turned = |offset| successors(Some(offset), |offset: &Vec2| Some(offset.perp())).take(4);
        let mut offsets: Vec<_> = quadrant.flat_map(turned).collect();
        offsets.sort_by(|a, b| radius_through(*a, blades).total_cmp(&radius_through(*b, blades)));

        let taps = offsets[..TAPS].iter().enumerate().flat_map(|(rank, offset)| {
            let radius = radius_of_tap(rank / RING, to_round(blades) * radius_through(*offset, blades));
            [offset.x, offset.y, (radius - 1.0) / 2.0, LEAN * radius / offset.abs().element_sum()]
        });
        Self { blades, taps: taps.collect() }
    }
}

/// The radius of a disc that has the shape's area, when the shape's own radius is 1.
pub(super) fn to_round(blades: u32) -> f32 {
    let sides = blades as f32;
    if blades < FEWEST_BLADES { 1.0 } else { (sides / TAU * (TAU / sides).sin()).sqrt() }
}

/// The radius of the disc that has half of a tap inside it. The taps within any disc must add up to its area.
///
/// Far out, that is the tap's `place`: the radius of the disc whose area is that of the shape through the tap. Close to the
/// centre, the places are too few and too uneven. So there a tap goes by how many texels come before its `ring`.
fn radius_of_tap(ring: usize, place: f32) -> f32 {
    const UNEVEN_RINGS: f32 = 11.0;
    let evenness = (ring as f32 / UNEVEN_RINGS).min(1.0).powi(2);
    // The centre texel, the whole rings, and half of this one.
    let texels_before = (1 + 4 * RING * ring + 2 * RING) as f32;
    // A soft edge adds to a disc's area, which the rings make up for. The first two cannot, or the least discs would fall short.
    let for_soft_edge = if ring < 2 { -0.2 } else { 1.5 };
    ((texels_before.lerp(PI * place * place, evenness) + for_soft_edge) / PI).sqrt()
}

/// A polygon's radius is the distance from its centre to a corner.
fn radius_through(point: Vec2, blades: u32) -> f32 {
    if blades < FEWEST_BLADES {
        return point.length();
    }
    let half_side = PI / blades as f32;
    let from_middle_of_side = (point.x.atan2(point.y) + TURN).rem_euclid(2.0 * half_side) - half_side;
    point.length() * from_middle_of_side.cos() / half_side.cos()
}

same_in_wgsl! {
    "depth/depth_of_field/discs": "TAPS" => TAPS;
}

#[test]
fn the_taps_within_any_radius_add_up_to_the_area_of_a_disc() {
    for blades in 0..=12 {
        let taps = Aperture::new(blades).taps;
        for radius in (80..=100 * WIDEST_RADIUS).step_by(7).map(|hundredths| hundredths as f32 / 100.0) {
            let shares = taps.chunks(4).map(|tap| (radius / 2.0 - tap[2]).clamp(0.0, 1.0));
            let area = PI * radius * radius;
            // Under 0.975, a surface would be see-through.
            let covered = (1.0 + 4.0 * shares.sum::<f32>()) / area;
            assert!((0.975..if radius < 3.0 { 1.17 } else { 1.05 }).contains(&covered), "{covered} at {radius} with {blades} blades");
        }
    }
}
