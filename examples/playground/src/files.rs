//! What an opened file turns out to be.

use std::path::Path;

use anyhow::Result;
use common::Picture;
use wgpu_bloom::{Custom, Look, Lut, wgpu};

use crate::document::read_look;

pub const EXTENSIONS: [&str; 8] = ["json", "cube", "wgsl", "png", "jpg", "jpeg", "hdr", "exr"];

pub enum Opened {
    Look(Look),
    Table(Lut),
    Effect(Custom),
    Image(Picture),
}

/// Text is known by its extension, and an image by its bytes.
pub fn open(name: &str, bytes: &[u8], limits: &wgpu::Limits) -> Result<Opened> {
    let (path, text) = (Path::new(name), || String::from_utf8_lossy(bytes));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(match extension.as_str() {
        "json" => Opened::Look(read_look(&text())?),
        "cube" => Opened::Table(Lut::from_cube(&text())?),
        "wgsl" => {
            Opened::Effect(Custom::new(&path.file_stem().unwrap_or_default().to_string_lossy(), &text())?)
        }
        _ => match common::decode(bytes, limits) {
            Ok((picture, _)) => Opened::Image(picture),
            Err(error) if EXTENSIONS.contains(&extension.as_str()) => return Err(error),
            Err(_) => anyhow::bail!(
                "it is not an image (PNG, JPEG, HDR or EXR), a look (.json), a LUT (.cube) or an effect (.wgsl)"
            ),
        },
    })
}
