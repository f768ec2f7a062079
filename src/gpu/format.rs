//! What the host's textures hold.

use std::pin::pin;
use std::task::{self, Poll, Waker};

use crate::error::{Error, Result, Role};
use crate::version::texture_descriptor;
use crate::wgpu::{self, TextureFormat, TextureSampleType};

/// How the numbers in a texture relate to light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub(crate) fn is_8_bit(self) -> bool {
        use TextureFormat::*;
        matches!(self.view.remove_srgb_suffix(), R8Unorm | Rg8Unorm | Rgba8Unorm | Bgra8Unorm)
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
        let usages = format.guaranteed_format_features(device.features()).allowed_usages;
        if usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) && accepts(device, format, 1) {
            Ok(())
        } else {
            Err(Error::NotRenderable { role, format })
        }
    }
}

/// The output's format, and the shape of the host's own pass if it calls `composite` in one.
///
/// A [`TextureFormat`] or a [`Format`] converts to this, with one sample and no depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The output's format.
    pub format: Format,
    /// The sample count of the host's pass. Only `composite` uses it.
    pub samples: u32,
    /// The depth-stencil format of the host's pass. Only `composite` uses it.
    pub depth: Option<TextureFormat>,
}

impl From<Format> for Target {
    fn from(format: Format) -> Self {
        Self { format, samples: 1, depth: None }
    }
}

impl From<TextureFormat> for Target {
    fn from(view: TextureFormat) -> Self {
        Format::from(view).into()
    }
}

impl Target {
    pub(crate) fn check(self, device: &wgpu::Device) -> Result<()> {
        let Self { format, samples, depth } = self;
        format.check_renderable(device, Role::Output)?;
        let features = device.features();
        // With this feature the adapter may allow more counts than WebGPU does.
        let adapter_decides = features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            && matches!(samples, 2 | 4 | 8 | 16);
        let supported = |format: TextureFormat| {
            let flags = format.guaranteed_format_features(features).flags;
            features.contains(format.required_features())
                && (adapter_decides || flags.sample_count_supported(samples))
                && accepts(device, format, samples)
        };
        if supported(format.view) && depth.is_none_or(|d| d.is_depth_stencil_format() && supported(d)) {
            Ok(())
        } else {
            Err(Error::UnsupportedTarget { format: format.view, samples, depth })
        }
    }
}

/// Whether the device makes such an attachment. OpenGL lacks some that WebGPU guarantees, and a
/// device tells only by refusing. A browser's WebGPU answers later, but keeps its guarantees.
fn accepts(device: &wgpu::Device, format: TextureFormat, sample_count: u32) -> bool {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let descriptor = texture_descriptor([1, 1], format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    device.create_texture(&wgpu::TextureDescriptor { sample_count, ..descriptor }).destroy();
    let answer = pin!(scope.pop()).poll(&mut task::Context::from_waker(Waker::noop()));
    !matches!(answer, Poll::Ready(Some(_)))
}
