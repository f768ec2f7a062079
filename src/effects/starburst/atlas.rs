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
    pub fn new(degrees: f32, extent: Vec2, spacing: f32) -> Self {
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
        let skew = if (0.5..=2.0).contains(&root) { direction.x * direction.y } else { 0.0 };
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

/// Lines that share their passes.
#[derive(Debug, Default)]
pub(super) struct Atlas {
    pub lines: Vec<Line>,
    length: f32,
    rows: f32,
    /// The area that the lines themselves need.
    used: f32,
}

impl Atlas {
    /// Stacks the lines in as few atlases as fit, without leaving most of one empty.
    pub fn pack(lines: impl Iterator<Item = Line>, max_rows: u32) -> Vec<Self> {
        let mut atlases: Vec<Self> = Vec::new();
        for line in lines {
            let fits = |atlas: &Self| {
                let (length, rows) = (atlas.length.max(line.length), atlas.rows + line.end);
                rows <= max_rows as f32 && length * rows <= 3.0 * (atlas.used + line.length * line.end)
            };
            let place = atlases.iter().position(fits).unwrap_or(atlases.len());
            atlases.resize_with(atlases.len().max(place + 1), Self::default);
            atlases[place].add(line);
        }
        atlases
    }

    fn add(&mut self, line: Line) {
        self.lines.push(Line { shift: line.shift + self.rows, end: line.end + self.rows, ..line });
        self.length = self.length.max(line.length);
        self.rows += line.end;
        self.used += line.length * line.end;
    }

    /// Its length in pixels, and its rows. Both are rounded up coarsely, so that a turning starburst
    /// needs only a few sizes of texture.
    pub fn size(&self, max_rows: u32) -> [u32; 2] {
        let [length, rows] = [self.length, self.rows].map(|size| size.ceil() as u32);
        let coarse = |size: u32| size.next_multiple_of(size.next_power_of_two().div_ceil(8));
        [coarse(length), coarse(rows).min(max_rows).max(rows)]
    }
}
