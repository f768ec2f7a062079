//! Exposure, fixed or automatic. `exposure.wgsl` explains the passes.

use crate::effect::{Args, Change, Effect, Frame, HUGE, Image, Memory, Reads, Shader, built_in, shader};
use crate::error::{Error, Result};
use crate::wgsl::same_in_wgsl;

built_in! {
    /// Brightens or darkens the scene, by a fixed amount or as an eye adapts.
    ///
    /// ```text
    /// L    = the mean of log2(luminance) over the pixels between the two percentiles
    /// goal = clamp(auto · (log2 0.18 - L), range)
    /// out  = input · 2^(stops + adapted)        `adapted` follows `goal` at `speed`
    /// ```
    ///
    /// Black pixels and specks such as stars do not count, and nearly black ones count less beside lit ones.
    /// Until the first [`advance`](crate::PostChain::advance), and after a [`reset`](crate::PostChain::reset),
    /// `adapted` is `goal` at once.
    ///
    /// To leave out a sky or a cockpit, give [`set_texture`](crate::PostChain::set_texture) a `"mask"`. It is
    /// stretched over the picture, and its red channel, as linear light, says how much each place counts.
    ///
    /// Put it before the glows, so that their thresholds see exposed light. As the first effect, it costs no full-size pass.
    pub struct Exposure = "exposure" {
        /// Each stop doubles the light, on top of any adaptation.
        pub stops: f32 = 0.0, -8.0..=8.0;
        /// 0 is a fixed exposure, and at 1 every scene becomes middle grey. Between them, night stays
        /// darker than day.
        pub auto: f32 = 0.0;
        /// The least and most stops by which it adapts.
        pub range: [f32; 2] = [-16.0, 16.0], -16.0..=16.0;
        /// The darkest and brightest shares of the picture that the meter ignores: it counts what lies
        /// between these.
        pub percentiles: [f32; 2] = [0.1, 0.9];
        /// Stops a second, on going into light and on going into dark.
        pub speed: [f32; 2] = [3.0, 1.0], 0.0..=10.0;
        /// 0 meters the whole picture evenly, and 1 mostly its middle.
        pub center_weight: f32 = 0.0;
    }
    presets { "auto" => AUTO }
}

impl Exposure {
    /// Adapts fully to any scene.
    pub const AUTO: Self = Self { auto: 1.0, ..Self::DEFAULT };
}

/// The sizes of the two images, in texels.
const METER: [u32; 2] = [64, 36];
const HISTOGRAM: [u32; 2] = [40, 6];
/// The host's texture, as `exposure_meter.wgsl` calls it.
const MASK: &str = "mask";

impl Effect for Exposure {
    /// The texels that `adapt` draws. They stay on the GPU, so nothing is read back.
    type State = Memory;
    const READS: Reads = Reads::Picture;
    const CHANGE: Change = Change::Exposure;

    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("camera/exposure"), shader!("camera/exposure_meter")]
    }

    fn textures(&self) -> Vec<&str> {
        vec![MASK]
    }

    fn check_typed(&self) -> Result<()> {
        let refuse = |name: &str, expected: &str| {
            Err(Error::WrongValue { name: name.into(), expected: expected.into() })
        };
        let ([low, high], [least, most]) = (self.percentiles, self.range);
        if low > high || high > 1.0 {
            return refuse(
                "percentiles",
                "two rising shares from 0 to 1, such as [0.1, 0.9], and not percentages",
            );
        }
        // One number sets both ends, which would fix the exposure that many stops away.
        if least > most || (least == most && least != 0.0) {
            return refuse("range", "the least and the most stops, such as [-4, 4]");
        }
        Ok(())
    }

    fn plan(&self, memory: &mut Memory, frame: &mut Frame<'_, '_>) -> Result<Option<Args>> {
        let past = memory.of_both_eyes(frame);
        // The percentiles are kept apart, so that the meter always has something to average.
        let low = self.percentiles[0].clamp(0.0, 0.999);
        let high = self.percentiles[1].clamp(low + 0.001, 1.0);
        let histogram = if self.auto != 0.0 { Some(self.draw_histogram(frame)?) } else { None };
        let args = (Args::new().image("histogram", &histogram).image("previous", &past.image))
            .reads(3 * HISTOGRAM[0] * HISTOGRAM[1] / 2)
            .value("stops", self.stops)
            .value("weight", frame.weight())
            .value("adapts_by", self.auto)
            .value("range", [self.range[0], self.range[1].max(self.range[0])])
            .value("percentiles", [low, high])
            .value("speed", self.speed.map(|speed| speed.max(0.0)))
            .value("seconds", (past.seconds as f32).min(HUGE))
            .flag("is_instant", past.seconds.is_infinite())
            .value("columns", HISTOGRAM[0]);
        if let Some(earlier) = frame.scene_exposure() {
            frame.scene_exposure =
                Some(frame.pass("adapt", [1, 1], args.clone().image("earlier", &earlier))?);
        }
        let exposure = past.draw_next(frame, "adapt", [2, 1], args.image("earlier", None))?;
        frame.set_exposure(exposure.clone());
        Ok(Some(Args::new().image("exposure", &exposure)))
    }
}

impl Exposure {
    fn draw_histogram(&self, frame: &mut Frame<'_, '_>) -> Result<Image> {
        let mask = frame.texture(MASK).filter(Image::has_pixels);
        // Each of a texel's four samples reads a pixel, its neighbour and any mask.
        let reads = 4 * (2 + u32::from(mask.is_some()));
        let args = Args::new().image("picture", &frame.picture()).image(MASK, &mask).reads(reads);
        let samples = frame.pass("meter", METER, args)?;

        let band_rows = METER[1] / HISTOGRAM[1];
        let args = (Args::new().image("samples", &samples).reads(METER[0] * band_rows))
            .value("center_weight", self.center_weight.clamp(0.0, 1.0))
            .value("band_rows", band_rows);
        frame.pass("count", HISTOGRAM, args)
    }
}

same_in_wgsl! {
    "camera/exposure": "HISTOGRAM.x" => HISTOGRAM[0], "HISTOGRAM.y" => HISTOGRAM[1];
    "camera/exposure_meter": "METER.x" => METER[0], "METER.y" => METER[1], "LAST_BIN" => 4 * HISTOGRAM[0] - 1;
}
