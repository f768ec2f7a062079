//! Rectangles of the host's views, and the checks on them.

use glam::UVec2;

use super::Format;
use crate::error::{Error, Result, Role};
use crate::wgpu::{self, TextureDimension, TextureUsages, TextureView};

/// A rectangle of a view, for split screen or an editor's panel.
///
/// `&TextureView` converts to the whole of itself. Views must be 2D and of mip 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    pub(crate) fn is_whole(&self) -> bool {
        self.size == texture_size(&self.view)
    }

    pub(crate) fn shares_texture_with(&self, other: &Self) -> bool {
        self.view.texture() == other.view.texture()
    }
}

fn texture_size(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

/// A picture of the host's with a format of its own: a selective source, lens dirt, or a custom
/// effect's texture. It needs `TEXTURE_BINDING`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layer {
    pub(crate) region: Region,
    pub(crate) format: Format,
}

impl Layer {
    /// A view, or a [`Region`] of one, and that view's format.
    pub fn new(region: impl Into<Region>, format: impl Into<Format>) -> Self {
        let mut region = region.into();
        let texture = region.view.texture();
        // A shader reads the depth of such a texture only through a view that leaves out the stencil.
        if texture.format().is_combined_depth_stencil_format() {
            let aspect = wgpu::TextureAspect::DepthOnly;
            region.view = texture.create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
        }
        Self { region, format: format.into() }
    }

    /// Checks all that the view's texture reveals.
    pub(crate) fn check(&self, role: Role, dimension: TextureDimension, usage: TextureUsages) -> Result<()> {
        let Region { view, origin, size } = &self.region;
        let texture = view.texture();
        let (declared, found) = (self.format.view, texture.format());
        // A view of the depth in a depth-stencil texture has a format of its own.
        let is_its_depth = found.aspect_specific_format(wgpu::TextureAspect::DepthOnly) == Some(declared);
        let missing = usage - texture.usage();
        let bounds = texture_size(view);
        Err(if texture.dimension() != dimension {
            match dimension {
                TextureDimension::D2 => Error::NotTwoDimensional { role },
                _ => Error::NotThreeDimensional { role },
            }
        } else if texture.sample_count() > 1 {
            Error::Multisampled { role }
        } else if found.remove_srgb_suffix() != declared.remove_srgb_suffix() && !is_its_depth {
            Error::FormatMismatch { role, declared, found }
        } else if !missing.is_empty() {
            Error::MissingUsage { role, missing }
        } else if texture.usage().contains(TextureUsages::TRANSIENT_ATTACHMENT) {
            Error::Transient
        } else if origin.saturating_add(*size).cmpgt(bounds).any() {
            Error::OutOfBounds {
                role,
                origin: origin.to_array(),
                size: size.to_array(),
                texture: bounds.into(),
            }
        } else {
            return Ok(());
        })
    }
}
