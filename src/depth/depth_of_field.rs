//! Depth of field. `shaders/depth/depth_of_field.wgsl` explains the passes.

use glam::UVec2;

use super::aperture::{Aperture, WIDEST_RADIUS};
use super::grid::Grid;
use crate::effect::{Args, Conditions, Effect, Frame, Image, Memory, Reads, Shader, built_in, shader};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

built_in! {
    /// Blurs what a lens would not have in focus: each point spreads evenly over the aperture's shape. It needs
    /// [`set_depth`](crate::PostChain::set_depth). Put it first.
    ///
    /// ```text
    /// radius = blur · |1 - focus / distance|        up to 64 pixels for each 1080 rows, rounded
    /// ```
    ///
    /// Where auto focus settles beyond `focus`, the blur shrinks in proportion, as a real lens's does. So looking at
    /// the sky does not blur the whole world.
    pub struct DepthOfField = "depth-of-field" {
        /// The distance that is sharp, in the scene's units.
        pub focus: f32 = 5.0, 0.1..=100.0;
        /// The radius, in pixels, to which a very distant point spreads. 0 is off.
        pub blur: f32 = 8.0, 0.0..=64.0;
        /// At 1, the focus follows the nearest thing in the middle of the picture. At 0, it stays at `focus`.
        pub auto_focus: f32 = 0.0;
        /// The aperture is a polygon with this many sides, or a disc at 0.
        pub blades: u32 = 0, 0.0..=12.0;
        /// The picture's height at which `blur` is meant. With none, it counts the scene's own pixels.
        pub reference_height: Option<f32> = Some(1080.0), 180.0..=2160.0;
    }
}

impl DepthOfField {
    /// As a real lens on a full-frame camera, whose picture is 24 mm high. `focal_length` is in millimetres, and
    /// `focus` and the scene are in metres.
    ///
    /// The focal length that matches a projection is 12 mm over the tangent of half its vertical field of view.
    pub fn lens(f_stop: f32, focal_length: f32, focus: f32) -> Self {
        const SENSOR_HEIGHT: f32 = 24.0;
        const ROWS: f32 = 1080.0;
        // The formula needs a finite focus. A thousand kilometres is as good as infinity.
        let focus = focus.min(1e6);
        // No lens focuses on what is nearer than its focal length.
        let magnification = focal_length / (1000.0 * focus - focal_length).max(f32::EPSILON);
        let diameter_on_sensor = magnification * focal_length / f_stop;
        let blur = diameter_on_sensor / 2.0 / SENSOR_HEIGHT * ROWS;
        Self { focus, blur, reference_height: Some(ROWS), ..Self::DEFAULT }
    }
}

/// What [`DepthOfField`] remembers.
#[derive(Debug, Default)]
pub struct Lens {
    /// The texels that `auto_focus.wgsl` draws. They stay on the GPU, so nothing is read back.
    focus: Memory,
    aperture: Option<Aperture>,
}

/// Auto focus covers half of the way to its goal in so many seconds.
const FOCUS_HALF_LIFE: f64 = 0.12;
/// One for each number that auto focus remembers.
const FOCUS_TEXELS: u32 = 5;
/// For the cost report. A gather makes from no reads to several hundred, as the picture needs.
const GATHER_READS: u32 = 32;
/// Each gather's source has this many texels round it that hold no light.
const BORDER: u32 = 1;

/// The two sizes that the picture is blurred at.
#[derive(Clone, Copy)]
enum Level {
    Fine,
    Coarse,
}

/// What one run of the passes blurs. A texel has no room for both the radius and alpha.
#[derive(Clone, Copy, PartialEq)]
enum Channels {
    Color,
    Alpha,
}

fn tiles_shader() -> Shader {
    shader!("depth/tiles", "depth/depth_of_field/tiles", "depth/depth_of_field/bands")
}

impl Effect for DepthOfField {
    type State = Lens;
    const READS: Reads = Reads::Picture;

    fn shaders(&self) -> Vec<Shader> {
        vec![
            shader!("depth/depth_of_field", "depth/depth_of_field/lens", "depth/depth_of_field/bands"),
            shader!("depth/depth_of_field/auto_focus"),
            shader!("depth/depth_of_field/shrink", "depth/depth_of_field/lens", "depth/depth_of_field/bands"),
            shader!("depth/depth_of_field/gather", "depth/depth_of_field/bands"),
            tiles_shader(),
        ]
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.blur <= 0.0
    }

