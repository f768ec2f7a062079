//! Picks the host's wgpu, and the naga that goes with it. No other file knows the version.

#[cfg(feature = "wgpu-31")]
pub use {naga31 as naga, wgpu31 as wgpu};

#[cfg(all(feature = "wgpu-30", not(feature = "wgpu-31")))]
pub use {naga30 as naga, wgpu30 as wgpu};

#[cfg(all(feature = "wgpu-29", not(any(feature = "wgpu-30", feature = "wgpu-31"))))]
pub use {naga29 as naga, wgpu29 as wgpu};

#[cfg(not(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31")))]
compile_error!("turn on the `wgpu-31`, `wgpu-30` or `wgpu-29` feature of wgpu-bloom, to match your wgpu");

pub(crate) use differences::*;

use crate::gpu::{Encoding, Transparency};

/// What `CompositeAlphaMode::PostMultiplied` means. Before wgpu 31, it was Metal's name for premultiplied.
pub(crate) const POST_MULTIPLIED: Transparency =
    if cfg!(all(target_vendor = "apple", not(feature = "wgpu-31"))) {
        Transparency::Premultiplied
    } else {
        Transparency::Straight
    };

/// Whether a surface can be given a colour space. Before that, a float surface on Vulkan was always scRGB.
pub(crate) const HAS_COLOR_SPACES: bool = cfg!(any(feature = "wgpu-30", feature = "wgpu-31"));

/// What naga must allow for WGSL that uses no extension. Before naga 31, `pack2x16float` needed asking for.
#[cfg(feature = "wgpu-31")]
pub(crate) const CORE_WGSL: naga::valid::Capabilities = naga::valid::Capabilities::empty();
#[cfg(not(feature = "wgpu-31"))]
pub(crate) const CORE_WGSL: naga::valid::Capabilities = naga::valid::Capabilities::SHADER_FLOAT16_IN_FLOAT32;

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

/// A new buffer to copy `bytes` from. `None` if the device is lost.
pub(crate) fn staging_buffer(device: &wgpu::Device, bytes: &[u8]) -> Option<wgpu::Buffer> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("wgpu-bloom staging"),
        size: bytes.len() as u64,
        usage: wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: true,
    });
    write_mapped(buffer.slice(..), bytes)?;
    buffer.unmap();
    Some(buffer)
}

#[cfg(any(feature = "wgpu-30", feature = "wgpu-31"))]
mod differences {
    use super::wgpu::util::StagingBelt;
    use super::{Encoding, wgpu};

    pub const TRANSIENT: wgpu::TextureUsages = wgpu::TextureUsages::TRANSIENT_ATTACHMENT;

    /// What a surface's colour space asks for. `None` is `Auto`.
    pub fn encoding(config: &wgpu::SurfaceConfiguration) -> Option<Encoding> {
        use wgpu::SurfaceColorSpace as Space;
        Some(match config.color_space {
            Space::Auto => return None,
            Space::Srgb => Encoding::Srgb,
            Space::DisplayP3 => Encoding::DisplayP3,
            Space::ExtendedSrgb => Encoding::ExtendedSrgb,
            Space::ExtendedDisplayP3 => Encoding::ExtendedDisplayP3,
            Space::ExtendedSrgbLinear => Encoding::ScRgb,
            Space::Bt2100Pq => Encoding::Pq,
            // Nothing says what such a surface holds, but a window system takes 8 bits as sRGB.
            #[cfg(feature = "wgpu-31")]
            Space::PassThrough if crate::gpu::Format::from(config.format).is_eight_bit() => Encoding::Srgb,
            _ => Encoding::Unsupported,
        })
    }

    /// From `Surface::display_hdr_info`. Only Windows tells its paper white, and only Windows and macOS
    /// their headroom. What is not told stays as in the default, except that a display
    /// which says it is not HDR has sRGB's white of 80 nits.
    impl From<wgpu::DisplayHdrInfo> for crate::gpu::HdrDisplay {
        fn from(info: wgpu::DisplayHdrInfo) -> Self {
            let told = info.luminance.and_then(|nits| nits.sdr_white_nits);
            let is_sdr = info.coarse.is_some_and(|coarse| coarse.high_dynamic_range == Some(false));
            let paper_white = told.unwrap_or(if is_sdr { 80.0 } else { Self::default().paper_white });
            Self { paper_white, peak: paper_white * info.tone_map_headroom().unwrap_or(1.0) }
        }
    }

