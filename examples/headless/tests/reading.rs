//! What each kind of file decodes to.

use std::io::Cursor;

use common::{Gpu, Picture, Range};
use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, ImageAttributes, IntegerBounds, Layer,
    LayerAttributes, Vec2, WritableImage, f16,
};
use glam::{Vec4, vec4};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use moxcms::{ColorProfile, ToneReprCurve};
use png::chunk::{self, ChunkType};
use wgpu_bloom::wgpu::{Features, Limits, TextureFormat};

use super::encode;

/// The codes (200, 80, 60) in Display P3, which show as (216, 69, 50) in sRGB.
const P3_BRICK: ([u8; 3], [f32; 3]) = ([200, 80, 60], [0.6895, 0.0593, 0.032]);
const RGB: [(&str, f32); 3] = [("R", 2.0), ("G", 1.0), ("B", 0.5)];

fn read(bytes: &[u8]) -> Picture {
    common::decode(bytes, &Limits::default()).unwrap().0
}

#[track_caller]
fn assert_reads(bytes: &[u8], [r, g, b]: [f32; 3], tolerance: f32) {
    let found = read(bytes)[[1, 1]];
    assert!(found.abs_diff_eq(vec4(r, g, b, 1.0), tolerance), "{found}");
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let message = format!("{:#}", common::decode(bytes, &Limits::default()).unwrap_err());
    assert!(message.contains(cause), "{message}");
}

/// The file, with these bytes written just after the first `mark`.
fn patched(file: &[u8], mark: &[u8], bytes: &[u8]) -> Vec<u8> {
    let start = file.windows(mark.len()).position(|window| window == mark).unwrap() + mark.len();
    [&file[..start], bytes, &file[start + bytes.len()..]].concat()
}

fn flat(codes: [u8; 3]) -> RgbImage {
    RgbImage::from_pixel(8, 8, Rgb(codes))
}

fn noise() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(48, 32, |_, _| Rgb([(); 3].map(|()| random.u8(..))))
}

fn png_with(image: &RgbImage, icc: Option<&ColorProfile>, chunks: &[(ChunkType, &[u8])]) -> Vec<u8> {
    let mut info = png::Info::with_size(image.width(), image.height());
    info.color_type = png::ColorType::Rgb;
    info.icc_profile = icc.map(|profile| profile.encode().unwrap().into());
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
    chunks.iter().for_each(|(kind, data)| writer.write_chunk(*kind, data).unwrap());
    writer.write_image_data(image).unwrap();
    writer.finish().unwrap();
    bytes
}

fn png_numbers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn jpeg_with(image: &RgbImage, tag: impl FnOnce(&mut JpegEncoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 100);
    tag(&mut encoder);
    encoder.encode_image(image).unwrap();
    bytes
}

