//! A lookup table's numbers, from pixels and as texels.

use glam::{UVec3, Vec3};
use half::f16;

use crate::effect::Texels;
use crate::error::{Error, Result};
use crate::wgpu::TextureFormat;

/// The most entries along an axis, for a 1D table and for a 3D one.
pub(super) const MAX_1D: u32 = 65_536;
pub(super) const MAX_3D: u32 = 129;
/// No entry or end of a domain may be further from 0, so that the difference of any two fits a half float.
pub(super) const LARGEST: f32 = 30_000.0;
/// A 1D table is folded into rows of this many entries, as in `lut.wgsl`.
const SHAPER_WIDTH: u32 = 256;

/// A 1D table (the shaper), a 3D table (the cube), or both in that order. With neither, it changes nothing.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Table {
    pub shaper: Option<Grid>,
    pub cube: Option<Grid>,
}

/// The entries of one table, 1D or 3D.
#[derive(PartialEq)]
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

impl Table {
    /// A cube from an image's pixels. `pixel_of` takes an entry's coordinates and the cube's size, and gives
    /// the index of the pixel that holds that entry.
    pub fn from_pixels(pixels: &[[f32; 3]], pixel_of: impl Fn(UVec3, u32) -> u32) -> Result<Self> {
        let refuse = |message| Err(Error::Lut { line: None, message });
        let Some(size) = (2..=MAX_3D).find(|size| size.pow(3) as usize == pixels.len()) else {
            return refuse(format!("{} pixels are not a cube of 2 to {MAX_3D} entries a side", pixels.len()));
        };
        if !pixels.as_flattened().iter().all(|number| number.abs() <= LARGEST) {
            return refuse(format!("a pixel is not a number within ±{LARGEST}"));
        }
        let entries = places(size).map(|place| pixels[pixel_of(place, size) as usize].into()).collect();
        Ok(Self { shaper: None, cube: Some(Grid { size, domain: [Vec3::ZERO, Vec3::ONE], entries }) })
    }
}

impl Grid {
    pub fn shaper_texels(&self) -> Texels {
        let rows = self.size.div_ceil(SHAPER_WIDTH);
        let mut texels: Vec<_> = self.entries.iter().map(|entry| entry.extend(0.0)).collect();
        texels.resize((rows * SHAPER_WIDTH) as usize, Default::default());
        let bytes = bytemuck::cast_slice(&texels).into();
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
fn places(size: u32) -> impl Iterator<Item = UVec3> {
    (0..size.pow(3)).map(move |index| UVec3::new(index, index / size, index / size / size) % size)
}
