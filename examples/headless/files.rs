//! Images to and from files.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use common::{Picture, Range};
use image::{ExtendedColorType, ImageFormat};
use wgpu_bloom::wgpu;

pub fn load(path: &Path, limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    let read = || common::decode(&fs::read(path)?, limits);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// What a file of this name would hold.
pub fn range_of(path: &Path) -> Result<Range> {
    match ImageFormat::from_path(path) {
        Ok(ImageFormat::Png) => Ok(Range::Display),
        Ok(ImageFormat::OpenExr) => Ok(Range::Hdr),
        _ => bail!("cannot write {}: the output must end in .png or .exr", path.display()),
    }
}

/// Stores the picture's numbers as they are: for a PNG, codes from 0 to 1 with straight alpha.
pub fn save(path: &Path, picture: &Picture) -> Result<()> {
    let codes: Vec<u8>;
    let (bytes, color, format) = match range_of(path)? {
        Range::Hdr => {
            (bytemuck::cast_slice(&picture.pixels), ExtendedColorType::Rgba32F, ImageFormat::OpenExr)
        }
        Range::Display => {
            let is_opaque = picture.pixels.iter().all(|pixel| pixel.w == 1.0);
            let color = if is_opaque { ExtendedColorType::Rgb8 } else { ExtendedColorType::Rgba8 };
            let channels =
                picture.pixels.iter().flat_map(|pixel| &pixel.as_ref()[..color.channel_count().into()]);
            codes = channels.map(|channel| (channel * 255.0).round() as u8).collect();
            (&codes[..], color, ImageFormat::Png)
        }
    };
    replace(path, |file| {
        // The library's message already holds its cause, which anyhow would print again.
        image::write_buffer_with_format(file, bytes, picture.width, picture.height, color, format)
            .map_err(|error| anyhow::anyhow!("{error}"))
    })
    .with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

/// Writes beside the file and then renames, so that a failure leaves the old file whole.
pub fn replace(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    // This also reports a loop of links, which would never end below.
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        old => Some(old?),
    };
    // A rename would replace a link. Its file may not exist yet, so `canonicalize` will not do.
    if let Ok(target) = fs::read_link(path) {
        return replace(&path.with_file_name("").join(target), write);
    }
    if let Some(old) = &old {
        ensure!(old.is_file(), "it is not a regular file");
        ensure!(!old.permissions().readonly(), "it is read-only");
    }

    // `tempfile` would make a file that only its owner can read.
    let new = tempfile::Builder::new().make_in(path.with_file_name(""), |path| File::create_new(path))?;
    if let Some(old) = old {
        // Some file systems have no permissions to set.
        _ = new.as_file().set_permissions(old.permissions());
    }
    let mut writer = BufWriter::new(new.as_file());
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);
    new.as_file().sync_all()?;
    new.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
