//! What an opened file turns out to be.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use common::{Picture, Range};
use wgpu_bloom::{Look, Lut, wgpu};

use crate::setup::read_look;

pub const EXTENSIONS: [&str; 9] = ["json", "cube", "3dl", "wgsl", "png", "jpg", "jpeg", "hdr", "exr"];
/// Twice what the library takes, so that a text that is too long can still be opened and cut down.
const MOST_WGSL_BYTES: usize = 128 << 10;

/// A clone shares the bytes.
#[derive(Clone)]
pub struct File {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// A hash of the name and the bytes.
    pub key: String,
}

impl File {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        let mut hasher = DefaultHasher::new();
        (name, &bytes).hash(&mut hasher);
        Self { name: name.into(), bytes: bytes.into(), key: format!("{:016x}", hasher.finish()) }
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// A lookup table, and a file that gives it again.
#[derive(Clone, PartialEq)]
pub struct Table {
    pub lut: Lut,
    pub file: File,
}

impl Table {
    /// A table that came inside a look has no file, so it gets a look file of its own.
    pub fn from_look(lut: &Lut) -> Result<Self> {
        let mut alone = Lut::default();
        alone.set_table(lut);
        let json = Look::default().with(alone.clone()).to_json()?;
        Ok(Self { lut: alone, file: File::new("table.json", json.into()) })
    }

    /// From a table's own `file`.
    pub fn reopen(file: File) -> Result<Self> {
        match open(&file, Expected::Table)? {
            Opened::Part(Part::Table(table)) => Ok(table),
            Opened::Look(look) => {
                Ok(Self { lut: look.get::<Lut>().context("it has no table")?.clone(), file })
            }
            _ => bail!("it is not a table"),
        }
    }
}

pub enum Opened {
    Look(Look),
    Part(Part),
    Image(Picture, Range),
}

/// What one effect takes from a file.
#[derive(Clone)]
pub enum Part {
    Table(Table),
    /// It may have errors.
    Wgsl(String),
}

/// What an image file is taken for. Any picture of N³ pixels could be either, so its pixels cannot tell.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Table,
    /// It must fit these limits.
    Picture(&'a wgpu::Limits),
}

/// Text is known by its extension, and an image by its bytes.
pub fn open(file: &File, expected: Expected<'_>) -> Result<Opened> {
    let bytes = &*file.bytes;
    let extension = Path::new(&file.name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let table = |lut| Opened::Part(Part::Table(Table { lut, file: file.clone() }));
    let text = || {
        ensure!(!bytes.contains(&0), "a .{extension} is UTF-8 text, and this is not");
        Ok(String::from_utf8_lossy(bytes))
    };
    // A Radiance file may have no signature. Anything else without one is no image, whatever its name.
    let explain = |error| match image::guess_format(bytes) {
        Err(_) if extension != "hdr" => anyhow::anyhow!(
            "it is not an image (PNG, JPEG, HDR or EXR), nor named as a look (.json), a LUT (.cube) or an effect (.wgsl)"
        ),
        _ => error,
    };
    Ok(match (extension.as_str(), expected) {
        ("json", _) => Opened::Look(read_look(&text()?)?),
        // A .3dl is refused, with the reason.
        ("cube" | "3dl", _) => table(Lut::from_cube(&text()?)?),
        ("wgsl", _) => {
            ensure!(bytes.len() <= MOST_WGSL_BYTES, "it is over {} KiB long", MOST_WGSL_BYTES >> 10);
            // Windows editors add a byte order mark and carriage returns, which the editor would show.
            Opened::Part(Part::Wgsl(text()?.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
        }
        (_, Expected::Table) => table(common::decode_table(bytes).map_err(explain)?),
        (_, Expected::Picture(limits)) => {
            let (picture, range) = common::decode(bytes, limits).map_err(explain)?;
            Opened::Image(picture, range)
        }
    })
}

/// The table that an image file would be. Most pictures do not have N³ pixels, and so need not be decoded a second time.
pub fn as_table(file: &File, picture: &Picture) -> Option<Table> {
    let side = (picture.pixels.len() as f64).cbrt().round() as usize;
    let lut = (side.pow(3) == picture.pixels.len()).then(|| common::decode_table(&file.bytes).ok())??;
    Some(Table { lut, file: file.clone() })
}

/// Whether it is a row of as many squares as each has pixels a side, which only a table is likely to be.
pub fn is_strip(picture: &Picture) -> bool {
    picture.height.checked_pow(2) == Some(picture.width)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misnamed_file_is_not_reported_as_another_format() {
        let (png, limits) = (crate::picture::dirt::png().unwrap(), wgpu::Limits::default());
        let refusal = |name, bytes: &[u8], expected| {
            open(&File::new(name, bytes.into()), expected).err().expect("a refusal").to_string()
        };
        for expected in [Expected::Table, Expected::Picture(&limits)] {
            for name in ["notes.png", "notes.jpg", "notes.exr", "notes.txt"] {
                let message = refusal(name, b"milk, eggs", expected);
                assert!(message.starts_with("it is not an image"), "{name}: {message}");
            }
            assert!(!refusal("cut.png", &png[..99], expected).contains("not an image"));
        }
        for name in ["dirt.json", "dirt.cube", "dirt.wgsl"] {
            assert!(refusal(name, &png, Expected::Table).contains("UTF-8 text"), "{name}");
        }
    }
}
