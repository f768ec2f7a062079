//! Where each of a starburst's lines lies in the atlas. No GPU is involved.

use glam::{Vec2, Vec2Swizzles};

/// The rows above and below a line's band, as far as the two splines across it reach.
const GAP: f32 = 3.0;

/// `Line` in `starburst.wgsl`, and its length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    slope: f32,
    pitch: f32,
    skew: f32,
    start: f32,
    shift: f32,
    end: f32,
    is_transposed: bool,
    /// The view's length along the line, in pixels.
    length: f32,
}

impl Line {
    /// A line in a view of `extent` half-size texels, whose columns are `spacing` pixels apart along it.
    fn new(degrees: f32, extent: Vec2, spacing: f32) -> Self {
        // The picture's y runs down.
        let direction = Vec2::from_angle(-degrees.to_radians());
        // A band grows with its slope. In a very long view, it is transposed before 45°, to stay small.
        let root = (extent.y / extent.x).sqrt();
        let is_transposed = direction.y.abs() > direction.x.abs() * 1f32.clamp(root / 2.0, 2.0 * root);
        let (direction, extent) =
            if is_transposed { (direction.yx(), extent.yx()) } else { (direction, extent) };
        let slope = direction.y / direction.x;
        // Columns perpendicular to the line make it look the same whichever axis is its main one.
        // In a very long view they would make the band as long as the view.
        let skew = if is_very_long(extent) { 0.0 } else { direction.x * direction.y };
        Self {
            slope,
            skew,
            start: (skew * extent.y).min(0.0),
            pitch: spacing / 2.0 * direction.x.abs(),
            shift: GAP + (slope * extent.x).max(0.0),
            end: (extent.y + slope.abs() * extent.x + 2.0 * GAP).ceil(),
            is_transposed,
            length: 2.0 * (extent.x * (1.0 - skew * slope) + extent.y * skew.abs()) / direction.x.abs(),
        }
    }

    pub fn numbers(&self) -> [f32; 7] {
        [self.slope, self.pitch, self.skew, self.start, self.shift, self.end, self.is_transposed.into()]
    }
}

/// Whether one side of a view is over four times the other.
fn is_very_long(extent: Vec2) -> bool {
    extent.max_element() > 4.0 * extent.min_element()
}

/// A starburst's lines, at any angle.
pub(super) struct Star {
    pub lines: u32,
    /// As for [`Line::new`].
    pub extent: Vec2,
    pub spacing: f32,
}

impl Star {
    /// Stacks the lines in as few atlases as fit, without leaving most of one empty.
    pub fn pack(&self, degrees: f32, max_rows: u32) -> Vec<Atlas> {
        let mut atlases: Vec<Atlas> = Vec::new();
        for line in self.at(degrees) {
            let fits = |atlas: &Atlas| {
                let (length, rows) = (atlas.length.max(line.length), atlas.rows + line.end);
                rows <= max_rows as f32 && length * rows <= 3.0 * (atlas.area_in_use + line.length * line.end)
            };
            let place = atlases.iter().position(fits).unwrap_or(atlases.len());
            atlases.resize_with(atlases.len().max(place + 1), Atlas::default);
            atlases[place].add(line);
        }
        for atlas in &mut atlases {
            let [length, rows] = self.room_for(atlas);
            atlas.size = [length, rows.min(max_rows).max(atlas.rows_in_use())];
        }
        atlases
    }

    fn at(&self, degrees: f32) -> impl Iterator<Item = Line> {
        let angle = move |index| degrees % 180.0 + 180.0 * index as f32 / self.lines as f32;
        (0..self.lines).map(move |index| Line::new(angle(index), self.extent, self.spacing))
    }

    /// An atlas has room for the lines at any angle, so that a turning starburst keeps its textures.
    fn room_for(&self, atlas: &Atlas) -> [u32; 2] {
        if is_very_long(self.extent) {
            // Here that would be far larger than the view. Rounding up at least keeps the sizes few.
            let round_up = |size: u32| size.next_multiple_of(size.next_power_of_two().div_ceil(8));
            return [round_up(atlas.length.ceil() as u32), round_up(atlas.rows_in_use())];
        }
        // No line is longer than the diagonal. The rows are most when a line is at 45°, give or take rounding.
        let rows: f32 = self.at(45.0).map(|line| line.end + 1.0).sum();
        [(2.0 * self.extent.length()).ceil() as u32, rows as u32]
    }
}

/// Lines that share their passes.
#[derive(Debug, Default)]
pub(super) struct Atlas {
    pub lines: Vec<Line>,
    /// Its texture's length in pixels, and its rows.
    pub size: [u32; 2],
    /// These are what the lines themselves need.
    length: f32,
    rows: f32,
    area_in_use: f32,
}

impl Atlas {
    fn add(&mut self, line: Line) {
        self.lines.push(Line { shift: line.shift + self.rows, end: line.end + self.rows, ..line });
        self.length = self.length.max(line.length);
        self.rows += line.end;
        self.area_in_use += line.length * line.end;
    }

    pub fn rows_in_use(&self) -> u32 {
        self.rows as u32
    }
}
