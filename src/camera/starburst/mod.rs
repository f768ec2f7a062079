//! Starburst: glare along a few thin lines. `starburst.wgsl` explains the passes.

mod atlas;
mod rows;

use glam::{UVec2, Vec3};

use self::atlas::Star;
use self::rows::{MARGIN, Rows};
use crate::bloom::{Metric, Prefilter, Threshold, glare, sharing};
use crate::effect::{Args, Change, Conditions, Effect, Frame, Quality, Reads, Shader, built_in, shader};
use crate::error::Result;
use crate::wgsl::same_in_wgsl;

built_in! {
    fields_in_version_1 = 10;

    /// The spikes that a lens's aperture diffracts out of a bright light.
    ///
    /// ```text
    /// out = input + strength · tint · (K ∗ B)        B is the bright part, as for `Bloom`
    /// K   = spikes / 2 thin lines through the light, evenly turned. Along each it is
    ///       (1 + s²/length²)^-falloff, out to the view's longer side, and it sums to 1
    /// ```
    ///
    /// Light that leaves the frame is gone. It takes its light from the picture without any earlier
    /// bloom, starburst or flare, and shares the draw of those directly ahead of it.
    pub struct Starburst = "starburst" {
        /// How many spikes each light has: an even number, from 2 to 16.
        pub spikes: u32 = 6, 2.0..=16.0;
        /// Of the first spike, in degrees anticlockwise from the horizontal.
        pub angle: f32 = 15.0, 0.0..=180.0;
        /// The pixels over which a spike stays near its brightest. A bright light's reaches far beyond.
        pub length: f32 = 32.0, 8.0..=200.0;
        /// How fast a spike fades, per channel. At 1 it is diffraction's inverse square, so a brighter
        /// light has longer spikes.
        pub falloff: [f32; 3] = [1.0; 3], 0.6..=3.0;
        /// The share of the bright part's light that is added as spikes. 0 is off.
        pub strength: f32 = 0.02, 0.0..=0.2;
        /// Multiplies the spikes, per channel.
        pub tint: [f32; 3] = [1.0; 3];
        /// Only light above this has spikes.
        pub threshold: f32 = 4.0, 0.0..=100.0;
        /// How far above the threshold the spikes ease in.
        pub knee: f32 = 4.0, 0.0..=100.0;
        /// The most that one pixel may contribute.
        pub limit: Option<f32> = None, 0.0..=10000.0;
        /// The scene height at which the length is meant. With none, the length counts real pixels.
        pub reference_height: Option<f32> = Some(1080.0), 180.0..=2160.0;
        /// Accuracy against cost. Fast spikes are twice as wide, and have the same light.
        pub quality: Quality = Quality::High;
    }
}

const MAX_LINES: u32 = 8;
/// The most rows in one atlas. Lines that do not fit go in a second atlas, which reuses the first
/// one's textures.
const MAX_ROWS: u32 = 4096;
/// The atlas's columns are `2^level` pixels apart along a line, for a level between these.
const MIN_LEVEL: f32 = 2.0;
const MAX_LEVEL: f32 = 5.0;

impl Effect for Starburst {
    type State = ();
    const READS: Reads = Reads::Lights;
    const CHANGE: Change = Change::Glow;

    fn shaders(&self) -> Vec<Shader> {
        let own =
            [shader!("camera/add_glow"), shader!("camera/starburst"), rows::shader(), sharing::shader()];
        own.into_iter().chain(Prefilter::shaders()).collect()
    }

    fn make_fast(&mut self) {
        self.quality = Quality::Fast;
    }

    fn is_idle(&self, _: Conditions<'_>) -> bool {
        self.strength * Vec3::from(self.tint) == Vec3::ZERO
    }

    fn plan(&self, _: &mut (), frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        // A line through a light makes two spikes.
        let line_count = self.spikes.div_ceil(2).clamp(1, MAX_LINES);
        let gain = self.strength * Vec3::from(self.tint) / line_count as f32;
        let light = frame.light();
        let view = UVec2::from(light.image.size()).as_vec2();
        let length = self.length * frame.pixel_scale(&light.image, self.reference_height).y;
        let length = length.clamp(0.0, 4.0 * view.max_element());
        let falloff = Vec3::from(self.falloff);
        let gaussians = glare::line(length, falloff, view.max_element());
        // A long spike is smooth, so its columns can be far apart.
        let widest_spacing = length / (2.0 * falloff.max_element().max(1.0));
        let (prefilter, more_levels) = match self.quality {
            Quality::High => (Prefilter::HALF, 0),
            Quality::Fast => (Prefilter::QUARTER_BOX, 1),
        };
        let level = widest_spacing.log2().clamp(MIN_LEVEL, MAX_LEVEL) as u32 + more_levels;
        let spacing = (1 << level) as f32;

        let threshold = Threshold::new(Metric::Brightest, self.threshold, self.knee, self.limit);
        let bright = prefilter.draw_shared(frame, &light, threshold)?;
        let texel_size = (1 << prefilter.level()) as f32;
        let star = Star { line_count, extent: view / texel_size, spacing: spacing / texel_size };
        let atlases = star.pack(self.angle, frame.largest_side().min(MAX_ROWS));
        let size = bright.size();

        let mut spikes = None;
        // `repeat_n` moves the bright part into the last turn of the loop. The `drop` there then frees its
        // texture, for the result to reuse.
        for (bright, atlas) in std::iter::repeat_n(bright, atlases.len()).zip(atlases) {
            let mut args = Args::new()
                .value("extent", star.extent.to_array())
                .value("near_margin", MARGIN)
                .value("count", atlas.lines.len() as u32);
            for (place, line) in atlas.lines.iter().enumerate() {
                args = args.inner(&format!("lines[{place}]"), line.args());
            }
            // Only a square view at the device's size limit needs more rows than a texture can have. The rows
            // that it loses are its very corners.
            let [count, in_use] =
                [atlas.size[1], atlas.rows_in_use()].map(|rows| rows.min(frame.largest_side()));
            // The shear's tent filter adds a sixth of a column squared, and the unshear's spline a quarter.
            // The prefilter and the composite's tap add 0.4 of a texel squared.
            let round_trip_variance = spacing.powi(2) * (1.0 / 6.0 + 1.0 / 4.0) + 0.4 * texel_size.powi(2);
            let rows = Rows {
                length: atlas.size[0] << prefilter.level(),
                count,
                in_use,
                length_in_view: atlas.length_in_view() * texel_size,
                level,
                round_trip_variance,
            };

            // Each of the tent's steps takes two taps, and about half of the atlas lies outside the view.
            let mut shear_args = args.clone().image("bright", &bright).reads(2 * star.spacing as u32);
            shear_args.rows = Some(in_use);
            let sheared = frame.pass("shear", rows.size(), shear_args)?;
            drop(bright);
            let blurred = rows.blur(frame, sheared, &gaussians)?;
            let reads = 4 * atlas.lines.len() as u32 + u32::from(spikes.is_some());
            let args =
                args.image("atlas", &blurred).image("earlier", &spikes).value("atlas_texel", rows.texel());
            spikes = Some(frame.pass("unshear", size, args.reads(reads))?);
        }
        let args = Args::new().image("glow", &spikes).value("gain", gain.to_array());
        Ok(Some(args.value("glow_scale", prefilter.pyramid(light.image.size()).uv_scale())))
    }
}

same_in_wgsl! {
    "camera/starburst": "MAX_LINES" => MAX_LINES;
}
