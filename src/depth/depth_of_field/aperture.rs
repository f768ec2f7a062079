//! The aperture's shape, as the list of taps that `depth_of_field/discs.wgsl` walks.
//!
//! Each tap lies on a corner of the texels, and so reads four of them. Round the centre texel, the taps fill four
//! quadrants that are set like a pinwheel's vanes. So every other texel is read exactly once.

use std::f32::consts::{PI, TAU};
use std::iter::successors;

use glam::{Vec2, vec2};

use crate::wgsl::same_in_wgsl;

/// The widest radius that a gather covers, in its own texels.
pub(super) const WIDEST_RADIUS: u32 = 32;
/// The length of the list, which is what the widest disc needs.
const TAPS: usize = 860;

/// The table of gains has so many entries, and so many for each texel of radius. Wider discs need none.
const GAINS: u32 = 256;
const GAINS_PER_TEXEL: u32 = 16;

/// A tap on a disc's edge moves towards the centre by so many texels, times the share of it that is outside.
/// Any more would make the disc's rim brighter than its middle.
const LEAN: f32 = 0.6;

/// Fewer blades than this close no shape, so they give a disc.
const FEWEST_BLADES: u32 = 3;
/// In texels. Below this radius, a pentagon's corners stand less than a texel out from its sides.
const LEAST_ODD_POLYGON: f32 = 4.5;
/// Turns the polygon a little, since sides that lie along the axes look drawn and not photographed.
const TURN: f32 = 0.2;

#[derive(Debug)]
pub(super) struct Aperture {
    pub blades: u32,
    /// Each is as `gather.wgsl` lists it. They are in the order in which the growing shape
    /// touches them, so a gather stops at the first that is too far out.
    pub taps: Vec<[f32; 4]>,
    /// Each is as `split.wgsl` lists it.
    pub gains: Vec<[f32; 4]>,
}

impl Aperture {
    pub fn new(blades: u32) -> Self {
        let taps = taps_of(blades);
        let gain = |step: u32| gain_at(step as f32 / GAINS_PER_TEXEL as f32, &taps);
        let gains = (0..GAINS).map(|step| [gain(step), gain(step + 1), 0.0, 0.0]).collect();
        Self { blades, taps: taps.iter().map(Tap::for_shader).collect(), gains }
    }
}

struct Tap {
    offset: Vec2,
    /// That of the disc which has half of the tap inside it. For a polygon, it is that of the disc of the same area.
    radius: f32,
}

impl Tap {
    fn new(offset: Vec2, blades: u32) -> Self {
        // The taps of a small pentagon or heptagon are too few to draw its corners, and would only pull it off centre.
        if blades >= 5 && blades % 2 == 1 && offset.length() < LEAST_ODD_POLYGON {
            return Self { offset, radius: offset.length() };
        }
        // A polygon's corner is sharper than a tap is wide, so its departure from the disc is the mean of the tap's four texels.
        let texels = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(-0.5, 0.5), vec2(0.5, 0.5)]
            .map(|corner| offset + corner);
        let departures =
            texels.map(|texel| to_round(blades) * radius_through(texel, blades) - texel.length());
        Self { offset, radius: offset.length() + departures.iter().sum::<f32>() / 4.0 }
    }

    /// How much of it is inside a disc. It is two texels wide.
    fn share_in(&self, radius: f32) -> f32 {
        ((radius - self.radius + 1.0) / 2.0).clamp(0.0, 1.0)
    }

    /// The offset, half of the least radius whose disc touches the tap, and how strongly the tap leans.
    fn for_shader(&self) -> [f32; 4] {
        [self.offset.x, self.offset.y, (self.radius - 1.0) / 2.0, LEAN * self.radius / self.offset.length()]
    }
}

fn taps_of(blades: u32) -> Vec<Tap> {
    // A triangle's corners lie half as far out again as the rim of a disc of the same area.
    let steps = || (0..WIDEST_RADIUS).map(|step| 2.0 * step as f32);
    let quadrant = steps().flat_map(|y| steps().map(move |x| vec2(1.5 + x, 0.5 + y)));
    let turned = |offset| successors(Some(offset), |offset: &Vec2| Some(offset.perp())).take(4);
    let mut taps: Vec<_> = quadrant.flat_map(turned).map(|offset| Tap::new(offset, blades)).collect();
    taps.sort_by(|a, b| a.radius.total_cmp(&b.radius));
    taps.truncate(TAPS);
    taps
}

/// The area of a disc, over the area that the `taps` give it.
fn gain_at(radius: f32, taps: &[Tap]) -> f32 {
    let shares = taps.iter().map(|tap| tap.share_in(radius)).take_while(|share| *share > 0.0);
    // The centre texel is no tap's.
    PI * radius * radius / (1.0 + 4.0 * shares.sum::<f32>())
}

/// The radius of a disc that has the shape's area, when the shape's own radius is 1.
pub(super) fn to_round(blades: u32) -> f32 {
    let sides = blades as f32;
    if blades < FEWEST_BLADES { 1.0 } else { (sides / TAU * (TAU / sides).sin()).sqrt() }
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
    "depth/depth_of_field/split": "GAINS" => GAINS, "GAINS_PER_TEXEL" => GAINS_PER_TEXEL;
}

#[test]
fn with_its_gain_any_disc_covers_its_own_area() {
    for blades in 0..=12 {
        let (taps, gains) = (taps_of(blades), Aperture::new(blades).gains);
        for radius in (80..=100 * WIDEST_RADIUS).step_by(3).map(|hundredths| hundredths as f32 / 100.0) {
            let place = radius * GAINS_PER_TEXEL as f32;
            let gain =
                gains.get(place as usize).map_or(1.0, |[low, high, ..]| low + (high - low) * place.fract());
            let covered = gain / gain_at(radius, &taps);
            assert!((0.99..1.01).contains(&covered), "{covered} at {radius} with {blades} blades");
        }
    }
}
