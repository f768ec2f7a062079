//! What the host's textures hold.

use super::context::catch;
use crate::error::{Error, Result, Role};
use crate::version::{self, texture_descriptor};
use crate::wgpu::{self, TextureFormat, TextureSampleType};

/// The largest finite half float.
pub(crate) const HALF_MAX: f32 = 65504.0;
/// A little under the light that this stands for, as a code on the sRGB curve.
const DECODED_HALF_MAX: f32 = 3e11;
/// The format of the textures that passes draw to.
pub(crate) const HALF_FLOAT: Format = Format { view: TextureFormat::Rgba16Float, encoding: Encoding::Linear };

/// How the numbers in a texture relate to light. A scene or a layer is `Linear` or `Srgb`.
/// The others are for outputs, and follow from a `&SurfaceConfiguration`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Linear light, with 1 as paper white. The default for float formats.
    Linear,
    /// sRGB-encoded colour. The default for 8- and 10-bit formats.
    Srgb,
    /// The sRGB curve on Display P3's primaries.
    DisplayP3,
    /// As `Srgb`, with the curve carried on above 1 and mirrored below 0: HDR in a browser.
    ExtendedSrgb,
    /// The same on Display P3's primaries.
    ExtendedDisplayP3,
    /// Linear light for a display. 1 is 80 nits, except on Apple's systems and Android, where it is paper white.
    ScRgb,
    /// BT.2100's perceptual quantiser on Rec. 2020's primaries: HDR10.
    Pq,
    /// What a float surface is when left on `Auto`: `Srgb` on WebGPU and OpenGL, and `ScRgb` on Metal and
    /// Direct3D. On Vulkan it may be either, so it is refused from wgpu 30 on.
    Auto,
    /// A surface's colour space that is none of these, such as HLG. It is refused.
    Unsupported,
}

/// A view's format, and what it holds.
///
/// A plain [`TextureFormat`] converts to this with the usual [`Encoding`], so only a host whose
/// textures hold something else needs to name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    /// The format of the *view*, which may be an sRGB reinterpretation of its texture.
    pub view: TextureFormat,
    /// What it holds. The hardware always applies the sRGB curve to an `*Srgb` format.
    pub encoding: Encoding,
}

impl From<TextureFormat> for Format {
    fn from(view: TextureFormat) -> Self {
        use TextureFormat::*;
        let encoding = match view {
            R16Float | Rg16Float | Rgba16Float | R32Float | Rg32Float | Rgba32Float | Rg11b10Ufloat
            | Rgb9e5Ufloat | Bc6hRgbUfloat | Bc6hRgbFloat | R16Unorm | Rg16Unorm | Rgba16Unorm => {
                Encoding::Linear
            }
            Astc { channel: wgpu::AstcChannel::Hdr, .. } => Encoding::Linear,
            _ => Encoding::Srgb,
        };
        Self { view, encoding }
    }
}

impl Format {
    /// Whether the GPU itself applies the sRGB curve, on every read and write.
    pub(crate) fn hardware_converts(self) -> bool {
        self.view != self.view.remove_srgb_suffix()
    }

    /// Whether it is encoded by a curve that a shader must apply.
    pub(crate) fn shader_converts(self) -> bool {
        !matches!(self.encoding, Encoding::Linear | Encoding::ScRgb) && !self.hardware_converts()
    }

    /// The largest code of a format that is coarse enough to show bands.
    pub(crate) fn codes(self) -> Option<f32> {
        use TextureFormat::*;
        match self.view.remove_srgb_suffix() {
            R8Unorm | Rg8Unorm | Rgba8Unorm | Bgra8Unorm => Some(255.0),
            Rgb10a2Unorm => Some(1023.0),
            _ => None,
        }
    }

    pub(crate) fn is_eight_bit(self) -> bool {
        self.codes() == Some(255.0)
    }

    pub(crate) fn is_half_float(self) -> bool {
        matches!(self.view, TextureFormat::R16Float | TextureFormat::Rg16Float | TextureFormat::Rgba16Float)
    }

    /// The largest number that stays finite when written.
    pub(crate) fn largest(self) -> f32 {
        use TextureFormat::*;
        match self.view {
            R32Float | Rg32Float | Rgba32Float => 3e38,
            Rg11b10Ufloat => 64512.0,
            _ => HALF_MAX,
        }
    }

    /// The most light that it holds. The sRGB curve lets a float hold far more than its largest number.
    pub(crate) fn brightest(self) -> f32 {
        if self.shader_converts() && self.codes().is_none() {
            self.largest().max(DECODED_HALF_MAX)
        } else {
            self.largest()
        }
    }

    pub(crate) fn is_filterable(self, device: &wgpu::Device) -> bool {
        self.view.sample_type(None, Some(device.features()))
            == Some(TextureSampleType::Float { filterable: true })
    }

    /// Whether every device can blend onto it, and does so in linear light.
    pub(crate) fn blends_light(self) -> bool {
        (self.codes().is_some() || self.view == TextureFormat::Rgba16Float) && !self.shader_converts()
    }

