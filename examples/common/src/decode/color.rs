//! From a file's own colours to linear Rec. 709.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{DMat3, Mat3, Vec3, Vec4};
use image::{DynamicImage, GenericImageView};
use moxcms::{
    Chromaticity, ColorProfile, DataColorSpace, Layout, ToneReprCurve, TransferCharacteristics,
    TransformF32Executor, TransformOptions,
};

use super::{Range, blank};
use crate::{Picture, srgb_decode};

/// The x and y of red, green, blue and white.
pub type Primaries = [[f32; 2]; 4];

pub const REC_709: Primaries = [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], [0.3127, 0.329]];

/// The nits that become 1 in an HDR signal: reference white in ITU-R BT.2408.
const WHITE_NITS: f32 = 203.0;

/// The profile of a file that states its primaries and its curve.
pub fn profile(primaries: Primaries, curve: ToneReprCurve) -> ColorProfile {
    let [red, green, blue, white] = primaries.map(|[x, y]| Chromaticity::new(x, y));
    // Scaled, since a primary may have a y of 0.
    let [red, green, blue] = [red, green, blue].map(|primary| primary.to_scaled_xyzd());
    let mut profile = ColorProfile::new_srgb();
    profile.update_rgb_colorimetry_triplet(white.to_xyyb(), red, green, blue);
    [profile.red_trc, profile.green_trc, profile.blue_trc] = [(); 3].map(|()| Some(curve.clone()));
    profile
}

fn linear(primaries: Primaries) -> ColorProfile {
    // In ICC, an empty table is the identity.
    profile(primaries, ToneReprCurve::Lut(Vec::new()))
}

/// Takes linear light in these primaries to Rec. 709, and their white to its white.
pub fn to_rec_709(primaries: Primaries) -> Result<Mat3> {
    let rows = linear(primaries).transform_matrix(&linear(REC_709)).v;
    let matrix = DMat3::from_cols_array_2d(&rows).transpose().as_mat3();
    ensure!(
        matrix.is_finite() && matrix.determinant().abs() > 1e-4,
        "its chromaticities, {primaries:?}, describe no colour space"
    );
    Ok(matrix)
}

pub fn read_icc(bytes: &[u8]) -> Result<ColorProfile> {
    let mut profile = ColorProfile::new_from_slice(bytes).context("its ICC profile is damaged")?;
    // A table of one entry is a gamma, in 256ths. moxcms 0.8 raises 0 to such a gamma wrongly, and
    // ProPhoto's black becomes 1e8. It is right for the same curve as a formula.
    for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc, &mut profile.gray_trc]
    {
        if let Some(ToneReprCurve::Lut(table)) = curve
            && let [gamma] = table[..]
        {
            *curve = Some(ToneReprCurve::Parametric(vec![f32::from(gamma) / 256.0]));
        }
    }
    Ok(profile)
}

/// What the codes of a PNG or a JPEG mean.
pub enum Encoding {
    Srgb,
    Profile { transform: Arc<TransformF32Executor>, layout: Layout, peak: f32 },
}

impl Encoding {
    /// For an image with these channels. Inks, if there are any, are in the place of RGBA.
    pub fn new(profile: &ColorProfile, channels: DataColorSpace) -> Result<Self> {
        use DataColorSpace::{Cmyk, Gray, Rgb};
        let layout = match (profile.color_space, channels) {
            (Gray, Gray) => Layout::Gray,
            (Rgb, Gray | Rgb) => Layout::Rgb,
            (Cmyk, Cmyk) => Layout::Rgba,
            (space, _) => bail!("its ICC profile is for {space:?} pixels, but it has {channels:?} ones"),
        };
        let options = TransformOptions {
            prefer_fixed_point: false,
            allow_extended_range_rgb_xyz: true,
            ..Default::default()
        };
        let transform = profile
            .create_transform_f32(layout, &linear(REC_709), Layout::Rgb, options)
            .context("its colour profile cannot be applied")?;
        let peak = match profile.cicp.map(|cicp| cicp.transfer_characteristics) {
            Some(TransferCharacteristics::Smpte2084) => 10_000.0 / WHITE_NITS,
            Some(TransferCharacteristics::Hlg) => 1000.0 / WHITE_NITS,
            _ => 1.0,
        };
        let encoding = Self::Profile { transform, layout, peak };
        Ok(if encoding.is_srgb(layout)? { Self::Srgb } else { encoding })
    }

    /// Every maker's sRGB profile is rounded in its own way, by enough to move a code.
    fn is_srgb(&self, layout: Layout) -> Result<bool> {
        let hues: &[Vec3] =
            if layout == Layout::Gray { &[Vec3::ONE] } else { &[Vec3::ONE, Vec3::X, Vec3::Y, Vec3::Z] };
        let ramp = |hue: Vec3| (0..=16).map(move |step| (hue * step as f32 / 16.0).extend(1.0));
        let codes: Vec<Vec4> = hues.iter().copied().flat_map(ramp).collect();
        let is_near = |(ours, srgb): (Vec3, Vec3)| ours.abs_diff_eq(srgb, 0.01 * srgb.max_element() + 2e-4);
        Ok(self.colors(&codes)?.into_iter().zip(Self::Srgb.colors(&codes)?).all(is_near))
    }

    fn colors(&self, codes: &[Vec4]) -> Result<Vec<Vec3>> {
        let Self::Profile { transform, layout, peak } = self else {
            return Ok(codes.iter().map(|code| code.truncate().map(srgb_decode)).collect());
        };
        let channels: Vec<f32> =
            codes.iter().flat_map(|code| code.to_array().into_iter().take(layout.channels())).collect();
        let mut colors = vec![Vec3::ZERO; codes.len()];
        transform.transform(&channels, bytemuck::cast_slice_mut(&mut colors))?;
        colors.iter_mut().for_each(|color| *color *= *peak);
        Ok(colors)
    }

    /// The image's light, premultiplied. It goes a row at a time, so that there is no second copy.
    pub fn decode(&self, image: &DynamicImage) -> Result<(Picture, Range)> {
        let has_inks = matches!(self, Self::Profile { layout: Layout::Rgba, .. });
        let mut picture = blank(image.dimensions().into())?;
        for (y, row) in (0..).zip(picture.pixels.chunks_mut(image.width() as usize)) {
            let codes = image.crop_imm(0, y, image.width(), 1).into_rgba32f();
            bytemuck::cast_slice_mut(row).copy_from_slice(codes.as_raw());
            for (color, pixel) in self.colors(row)?.into_iter().zip(row) {
                *pixel = color.extend(1.0) * if has_inks { 1.0 } else { pixel.w };
            }
        }
        let is_hdr = matches!(self, Self::Profile { peak, .. } if *peak > 1.0);
        Ok((picture, if is_hdr { Range::Hdr } else { Range::Display }))
    }
}
