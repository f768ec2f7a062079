//! What an opened file turns out to be.

use std::path::Path;

use anyhow::Result;
use common::Picture;
use wgpu_bloom::{Custom, Look, Lut, wgpu};

use crate::document::read_look;

pub const EXTENSIONS: [&str; 9] = ["json", "cube", "3dl", "wgsl", "png", "jpg", "jpeg", "hdr", "exr"];

pub enum Opened {
    Look(Look),
    Table(Lut),
    Effect(Custom),
    Image(Picture),
}

/// What an image file may hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    /// The look names this file as a LUT's.
    Table,
    TableOrPicture,
}

/// Text is known by its extension, and an image by its bytes.
pub fn open(name: &str, bytes: &[u8], expected: Expected, limits: &wgpu::Limits) -> Result<Opened> {
    let (path, text) = (Path::new(name), || String::from_utf8_lossy(bytes));
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(match extension.as_str() {
        "json" => Opened::Look(read_look(&text())?),
        // A .3dl is refused, with the reason.
        "cube" | "3dl" => Opened::Table(Lut::from_cube(&text())?),
        "wgsl" => {
            Opened::Effect(Custom::new(&path.file_stem().unwrap_or_default().to_string_lossy(), &text())?)
        }
        _ if expected == Expected::Table => Opened::Table(common::decode_table(bytes)?),
        _ => match common::decode(bytes, limits) {
            Ok((picture, _)) if has_shape_of_table(&picture) => {
                common::decode_table(bytes).map_or(Opened::Image(picture), Opened::Table)
            }
            Ok((picture, _)) => Opened::Image(picture),
            Err(error) if EXTENSIONS.contains(&extension.as_str()) => return Err(error),
            Err(_) => anyhow::bail!(
                "it is not an image (PNG, JPEG, HDR or EXR), a look (.json), a LUT (.cube or an image) or an effect (.wgsl)"
            ),
        },
    })
}

/// Whether its pixels number N³. Most pictures' do not, and so need not be decoded a second time.
fn has_shape_of_table(picture: &Picture) -> bool {
    let side = (picture.pixels.len() as f64).cbrt().round() as usize;
    side.pow(3) == picture.pixels.len()
}
