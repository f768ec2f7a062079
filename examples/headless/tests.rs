//! Files as people save them, through the command line.

mod distances;
mod looks;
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
    match crate::process::run(&input, &output, &args) {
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

#[test]
fn an_exrs_soft_edge_keeps_its_colour_and_alpha() {
    let [r, g, b] = [200.0, 120.0, 40.0].map(|code: f32| common::srgb_decode(code / 255.0) * 0.502);
    let exr = encode(image::Rgba32FImage::from_pixel(2, 2, Rgba([r, g, b, 0.502])), ImageFormat::OpenExr);
    let result = run("in.exr", Some(&exr), "out.png", "--strength 0 --tonemap none").unwrap();
    assert_eq!(result.to_rgba8()[(0, 0)], Rgba([200, 120, 40, 128]));
}

#[test]
fn a_flag_that_nothing_uses_gets_a_message() {
    let bytes = encode(sample(), ImageFormat::Png);
    let message = run("in.png", Some(&bytes), "out.png", "--chain crt --strength 5").unwrap_err();
    assert_eq!(message, "--strength is for bloom, which is not in --chain");
    for flags in
        ["--fit contain", "--scaling sharp", "--paper-white 100", "--look retro --radius 3", "--size 0x9"]
    {
        let words = ["headless", "in.png", "-o", "out.png"].into_iter().chain(flags.split(' '));
        assert!(Args::try_parse_from(words).is_err(), "{flags}");
    }
}

#[test]
fn the_output_may_have_another_size() {
    let fitted = png(sample(), "--strength 0 --size 60x40 --fit integer --scaling sharp").to_luma8();
    assert_eq!(fitted.dimensions(), (60, 40));
    assert_eq!([5, 6, 17, 18].map(|x| fitted[(x, 4)][0]), [0, 255, 255, 40]);
}

#[test]
fn a_peak_gives_a_tagged_pq_png_with_light_above_paper_white() {
    let scene = Rgb32FImage::from_fn(2, 1, |x, _| Rgb([[0.18, 500.0][x as usize]; 3]));
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["in.exr", "out.png"].map(|name| folder.path().join(name));
    scene.save(&input).unwrap();
    let flags = "headless in.exr -o out.png --strength 0 --peak 1000 --paper-white 100";
    crate::process::run(&input, &output, &Args::parse_from(flags.split(' '))).unwrap();
    // The reader follows the tag, and puts 203 nits at 1.
    let (picture, _) = crate::files::load(&output, &Default::default()).unwrap();
    let [grey, lamp] = [0, 1].map(|x| picture[[x, 0]].y * 203.0);
    assert!((20.5..22.5).contains(&grey) && (900.0..1005.0).contains(&lamp), "{grey} and {lamp} nits");
}