/// A 4×4 file, whose parts each have flat channels.
fn exr_with(parts: &[&[(&str, f32)]], edit: impl FnOnce(&mut ImageAttributes)) -> Vec<u8> {
    let layer = |(index, channels): (usize, &&[(&str, f32)])| {
        let channel = |&(name, value): &(&str, f32)| {
            AnyChannel::new(name, FlatSamples::F16(vec![f16::from_f32(value); 16]))
        };
        let channels = AnyChannels::sort(channels.iter().map(channel).collect());
        Layer::new((4, 4), LayerAttributes::named(&*index.to_string()), Encoding::SMALL_LOSSLESS, channels)
    };
    let mut attributes = ImageAttributes::with_size((4, 4));
    edit(&mut attributes);
    let layers: Vec<_> = parts.iter().enumerate().map(layer).collect();
    let mut bytes = Cursor::new(Vec::new());
    Image::from_layers(attributes, layers).write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

fn exr(channels: &[(&str, f32)]) -> Vec<u8> {
    exr_with(&[channels], |_| ())
}

fn exr_in(primaries: [[f32; 2]; 4], [r, g, b]: [f32; 3]) -> Vec<u8> {
    let [red, green, blue, white] = primaries.map(|[x, y]| Vec2(x, y));
    exr_with(&[&[("R", r), ("G", g), ("B", b)]], |attributes| {
        attributes.chromaticities = Some(Chromaticities { red, green, blue, white })
    })
}

fn radiance(signature: &str, size: &str) -> Vec<u8> {
    let header = format!("{signature}\nFORMAT=32-bit_rle_rgbe\n\n{size}\n");
    [header.as_bytes(), &[128, 64, 32, 130].repeat(4)].concat()
}

#[test]
fn a_png_is_decoded_and_then_premultiplied() {
    let pixels = [[200, 120, 40, 128], [0, 255, 0, 0]];
    let file = encode(RgbaImage::from_fn(2, 1, |x, _| Rgba(pixels[x as usize])), ImageFormat::Png);
    let (picture, range) = common::decode(&file, &Limits::default()).unwrap();
    assert!(picture[[0, 0]].abs_diff_eq(vec4(0.2899, 0.0943, 0.0107, 0.502), 1e-4));
    assert_eq!((picture[[1, 0]], range), (Vec4::ZERO, Range::Display));
}

#[test]
fn an_srgb_file_keeps_every_code() {
    let image = RgbImage::from_fn(256, 8, |x, y| Rgb([1, 2, 4].map(|bit| x as u8 * u8::from(y & bit > 0))));
    // As in the profile that most cameras embed: a table for a curve, and primaries that are rounded.
    let mut rounded = ColorProfile::new_srgb();
    let table = (0..1024).map(|i| (common::srgb_decode(i as f32 / 1023.0) * 65535.0).round() as u16);
    let curve = Some(ToneReprCurve::Lut(table.collect()));
    [rounded.red_trc, rounded.green_trc, rounded.blue_trc] = [(); 3].map(|()| curve.clone());
    rounded.green_colorant.x += 3e-4;
    rounded.cicp = None;
    let gamma = png_numbers(&[45455]);
    let primaries = png_numbers(&[31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000]);

    for (tag, file) in [
        ("none", png_with(&image, None, &[])),
        ("sRGB", png_with(&image, None, &[(chunk::sRGB, &[0]), (chunk::gAMA, &png_numbers(&[100_000]))])),
        ("gAMA", png_with(&image, None, &[(chunk::gAMA, &gamma), (chunk::cHRM, &primaries)])),
        ("cICP", png_with(&image, None, &[(chunk::cICP, &[1, 13, 0, 1])])),
        ("ICC", png_with(&image, Some(&rounded), &[])),
    ] {
        let result = super::run("in.png", Some(&file), "out.png", "--strength 0").unwrap();
        assert!(result.to_rgb8() == image, "{tag}");
    }
}

#[test]
fn an_icc_profile_is_applied() {
    let (codes, light) = P3_BRICK;
    let p3 = ColorProfile::new_display_p3();
    assert_reads(&png_with(&flat(codes), Some(&p3), &[]), light, 0.001);
    let jpeg = jpeg_with(&flat(codes), |encoder| encoder.set_icc_profile(p3.encode().unwrap()).unwrap());
    assert_reads(&jpeg, light, 0.01);
    // A red outside Rec. 709 is not clipped.
    assert_reads(&png_with(&flat([255, 0, 0]), Some(&p3), &[]), [1.2249, -0.0421, -0.0196], 0.001);
    assert_reads(&png_with(&flat([0; 3]), Some(&ColorProfile::new_pro_photo_rgb()), &[]), [0.0; 3], 0.0);

    let mut grey = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut grey);
    encoder.set_icc_profile(ColorProfile::new_gray_with_gamma(1.0).encode().unwrap()).unwrap();
    encoder.write_image(&[128; 4], 2, 2, image::ExtendedColorType::L8).unwrap();
    assert_reads(&grey, [0.502; 3], 0.001);

    let damaged = jpeg_with(&flat(codes), |encoder| encoder.set_icc_profile(vec![7; 200]).unwrap());
    assert_refused(&damaged, "ICC profile is damaged");
}

#[test]
fn a_pngs_colour_chunks_are_applied() {
    let (codes, light) = P3_BRICK;
    let linear = (chunk::gAMA, &png_numbers(&[100_000])[..]);
    let p3 = png_numbers(&[31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000]);
    assert_reads(&png_with(&flat([128; 3]), None, &[linear]), [0.502; 3], 0.001);
    assert_reads(&png_with(&flat(codes), None, &[(chunk::cHRM, &p3)]), light, 0.001);
    // Code points come before every other tag.
    let adobe = ColorProfile::new_adobe_rgb();
    assert_reads(
        &png_with(&flat(codes), Some(&adobe), &[linear, (chunk::cICP, &[12, 13, 0, 1])]),
        light,
        0.001,
    );
    assert_refused(&png_with(&flat(codes), None, &[(chunk::cICP, &[2, 2, 0, 1])]), "cICP");
    assert_refused(&png_with(&flat(codes), None, &[(chunk::cICP, &[1, 1, 0, 0])]), "narrow range");
}

