//! PNG, with its colour chunks.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::Mat3;
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder};
use moxcms::{CicpProfile, ColorProfile, DataColorSpace, MatrixCoefficients, ToneReprCurve};
use wgpu_bloom::wgpu;

use super::color::{self, Encoding, REC_709};
use super::{Range, check_size, flatten};
use crate::Picture;

pub fn decode(bytes: &[u8], limits: &wgpu::Limits) -> Result<(Picture, Range)> {
    // `image` does not pass on every colour chunk, so `png` reads the header too.
    let mut header = png::Decoder::new(Cursor::new(bytes));
    check_size(header.read_header_info().map_err(flatten)?.size().into(), limits)?;
    header.set_ignore_text_chunk(true);
    let profile = profile(header.read_info().map_err(flatten)?.info())?;

    let mut decoder = PngDecoder::with_limits(Cursor::new(bytes), Default::default()).map_err(flatten)?;
    let channels = if decoder.color_type().has_color() { DataColorSpace::Rgb } else { DataColorSpace::Gray };
    let encoding = profile.map_or(Ok(Encoding::Srgb), |profile| Encoding::new(&profile, channels))?;
    let orientation = decoder.orientation().map_err(flatten)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(flatten)?;
    image.apply_orientation(orientation);
    encoding.decode(&image)
}

/// The chunks count in the order that the PNG specification gives. `None` is sRGB.
fn profile(info: &png::Info<'_>) -> Result<Option<ColorProfile>> {
    if let Some(points) = info.coding_independent_code_points {
        return from_code_points(points).map(Some);
    }
    if let Some(icc) = &info.icc_profile {
        return color::read_icc(icc).map(Some);
    }
    // An sRGB chunk makes these two give sRGB's values.
    let primaries = info.chromaticities().map_or(REC_709, |all| {
        [all.red, all.green, all.blue, all.white].map(|(x, y)| [x.into_value(), y.into_value()])
    });
    let is_rec_709 = color::to_rec_709(primaries)?.abs_diff_eq(Mat3::IDENTITY, 0.005);
    let curve = match info.gamma().map(|gamma| 1.0 / gamma.into_value()) {
        // A gamma of 2.2 is how a writer with no sRGB chunk says sRGB.
        Some(gamma) if !is_rec_709 || (gamma - 2.2).abs() > 0.01 => {
            Some(ToneReprCurve::Parametric(vec![gamma]))
        }
        _ if is_rec_709 => None,
        _ => ColorProfile::new_srgb().red_trc,
    };
    Ok(curve.map(|curve| color::profile(primaries, curve)))
}

fn from_code_points(points: png::CodingIndependentCodePoints) -> Result<ColorProfile> {
    ensure!(points.is_video_full_range_image, "it has video's narrow range of codes: save it at full range");
    let (primaries, transfer) = (points.color_primaries, points.transfer_function);
    let known = || {
        let profile = ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: primaries.try_into().ok()?,
            transfer_characteristics: transfer.try_into().ok()?,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        });
        profile.is_matrix_shaper().then_some(profile)
    };
    known().with_context(|| {
        format!("its cICP chunk names no known colour space (primaries {primaries}, transfer {transfer})")
    })
}
