//! OpenEXR, whose light is already linear and premultiplied.

use std::io::Cursor;

use anyhow::{Result, anyhow, bail, ensure};
use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::meta::attribute::{Chromaticities, SampleType};
use exr::meta::header::Header;
use exr::meta::{Headers, MetaData};
use exr::prelude::{Error, Vec2, f16};
use glam::{Mat3, Vec3};
use wgpu_bloom::wgpu;

use super::{blank, check_size, color};
use crate::Picture;

pub fn decode(bytes: &[u8], limits: &wgpu::Limits) -> Result<Picture> {
    let headers = headers(bytes)?;
    let layer = Layer::choose(&headers)?;
    let header = &headers[layer.part];
    let size = checked_size(header, limits)?;
    let matrix = match header.shared_attributes.chromaticities {
        Some(Chromaticities { red, green, blue, white }) => {
            color::to_rec_709([red, green, blue, white].map(|Vec2(x, y)| [x, y]))?
        }
        None => Mat3::IDENTITY,
    };

    let mut picture = blank(size)?;
    layer.read(bytes, header, &mut picture).map_err(explain)?;
    // A Rec. 709 file keeps its exact values.
    let must_convert = !matrix.abs_diff_eq(Mat3::IDENTITY, 1e-3);
    for pixel in &mut picture.pixels {
        if must_convert {
            // Infinities of both signs would add up to NaN.
            let color: Vec3 = pixel.truncate().map(|channel| channel.clamp(-1e30, 1e30));
            *pixel = (matrix * color).extend(pixel.w);
        }
        if layer.alpha.is_none() {
            pixel.w = 1.0;
        }
    }
    Ok(picture)
}

/// The distances in a channel named `Z`, or as Blender names it, `ViewLayer.Depth.Z`. They are in each colour channel.
pub fn decode_distances(bytes: &[u8], limits: &wgpu::Limits) -> Result<Option<Picture>> {
    for (part, header) in headers(bytes)?.iter().enumerate() {
        let names = names(header);
        // Beside an X, a Z is part of a vector.
        let is_distance = |name: &String| match name.strip_suffix('Z') {
            Some(prefix) if prefix.is_empty() || prefix.ends_with('.') => {
                !names.contains(&format!("{prefix}X"))
            }
            _ => false,
        };
        if let Some(channel) = names.iter().position(is_distance) {
            let mut distances = blank(checked_size(header, limits)?)?;
            let layer = Layer { part, prefix: String::new(), color: [channel; 3], alpha: None };
            layer.read(bytes, header, &mut distances).map_err(explain)?;
            return Ok(Some(distances));
        }
    }
    Ok(None)
}

fn headers(bytes: &[u8]) -> Result<Headers> {
    // Pedantic, or an unknown compression would be reported as a missing one.
    Ok(MetaData::read_from_buffered(bytes, true).map_err(explain)?.headers)
}

fn checked_size(header: &Header, limits: &wgpu::Limits) -> Result<[u32; 2]> {
    let sides = |size: Vec2<usize>| [size.0, size.1].map(|side| side.try_into().unwrap_or(u32::MAX));
    let size = sides(header.shared_attributes.display_window.size);
    check_size(size, limits)?;
    check_size(sides(header.layer_size), limits)?;
    Ok(size)
}

/// Channels that make a picture, by their places in one part's list.
struct Layer {
    part: usize,
    /// What its channels' names start with, such as `ViewLayer.Combined.`.
    prefix: String,
    color: [usize; 3],
    alpha: Option<usize>,
}

