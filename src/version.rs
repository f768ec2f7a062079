//! Picks the host's wgpu, and the naga that goes with it. No other file knows the version.

#[cfg(feature = "wgpu-31")]
pub use {naga31 as naga, wgpu31 as wgpu};

#[cfg(all(feature = "wgpu-30", not(feature = "wgpu-31")))]
pub use {naga30 as naga, wgpu30 as wgpu};

#[cfg(not(any(feature = "wgpu-30", feature = "wgpu-31")))]
compile_error!("turn on the `wgpu-31` or `wgpu-30` feature of wgpu-bloom, to match your wgpu");

use crate::{Encoding, Transparency};

/// A plain 2D texture. wgpu 31 added a field, and the struct has no default.
pub(crate) fn texture_descriptor(
    [width, height, depth_or_array_layers]: [u32; 3],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("wgpu-bloom"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        #[cfg(feature = "wgpu-31")]
        texture_binding_view_dimension: None,
    }
}

/// What a surface's colour space asks for. `None` is `Auto`.
pub(crate) fn encoding(config: &wgpu::SurfaceConfiguration) -> Option<Encoding> {
    use wgpu::SurfaceColorSpace as Space;
    Some(match config.color_space {
        Space::Auto => return None,
        Space::Srgb => Encoding::Srgb,
        Space::DisplayP3 => Encoding::DisplayP3,
        Space::ExtendedSrgb => Encoding::ExtendedSrgb,
        Space::ExtendedDisplayP3 => Encoding::ExtendedDisplayP3,
        Space::ExtendedSrgbLinear => Encoding::ScRgb,
        Space::Bt2100Pq => Encoding::Pq,
        _ => Encoding::Unsupported,
    })
}

/// What `CompositeAlphaMode::PostMultiplied` means. Before wgpu 31, it was Metal's name for premultiplied.
pub(crate) const POST_MULTIPLIED: Transparency =
    if cfg!(all(target_vendor = "apple", not(feature = "wgpu-31"))) {
        Transparency::Premultiplied
    } else {
        Transparency::Straight
    };

/// Fills a mapped buffer. `None` if the device is lost.
pub(crate) fn write_mapped(slice: wgpu::BufferSlice<'_>, bytes: &[u8]) -> Option<()> {
    slice.get_mapped_range_mut().ok().map(|mut mapped| mapped.copy_from_slice(bytes))
}
