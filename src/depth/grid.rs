//! The grids that both blurs work on: texels of a few pixels each, and tiles of a few texels. `tiles.wgsl` explains the tiles.

use glam::{UVec2, Vec2};

use crate::effect::{Args, Frame, Image, Shader};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

/// A tile's side in texels.
const TILE: u32 = 8;

/// A picture, in square texels.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// A texel's side, in pixels.
    pub block: u32,
    /// In texels. The last ones may reach past the picture.
    pub size: UVec2,
    pixels: UVec2,
}

/// An image of how each part of the picture is blurred.
pub(super) struct Blurs<'a> {
    pub image: &'a Image,
    /// How many of its texels lie along one of the grid's.
    pub per_texel: u32,
    /// The texels round it that are no part of the picture.
    pub border: u32,
}

impl Grid {
    /// Half of the picture's size, or a quarter at 4K. So a blur that covers some share of the picture takes about
    /// as many taps at any resolution.
    pub fn of(picture: &Image) -> Self {
        let pixels = UVec2::from(picture.size());
        Self::new(pixels, 2 * (pixels.y as f32 / 1080.0).round().max(1.0) as u32)
    }

    /// The same blocks over another image of the picture.
    pub fn over(self, image: &Image) -> Self {
        Self::new(image.size().into(), self.block)
    }

    fn new(pixels: UVec2, block: u32) -> Self {
        Self { block, size: pixels.map(|side| side.div_ceil(block)), pixels }
    }

    /// With texels of twice the side.
    pub fn coarser(self) -> Self {
        Self::new(self.pixels, 2 * self.block)
    }

    /// From the picture's UV to a position in texels.
    pub fn texels_per_uv(self) -> Vec2 {
        self.pixels.as_vec2() / self.block as f32
    }

    /// From the picture's UV to that of an image of these texels.
    pub fn uv_to_texels(self) -> [f32; 2] {
        (self.texels_per_uv() / self.size.as_vec2()).into()
    }

    /// From the picture's UV to that of an image of tiles.
    pub fn uv_to_tiles(self) -> [f32; 2] {
        (self.texels_per_uv() / (TILE * self.tiles()).as_vec2()).into()
    }

    /// The last ones may reach past the grid.
    fn tiles(self) -> UVec2 {
        self.size.map(|side| side.div_ceil(TILE))
    }

    /// Lists the passes that find, for each tile, the widest blur that reaches it from up to `reach` texels away.
    /// The `shader` has `tiles.wgsl` in it.
    pub fn draw_tiles(
        self,
        frame: &mut Frame<'_, '_>,
        shader: Shader,
        blurs: Blurs<'_>,
        reach: u32,
    ) -> Result<Image> {
        let (shaders, size) = ([shader], self.tiles().into());
        let span = TILE * blurs.per_texel;
        let args = (Args::new().image("source", blurs.image).reads(span * span))
            .value("border", blurs.border)
            .value("span", span);
        let own = frame.pass_from(&shaders, "widest_in_tile", size, args)?;

        let reach = reach.div_ceil(TILE);
        let args = Args::new().image("source", &own).reads((2 * reach + 1).pow(2)).value("reach", reach);
        frame.pass_from(&shaders, "widest_near_tile", size, args)
    }
}

same_in_wgsl! {
    "depth/tiles": "TILE" => TILE;
}
