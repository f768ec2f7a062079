//! Tables that are stored as images. An image's shape does not tell its layout, so it is read in each
//! layout that fits, and the reading that looks most like a table is preferred.

use glam::{UVec2, UVec3, Vec3};

use super::table::{Grid, LARGEST, MAX_3D, Table, check_is_not_codes, places};
use crate::effect::built_in_choice;

built_in_choice! {
    /// How an image holds a table of N entries a side.
    pub enum LutLayout {
        /// Whichever of the others gives the smoothest table, the right way up.
        #[default]
        Auto = "auto",
        /// N squares side by side, as in Unreal. Red runs across each square, green down it, and blue from
        /// square to square.
        Strip = "strip",
        /// The same with green running up, as in Unity.
        StripUp = "strip-up",
        /// A strip's squares in several rows, as in OBS.
        Grid = "grid",
        /// The entries in reading order: red runs fastest, then green, then blue.
        Hald = "hald",
    }
}

/// The most entries along a side: a Hald image of level 16.
const MAX_SIZE: u32 = 256;
/// A table of more than `MAX_3D` a side is resampled to this many, the size that grading tools export.
const RESAMPLED_SIZE: u32 = 65;

/// An image, read in one layout.
pub(super) struct Reading {
    pub layout: LutLayout,
    pub table: Table,
    course: Course,
}

/// The entries along each side of a table that has so many in all.
pub(super) fn size_of_table(entries: usize) -> Result<u32, String> {
    (2..=MAX_SIZE).find(|size| size.pow(3) as usize == entries).ok_or_else(|| {
        format!(
            "{entries} pixels are not a cube of 2 to {MAX_SIZE} entries a side, as 1024×32 and 512×512 are. \
             A table's image must not be cropped or resized"
        )
    })
}

/// Reads an image in each layout that fits its shape. The likeliest reading comes first.
pub(super) fn read(shape: UVec2, pixels: &[[f32; 3]]) -> Result<Vec<Reading>, String> {
    if shape.as_u64vec2().element_product() != pixels.len() as u64 {
        return Err(format!("there are {} pixels, and not {}×{}", pixels.len(), shape.x, shape.y));
    }
    let size = size_of_table(pixels.len())?;
    if !pixels.as_flattened().iter().all(|number| number.abs() <= LARGEST) {
        return Err(format!("a pixel is not a number within ±{LARGEST}"));
    }
    check_is_not_codes(pixels.as_flattened())?;

    let read_as = |layout| {
        let grid = to_grid(size, |place| pixels[layout_index(layout, place, size, shape.x) as usize].into());
        Reading { layout, course: Course::of(&grid), table: Table { shaper: None, cube: Some(grid) } }
    };
    let mut readings = if shape.y == size {
        vec![read_as(LutLayout::Strip), read_as(LutLayout::StripUp)]
    } else if shape % size == UVec2::ZERO && shape.x > size {
        vec![read_as(LutLayout::Hald), read_as(LutLayout::Grid)]
    } else if shape.x == size {
        // A grid of one column is in reading order too.
        vec![read_as(LutLayout::Grid), read_as(LutLayout::Hald)]
    } else {
        vec![read_as(LutLayout::Hald)]
    };
    if let [first, second] = &readings[..] {
        /// A wrong layout makes a table's course several times as long. A small difference proves nothing.
        const CLEARLY_SMOOTHER: f32 = 0.8;
        // A strip is as smooth upside down as it is the right way up.
        let is_wrong_way_up = first.layout == LutLayout::Strip && first.course.is_upside_down();
        if is_wrong_way_up || second.course.length < CLEARLY_SMOOTHER * first.course.length {
            readings.reverse();
        }
    }
    Ok(readings)
}

/// The index of the pixel that holds the entry at `place`, in an image of this width.
fn layout_index(layout: LutLayout, place: UVec3, size: u32, width: u32) -> u32 {
    let in_square = |row: u32| {
        let squares_across = width / size;
        let square = UVec2::new(place.z % squares_across, place.z / squares_across);
        (square.y * size + row) * width + square.x * size + place.x
    };
    match layout {
        LutLayout::Strip | LutLayout::Grid => in_square(place.y),
        LutLayout::StripUp => in_square(size - 1 - place.y),
        LutLayout::Hald | LutLayout::Auto => (place.z * size + place.y) * size + place.x,
    }
}

/// A table of `size` entries a side, resampled if that is too many for a texture.
fn to_grid(size: u32, entry: impl Fn(UVec3) -> Vec3) -> Grid {
    let domain = [Vec3::ZERO, Vec3::ONE];
    if size <= MAX_3D {
        return Grid { size, domain, entries: places(size).map(entry).collect() };
    }
    let trilinear = |place: UVec3| {
        let at = place.as_vec3() * (size - 1) as f32 / (RESAMPLED_SIZE - 1) as f32;
        let low = at.as_uvec3().min(UVec3::splat(size - 2));
        let far = at - low.as_vec3();
        let weight = |corner: UVec3| Vec3::select(corner.cmpeq(UVec3::ONE), far, 1.0 - far).element_product();
        places(2).map(|corner| weight(corner) * entry(low + corner)).sum()
    };
    Grid { size: RESAMPLED_SIZE, domain, entries: places(RESAMPLED_SIZE).map(trilinear).collect() }
}

/// How a table's colour moves from one end of each axis to the other, on average.
struct Course {
    /// Where it ends up, from where it starts: along red, along green and along blue.
    moves: [Vec3; 3],
    /// How far it goes on the way, summed over the axes and the channels. A smooth table goes straight.
    length: f32,
}

impl Course {
    fn of(Grid { size, entries, .. }: &Grid) -> Self {
        let strides = [1, *size, size * size].map(|stride| stride as usize);
        // Millions of small steps would be lost in an `f32`.
        let (mut moves, mut length) = ([glam::DVec3::ZERO; 3], 0.0);
        for (index, place) in places(*size).enumerate() {
            for axis in (0..3).filter(|axis| place[*axis] > 0) {
                let step = (entries[index] - entries[index - strides[axis]]).as_dvec3();
                moves[axis] += step;
                length += step.abs().element_sum();
            }
        }
        let lines = f64::from(size * size);
        Self { moves: moves.map(|sum| (sum / lines).as_vec3()), length: (length / lines) as f32 }
    }

    /// Whether green falls as red and blue rise. In a negative, all three fall.
    fn is_upside_down(&self) -> bool {
        const NOISE: f32 = 1e-3;
        let [along_red, along_green, along_blue] = self.moves;
        let others = along_red + along_blue;
        along_green.y * (others.x + others.z) < -NOISE
    }
}

impl Reading {
    /// Whether it is a table at all, and not a picture that has a table's shape.
    pub fn is_table(&self) -> bool {
        /// A photograph's colours wander, and end up near where they started.
        const MOST_DETOUR: f32 = 4.0;
        /// A plain gradient down the image is smooth too, but as a table it depends on blue alone.
        const LEAST_FROM_RED_AND_GREEN: f32 = 0.05;
        let [red, green, blue] = self.course.moves.map(|moved| moved.abs().element_sum());
        let straight = red + green + blue;
        self.course.length < MOST_DETOUR * straight && red + green > LEAST_FROM_RED_AND_GREEN * straight
    }
}