    /// Whether a query set has so many timestamps.
    pub fn has_timestamps(set: &wgpu::QuerySet, count: u32) -> bool {
        matches!(set.ty(), wgpu::QueryType::Timestamp) && count <= set.count()
    }

    pub fn notes(error: &super::naga::front::wgsl::ParseError) -> Vec<&str> {
        error.notes().collect()
    }

    /// Tells whether using a device would panic. A lost device ignores what it is given, so it never does.
    #[derive(Debug, Default)]
    pub struct LossProbe(());

    impl LossProbe {
        pub fn is_unusable(&mut self, _: &wgpu::Device) -> bool {
            false
        }
    }

    pub(super) fn write_mapped(slice: wgpu::BufferSlice<'_>, bytes: &[u8]) -> Option<()> {
        slice.get_mapped_range_mut().ok().map(|mut mapped| mapped.copy_from_slice(bytes))
    }

    /// Writes to a buffer. Unlike `Queue::write_buffer`, the write keeps its place among the encoder's commands.
    #[derive(Debug, Default)]
    pub struct Writer(Option<StagingBelt>);

    impl Writer {
        pub fn write(
            &mut self,
            device: &wgpu::Device,
            encoder: &mut wgpu::CommandEncoder,
            to: &wgpu::Buffer,
            bytes: &[u8],
        ) {
            let sizes = [bytes.len() as u64, wgpu::COPY_BUFFER_ALIGNMENT].map(wgpu::BufferSize::new);
            let [Some(size), Some(alignment)] = sizes else { return };
            let belt = self.0.get_or_insert_with(|| StagingBelt::new(device.clone(), to.size()));
            let staging = belt.allocate(size, alignment);
            if write_mapped(staging, bytes).is_none() {
                // The device is lost, so nothing will be drawn. Finishing this belt could panic.
                self.0 = None;
                return;
            }
            encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), to, 0, size.get());
            belt.finish_and_recall_on_submit(encoder);
        }
    }
}

#[cfg(not(any(feature = "wgpu-30", feature = "wgpu-31")))]
mod differences {
    use super::{Encoding, staging_buffer, wgpu};

    pub const TRANSIENT: wgpu::TextureUsages = wgpu::TextureUsages::TRANSIENT;

    /// A surface has no choice of colour space.
    pub fn encoding(_: &wgpu::SurfaceConfiguration) -> Option<Encoding> {
        None
    }

    /// A query set does not tell its type or size, so those are left to wgpu's own validation.
    pub fn has_timestamps(_: &wgpu::QuerySet, _: u32) -> bool {
        true
    }

    /// naga keeps an error's notes to itself.
    pub fn notes(_: &super::naga::front::wgsl::ParseError) -> Vec<&str> {
        Vec::new()
    }

    /// Tells whether using a device would panic, as wgpu does at anything that a lost device made.
    /// Such a device refuses at once to map a buffer, which is the only way to tell.
    #[derive(Debug, Default)]
    pub struct LossProbe(Option<wgpu::Buffer>);

    impl LossProbe {
        pub fn is_unusable(&mut self, device: &wgpu::Device) -> bool {
            let _quiet = device.push_error_scope(wgpu::ErrorFilter::Validation);
            let usage = wgpu::BufferUsages::MAP_WRITE;
            let descriptor =
                wgpu::BufferDescriptor { label: None, size: 8, usage, mapped_at_creation: false };
            let buffer = self.0.get_or_insert_with(|| device.create_buffer(&descriptor));
            let (sender, answer) = std::sync::mpsc::channel();
            buffer.map_async(wgpu::MapMode::Write, .., move |result| _ = sender.send(result));
            let is_refused = matches!(answer.try_recv(), Ok(Err(_)));
            buffer.unmap();
            is_refused
        }
    }

    pub(super) fn write_mapped(slice: wgpu::BufferSlice<'_>, bytes: &[u8]) -> Option<()> {
        slice.get_mapped_range_mut().copy_from_slice(bytes);
        Some(())
    }

    /// A staging belt cannot be recalled on submit, so each write has a small buffer of its own.
    #[derive(Debug, Default)]
    pub struct Writer(());

    impl Writer {
        pub fn write(
            &mut self,
            device: &wgpu::Device,
            encoder: &mut wgpu::CommandEncoder,
            to: &wgpu::Buffer,
            bytes: &[u8],
        ) {
            if let Some(staging) = staging_buffer(device, bytes) {
                encoder.copy_buffer_to_buffer(&staging, 0, to, 0, staging.size());
            }
        }
    }
}
