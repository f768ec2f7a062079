//! The formats of a frame's draws, and the WGSL that converts between them.

use super::step::Step;
use crate::effect::{Change, Reads};
use crate::gpu::{Encoding, Format, HALF_FLOAT, HALF_MAX, Target, Transparency};

/// What a frame's draws start from and end in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Formats {
    pub scene: Format,
    pub output: Target,
    pub is_in_place: bool,
    /// Whether the draws are compiled with the code of `Scaling::Lanczos`.
    pub has_lanczos: bool,
}

impl Formats {
    /// The format of the picture between two draws. For a scene that may be brighter than a half float,
    /// the sRGB curve compresses it.
    pub fn texture(self) -> Format {
        let encoding = if self.scene.brightest() > HALF_MAX { Encoding::Srgb } else { Encoding::Linear };
        Format { encoding, ..HALF_FLOAT }
    }

    pub fn is_opaque(self) -> bool {
        self.output.transparency == Transparency::Opaque
    }

    /// Whether a texture of the output's own format can hold a picture that has been through a tone curve.
    pub fn can_keep_as_output(self) -> bool {
        let format = self.output.format;
        let is_8_bit_srgb = format.codes() == Some(255.0) && format.encoding == Encoding::Srgb;
        is_8_bit_srgb && format.view.components() == 4 && self.is_opaque()
    }

    /// Whether every device can filter both the scene and the textures between draws.
    pub fn can_filter(self) -> bool {
        self.scene.largest() <= HALF_MAX
    }

    /// Picks, from `read.wgsl` and `encode.wgsl`, the conversions that these formats need round these steps.
    pub fn wgsl(self, steps: &[Step]) -> String {
        let (scene, texture, output) = (self.scene, self.texture(), self.output.format);
        let decode_scene = match scene {
            _ if scene.shader_converts() => "from_codes",
            _ if is_8_bit_srgb_view(scene) => "from_hardware",
            _ => "from_linear",
        };
        let texture_signal = if texture.shader_converts() { "srgb_encode" } else { "to_linear" };
        let may_read_codes =
            output.shader_converts() && steps.iter().any(|step| step.reads == Reads::Display);
        let decode_texture =
            if texture.shader_converts() || may_read_codes { "from_either" } else { "from_linear" };
        let output_signal = match output.encoding {
            Encoding::DisplayP3 => "to_display_p3",
            Encoding::ExtendedSrgb => "to_extended_srgb",
            Encoding::ExtendedDisplayP3 => "to_extended_display_p3",
            Encoding::Pq => "to_pq",
            Encoding::ScRgb if !output.hardware_converts() => "to_scrgb",
            Encoding::Linear if !output.hardware_converts() => "to_linear",
            _ => "srgb_encode",
        };

        // The cheap writers can move an exact code, so they are only for where that cannot matter: after a curve,
        // and where a glow has reached an 8-bit scene. Only a lean draw can tell where that is.
        let can_write_light = is_8_bit_srgb_view(output) && output_signal == "srgb_encode";
        let scene_has_codes = scene.codes() == Some(255.0) && decode_scene != "from_linear";
        let only_glows = steps.iter().all(|step| step.change == Change::Glow);
        let ends_in_tones = steps.last().is_some_and(|step| step.gives_continuous_tones);
        let (decode_lean, write_lean, write) = if can_write_light && scene_has_codes && only_glows {
            // The hardware's decoding needs no correction here, since its encoding undoes any error.
            let decode = if is_8_bit_srgb_view(scene) { "from_linear" } else { decode_scene };
            (decode, "write_changed_light", "write_signal")
        } else if can_write_light && !scene_has_codes && ends_in_tones {
            (decode_scene, "write_light", "write_light")
        } else {
            (decode_scene, "write_signal", "write_signal")
        };
        let (enlarge, for_enlarging) =
            if self.has_lanczos { ("lanczos", "to_roots") } else { ("no_tap", "from_linear") };
        let (tap_source, tap_roots) =
            if self.can_filter() { ("hardware_tap", "hardware_tap") } else { ("no_tap", "tap_by_loads") };

        format!(
            "fn decode_scene(stored: vec4f) -> vec4f {{ return {decode_scene}(stored); }}
fn decode_lean_scene(stored: vec4f) -> vec4f {{ return {decode_lean}(stored); }}
fn decode_texture(stored: vec4f) -> vec4f {{ return {decode_texture}(stored); }}
fn tap_source(image: texture_2d<f32>, uv: vec2f) -> vec4f {{ return {tap_source}(image, uv); }}
fn tap_roots(image: texture_2d<f32>, uv: vec2f) -> vec4f {{ return {tap_roots}(image, uv); }}
fn enlarge(image: texture_2d<f32>, uv: vec2f) -> vec4f {{ return {enlarge}(image, uv); }}
fn for_enlarging(color: vec4f) -> vec4f {{ return {for_enlarging}(color); }}
fn texture_signal(light: vec3f) -> vec3f {{ return {texture_signal}(light); }}
fn output_signal(light: vec3f) -> vec3f {{ return {output_signal}(light); }}
fn write_pixel(color: vec4f, pixel: vec2f) -> vec4f {{ return {write}(color, color, pixel); }}
fn write_lean_pixel(before: vec4f, color: vec4f, pixel: vec2f) -> vec4f {{ return {write_lean}(before, color, pixel); }}
const BRIGHTEST_IN_TEXTURE = {:e}f;
const BRIGHTEST = {:e}f;
const LARGEST = {:e}f;
const CODES = {:e}f;
const OUTPUT_IS_LIGHT = {};
const HARDWARE_ENCODES = {};
const HAS_LANCZOS = {};\n",
            texture.brightest(),
            output.brightest(),
            output.largest(),
            output.codes().unwrap_or(0.0),
            output_signal == "to_linear",
            output.hardware_converts(),
            self.has_lanczos,
        )
    }
}

fn is_8_bit_srgb_view(format: Format) -> bool {
    format.hardware_converts() && format.codes().is_some()
}
