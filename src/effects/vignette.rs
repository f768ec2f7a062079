/// Fades the picture towards its corners. It is round at any aspect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Vignette {
    /// 0 is off; at 1 the picture fades all the way to `color`.
    pub strength: f32,
    /// Where the fade starts: 0 is the centre, 1 the corners.
    pub radius: f32,
    /// How far the fade runs, in the same units: 0 is a hard circle, 1 barely has an edge.
    pub softness: f32,
    /// In linear light. Black is a lens's falloff; red is the player getting hurt.
    pub color: [f32; 3],
}

impl Default for Vignette {
    fn default() -> Self {
        Self { strength: 0.7, radius: 0.35, softness: 0.75, color: [0.0; 3] }
    }
}

super::effect!(Vignette, "effects/vignette", strength, radius, softness, color);