#[test]
fn a_pq_or_hlg_png_is_hdr_with_reference_white_at_1() {
    for (transfer, white, peak) in [(16, 148, 49.26), (18, 191, 4.926)] {
        let file = |code| png_with(&flat([code; 3]), None, &[(chunk::cICP, &[9, transfer, 0, 1])]);
        assert_reads(&file(0), [0.0; 3], 1e-6);
        assert_reads(&file(white), [1.0; 3], 0.02);
        assert_reads(&file(255), [peak; 3], 0.02);
        assert_eq!(common::decode(&file(white), &Limits::default()).unwrap().1, Range::Hdr);
    }
}

#[test]
fn a_jpeg_may_have_data_after_its_end_but_may_not_be_cut() {
    let file = encode(noise(), ImageFormat::Jpeg);
    // A motion photo's video may hold any bytes, such as those that start a scan.
    assert!(read(&[&file[..], b"\0\0\0\x18ftypmp42\xFF\xDA\x01\x02"].concat()) == read(&file));
    for length in [100, file.len() / 2, file.len() - 10] {
        assert_refused(&file[..length], "cut short");
    }
}

#[test]
fn a_jpeg_is_turned_as_its_exif_says() {
    let image = RgbImage::from_fn(16, 8, |x, _| Rgb([if x < 8 { 255 } else { 0 }; 3]));
    let quarter_clockwise = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let picture =
        read(&jpeg_with(&image, |encoder| encoder.set_exif_metadata(quarter_clockwise.into()).unwrap()));
    assert!(picture.size() == [8, 16] && picture[[4, 2]].x > 0.9 && picture[[4, 13]].x < 0.1);
}

#[test]
fn a_radiance_file_is_read_under_either_signature() {
    for signature in ["#?RADIANCE", "#?RGBE"] {
        assert_reads(&radiance(signature, "-Y 2 +X 2"), [2.0, 1.0, 0.5], 0.0);
    }
    assert_refused(&radiance("#?RGBE", "+Y 2 +X 2"), "Orientation");
}

#[test]
fn an_exr_gives_its_main_layer() {
    let combined = [("View.Combined.R", 2.0), ("View.Combined.G", 1.0), ("View.Combined.B", 0.5)];
    let ao = [("View.AO.R", 9.0), ("View.AO.G", 9.0), ("View.AO.B", 9.0), ("View.AO.A", 0.0)];
    let normal = [("View.Normal.X", 9.0), ("View.Normal.Y", 9.0), ("View.Normal.Z", 9.0)];
    let sky = [("sky.R", 2.0), ("sky.G", 1.0), ("sky.B", 0.5)];
    for file in [
        exr(&[&ao[..], &combined, &normal].concat()),
        exr_with(&[&ao, &combined], |_| ()),
        exr(&[&ao[..], &RGB].concat()),
        exr(&[sky, normal].concat()),
    ] {
        assert_reads(&file, [2.0, 1.0, 0.5], 0.0);
    }
    assert_eq!(read(&exr(&[&combined[..], &[("View.Combined.A", 0.25)]].concat()))[[0, 0]].w, 0.25);
    assert_refused(&exr(&[&ao[..], &sky].concat()), r#"["View.AO", "sky"]"#);
    assert_refused(&exr(&normal), "View.Normal.X");
}

#[test]
fn a_grey_exr_is_read() {
    assert_reads(&exr(&[("Y", 2.0)]), [2.0; 3], 0.0);
}

#[test]
fn an_exr_is_framed_by_its_display_window() {
    let file =
        exr_with(&[&RGB], |attributes| attributes.display_window = IntegerBounds::new((-1, 2), (3, 5)));
    let lit = |x, y| if x >= 1 && y < 2 { vec4(2.0, 1.0, 0.5, 1.0) } else { Vec4::W };
    assert_eq!(read(&file), Picture::from_fn([3, 5], lit));
}

#[test]
fn an_exrs_chromaticities_are_applied() {
    let aces_cg = [[0.713, 0.293], [0.165, 0.83], [0.128, 0.044], [0.32168, 0.33767]];
    assert_reads(&exr_in(aces_cg, [0.3, 0.1, 0.05]), [0.445, 0.075, 0.038], 0.001);
    assert_reads(&exr_in(aces_cg, [1.0, 0.0, 0.0]), [1.705, -0.13, -0.024], 0.001);
    assert!(read(&exr_in(aces_cg, [f32::INFINITY; 3]))[[0, 0]].x > 65504.0);
    let rec_709 = [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], [0.31271, 0.32902]];
    assert_reads(&exr_in(rec_709, [1000.0, 0.0, 0.5]), [1000.0, 0.0, 0.5], 0.0);
    assert_refused(&exr_in([[0.0; 2]; 4], [1.0; 3]), "chromaticities");
}

