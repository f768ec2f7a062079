//! The passes that blur a picture through a lens. `shaders/depth/depth_of_field.wgsl` explains them.

use glam::{UVec2, Vec2};

use super::aperture::{Aperture, WIDEST_RADIUS, to_round};
use crate::depth::grid::{Blurs, Grid};
use crate::effect::{Args, Frame, Image, Quality, Shader, shader};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

/// The widest radius that the coarse level reaches, in fine texels.
const WIDEST: f32 = 2.0 * WIDEST_RADIUS as f32;
/// The widest that the fine level draws.
const WIDEST_FINE: f32 = 5.0;
/// The most that light is carried past a disc's radius, in fine texels.
const SOFT_EDGE: u32 = 7;
/// The texels round each of a level's panels.
const APRON: u32 = 2;
/// For the cost report. A gather makes from no reads to over a thousand, as the picture needs.
const GATHER_READS: u32 = 32;

#[rustfmt::skip]
pub(super) fn shaders() -> [Shader; 5] {
    [
        shader!("depth/depth_of_field/radii", "depth/depth_of_field/quads", "depth/depth_of_field/lens", "depth/depth_of_field/layers"),
        tiles_shader(),
        shader!("depth/depth_of_field/ground", "depth/depth_of_field/quads", "depth/depth_of_field/layers"),
        shader!("depth/depth_of_field/split", "depth/depth_of_field/quads", "depth/depth_of_field/panels", "depth/depth_of_field/layers"),
        shader!("depth/depth_of_field/gather", "depth/depth_of_field/discs", "depth/depth_of_field/quads", "depth/depth_of_field/panels", "depth/depth_of_field/layers"),
    ]
}

fn tiles_shader() -> Shader {
    shader!("depth/tiles", "depth/depth_of_field/tiles", "depth/depth_of_field/layers")
}

/// The fine level's grid.
pub(super) fn fine_grid(frame: &Frame<'_, '_>, quality: Quality) -> Grid {
    let grid = Grid::of(&frame.picture());
    // The panels are a little larger than the picture, which may itself be as large as a texture can be.
    let fits = size_of_panels(grid).max_element() <= frame.largest_side();
    if quality == Quality::High && fits { grid } else { grid.coarser() }
}

/// In texels of the `fine` grid. A fast lens could reach further, but a change of quality must not change a radius.
pub(super) fn widest_radius(picture: &Image, fine: Grid) -> f32 {
    WIDEST * Grid::of(picture).block as f32 / fine.block as f32
}

fn size_of_panels(grid: Grid) -> UVec2 {
    2 * (grid.size + 2 * APRON)
}

/// What one run of the passes blurs. A layer's own alpha is taken, so the picture's needs a run to itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channels {
    Color,
    Alpha,
}

/// A picture that is ready to be blurred.
pub(super) struct Source {
    fine: Grid,
    image: Image,
    /// A fine texel's side, in quads of 2x2 of that image's pixels.
    pub quads: u32,
    /// The radius of each of those pixels.
    pub radii: Image,
    /// The widest blur that reaches each tile.
    pub tiles: Image,
}

/// A picture through the lens, on the fine grid.
pub(super) struct Blurred {
    /// What is nearer than the focus, and below that what is behind it.
    pub layers: Image,
    /// What is behind the focus, with the ground that nearer things hide.
    pub ground: Image,
}

impl Source {
    /// The `lens` has the arguments of `lens.wgsl`, and gives no radius over `max_radius` fine texels.
    pub fn draw(frame: &mut Frame<'_, '_>, quality: Quality, lens: &Args, max_radius: f32) -> Result<Self> {
        let (picture, fine) = (frame.picture(), fine_grid(frame, quality));
        let pixels = UVec2::from(picture.size());
        let halved = |size: UVec2| size.map(|side| side.div_ceil(2));
        let args = lens.clone().value("pixel_size", pixels.as_vec2().recip().to_array());
        let (image, stride) = match quality {
            Quality::High => (picture, 1),
            Quality::Fast => {
                let args = args
                    .clone()
                    .image("picture", &picture)
                    .value("last_pixel", pixels.as_vec2().to_array())
                    .reads(8);
                (frame.pass("halve", halved(pixels).into(), args)?, 2)
            }
        };

        let size = halved(image.size().into()) + 2;
        let last_pixel = (pixels - 1) / stride * stride;
        let args = args.value("stride", stride).value("last_pixel", last_pixel.as_vec2().to_array());
        let radii = frame.pass("find_radii", size.into(), args.reads(4))?;
        let max_radius = max_radius.ceil() as u32;
        let quads = fine.block / (2 * stride);
        let blurs = Blurs { image: &radii, per_texel: quads, border: 1 };
        let tiles = fine.draw_tiles(frame, tiles_shader(), blurs, max_radius + SOFT_EDGE)?;
        Ok(Self { fine, image, quads, radii, tiles })
    }