    fn plan(&self, state: &mut Lens, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let picture = frame.picture();
        let grid = Grid::of(&picture);
        let blur = frame.weight() * self.blur * frame.pixel_scale(&picture, self.reference_height).y
            / grid.block as f32;
        let focus = self.focus.max(1e-6);
        let lens = (Args::new().image("auto_focus", &self.draw_auto_focus(state, frame)?))
            .value("lens.focus", focus)
            .value("lens.nearness", 1.0 / focus)
            .value("lens.blur", blur)
            .value("lens.auto_focus", self.auto_focus.clamp(0.0, 1.0));

        state.aperture.take_if(|aperture| aperture.blades != self.blades);
        let aperture = state.aperture.get_or_insert_with(|| Aperture::new(self.blades));
        let color = draw_layers(frame, grid, &lens, aperture, Channels::Color)?;
        let alpha =
            frame.info.is_transparent.then(|| draw_layers(frame, grid, &lens, aperture, Channels::Alpha));
        let alpha = alpha.transpose()?.map(|alpha| alpha.layers);
        let args = (lens.image("tiles", &color.tiles).image("layers", &color.layers).reads(4))
            .image("layers_of_alpha", &alpha)
            .value("to_layer", grid.uv_to_texels())
            .value("to_tiles", grid.uv_to_tiles())
            .value("texel_size", grid.size.as_vec2().recip().to_array());
        Ok(Some(args.fading_itself()))
    }
}

impl DepthOfField {
    fn draw_auto_focus(&self, state: &mut Lens, frame: &mut Frame<'_, '_>) -> Result<Option<Image>> {
        if self.auto_focus <= 0.0 {
            state.focus = Memory::default();
            return Ok(None);
        }
        // With no clock, and on its first frame, it focuses at once.
        let past = state.focus.of_both_eyes(frame);
        let args =
            Args::new().image("last", &past.image).value("kept", (-past.seconds / FOCUS_HALF_LIFE).exp2());
        past.draw_next(frame, "auto_focus", [FOCUS_TEXELS, 1], args.reads(25 + FOCUS_TEXELS)).map(Some)
    }
}

/// The picture through the lens.
struct Blurred {
    /// What is nearer than the focus, and beside that what is behind it.
    layers: Image,
    /// The widest blur that reaches each tile.
    tiles: Image,
}

fn draw_layers(
    frame: &mut Frame<'_, '_>,
    grid: Grid,
    lens: &Args,
    aperture: &Aperture,
    channels: Channels,
) -> Result<Blurred> {
    let with_border = |size: UVec2| (size + 2 * BORDER).into();
    let coarse_size = grid.size.map(|side| side.div_ceil(2));

    let args = (lens.clone().image("picture", &frame.picture()).reads(2 * grid.block.pow(2)))
        .value("block", grid.block)
        .value("takes_alpha", u32::from(channels == Channels::Alpha));
    let fine = frame.pass("shrink", with_border(grid.size), args)?;
    let coarse =
        frame.pass("shrink_again", with_border(coarse_size), Args::new().image("fine", &fine).reads(4))?;
    let tiles = grid.draw_tiles(frame, tiles_shader(), &fine, BORDER, 2 * WIDEST_RADIUS + 2)?;

    let mut gather = |level: Level, size: UVec2, source: &Image, coarser: Option<&Image>| {
        let args = (Args::new().image("source", source).image("tiles", &tiles).image("coarser", coarser))
            .reads(GATHER_READS)
            .value("level", level as u32)
            .value("size", size.as_vec2().to_array())
            .value("area", aperture.area())
            .value("taps", &aperture.taps[..]);
        frame.pass("gather", [2 * size.x, size.y], args)
    };
    let coarse_layers = gather(Level::Coarse, coarse_size, &coarse, None)?;
    let layers = gather(Level::Fine, grid.size, &fine, Some(&coarse_layers))?;
    Ok(Blurred { layers, tiles })
}

same_in_wgsl! {
    "depth/depth_of_field/auto_focus": "KEPT" => FOCUS_TEXELS - 1;
    "depth/depth_of_field/bands": "BORDER" => BORDER;
    "depth/depth_of_field/gather": "FINE" => Level::Fine as u32;
}
