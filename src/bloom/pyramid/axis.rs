//! The pyramid along one axis: each level's size, and the blur that it brings with it.
//! Variances are in the picture's pixels squared.

/// How many texels a level keeps past the view's far edge: its right or bottom one. No filter between two
/// levels reaches further.
const MARGIN: u32 = 4;

/// Level `k` has texels exactly `2^k` pixels apart, counted from the view's near edge: its left or top
/// one. So a change of the view's size moves no texel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// The view's length.
    pub pixels: u32,
    /// The level that the prefilter writes and the composite reads.
    pub base: u32,
    /// The blur of the pass that writes the base.
    pub prefilter_variance: f32,
    /// This level and any finer one are enlarged by a bilinear tap, not a cubic B-spline.
    /// The tap shimmers more, but the largest levels are where reads cost the most.
    pub bilinear_up_to: u32,
}

impl Axis {
    /// The view's length in texels, which is seldom whole.
    pub fn extent(self, level: u32) -> f32 {
        self.pixels as f32 / texel_size(level)
    }

    /// The length of a level's texture, with its margin.
    pub fn size(self, level: u32) -> u32 {
        let inside = self.extent(level).ceil() as u32;
        (inside + MARGIN).min(self.pixels)
    }

    pub fn upsamples_with_spline(self, level: u32) -> bool {
        level > self.bilinear_up_to
    }

    /// The blur of the way down to a level. A cubic B-spline's variance is a third of a texel squared.
    pub fn variance_down(self, level: u32) -> f32 {
        self.prefilter_variance + (self.base + 1..=level).map(|k| texel_size(k).powi(2) / 3.0).sum::<f32>()
    }

    /// The blur of the way from a level back up to the picture.
    pub fn variance_up(self, level: u32) -> f32 {
        // The composite's one bilinear tap of the base, averaged over where the pixels' centres fall.
        let composite = texel_size(self.base).powi(2) / 6.0 + 1.0 / 12.0;
        let enlarging = |k| {
            // A bilinear tap that doubles the size has the weights [1 3 3 1], whose variance is 3/16.
            let in_texels = if self.upsamples_with_spline(k) { 1.0 / 3.0 } else { 3.0 / 16.0 };
            texel_size(k).powi(2) * in_texels
        };
        composite + (self.base + 1..=level).map(enlarging).sum::<f32>()
    }

    /// The blur of a round trip to a level. No glow that is drawn on that level can be narrower.
    pub fn round_trip_variance(self, level: u32) -> f32 {
        self.variance_down(level) + self.variance_up(level)
    }
}

/// A texel's size in pixels.
pub(super) fn texel_size(level: u32) -> f32 {
    2f32.powi(level as i32)
}
