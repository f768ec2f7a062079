/// Coarse square pixels, each the colour of its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Pixelate {
    /// A block's side, rounded to whole pixels of the scene. 1 keeps every pixel; 32 is a mosaic.
    pub size: f32,
}

impl Default for Pixelate {
    fn default() -> Self {
        Self { size: 6.0 }
    }
}

super::effect!(Pixelate, "effects/pixelate", size);
