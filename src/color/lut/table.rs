//! A lookup table's numbers, and the same as texels.

use std::hash::{DefaultHasher, Hash, Hasher};

use bytemuck::cast_slice;
use glam::{UVec3, Vec3};
use half::f16;

use crate::effect::Texels;
use crate::wgpu::TextureFormat;
use crate::wgsl::same_in_wgsl;

/// The most entries along an axis, for a 1D table and for a 3D one.
pub(super) const MAX_1D: u32 = 65_536;
pub(super) const MAX_3D: u32 = 129;
/// No entry or end of a domain may be further from 0, so that the difference of any two fits a half float.
pub(super) const LARGEST: f32 = 30_000.0;
/// The largest codes of 8, 10 and 12 bits.
pub(super) const LARGEST_CODES: [f32; 3] = [255.0, 1023.0, 4095.0];
/// A 1D table is folded into rows of this many entries.
const SHAPER_WIDTH: u32 = 256;

/// A 1D table (the shaper), a 3D table (the cube), or both in that order. With neither, it changes nothing.
#[derive(Debug, Default)]
pub(super) struct Table {
    pub shaper: Option<Grid>,
    pub cube: Option<Grid>,
    /// A hash of all its numbers. Looks compare their tables on every frame, and a table may have millions.
    fingerprint: u64,
}

impl Table {
    pub fn new(shaper: Option<Grid>, cube: Option<Grid>) -> Self {
        let mut hasher = DefaultHasher::new();
        for (dimensions, grid) in [(1, &shaper), (3, &cube)] {
            let Some(Grid { domain, entries, .. }) = grid else { continue };
            (dimensions, cast_slice::<_, u8>(domain), cast_slice::<_, u8>(entries)).hash(&mut hasher);
        }
        Self { shaper, cube, fingerprint: hasher.finish() }
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

/// The entries of one table, 1D or 3D.
pub(super) struct Grid {
    /// The entries along each axis.
    pub size: u32,
    /// The inputs that the first and last entries stand for.
    pub domain: [Vec3; 2],
    /// Red runs fastest, then green, then blue.
    pub entries: Vec<Vec3>,
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} entries from {} to {}", self.entries.len(), self.domain[0], self.domain[1])
    }
}

/// Refuses outputs that are a tool's integer codes, which as light would burn the whole picture out. Real light
/// can be as bright, but only in a few of a table's entries, while codes are spread evenly.
pub(super) fn check_is_not_codes(outputs: &[f32]) -> Result<(), String> {
    let largest = outputs.iter().copied().fold(0.0, f32::max);
    let mean = outputs.iter().copied().map(f64::from).sum::<f64>() / outputs.len() as f64;
    if largest <= 100.0 || mean < f64::from(largest) / 5.0 {
        return Ok(());
    }
    let full_scale = LARGEST_CODES.into_iter().find(|scale| largest <= *scale).unwrap_or(65_535.0);
    Err(format!("its values run to {largest}, and a table's run from 0 to 1: divide them by {full_scale}"))
}

impl Grid {
    pub fn shaper_texels(&self) -> Texels {
        let rows = self.size.div_ceil(SHAPER_WIDTH);
        let mut texels: Vec<_> = self.entries.iter().map(|entry| entry.extend(0.0)).collect();
        texels.resize((rows * SHAPER_WIDTH) as usize, Default::default());
        let bytes = cast_slice(&texels).into();
        Texels { size: [SHAPER_WIDTH, rows, 1], format: TextureFormat::Rgba32Float, bytes }
    }

    /// How much of its input the shader adds to what it reads from the cube. It is 1 if the texels hold how far
    /// each colour moves, which filters more precisely, and 0 if they hold the entries themselves. Over a wide
    /// domain the moves are large, and a half float would round them coarsely.
    pub fn input_weight(&self) -> f32 {
        f32::from(self.domain[0].abs().max(self.domain[1].abs()).max_element() <= 2.0)
    }

    pub fn cube_texels(&self) -> Texels {
        let [low, high] = self.domain.map(|bound| bound * self.input_weight());
        let input = |place: UVec3| low + (high - low) * place.as_vec3() / (self.size - 1) as f32;
        let mut bytes = Vec::with_capacity(self.entries.len() * size_of::<[f16; 4]>());
        for (place, entry) in places(self.size).zip(&self.entries) {
            let texel = (entry - input(place)).extend(0.0);
            for channel in texel.to_array() {
                bytes.extend(f16::from_f32(channel).to_le_bytes());
            }
        }
        Texels { size: [self.size; 3], format: TextureFormat::Rgba16Float, bytes }
    }
}

/// The coordinates of every entry of a cube, in the order of `Grid::entries`.
pub(super) fn places(size: u32) -> impl Iterator<Item = UVec3> {
    (0..size.pow(3)).map(move |index| UVec3::new(index, index / size, index / size / size) % size)
}

same_in_wgsl! {
    "color/lut": "SHAPER_WIDTH" => SHAPER_WIDTH;
}
