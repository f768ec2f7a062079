//! What the host's textures hold.

use super::context::catch;
use crate::error::{Error, Result, Role};
use crate::version::texture_descriptor;
use crate::wgpu::{self, TextureFormat, TextureSampleType};

/// How the numbers in a texture relate to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Linear light. The default for float formats.
    Linear,
    /// sRGB-encoded colour. The default for 8- and 10-bit formats.
    Srgb,
}

/// A view's format, and what it holds.
///
/// A plain [`TextureFormat`] converts to this with the usual [`Encoding`], so only a host whose
/// textures hold something else needs to name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    /// The format of the *view*, which may be an sRGB reinterpretation of its texture.
    pub view: TextureFormat,
    /// What it holds. `*Srgb` formats ignore this: the hardware always converts them.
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
    pub(crate) fn hardware_converts(self) -> bool {
        self.view != self.view.remove_srgb_suffix()
    }

    pub(crate) fn shader_converts(self) -> bool {
        self.encoding == Encoding::Srgb && !self.hardware_converts()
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

    /// The largest value that stays finite when written.
    pub(crate) fn largest(self) -> f32 {
        use TextureFormat::*;
        match self.view {
            R32Float | Rg32Float | Rgba32Float => 3e38,
            Rg11b10Ufloat => 64512.0,
            _ => 65504.0,
        }
    }

    pub(crate) fn is_filterable(self, device: &wgpu::Device) -> bool {
        self.view.sample_type(None, Some(device.features()))
            == Some(TextureSampleType::Float { filterable: true })
    }

    /// Whether hardware blending onto it adds light, and is sure to be there.
    pub(crate) fn blends_light(self) -> bool {
        (self.codes().is_some() || self.view == TextureFormat::Rgba16Float) && !self.shader_converts()
    }

    pub(crate) fn check_readable(self, device: &wgpu::Device, role: Role) -> Result<()> {
        let format = self.view;
        let is_float = matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        if is_float && device.features().contains(format.required_features()) {
            Ok(())
        } else {
            Err(Error::NotColor { role, format })
        }
    }

    pub(crate) fn check_renderable(self, device: &wgpu::Device, role: Role) -> Result<()> {
        self.check_readable(device, role)?;
        let format = self.view;
        if accepts(device, format, 1) { Ok(()) } else { Err(Error::NotRenderable { role, format }) }
    }
}

/// The output's format, and the shape of the host's own pass if it calls `composite` in one.
///
/// A [`TextureFormat`] or a [`Format`] converts to this: opaque, with one sample and no depth.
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
    /// It is coverage, and the colour is straight, as in a PNG. Alpha rises only if an effect asks.
    Straight,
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

impl Target {
    pub(crate) fn check(self, device: &wgpu::Device) -> Result<()> {
        let Self { format, samples, depth, .. } = self;
        format.check_renderable(device, Role::Output)?;
        let is_depth =
            |depth: TextureFormat| depth.is_depth_stencil_format() && accepts(device, depth, samples);
        if accepts(device, format.view, samples) && depth.is_none_or(is_depth) {
            Ok(())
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
