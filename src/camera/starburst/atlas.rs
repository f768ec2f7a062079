//! Where each of a starburst's lines lies in the atlas. No GPU is involved.
//!
//! For each line, the whole view is sheared until that line's direction runs along the rows. The rows that the
//! sheared view takes up are the line's *band*. An *atlas* is one texture of bands, one under another.
//! Lengths are in texels of the bright part.

use glam::{Vec2, Vec2Swizzles};

use crate::effect::Args;

/// The spare rows at the top and bottom of a band. The shear's and the unshear's splines reach no further.
const GAP: f32 = 3.0;

/// `Line` in `starburst.wgsl`, which explains the fields, and the view's size in its band.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    slope: f32,
    pitch: f32,
    skew: f32,
    start: f32,
    origin_row: f32,
    end_row: f32,
    is_transposed: bool,
    /// The view's length along the line.
    length: f32,
    /// The lengths of the band's rows inside the view, added up.
    area_in_view: f32,
}

impl Line {
    /// A line in a view of size `extent`, whose columns are `spacing` apart along it.
    fn new(degrees: f32, extent: Vec2, spacing: f32) -> Self {
        // The picture's y runs down.
        let direction = Vec2::from_angle(-degrees.to_radians());
        // A band's height grows with the line's slope, so a line steeper than 45° is transposed. In a very long
        // view, that limit moves away from 45° to keep the band small.
        let aspect_root = (extent.y / extent.x).sqrt();
        let max_slope = 1f32.clamp(aspect_root / 2.0, 2.0 * aspect_root);
        let is_transposed = direction.y.abs() > direction.x.abs() * max_slope;
        let (direction, extent) =
            if is_transposed { (direction.yx(), extent.yx()) } else { (direction, extent) };
        let slope = direction.y / direction.x;
        // The skew makes the atlas's columns perpendicular to the line, so that a spike looks the same whether
        // or not it is transposed. In a very long view, it would make the band as long as the view.
        let skew = if is_very_long(extent) { 0.0 } else { direction.x * direction.y };
        Self {
            slope,
            skew,
            start: (skew * extent.y).min(0.0),
            pitch: spacing * direction.x.abs(),
            origin_row: GAP + (slope * extent.x).max(0.0),
            end_row: (extent.y + slope.abs() * extent.x + 2.0 * GAP).ceil(),
            is_transposed,
            length: (extent.x * (1.0 - skew * slope) + extent.y * skew.abs()) / direction.x.abs(),
            area_in_view: extent.x * extent.y / direction.x.abs(),
        }
    }

    /// The members of the shader's `Line`.
    pub fn args(&self) -> Args {
        (Args::new().value("slope", self.slope))
            .value("pitch", self.pitch)
            .value("columns_per_texel", 1.0 / self.pitch)
            .value("skew", self.skew)
            .value("start", self.start)
            .value("origin_row", self.origin_row)
            .value("end_row", self.end_row)
            .flag("is_transposed", self.is_transposed)
    }
}

/// Whether one side of a view is over four times the other.
fn is_very_long(extent: Vec2) -> bool {
    extent.max_element() > 4.0 * extent.min_element()
}

/// A starburst's lines, at any angle.
pub(super) struct Star {
    pub line_count: u32,
    /// The view's size.
    pub extent: Vec2,
    /// How far apart the atlas's columns are, along a line.
    pub spacing: f32,
}

impl Star {
    /// Stacks the lines in as few atlases as fit, without leaving most of one empty.
    pub fn pack(&self, degrees: f32, max_rows: u32) -> Vec<Atlas> {
        let mut atlases: Vec<Atlas> = Vec::new();
        for line in self.lines_at(degrees) {
            match atlases.iter_mut().find(|atlas| atlas.can_take(line, max_rows)) {
                Some(atlas) => atlas.add(line),
                None => {
                    let mut atlas = Atlas::default();
                    atlas.add(line);
                    atlases.push(atlas);
                }
            }
        }
        for atlas in &mut atlases {
            let [length, rows] = self.room_for(atlas);
            atlas.size = [length, rows.min(max_rows).max(atlas.rows_in_use())];
        }
        atlases
    }

    /// The lines, evenly turned, with the first at this angle.
    fn lines_at(&self, degrees: f32) -> impl Iterator<Item = Line> {
        let angle = move |index| degrees % 180.0 + 180.0 * index as f32 / self.line_count as f32;
        (0..self.line_count).map(move |index| Line::new(angle(index), self.extent, self.spacing))
    }

    /// The size to give an atlas: enough for the lines at any angle, so that a turning starburst keeps its
    /// textures.
    fn room_for(&self, atlas: &Atlas) -> [u32; 2] {
        if is_very_long(self.extent) {
            // Room for any angle would be far larger than this view. Rounding up at least keeps the sizes few.
            let round_up = |size: u32| size.next_multiple_of(size.next_power_of_two().div_ceil(8));
            return [round_up(atlas.length.ceil() as u32), round_up(atlas.rows_in_use())];
        }
        // No line is longer than the diagonal. The rows are most when a line is at 45°, give or take rounding.
        let rows: f32 = self.lines_at(45.0).map(|line| line.end_row + 1.0).sum();
        [self.extent.length().ceil() as u32, rows as u32]
    }
}

/// Lines that share their passes.
#[derive(Debug, Default)]
pub(super) struct Atlas {
    pub lines: Vec<Line>,
    /// Its texture's length, and its rows.
    pub size: [u32; 2],
    /// The length, rows and area that the bands need, which may be less than the texture has.
    length: f32,
    rows: f32,
    area_in_use: f32,
}

impl Atlas {
    /// Whether, with this line too, it would be within `max_rows` and at least a third full.
    fn can_take(&self, line: Line, max_rows: u32) -> bool {
        let length = self.length.max(line.length);
        let rows = self.rows + line.end_row;
        let area_in_use = self.area_in_use + line.length * line.end_row;
        rows <= max_rows as f32 && length * rows <= 3.0 * area_in_use
    }

    /// Puts the line's band under the others.
    fn add(&mut self, line: Line) {
        self.lines.push(Line {
            origin_row: line.origin_row + self.rows,
            end_row: line.end_row + self.rows,
            ..line
        });
        self.length = self.length.max(line.length);
        self.rows += line.end_row;
        self.area_in_use += line.length * line.end_row;
    }

    /// How much of a row lies inside the view, on average.
    pub fn length_in_view(&self) -> f32 {
        self.lines.iter().map(|line| line.area_in_view).sum::<f32>() / self.rows
    }

    pub fn rows_in_use(&self) -> u32 {
        self.rows as u32
    }
}
