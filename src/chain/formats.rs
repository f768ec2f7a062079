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

    /// What a lean draw of these steps reads. That is the scene, unless they begin where a tone curve has ended.
    pub fn lean_source(self, steps: &[Step]) -> Format {
        match steps.first() {
            Some(first) if first.reads == Reads::Display && self.can_keep_as_output() => self.output.format,
            Some(first) if first.reads == Reads::Display => self.texture(),
            _ => self.scene,
        }
    }

    /// Whether every device can filter both the scene and the textures between draws.
    pub fn can_filter(self) -> bool {
        self.scene.largest() <= HALF_MAX
    }

    /// Picks, from `read.wgsl` and `encode.wgsl`, the conversions that these formats need round these steps.
    pub fn wgsl(self, steps: &[Step]) -> String {
        let (scene, texture, output) = (self.scene, self.texture(), self.output.format);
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
        // and where an effect has changed an 8-bit picture. Only a lean draw can tell where that is.
        let can_write_light = is_8_bit_srgb_view(output) && output_signal == "srgb_encode";
        let has_codes = |format: Format| format.codes() == Some(255.0) && decoder(format) != "from_linear";
        let keeps_most_pixels = steps.first().is_some_and(|first| first.reads == Reads::Display)
            || steps.iter().all(|step| step.change == Change::Glow);
        let ends_in_tones = steps.last().is_some_and(|step| step.gives_continuous_tones);
        let write = if can_write_light && !has_codes(scene) && ends_in_tones {
            "write_light"
        } else {
            "write_signal"
        };
        let lean_source = self.lean_source(steps);
        let (decode_lean, write_lean) = if can_write_light && has_codes(lean_source) && keeps_most_pixels {
            // The hardware's decoding needs no correction here, since its encoding undoes any error.
            (
                if is_8_bit_srgb_view(lean_source) { "from_linear" } else { decoder(lean_source) },
                "write_changed_light",
            )
        } else {
            (decoder(lean_source), write)
        };
        let decode_scene = decoder(scene);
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
const IS_HALF_FLOAT = {};
const HARDWARE_ENCODES = {};
const HAS_LANCZOS = {};\n",
            texture.brightest(),
            output.brightest(),
            output.largest(),
            output.codes().unwrap_or(0.0),
            output_signal == "to_linear",
            output.is_half_float(),
            output.hardware_converts(),
            self.has_lanczos,
        )
    }
}

fn decoder(format: Format) -> &'static str {
    match format {
        _ if format.shader_converts() => "from_codes",
        _ if is_8_bit_srgb_view(format) => "from_hardware",
        _ => "from_linear",
    }
}

fn is_8_bit_srgb_view(format: Format) -> bool {
    format.hardware_converts() && format.codes().is_some()
}