#[test]
fn an_exr_that_cannot_be_read_gives_the_true_cause() {
    let file = exr(&RGB);
    let compressed = |method| patched(&file, b"compression\0compression\0\x01\0\0\0", &[method]);
    assert_refused(&compressed(99), "unknown compression");
    assert_refused(&compressed(11), "j2k");

    let chroma = exr(&[("Y", 1.0), ("RY", 0.5), ("BY", 0.5)]);
    assert_refused(&chroma, "luminance and chroma");
    let subsampled = patched(&chroma, b"RY\0", &[1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0]);
    assert_refused(&subsampled, "luminance and chroma");

    // The library cannot write deep data, so this sets its flag and its type by hand.
    let flat_type = b"type\0string\0\x0d\0\0\0scanlineimage";
    let at = file.windows(flat_type.len()).position(|window| window == flat_type).unwrap();
    let deep = [&file[..at], b"type\0string\0\x0c\0\0\0deepscanline", &file[at + flat_type.len()..]].concat();
    assert_refused(&patched(&deep, b"v/1\x01\x02", &[8]), "deep data");
}

#[test]
fn a_size_past_the_texture_limit_is_refused_from_the_header_alone() {
    let side = 30_000_u16;
    let size = [side.to_be_bytes(); 2].concat();
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, side.into(), side.into()).write_header().unwrap());
    let jpeg = patched(&encode(noise(), ImageFormat::Jpeg), b"\xFF\xC0\0\x11\x08", &size);
    let exr = exr_with(&[&RGB], |attributes| attributes.display_window.size = Vec2(30_000, 30_000));
    for file in [png, jpeg, exr, radiance("#?RGBE", "-Y 30000 +X 30000")] {
        assert_refused(&file, "30000×30000 is past this device's texture limit");
    }
    assert_refused(&radiance("#?RGBE", "-Y 0 +X 2"), "no pixels");
}

#[test]
fn a_phone_photo_fits_a_device_with_small_buffers() {
    // Smaller than WebGL2's, and than the photo in any format.
    let limits = Limits {
        max_texture_dimension_2d: 4096,
        max_buffer_size: 8 << 20,
        ..Limits::downlevel_webgl2_defaults()
    };
    let photo = RgbImage::from_fn(4032, 3024, |x, y| Rgb([x as u8, y as u8, (y >> 8) as u8]));
    let (picture, _) = common::decode(&encode(photo, ImageFormat::Png), &limits).unwrap();
    let gpu = Gpu::on(Gpu::adapter(None).unwrap(), Features::empty(), limits).unwrap();
    assert!(gpu.download(&gpu.upload(&picture, TextureFormat::Rgba32Float)).unwrap() == picture);
}

#[test]
fn a_damaged_file_never_panics() {
    let p3 = ColorProfile::new_display_p3();
    let files = [
        png_with(&flat([9; 3]), Some(&p3), &[]),
        jpeg_with(&flat([9; 3]), |encoder| encoder.set_icc_profile(p3.encode().unwrap()).unwrap()),
        exr_with(&[&[("Z", 1.0)], &RGB], |_| ()),
        radiance("#?RGBE", "-Y 2 +X 2"),
    ];
    let limits = Limits { max_texture_dimension_2d: 256, ..Limits::default() };
    // Each empty run makes the next one count 256 times more, until that overflows.
    let runs = [&b"#?RGBE\n\n-Y 1 +X 9\n\x80\x40\x20\x82"[..], &[1, 1, 1, 0].repeat(9)].concat();
    assert!(common::decode(&runs, &limits).is_err());

    let mut random = fastrand::Rng::with_seed(1);
    for file in files {
        for _ in 0..500 {
            let mut damaged = file.clone();
            damaged[random.usize(..file.len())] = random.u8(..);
            _ = common::decode(&damaged, &limits);
            _ = common::decode(&file[..random.usize(..file.len())], &limits);
        }
    }
}
