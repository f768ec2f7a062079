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
            let ring = rank / 4;
            let place = to_round(blades) * radius_through(*offset, blades);
            [offset.x, offset.y, least_radius(ring, place), lean(ring) / offset.abs().element_sum()]
        });
        Self { blades, taps: taps.collect() }
    }
}

/// The radius of a disc that has the shape's area, when the shape's own radius is 1.
pub(super) fn to_round(blades: u32) -> f32 {
    let sides = blades as f32;
    if blades < FEWEST_BLADES { 1.0 } else { (sides / TAU * (TAU / sides).sin()).sqrt() }
}

/// The radius at which a disc's soft edge first touches a tap. A ring is four taps, and `place` is the radius of
/// the disc whose shape passes through the tap.
///
/// Close to the centre there are few taps, and their places would not add up to a disc's area. So there a tap goes by the
/// area of the rings before it.
fn least_radius(ring: usize, place: f32) -> f32 {
    const RINGS_BY_AREA: f32 = 6.0;
    // The centre texel, the whole rings, and half of the tap's own.
    let by_area = (1 + 16 * ring + 8) as f32;
    let area = by_area.lerp(PI * place * place, (ring as f32 / RINGS_BY_AREA).min(1.0));
    // A soft edge adds about one texel to a disc's area, and `area_of` in `discs.wgsl` counts half of one less.
    let allowance = if ring == 0 { 0.0 } else { 1.5 };
    ((area + allowance) / PI).sqrt() - 1.0
}

/// How far a tap moves towards the centre as a disc's edge leaves it, in texels along both axes together. Any more would make
/// the disc's rim brighter than its middle. The first ring has room for more, since enlarging a small disc dims it.
fn lean(ring: usize) -> f32 {
    if ring == 0 { 0.85 } else { 0.7 }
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
fn the_taps_within_any_radius_add_up_to_the_area_that_the_shader_takes() {
    for blades in 0..=12 {
        let taps = Aperture::new(blades).taps;
        for radius in (70..=100 * WIDEST_RADIUS).step_by(7).map(|hundredths| hundredths as f32 / 100.0) {
            let shares = taps.chunks(4).map(|tap| ((radius - tap[2]) / 2.0).clamp(0.0, 1.0));
            let area = (1.0 + 8.0 * (radius - 0.69)).max(PI * radius * radius - 0.5);
            // Under 0.97, a surface would be see-through.
            let covered = (1.0 + 4.0 * shares.sum::<f32>()) / area;
            assert!((0.975..1.07).contains(&covered), "{covered} at {radius} with {blades} blades");
        }
    }
}
