//! Tables that are stored as images. An image's shape does not tell its layout, so it is read in each
//! layout that fits, and the reading that looks most like a table is preferred.

use glam::{DVec3, UVec2, UVec3, Vec3};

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
    changes: Changes,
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
        Reading { layout, changes: Changes::of(&grid), table: Table::new(None, Some(grid)) }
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
        /// A wrong layout makes a table several times as rough. A small difference proves nothing.
        const CLEARLY_SMOOTHER: f32 = 0.8;
        // A strip is as smooth upside down as it is the right way up.
        let is_wrong_way_up = first.layout == LutLayout::Strip && first.changes.is_upside_down();
        if is_wrong_way_up
            || second.changes.travel.element_sum() < CLEARLY_SMOOTHER * first.changes.travel.element_sum()
        {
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

/// How a table's colour changes along the lines of entries that run through it, along each of its three axes.
struct Changes {
    /// The mean change of luminance from a line's first entry to its last.
    luminance_rises: [f32; 3],
    /// The mean sum of all the steps along a line, up or down, in every channel. A smooth table's is small.
    travel: Vec3,
    /// The same sum for a line that runs once through all the table's colours.
    range: f32,
}

impl Changes {
    fn of(Grid { size, entries, .. }: &Grid) -> Self {
        let strides = [1, *size, size * size].map(|stride| stride as usize);
        // Millions of small steps would be lost in an `f32`.
        let mean = entries.iter().map(|entry| entry.as_dvec3()).sum::<DVec3>() / entries.len() as f64;
        let (mut rises, mut travel, mut deviation) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for (index, place) in places(*size).enumerate() {
            deviation += (entries[index].as_dvec3() - mean).abs().element_sum();
            for axis in (0..3).filter(|axis| place[*axis] > 0) {
                let step = (entries[index] - entries[index - strides[axis]]).as_dvec3();
                rises[axis] += step.dot(DVec3::new(0.2126, 0.7152, 0.0722));
                travel[axis] += step.abs().element_sum();
            }
        }
        let lines = f64::from(size * size);
        Self {
            luminance_rises: (rises / lines).as_vec3().into(),
            travel: (travel / lines).as_vec3(),
            // Numbers that are spread evenly lie a quarter of their range from their mean, on average.
            range: (4.0 * deviation / entries.len() as f64) as f32,
        }
    }

    /// Whether more green darkens the colour, while more red and blue brighten it. In a negative, all three darken it.
    fn is_upside_down(&self) -> bool {
        const NOISE: f32 = 1e-3;
        let [red, green, blue] = self.luminance_rises;
        green * (red + blue) < -NOISE
    }
}

impl Reading {
    /// Whether it is a table at all, and not a picture that has a table's shape.
    pub fn is_table(&self) -> bool {
        /// A table runs through its range about once, and a photograph many times.
        const MOST_CROSSINGS: f32 = 5.0;
        /// A plain gradient down the image is smooth too, but as a table it depends on blue alone.
        const LEAST_FROM_RED_AND_GREEN: f32 = 0.05;
        let Changes { travel, range, .. } = self.changes;
        let total = travel.element_sum();
        total < MOST_CROSSINGS * range && travel.x + travel.y > LEAST_FROM_RED_AND_GREEN * total
    }
}
