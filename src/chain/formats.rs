//! The formats of a frame's draws. They choose a draw's code, and uniforms choose all else.

use super::plan::Stored;
use crate::gpu::{Encoding, Format, HALF_FLOAT, HALF_MAX, Target, Transparency};
use crate::wgpu::{FilterMode, TextureFormat};
use crate::wgsl::{same_in_wgsl, wgsl};

const COMPRESSED: Format = Format { encoding: Encoding::Srgb, ..HALF_FLOAT };
const EIGHT_BITS: Format = Format { view: TextureFormat::Rgba8UnormSrgb, encoding: Encoding::Srgb };

/// What a frame's draws start from and end in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Formats {
    pub scene: Format,
    pub output: Target,
    pub is_in_place: bool,
    /// Whether the draws are compiled with the code of `Scaling::Lanczos`.
    pub has_lanczos: bool,
}

/// How a draw gets linear light from what its source holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Decoder {
    None,
    /// The scene holds sRGB codes.
    Codes,
    /// The hardware has decoded the scene's 8-bit codes, perhaps a little wrongly.
    Hardware,
    Compressed,
    Roots,
}

impl Formats {
    /// The format of a texture between two draws.
    pub fn texture(stored: Stored) -> Format {
        match stored {
            Stored::Compressed => COMPRESSED,
            Stored::EightBits => EIGHT_BITS,
            _ => HALF_FLOAT,
        }
    }

    pub fn is_opaque(self) -> bool {
        self.output.transparency == Transparency::Opaque
    }

    pub fn ends_in_eight_bits(self) -> bool {
        let format = self.output.format;
        format.is_eight_bit() && format.encoding == Encoding::Srgb && self.is_opaque()
    }

    pub fn is_brighter_than_half_floats(self) -> bool {
        self.scene.brightest() > HALF_MAX
    }

    /// `Linear` if every device can filter both the scene and the textures between draws.
    pub fn filter(self) -> FilterMode {
        if self.scene.largest() <= HALF_MAX { FilterMode::Linear } else { FilterMode::Nearest }
    }

    /// Whether the hardware's blending can add light to the scene.
    pub fn can_blend(self) -> bool {
        self.is_in_place && self.suits_blending()
    }

    /// Whether it could, in place.
    pub fn suits_blending(self) -> bool {
        self.is_opaque() && self.scene.blends_light() && self.scene == self.output.format
    }

    pub fn scene_decoder(self) -> Decoder {
        match self.scene {
            format if format.shader_converts() => Decoder::Codes,
            format if format.hardware_converts() && format.is_eight_bit() => Decoder::Hardware,
            _ => Decoder::None,
        }
    }

    /// Equal for formats that give equal WGSL.
    pub fn code_key(self) -> impl std::hash::Hash {
        (self.scene, self.output.format, self.is_opaque(), self.has_lanczos)
    }

    /// The constants that `read.wgsl` and `encode.wgsl` ask for, and the two files that depend on the formats.
    pub fn wgsl(self) -> String {
        let output = self.output.format;
        let encoding = match output.encoding {
            Encoding::Linear | Encoding::ScRgb if output.hardware_converts() => Encoding::Srgb,
            declared => declared,
        };
        let constants = format!(
            "const SCENE_DECODER = {scene_decoder}u;
            const COMPRESSES = {compresses};
            const BRIGHTEST_COMPRESSED = {brightest_compressed:e}f;
            const CAN_FILTER = {can_filter};
            const ENCODING = {encoding}u;
            const CODES = {codes:e}f;
            const LARGEST = {largest:e}f;
            const BRIGHTEST = {brightest:e}f;
            const IS_HALF_FLOAT = {is_half_float};
            const HARDWARE_ENCODES = {hardware_encodes};",
            scene_decoder = self.scene_decoder() as u32,
            compresses = self.is_brighter_than_half_floats(),
            brightest_compressed = COMPRESSED.brightest(),
            can_filter = self.filter() == FilterMode::Linear,
            encoding = encoding as u32,
            codes = output.codes().unwrap_or(0.0),
            largest = output.largest(),
            brightest = output.brightest(),
            is_half_float = output.is_half_float(),
            hardware_encodes = output.hardware_converts(),
        );
        let alpha = if self.is_opaque() { wgsl!("chain/opaque") } else { wgsl!("chain/transparent") };
        let lanczos = if self.has_lanczos { wgsl!("chain/lanczos") } else { wgsl!("chain/no_lanczos") };
        [&constants, alpha, lanczos].concat()
    }
}

same_in_wgsl! {
    "chain/read":
        "HALF_MAX" => HALF_MAX,
        "FROM_CODES" => Decoder::Codes as u32,
        "FROM_HARDWARE" => Decoder::Hardware as u32,
        "FROM_COMPRESSED" => Decoder::Compressed as u32,
        "FROM_ROOTS" => Decoder::Roots as u32;
    "chain/encode":
        "LINEAR" => Encoding::Linear as u32,
        "DISPLAY_P3" => Encoding::DisplayP3 as u32,
        "EXTENDED_SRGB" => Encoding::ExtendedSrgb as u32,
        "EXTENDED_DISPLAY_P3" => Encoding::ExtendedDisplayP3 as u32,
        "SC_RGB" => Encoding::ScRgb as u32,
        "PQ" => Encoding::Pq as u32,
        "COMPRESSED" => Stored::Compressed as u32,
        "ROOTS" => Stored::Roots as u32;
    "chain/transparent":
        "PREMULTIPLIED" => Transparency::Premultiplied as u32,
        "STRAIGHT" => Transparency::Straight as u32,
        "MASKED" => Transparency::Masked as u32;
}
