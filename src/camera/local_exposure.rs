//! Local exposure. `guided_filter.wgsl` draws its passes, and `local_exposure.wgsl` applies their result.

use glam::{UVec2, Vec2};

use crate::bloom::Prefilter;
use crate::effect::{Args, Conditions, Effect, Frame, Image, Reads, Shader, built_in, shader};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

built_in! {
    /// Lifts the dark regions of a picture and holds back the bright ones, and keeps the detail in both.
    /// With it, a room and the view from its window can be seen at once.
    ///
    /// ```text
    /// l    = log2(luminance / 0.18), limited to between -12 and 8
    /// mean = l, blurred by σ = radius · √2
    /// base = max(l through a guided filter of σ = radius and ε = 0.75, l - 2)
    /// x    = |base| < 1 ? base² / 2 : |base| - 1/2        how far that is from middle grey
    /// y    = x · (base < 0 ? shadows : highlights)
    /// d    = y < 2 ? y : 3 - max(4 - y, 0)² / 4           at most 3 stops
    /// out  = input · 2^(base < 0 ? d · saturate((min(base, mean + 1.5) + 10) / 3) : -d)
    /// ```
    ///
    /// The lift fades out in the very dark, so that night stays black. Put it after the exposure and the
    /// glows, and it shares their draw.
    pub struct LocalExposure = "local-exposure" {
        /// How far a dark region is lifted. 0 is off, and at 1 it would become middle grey.
        pub shadows: f32 = 0.5;
        /// How far a bright region is held back. 0 is off, and at 1 it would become middle grey.
        pub highlights: f32 = 0.4;
        /// The size of a region, as a share of the picture's height. Smaller features keep their contrast.
        /// It acts from 0.02 to 0.1.
        pub radius: f32 = 0.04, 0.02..=0.1;
    }
}

/// The filter runs on a grid of this many rows at any resolution, so the picture does not depend on that.
const ROWS: f32 = 43.0;
/// Only a picture that is six times as wide as it is high, or more, has cells that are wider than they are high.
const MAX_COLUMNS: f32 = 256.0;
/// The logarithm is taken once for each block of pixels. A block is from 2 to 4 pixels a side, and within
/// those limits the picture is this many blocks high.
const BLOCK_ROWS: f32 = 270.0;

/// The three passes.
#[derive(Clone, Copy)]
enum Stage {
    Measure,
    Fit,
    Smooth,
}

same_in_wgsl! {
    "camera/guided_filter": "MEASURE" => Stage::Measure as u32, "FIT" => Stage::Fit as u32, "SMOOTH" => Stage::Smooth as u32;
}

impl Effect for LocalExposure {
    type State = ();
    const READS: Reads = Reads::Lights;

    fn shaders(&self) -> Vec<Shader> {
        let own = [
            shader!("camera/local_exposure", "camera/stops"),
            shader!("camera/guided_filter", "camera/stops"),
        ];
        own.into_iter().chain(Prefilter::shaders()).collect()
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.shadows <= 0.0 && self.highlights <= 0.0
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let [shadows, highlights] = [self.shadows, self.highlights].map(|share| share.clamp(0.0, 1.0));
        let light = frame.light();
        let view = UVec2::from(light.image.size()).as_vec2();
        let grid = Vec2::new((ROWS * view.x / view.y).round().clamp(1.0, MAX_COLUMNS), ROWS);
        let block = (view.y / BLOCK_ROWS).clamp(2.0, 4.0);
        let prefilter = if block < 4.0 { Prefilter::HALF } else { Prefilter::QUARTER_BOX };
        let (small, texel_size) = prefilter.small_copy(frame, &light)?;
        let block = block.max(texel_size);

        // Each pass takes a mean under a tent. The first one's tents overlap by half, so that every block
        // counts alike. A tent that reaches r has a σ of r / √6.
        let blocks = view / block;
        let cell_reach = (blocks / grid).max(Vec2::ONE);
        let region_reach = (6f32.sqrt() * self.radius.clamp(0.02, 0.1) * view.y * grid / view).max(Vec2::ONE);
        let mut draw = |stage: Stage, source: &Image, extent: Vec2, spacing: f32, reach: Vec2| {
            let args = (Args::new().image("source", source).reads((2.0 * reach).element_product() as u32))
                .value("stage", stage as u32)
                .value("extent", extent.to_array())
                .value("to_uv", (spacing / UVec2::from(source.size()).as_vec2()).to_array())
                .value("reach", reach.to_array());
            frame.pass("guided_filter", grid.as_uvec2().into(), args)
        };
        let cells = draw(Stage::Measure, &small, blocks, block / texel_size, cell_reach)?;
        let fits = draw(Stage::Fit, &cells, grid, 1.0, region_reach)?;
        let fits = draw(Stage::Smooth, &fits, grid, 1.0, region_reach)?;
        let args = Args::new().image("fits", &fits);
        Ok(Some(args.value("shadows", shadows).value("highlights", highlights)))
    }
}
