//! The aperture's shape, as the list of taps that `depth_of_field/gather.wgsl` walks.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use crate::wgsl::same_in_wgsl;

/// The widest radius that a gather covers, in its own texels.
pub(super) const WIDEST_RADIUS: u32 = 16;
/// The length of the list. The widest disc needs 861 taps.
const TAPS: usize = 864;

/// Fewer blades than this close no shape, so they give a disc.
const FEWEST_BLADES: u32 = 3;
/// Turns the polygon a little, since sides that lie along the axes look drawn and not photographed.
const TURN: f32 = 0.2;

#[derive(Debug)]
pub(super) struct Aperture {
    pub blades: u32,
    /// Four numbers for each tap: its offset, the radius at which the shape's soft edge first touches it, and padding.
    /// They are in order of that radius, so a gather stops at the first that is too far out.
    pub taps: Vec<f32>,
}

impl Aperture {
    pub fn new(blades: u32) -> Self {
        let reach = WIDEST_RADIUS as i32 + 1;
        let offsets =
            (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| Vec2::new(x as f32, y as f32)));
        let mut taps: Vec<_> =
            offsets.map(|offset| [offset.x, offset.y, radius_through(offset, blades) - 0.5, 0.0]).collect();
        taps.sort_by(|a, b| a[2].total_cmp(&b[2]));
        Self { blades, taps: taps[..TAPS].concat() }
    }

    /// The shape's area at a radius of 1.
    pub fn area(&self) -> f32 {
        let blades = self.blades as f32;
        if self.blades < FEWEST_BLADES { PI } else { blades / 2.0 * (TAU / blades).sin() }
    }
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
    "depth/depth_of_field/gather": "TAPS" => TAPS;
    "depth/depth_of_field/bands": "WIDEST" => 2 * WIDEST_RADIUS;
}
