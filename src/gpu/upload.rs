//! Pixels from the CPU, copied to a texture through the host's encoder.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Context, Format, Image, Layer, Pool};
use crate::error::{Error, Result, Role};
use crate::version::staging_buffer;
use crate::wgpu::{self, TextureFormat, TextureUsages};

/// What to upload.
#[derive(Clone, Debug)]
pub struct Texels {
    /// Width, height and depth. With a depth above 1, the texture is 3D.
    pub size: [u32; 3],
    /// An uncompressed colour format.
    pub format: TextureFormat,
    /// The rows, with no padding between them.
    pub bytes: Vec<u8>,
}

/// A texture that an effect keeps in its state. See [`Frame::upload`](crate::effect::Frame::upload).
#[derive(Clone, Debug)]
pub struct Upload {
    pub(crate) image: Image,
    /// The host may drop an encoder, so the copy is recorded on every frame until one has run.
    staging: Option<wgpu::Buffer>,
    has_run: Arc<AtomicBool>,
}

impl Upload {
    pub(crate) fn new(
        context: &Context,
        pool: &mut Pool,
        Texels { size, format, bytes }: Texels,
    ) -> Result<Self> {
        let (limits, rows) = (context.device.limits(), size[1] as usize * size[2] as usize);
        let limit =
            if size[2] == 1 { limits.max_texture_dimension_2d } else { limits.max_texture_dimension_3d };
        if size.iter().any(|side| *side > limit) {
            return Err(Error::TooLarge { size: [size[0], size[1]], limit });
        }
        Format::from(format).check_is_color(&context.device, Role::Layer)?;
        let row = size[0] as usize * format.block_copy_size(None).unwrap_or(0) as usize;
        if bytes.is_empty() || bytes.len() != row * rows || format.is_compressed() {
            return Err(Error::WrongValue {
                name: "bytes".into(),
                expected: "every texel, uncompressed".into(),
            });
        }

        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let mut contents = vec![0; padded * rows];
        for (to, from) in contents.chunks_mut(padded).zip(bytes.chunks(row)) {
            to[..row].copy_from_slice(from);
        }
        let staging = staging_buffer(&context.device, &contents);
        let view = context.texture(size.into(), format, TextureUsages::COPY_DST);
        Ok(Self { image: pool.adopt(Layer::new(&view, format)), staging, has_run: Arc::default() })
    }

    /// Whether it must still be recorded.
    pub(crate) fn is_pending(&mut self) -> bool {
        self.staging.take_if(|_| self.has_run.load(Ordering::Relaxed));
        self.staging.is_some()
    }

    pub(super) fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        let (Some(buffer), texture) = (&self.staging, self.image.layer.region.view.texture()) else { return };
        let rows = u64::from(texture.height() * texture.depth_or_array_layers());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some((buffer.size() / rows) as u32),
            rows_per_image: Some(texture.height()),
        };
        let source = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_buffer_to_texture(source, texture.as_image_copy(), texture.size());
        let has_run = self.has_run.clone();
        encoder.on_submitted_work_done(move || has_run.store(true, Ordering::Relaxed));
    }
}
