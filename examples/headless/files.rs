//! Images to and from files.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use common::{Picture, Range};
use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
use image::ImageFormat;
use wgpu_bloom::{Lut, wgpu};

pub fn load(path: &Path, limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    let read = || common::decode(&fs::read(path)?, limits);
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn load_distances(path: &Path, limits: &wgpu::Limits) -> Result<Option<Picture>> {
    let read = || common::decode_distances(&fs::read(path)?, limits);
    read().with_context(|| format!("cannot read the Z channel of {}", path.display()))
}

/// A byte order mark tells the encoding, as when Windows saves UTF-16.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

/// An image is known by its bytes. Text is a `.cube`, even if it starts as an image would, as `BMD_TITLE` does.
pub fn load_lut(path: &Path) -> Result<Lut> {
    let read = || {
        let bytes = fs::read(path)?;
        if image::guess_format(&bytes).is_ok() && bytes.contains(&0) {
            return common::decode_table(&bytes);
        }
        Ok(Lut::from_cube(&encoding_rs::UTF_8.decode(&bytes).0)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// What can be written.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Png,
    PqPng,
    Exr,
}

impl Kind {
    pub fn of(path: &Path) -> Result<Self> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => bail!("cannot write {}: the output must end in .png or .exr", path.display()),
        }
    }
}

/// Stores the picture's numbers as they are: for a PNG, codes from 0 to 1 with straight alpha.
pub fn save(path: &Path, kind: Kind, picture: &Picture) -> Result<()> {
    let write = |file: &mut BufWriter<&File>, picture| match kind {
        Kind::Exr => write_exr(file, picture),
        _ => write_png(file, kind, picture).map_err(flatten),
    };
    replace(path, |file| write(file, picture)).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote {}", path.display());
    Ok(())
}

fn write_png(file: &mut BufWriter<&File>, kind: Kind, picture: &Picture) -> Result<(), png::EncodingError> {
    /// Rec. 2020 primaries, the PQ curve, RGB, and full range, as ITU-T H.273 numbers them.
    const PQ_TAG: [u8; 4] = [9, 16, 0, 1];
    let is_opaque = picture.pixels.iter().all(|pixel| pixel.w == 1.0);
    let color = if is_opaque { png::ColorType::Rgb } else { png::ColorType::Rgba };
    let channels = picture.pixels.iter().flat_map(|pixel| &pixel.as_ref()[..color.samples()]);
    let (depth, codes): (_, Vec<u8>) = match kind {
        Kind::PqPng => (
            png::BitDepth::Sixteen,
            channels.flat_map(|c| ((c * 65535.0).round() as u16).to_be_bytes()).collect(),
        ),
        _ => (png::BitDepth::Eight, channels.map(|c| (c * 255.0).round() as u8).collect()),
    };
    let mut encoder = png::Encoder::new(file, picture.width, picture.height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    if kind == Kind::PqPng {
        writer.write_chunk(png::chunk::cICP, &PQ_TAG)?;
    }
    writer.write_image_data(&codes)?;
    writer.finish()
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