    pub fn blur(
        &self,
        frame: &mut Frame<'_, '_>,
        aperture: &Aperture,
        channels: Channels,
    ) -> Result<Blurred> {
        let mut gather = |name, grid: Grid, coarse_layers: Option<&Image>| {
            let level = self.level(grid, aperture);
            let to_split = self
                .pixels(grid, channels)
                .inner("level", level.clone())
                .value("gains", aperture.gains.as_flattened());
            let panels = frame.pass("split", size_of_panels(grid).into(), to_split)?;
            let args = (self
                .pixels(grid, channels)
                .image("panels", &panels)
                .image("coarse_layers", coarse_layers)
                .reads(GATHER_READS))
            .inner("level", level)
            .value("taps", aperture.taps.as_flattened());
            frame.pass(name, [grid.size.x, 2 * grid.size.y], args)
        };
        let coarse_layers = gather("gather_coarse", self.fine.coarser(), None)?;
        let layers = gather("gather_fine", self.fine, Some(&coarse_layers))?;
        Ok(Blurred { ground: self.draw_ground(frame, &layers, channels)?, layers })
    }

    /// The members of `Level` in `panels.wgsl`.
    fn level(&self, grid: Grid, aperture: &Aperture) -> Args {
        let (scale, panels) = (grid.block / self.fine.block, size_of_panels(grid).as_vec2());
        let inner = (grid.size + APRON).as_vec2();
        (Args::new().value("size", grid.size.as_vec2().to_array()))
            .value("panel_size", (panels / 2.0).to_array())
            .value("inner_origin", (APRON as f32 / 2.0 / panels).to_array())
            .value("inner_size", (inner / panels).to_array())
            .value("to_inner", inner.recip().to_array())
            .value("widest", if scale > 1 { WIDEST } else { WIDEST_FINE })
            .flag("is_coarse", scale > 1)
            .value("to_round", to_round(aperture.blades) / scale as f32)
    }

    /// The arguments of `quads.wgsl`, for a pass whose texels are those of the `grid`.
    fn pixels(&self, grid: Grid, channels: Channels) -> Args {
        let quads = self.quads * grid.block / self.fine.block;
        (Args::new().image("picture", &self.image).image("radii", &self.radii).reads(5 * quads * quads))
            .flag("source.takes_alpha", channels == Channels::Alpha)
            .value("source.quads", quads)
            .value("source.per_pixel", 0.25 / (quads * quads) as f32)
            .value("source.to_tiles", (Vec2::from(self.fine.uv_to_tiles()) / grid.texels_per_uv()).to_array())
            .image("tiles", &self.tiles)
    }

    fn draw_ground(&self, frame: &mut Frame<'_, '_>, layers: &Image, channels: Channels) -> Result<Image> {
        let (small_grid, smaller_grid) = (self.fine.coarser(), self.fine.coarser().coarser());
        let mut pass = |name, grid: Grid, small: Option<&Image>, smaller: Option<&Image>| {
            let args = self
                .pixels(grid, channels)
                .image("layers", layers)
                .image("small_copy", small)
                .image("smaller_copy", smaller);
            frame.pass(name, grid.size.into(), args)
        };
        let small = pass("find_ground", small_grid, None, None)?;
        let smaller = pass("spread_ground", smaller_grid, Some(&small), None)?;
        pass("fill_ground", self.fine, Some(&small), Some(&smaller))
    }
}

same_in_wgsl! {
    "depth/depth_of_field/panels": "APRON" => APRON;
    "depth/depth_of_field/layers": "WIDE.x" => WIDEST_FINE;
    "depth/depth_of_field/tiles": "SOFT_EDGE.w" => SOFT_EDGE;
}