    pub(crate) fn check_is_color(self, device: &wgpu::Device, role: Role) -> Result<()> {
        let format = self.view;
        let is_float = matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        let is_known = match self.encoding {
            Encoding::Linear | Encoding::Srgb => true,
            Encoding::Unsupported => false,
            Encoding::Pq if self.hardware_converts() => false,
            _ => role == Role::Output,
        };
        if !is_known {
            Err(Error::UnsupportedEncoding { role, encoding: self.encoding })
        } else if is_float && device.features().contains(format.required_features()) {
            Ok(())
        } else {
            Err(Error::NotColor { role, format })
        }
    }

    pub(crate) fn check_renderable(self, device: &wgpu::Device, role: Role) -> Result<()> {
        self.check_is_color(device, role)?;
        let format = self.view;
        if accepts(device, format, 1) { Ok(()) } else { Err(Error::NotRenderable { role, format }) }
    }
}

/// The output's format, and the shape of the host's own pass if it calls `composite` in one.
///
/// A [`TextureFormat`] or a [`Format`] converts to this: opaque, with one sample and no depth.
/// So does a `&SurfaceConfiguration`, which also tells the colour space and what alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The output's format.
    pub format: Format,
    /// The sample count of the host's pass. Only `composite` uses it.
    pub samples: u32,
    /// The depth-stencil format of the host's pass. Only `composite` uses it.
    pub depth: Option<TextureFormat>,
    /// What the output's alpha means.
    pub transparency: Transparency,
}

/// What an output's alpha means to whoever shows it. The scene's colour is always premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transparency {
    /// Nothing. Alpha passes through, and changes no colour.
    #[default]
    Opaque,
    /// It is coverage, and the colour is premultiplied, as for a transparent window.
    /// Alpha rises to cover any glow.
    Premultiplied,
    /// It is coverage, and the colour is straight, as in a PNG. Alpha rises to cover any glow.
    Straight,
    /// As `Straight`, but alpha stays as it is, as for a sprite. A glow shows only where something is drawn.
    Masked,
}

impl From<Format> for Target {
    fn from(format: Format) -> Self {
        Self { format, samples: 1, depth: None, transparency: Transparency::Opaque }
    }
}

impl From<TextureFormat> for Target {
    fn from(view: TextureFormat) -> Self {
        Format::from(view).into()
    }
}

impl From<&wgpu::SurfaceConfiguration> for Target {
    fn from(config: &wgpu::SurfaceConfiguration) -> Self {
        let transparency = match config.alpha_mode {
            wgpu::CompositeAlphaMode::PreMultiplied => Transparency::Premultiplied,
            wgpu::CompositeAlphaMode::PostMultiplied => version::POST_MULTIPLIED,
            _ => Transparency::Opaque,
        };
        let usual = if config.format == TextureFormat::Rgba16Float { Encoding::Auto } else { Encoding::Srgb };
        let format = Format { view: config.format, encoding: version::encoding(config).unwrap_or(usual) };
        Self { transparency, ..format.into() }
    }
}

impl Target {
    /// The same target, with [`Encoding::Auto`] settled, if this device can draw to it.
    pub(crate) fn checked(mut self, device: &wgpu::Device) -> Result<Self> {
        if self.format.encoding == Encoding::Auto {
            self.format.encoding = match device.adapter_info().backend {
                wgpu::Backend::BrowserWebGpu | wgpu::Backend::Gl => Encoding::Srgb,
                wgpu::Backend::Vulkan if version::HAS_COLOR_SPACES => return Err(Error::UnknownColorSpace),
                _ => Encoding::ScRgb,
            };
        }
        let Self { format, samples, depth, .. } = self;
        format.check_renderable(device, Role::Output)?;
        let is_depth =
            |depth: TextureFormat| depth.is_depth_stencil_format() && accepts(device, depth, samples);
        if accepts(device, format.view, samples) && depth.is_none_or(is_depth) {
            Ok(self)
        } else {
            Err(Error::UnsupportedTarget { format: format.view, samples, depth })
        }
    }
}

/// Whether the device makes such an attachment.
fn accepts(device: &wgpu::Device, format: TextureFormat, sample_count: u32) -> bool {
    let (features, usage) = (device.features(), wgpu::TextureUsages::RENDER_ATTACHMENT);
    let promised = format.guaranteed_format_features(features);
    let is_promised =
        promised.allowed_usages.contains(usage) && promised.flags.sample_count_supported(sample_count);
    // With this feature an adapter may offer more than WebGPU promises, and OpenGL offers less.
    // A device tells only by refusing.
    let may_offer_more = features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES);
    let descriptor = wgpu::TextureDescriptor { sample_count, ..texture_descriptor([1; 3], format, usage) };
    features.contains(format.required_features())
        && (is_promised || may_offer_more)
        && catch(device, || device.create_texture(&descriptor).destroy()).is_ok()
}
