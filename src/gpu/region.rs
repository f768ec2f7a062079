//! Rectangles of the host's views, and the checks on them.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::Format;
use crate::error::{Error, Result, Role};
use crate::wgpu::{self, TextureUsages, TextureView};

/// A rectangle of a view, for split screen or an editor's panel.
///
/// `&TextureView` converts to the whole of itself. Views must be 2D and of mip 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub(crate) view: TextureView,
    pub(crate) origin: UVec2,
    pub(crate) size: UVec2,
}

impl From<&TextureView> for Region {
    fn from(view: &TextureView) -> Self {
        Self::new(view, [0, 0], texture_size(view).into())
    }
}

impl From<&Region> for Region {
    fn from(region: &Region) -> Self {
        region.clone()
    }
}

impl Region {
    /// The `size` pixels of `view` whose top left corner is `origin`.
    pub fn new(view: &TextureView, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { view: view.clone(), origin: origin.into(), size: size.into() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.size.min_element() == 0
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.size == texture_size(&self.view)
    }

    pub(crate) fn shares_texture_with(&self, other: &Self) -> bool {
        self.view.texture() == other.view.texture()
    }

    /// Checks all that the view's texture reveals.
    pub(crate) fn check(&self, role: Role, format: Format, usage: TextureUsages) -> Result<()> {
        let texture = self.view.texture();
        let (declared, found) = (format.view, texture.format());
        let missing = usage - texture.usage();
        let bounds = texture_size(&self.view);
        Err(if texture.dimension() != wgpu::TextureDimension::D2 {
            Error::NotTwoDimensional { role }
        } else if texture.sample_count() > 1 {
            Error::Multisampled { role }
        } else if found.remove_srgb_suffix() != declared.remove_srgb_suffix() {
            Error::FormatMismatch { role, declared, found }
        } else if !missing.is_empty() {
            Error::MissingUsage { role, missing }
        } else if texture.usage().contains(TextureUsages::TRANSIENT_ATTACHMENT) {
            Error::Transient
        } else if self.origin.saturating_add(self.size).cmpgt(bounds).any() {
            Error::OutOfBounds {
                role,
                origin: self.origin.into(),
                size: self.size.into(),
                texture: bounds.into(),
            }
        } else {
            return Ok(());
        })
    }
}

fn texture_size(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// A picture of the host's with a format of its own: a selective source, or lens dirt.
///
/// It is stretched over the scene, so it may have any size. It needs `TEXTURE_BINDING`.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(crate) region: Region,
    pub(crate) format: Format,
}

/// `View` in `source.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct ViewUniform {
    pub origin: IVec2,
    pub size: IVec2,
    pub decoding: u32,
    pub grey: u32,
    pub _padding: [u32; 2],
}

impl Layer {
    /// A view, or a [`Region`] of one, and that view's format.
    pub fn new(region: impl Into<Region>, format: impl Into<Format>) -> Self {
        Self { region: region.into(), format: format.into() }
    }

    pub(crate) fn check(&self, device: &wgpu::Device, role: Role) -> Result<()> {
        self.format.check_readable(device, role)?;
        self.region.check(role, self.format, TextureUsages::TEXTURE_BINDING)
    }

    pub(crate) fn uniform(&self) -> ViewUniform {
        ViewUniform {
            origin: self.region.origin.as_ivec2(),
            size: self.region.size.as_ivec2(),
            decoding: self.format.shader_converts().into(),
            grey: (self.format.view.components() == 1).into(),
            _padding: [0; 2],
        }
    }
}
