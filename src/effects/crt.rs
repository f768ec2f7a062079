/// An arcade monitor: curved glass, scanlines and a phosphor mask. Put it after tone mapping.
///
/// It keeps pixel art crisp by itself, so leave the chain on
/// [`Scaling::Linear`](crate::Scaling::Linear).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Crt {
    /// 0 is flat, 0.05 an arcade cabinet, and 0.3 a fishbowl.
    pub curvature: f32,
    /// 0 is none; at 1 the gaps between lines are black. There is a line for each of the scene's
    /// rows, or for every few rows where the output is too coarse to show that many.
    pub scanlines: f32,
    /// 0 is none; at 1 the red, green and blue stripes are stark. They repeat every 3 output pixels.
    pub mask: f32,
    /// 0 is evenly lit; at 1 the edges and corners fade to black.
    pub corners: f32,
}

impl Default for Crt {
    fn default() -> Self {
        Self { curvature: 0.05, scanlines: 0.6, mask: 0.25, corners: 0.5 }
    }
}

super::effect!(Crt, "effects/crt", curvature, scanlines, mask, corners);