impl Layer {
    /// The file's main picture: the unnamed layer, Blender's finished one, or the only one.
    fn choose(headers: &[Header]) -> Result<Self> {
        ensure!(!headers.iter().any(|header| header.deep), "it holds deep data: flatten it first");
        let mut layers: Vec<Self> = headers.iter().enumerate().flat_map(Self::all_in).collect();
        let rank = |layer: &Self| {
            let has = |word| layer.prefix.split('.').any(|part| part == word);
            let signs = [layer.prefix.is_empty(), has("Composite"), has("Combined"), layers.len() == 1];
            Some((signs.iter().position(|sign| *sign)?, layer.is_grey()))
        };
        let Some((_, best)) =
            layers.iter().enumerate().filter_map(|(i, layer)| Some((rank(layer)?, i))).min()
        else {
            if layers.is_empty() {
                let channels: Vec<String> = headers.iter().flat_map(names).collect();
                bail!("it has neither R, G and B channels nor a grey Y, only {channels:?}");
            }
            let prefixes: Vec<_> = layers.iter().map(|layer| layer.prefix.trim_end_matches('.')).collect();
            bail!("none of its layers, {prefixes:?}, is the main one: save the one you want alone");
        };
        let layer = layers.swap_remove(best);
        ensure!(
            !layer.is_grey() || !names(&headers[layer.part]).contains(&format!("{}RY", layer.prefix)),
            "it holds luminance and chroma (Y, RY and BY): save it as RGB"
        );
        Ok(layer)
    }

    fn all_in((part, header): (usize, &Header)) -> Vec<Self> {
        let names = names(header);
        let layer = |name: &String| {
            let (prefix, last) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
            let find = |last| names.iter().position(|name| name.strip_prefix(prefix) == Some(last));
            let color = match last {
                "R" => [find("R")?, find("G")?, find("B")?],
                // Beside an X, a Y is part of a vector.
                "Y" if find("X").is_none() => [find("Y")?; 3],
                _ => return None,
            };
            Some(Self { part, prefix: prefix.into(), color, alpha: find("A") })
        };
        names.iter().filter_map(layer).collect()
    }

    fn is_grey(&self) -> bool {
        self.color[0] == self.color[1]
    }

    /// Reads a block at a time, so that other layers take no memory.
    fn read(&self, bytes: &[u8], header: &Header, picture: &mut Picture) -> Result<(), Error> {
        let blocks = exr::block::read(Cursor::new(bytes), false)?
            .filter_chunks(false, |_, tile, block| {
                block.layer == self.part && tile.is_largest_resolution_level()
            })?;
        let [red, green, blue] = self.color.map(Some);
        // The stored pixels may cover less than the picture, or more.
        let (data, display) = (header.own_attributes.layer_position, header.shared_attributes.display_window);
        let [left, top] = [(data.0, display.position.0), (data.1, display.position.1)]
            .map(|(data, display)| i64::from(data) - i64::from(display));
        let inside = |place: i64, side| u32::try_from(place).ok().filter(|place| *place < side);

        blocks.decompress_sequential(false, |_, block| {
            if block.index.layer != self.part {
                return Err(Error::Invalid("offset table".into()));
            }
            for line in block.lines(&header.channels) {
                let (channel, start) = (line.location.channel, line.location.position);
                let Some(y) = inside(top + start.1 as i64, picture.height) else { continue };
                for (lane, source) in [red, green, blue, self.alpha].into_iter().enumerate() {
                    if source != Some(channel) {
                        continue;
                    }
                    let samples = samples(&line, header.channels.list[channel].sample_type)?;
                    for (x, sample) in (left + start.0 as i64..).zip(samples) {
                        if let Some(x) = inside(x, picture.width) {
                            picture[[x, y]][lane] = sample;
                        }
                    }
                }
            }
            Ok(())
        })
    }
}

fn names(header: &Header) -> Vec<String> {
    header.channels.list.iter().map(|channel| channel.name.to_string()).collect()
}

fn samples(line: &LineRef<'_>, kind: SampleType) -> Result<Vec<f32>, Error> {
    match kind {
        SampleType::F16 => line.read_samples().map(|sample| sample.map(f16::to_f32)).collect(),
        SampleType::F32 => line.read_samples().collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|sample| Ok(sample? as f32)).collect(),
    }
}

fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::NotSupported(feature) => {
            anyhow!("it uses a part of OpenEXR that cannot be read here: {feature}")
        }
        error => anyhow!("the OpenEXR file is damaged or cut short ({error})"),
    }
}
