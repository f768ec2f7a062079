//! Rectangles of the host's views, and the checks on them.

use glam::UVec2;

use super::context::catch;
use super::{Binding, Format};
use crate::error::{Error, Result, Role};
use crate::version::TRANSIENT;
use crate::wgpu::{self, TextureDimension, TextureUsages, TextureView};

/// A rectangle of a view, for split screen or an editor's panel.
///
/// `&TextureView` converts to the whole of itself. Views must be 2D and of mip 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub(crate) view: TextureView,
    pub(crate) origin: UVec2,
    pub(crate) size: UVec2,
    /// Which layer of an array the view is, if that is known.
    pub(crate) layer: Option<u32>,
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
        Self { view: view.clone(), origin: origin.into(), size: size.into(), layer: None }
    }

    /// One whole layer of an array texture, such as one eye of a stereo pair.
    ///
    /// OpenGL cannot read one layer by itself. There a scene's layer is copied first, and needs `COPY_SRC`.
    pub fn layer(texture: &wgpu::Texture, index: u32) -> Result<Self> {
        if texture.dimension() != TextureDimension::D2 || index >= texture.depth_or_array_layers() {
            return Err(Error::NoSuchLayer { index });
        }
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: index,
            array_layer_count: Some(1),
            mip_level_count: Some(1),
            ..Default::default()
        });
        Ok(Self { layer: Some(index), ..Self::from(&view) })
    }

    pub(crate) fn samples(&self) -> u32 {
        self.view.texture().sample_count()
    }

    pub(crate) fn is_in_array(&self) -> bool {
        let texture = self.view.texture();
        texture.dimension() == TextureDimension::D2 && texture.depth_or_array_layers() > 1
    }

    /// Checks that a view of an array is a single layer. A view does not tell, so the device is asked to use it.
    fn check_layer(&self, device: &wgpu::Device, role: Role, usage: TextureUsages) -> Result<()> {
        let is_gl = device.adapter_info().backend == wgpu::Backend::Gl;
        let works = match usage {
            TextureUsages::TEXTURE_BINDING if is_gl => false,
            _ if self.layer.is_some() => true,
            TextureUsages::TEXTURE_BINDING => catch(device, || try_reading(device, &self.view)).is_ok(),
            _ => catch(device, || try_drawing(device, &self.view)).is_ok(),
        };
        if works { Ok(()) } else { Err(Error::NotOneLayer { role }) }
    }

    /// The memory that the rectangle takes, with all its samples. A 3D texture counts in all its depth.
    pub(crate) fn bytes(&self) -> u64 {
        let texture = self.view.texture();
        let depth_or_array_layers = if self.is_in_array() { 1 } else { texture.depth_or_array_layers() };
        let extent = wgpu::Extent3d { width: self.size.x, height: self.size.y, depth_or_array_layers };
        texture.format().theoretical_memory_footprint(extent) * u64::from(texture.sample_count())
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.size == texture_size(&self.view)
    }

    pub(crate) fn shares_texture_with(&self, other: &Self) -> bool {
        self.view.texture() == other.view.texture() && self.layer.zip(other.layer).is_none_or(|(a, b)| a == b)
    }
}

/// Where a region lies in its texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    origin: UVec2,
    pub size: UVec2,
    texture_size: UVec2,
}

impl Place {
    pub fn of(region: &Region) -> Self {
        Self { origin: region.origin, size: region.size, texture_size: texture_size(&region.view) }
    }

    pub fn whole(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size, texture_size: size }
    }

    pub fn is_whole(self) -> bool {
        self.size == self.texture_size
    }

    /// A whole texture of the same size was drawn beside the first, so it has the same rectangle. Any other stays as it is.
    pub fn applied_to(self, mut layer: Layer) -> Layer {
        if layer.region.is_whole() && layer.region.size == self.texture_size {
            (layer.region.origin, layer.region.size) = (self.origin, self.size);
        }
        layer
    }
}

fn try_reading(device: &wgpu::Device, view: &TextureView) {
    let entry = Binding::Texture(TextureDimension::D2, wgpu::FilterMode::Nearest).entry(0);
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: entry.as_slice(),
    });
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) }];
    _ = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
}

fn try_drawing(device: &wgpu::Device, view: &TextureView) {
    let mut encoder = device.create_command_encoder(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    encoder.finish();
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
        if texture.format().is_combined_depth_stencil_format()
            && (region.layer.is_some() || !region.is_in_array())
        {
            region.view = texture.create_view(&wgpu::TextureViewDescriptor {
                aspect: wgpu::TextureAspect::DepthOnly,
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: region.layer.unwrap_or(0),
                array_layer_count: Some(1),
                ..Default::default()
            });
        }
        Self { region, format: format.into() }
    }

    pub(crate) fn check_drawable(&self, device: &wgpu::Device, role: Role) -> Result<()> {
        self.check(device, role, TextureDimension::D2, TextureUsages::RENDER_ATTACHMENT)
    }

    /// Checks all that the view's texture reveals, and that it has one sample.
    pub(crate) fn check(
        &self,
        device: &wgpu::Device,
        role: Role,
        dimension: TextureDimension,
        usage: TextureUsages,
    ) -> Result<()> {
        if self.region.samples() > 1 {
            return Err(Error::Multisampled { role });
        }
        self.check_with_any_samples(device, role, dimension, usage)
    }

    pub(crate) fn check_with_any_samples(
        &self,
        device: &wgpu::Device,
        role: Role,
        dimension: TextureDimension,
        usage: TextureUsages,
    ) -> Result<()> {
        let Region { view, origin, size, .. } = &self.region;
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
        } else if found.remove_srgb_suffix() != declared.remove_srgb_suffix() && !is_its_depth {
            Error::FormatMismatch { role, declared, found }
        } else if !missing.is_empty() {
            Error::MissingUsage { role, missing }
        } else if texture.usage().contains(TRANSIENT) {
            Error::Transient
        } else if origin.saturating_add(*size).cmpgt(bounds).any() {
            Error::OutOfBounds {
                role,
                origin: origin.to_array(),
                size: size.to_array(),
                texture: bounds.into(),
            }
        } else if self.region.is_in_array() && usage != TextureUsages::COPY_SRC {
            // A copy takes the texture and not the view, so only reading and drawing need this.
            return self.region.check_layer(device, role, usage);
        } else {
            return Ok(());
        })
    }
}
