//! A device with no window, and pictures to and from it.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use wgpu_bloom::wgpu::{self, Features, TextureFormat, TextureUsages, TextureView};

use crate::Picture;
use crate::texels::{from_texels, to_texels};

pub const NO_ADAPTER: &str = "no GPU adapter found. Check WGPU_BACKEND, if it is set. Install your GPU's driver, or Mesa's software ones \
    (on Debian and Ubuntu: apt install mesa-vulkan-drivers libegl1 libgl1-mesa-dri), \
    or put scripts/with-gpu in front of this command";

/// Pictures go to and from the device in bands of rows, so that there is never a whole second copy.
const BAND_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device with the adapter's own limits, and timestamps if it has them.
    /// `WGPU_BACKEND` picks the backend.
    pub fn new() -> Result<Self> {
        let adapter = Self::adapter(None)?;
        let (features, limits) = (adapter.features() & Features::TIMESTAMP_QUERY, adapter.limits());
        Self::on(adapter, features, limits)
    }

    pub fn adapter(backends: Option<wgpu::Backends>) -> Result<wgpu::Adapter> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends = backends.unwrap_or(descriptor.backends);
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&options)).context(NO_ADAPTER)
    }

    pub fn on(
        adapter: wgpu::Adapter,
        required_features: Features,
        required_limits: wgpu::Limits,
    ) -> Result<Self> {
        wgpu_bloom::check_adapter(&adapter)?;
        let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { adapter, device, queue })
    }

    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({:?})", info.name, info.backend)
    }

    /// A texture that can be read, copied and, if its format allows, drawn to.
    pub fn descriptor(size: [u32; 2], format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
        let allowed = format.guaranteed_format_features(Features::empty()).allowed_usages;
        let copy = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT | copy;
        wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: allowed & usage,
            view_formats: &[],
            #[cfg(not(any(feature = "wgpu-29", feature = "wgpu-30")))]
            texture_binding_view_dimension: None,
        }
    }

    pub fn create(&self, descriptor: &wgpu::TextureDescriptor<'_>) -> TextureView {
        self.device.create_texture(descriptor).create_view(&Default::default())
    }

    pub fn target(&self, size: [u32; 2], format: TextureFormat) -> TextureView {
        let mut descriptor = Self::descriptor(size, format);
        descriptor.usage &= self.adapter.get_texture_format_features(format).allowed_usages;
        self.create(&descriptor)
    }

    /// Some OpenGL drivers cannot draw to `Rgba32Float`.
    pub fn can_draw_to(&self, format: TextureFormat) -> bool {
        self.adapter
            .get_texture_format_features(format)
            .allowed_usages
            .contains(TextureUsages::RENDER_ATTACHMENT)
    }

    /// Stores the picture's numbers as they are; 8-bit formats take 0 to 1.
    pub fn upload(&self, picture: &Picture, format: TextureFormat) -> TextureView {
        let view = self.target(picture.size(), format);
        let width = picture.width as usize;
        for rows in self.bands(view.texture()) {
            if rows.start > 0 {
                // Frees the last band's staging buffer. A browser cannot wait, and need not.
                self.queue.submit([]);
                _ = self.wait();
            }
            let pixels = &picture.pixels[rows.start as usize * width..rows.end as usize * width];
            self.write(view.texture(), rows, &to_texels(pixels, format));
        }
        view
    }

    pub fn upload_bytes(&self, size: [u32; 2], format: TextureFormat, bytes: &[u8]) -> TextureView {
        let view = self.target(size, format);
        self.write(view.texture(), 0..size[1], bytes);
        view
    }

    fn write(&self, texture: &wgpu::Texture, rows: Range<u32>, bytes: &[u8]) {
        let bytes_per_row = Some((bytes.len() / rows.len()) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let (destination, size) = band(texture, rows);
        self.queue.write_texture(destination, bytes, layout, size);
    }

    /// The reverse of [`Self::upload`].
    pub fn download(&self, view: &TextureView) -> Result<Picture> {
        let texture = view.texture();
        let (format, width, height) = (texture.format(), texture.width(), texture.height());
        let texel = format.block_copy_size(None).context("this format cannot be copied")?;
        let row = (width * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);

        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for rows in self.bands(texture) {
            let (source, size) = band(texture, rows);
            let buffer = self.buffer(
                u64::from(row) * u64::from(size.height),
                wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            );
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            self.submit(|encoder| encoder.copy_texture_to_buffer(source, destination, size));
            for bytes in self.read(&buffer)?.chunks(row as usize) {
                pixels.extend(from_texels(&bytes[..(width * texel) as usize], format));
            }
        }
        ensure!(pixels.len() == width as usize * height as usize, "{format:?} cannot be read as a picture");
        Ok(Picture { width, height, pixels })
    }

    /// Runs of rows that each fit a buffer, in any format.
    fn bands(&self, texture: &wgpu::Texture) -> impl Iterator<Item = Range<u32>> + use<> {
        let row = (texture.width() * 16).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows = (BAND_BYTES.min(self.device.limits().max_buffer_size) as u32 / row).max(1);
        let height = texture.height();
        // A depth buffer can be copied only whole.
        let rows = if texture.format().has_depth_aspect() { height } else { rows };
        (0..height).step_by(rows as usize).map(move |top| top..height.min(top + rows))
    }

    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let result = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        result
    }

    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn read(&self, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
        // A failure shows in `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        self.wait()?;
        #[cfg(feature = "wgpu-29")]
        let bytes = buffer.get_mapped_range(..).to_vec();
        #[cfg(not(feature = "wgpu-29"))]
        let bytes = buffer.get_mapped_range(..)?.to_vec();
        buffer.unmap();
        Ok(bytes)
    }
}

fn band(texture: &wgpu::Texture, rows: Range<u32>) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
    let origin = wgpu::Origin3d { y: rows.start, ..wgpu::Origin3d::ZERO };
    let size = wgpu::Extent3d { height: rows.end - rows.start, ..texture.size() };
    (wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }, size)
}
