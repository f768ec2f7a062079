//! Files as people save them, through the command line.

mod reading;
mod writing;

use std::io::Cursor;

use clap::Parser;
use image::{DynamicImage, ImageEncoder, ImageFormat, Luma, Rgb, Rgb32FImage, RgbImage, Rgba, RgbaImage};

use crate::cli::Args;

const OLD: &[u8] = b"an earlier result";

/// Runs on a file of these bytes. After a failure, the output must be as it was.
fn run(name: &str, bytes: Option<&[u8]>, output: &str, flags: &str) -> Result<DynamicImage, String> {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = [name, output].map(|name| folder.path().join(name));
    bytes.inspect(|bytes| std::fs::write(&input, bytes).unwrap());
    std::fs::write(&output, OLD).unwrap();
    let words = ["headless", input.to_str().unwrap(), "-o", output.to_str().unwrap()];
    let args = Args::try_parse_from(words.into_iter().chain(flags.split_whitespace())).unwrap();
    match crate::process::run(&input, &output, &args.flags) {
        Ok(()) => Ok(image::open(output).unwrap()),
        Err(error) => {
            assert_eq!(std::fs::read(output).unwrap(), OLD);
            Err(format!("{error:#}"))
        }
    }
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(image: impl Into<DynamicImage>, flags: &str) -> DynamicImage {
    run("in.png", Some(&encode(image, ImageFormat::Png)), "out.png", flags).unwrap()
}

fn sample() -> DynamicImage {
    image::GrayImage::from_fn(24, 16, |x, y| Luma([if x < 6 && y < 5 { 255 } else { 40 }])).into()
}

#[test]
fn every_way_of_saving_gives_one_result() {
    let clean = png(sample().to_rgb8(), "");
    assert!(clean.to_rgb8()[(7, 2)][0] > 50, "no glow");

    let mut palette = Vec::new();
    let mut encoder = png::Encoder::new(&mut palette, 24, 16);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[40, 40, 40, 255, 255, 255]);
    let indices: Vec<u8> = sample().as_bytes().iter().map(|byte| byte / 255).collect();
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();

    // EXIF orientation 6: turn it a quarter clockwise.
    let mut turned = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut turned);
    encoder
        .set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec())
        .unwrap();
    sample().rotate270().write_with_encoder(encoder).unwrap();

    for (name, bytes) in [
        ("grey.png", encode(sample(), ImageFormat::Png)),
        ("palette.png", palette),
        ("16 bit, with spaces.png", encode(sample().to_rgb16(), ImageFormat::Png)),
        ("ALPHA.PNG", encode(sample().to_rgba8(), ImageFormat::Png)),
        ("really a png.jpg", encode(sample().to_luma_alpha8(), ImageFormat::Png)),
        ("turned", turned),
    ] {
        assert!(run(name, Some(&bytes), "OUT.PNG", "").unwrap() == clean, "{name}");
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let noisy = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y * 37) as u8, (x * 91) as u8, 0]));
    let cut = |format| {
        let image = if format == ImageFormat::OpenExr {
            DynamicImage::from(noisy.clone()).to_rgb32f().into()
        } else {
            DynamicImage::from(noisy.clone())
        };
        let bytes = encode(image, format);
        Some(bytes[..bytes.len() * 3 / 4].to_vec())
    };
    for (name, bytes, cause) in [
        ("missing.png", None, "os error"),
        ("empty.png", Some(Vec::new()), "not a PNG"),
        ("text.png", Some(b"hello".to_vec()), "not a PNG"),
        ("cut.png", cut(ImageFormat::Png), "end of file"),
        ("cut.jpg", cut(ImageFormat::Jpeg), "cut short"),
        ("cut.exr", cut(ImageFormat::OpenExr), "cut short"),
        ("wide.png", Some(encode(RgbImage::new(70_000, 1), ImageFormat::Png)), "texture limit"),
    ] {
        let message = run(name, bytes.as_deref(), "out.png", "").unwrap_err();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    assert!(
        run("in.png", Some(&encode(sample(), ImageFormat::Png)), "out.jpg", "")
            .unwrap_err()
            .contains(".png or .exr")
    );
}

#[test]
fn only_hdr_written_to_png_is_tone_mapped_unasked() {
    let exr = encode(Rgb32FImage::from_pixel(4, 4, Rgb([1.0; 3])), ImageFormat::OpenExr);
    let grey = |output, flags| {
        run("in.exr", Some(&exr), output, &format!("--strength 0 --no-dither {flags}")).unwrap().to_rgb32f()
            [(0, 0)][0]
    };
    assert_eq!(grey("out.exr", ""), 1.0);
    assert_eq!(grey("out.exr", "--exposure 4"), 4.0);
    assert_eq!(grey("out.png", "") * 255.0, 202.0);
    assert_eq!(grey("out.png", "--chain pixelate,bloom") * 255.0, 202.0);
    assert_eq!(grey("out.png", "--tonemap none"), 1.0);
    assert!(png(sample(), "--strength 0").to_luma8() == sample().to_luma8());
}

#[test]
fn flags_override_the_preset_and_may_be_negative() {
    assert!(
        png(sample(), "--strength -2 --threshold -.5 --knee -1e3 --tint -1,1,1").to_rgb8()[(7, 2)][1] < 40
    );
    let spelled_out = "--kernel glare --threshold 0 --strength 0.15 --composite conserve --reference-height 1080 --radius 200";
    assert!(png(sample(), "--radius 200 --preset natural") == png(sample(), spelled_out));
    assert!(
        Args::try_parse_from(["headless", "--strength", "2"]).is_err(),
        "a flag with no file would be ignored"
    );
}

/// Solid red, faint green, and then this colour under alpha 0.
fn sprite(hidden: [u8; 3]) -> RgbaImage {
    let [r, g, b] = hidden;
    RgbaImage::from_fn(24, 8, |x, _| Rgba([[255, 0, 0, 255], [9, 99, 9, 30], [r, g, b, 0]][x as usize / 8]))
}

#[test]
fn colour_hidden_under_alpha_0_never_shows() {
    for flags in ["", "--transparent", "--chain crt", "--chain bloom,bloom", "--chain pixelate,vignette"] {
        assert!(png(sprite([0, 255, 0]), flags) == png(sprite([0; 3]), flags), "{flags}");
    }
}

#[test]
#[ignore = "needs a chain that can write straight alpha"]
fn a_png_keeps_its_soft_edges() {
    assert!(png(sprite([0; 3]), "--strength 0").to_rgba8() == sprite([0; 3]));
    let edge = png(sprite([0; 3]), "").to_rgba8()[(8, 4)];
    assert!(edge[0] > 9 && edge[3] == 30);
}

#[test]
fn transparent_raises_alpha_to_cover_the_glow() {
    assert!(png(sprite([0; 3]), "--transparent").to_rgba8()[(8, 4)][3] > 60);
}

#[test]
fn a_flame_with_no_alpha_survives_in_a_png() {
    let exr =
        encode(image::Rgba32FImage::from_pixel(2, 2, Rgba([0.18, 0.0, 0.0, 0.0])), ImageFormat::OpenExr);
    let result =
        |output| run("in.exr", Some(&exr), output, "--tonemap none --no-dither").unwrap().to_rgba8()[(0, 0)];
    assert_eq!(result("out.png"), Rgba([255, 0, 0, 118]));
    assert_eq!(result("out.exr")[3], 0);
}
