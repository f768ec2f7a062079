//! Images to and from files.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use common::{Picture, Range};
use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
use image::{ColorType, ImageFormat};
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
    let write = match range_of(path)? {
        Range::Display => write_png,
        Range::Hdr => write_exr,
    };
    replace(path, |file| write(file, picture)).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

fn write_png(file: &mut BufWriter<&File>, picture: &Picture) -> Result<()> {
    let is_opaque = picture.pixels.iter().all(|pixel| pixel.w == 1.0);
    let color = if is_opaque { ColorType::Rgb8 } else { ColorType::Rgba8 };
    let channels = picture.pixels.iter().flat_map(|pixel| &pixel.as_ref()[..color.channel_count().into()]);
    let codes: Vec<u8> = channels.map(|channel| (channel * 255.0).round() as u8).collect();
    image::write_buffer_with_format(file, &codes, picture.width, picture.height, color, ImageFormat::Png)
        .map_err(flatten)
}

fn write_exr(file: &mut BufWriter<&File>, picture: &Picture) -> Result<()> {
    let pixel = |Vec2(x, y): Vec2<usize>| <(f32, f32, f32, f32)>::from(picture[[x as u32, y as u32]]);
    let size = (picture.width as usize, picture.height as usize);
    Image::from_channels(size, SpecificChannels::rgba(pixel)).write().to_buffered(file).map_err(flatten)
}

/// These libraries' messages already hold their causes, which anyhow would print again.
fn flatten(error: impl std::error::Error) -> anyhow::Error {
    anyhow::anyhow!("{error}")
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
