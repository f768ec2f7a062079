//! `--look`.

use super::*;

/// Runs on flat grey 51, with these files beside the look.
fn with_look(look: &[u8], others: &[(&str, &[u8])]) -> Result<u8, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("look.json");
    std::fs::write(&path, look).unwrap();
    others.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let grey = encode(RgbImage::from_pixel(4, 4, Rgb([51; 3])), ImageFormat::Png);
    run("in.png", Some(&grey), "out.png", &format!("--look {}", path.display()))
        .map(|it| it.to_rgb8()[(1, 1)][0])
}

const INVERT: &str = r#"{ "version": 1, "effects": [{ "effect": "lut", "file": "invert.cube" }] }"#;

#[test]
fn a_looks_files_are_beside_it_in_any_encoding() {
    let utf_16: Vec<u8> = format!("\u{feff}{INVERT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for look in [INVERT.as_bytes(), &utf_16] {
        assert_eq!(with_look(look, &[("invert.cube", b"BMD_TITLE x\nLUT_1D_SIZE 2\n1 1 1\n0 0 0")]), Ok(204));
    }
}

#[test]
fn a_table_may_be_an_image() {
    // A negative, as a strip whose green runs up.
    let strip =
        RgbImage::from_fn(256, 16, |x, y| Rgb([x % 16, 15 - y, x / 16].map(|place| 255 - 17 * place as u8)));
    let look = INVERT.replace("invert.cube", "invert.png");
    let strip = DynamicImage::from(strip);
    for bytes in [
        encode(strip.clone(), ImageFormat::Png),
        encode(strip.to_rgba16(), ImageFormat::Png),
        encode(strip.to_rgb32f(), ImageFormat::OpenExr),
    ] {
        assert_eq!(with_look(look.as_bytes(), &[("invert.png", &bytes)]), Ok(204));
    }
    let message =
        with_look(look.as_bytes(), &[("invert.png", &encode(sample(), ImageFormat::Png))]).unwrap_err();
    assert!(message.contains("invert.png") && message.contains("not a cube"), "{message}");
}

#[test]
fn a_fault_names_its_file() {
    assert!(with_look(INVERT.as_bytes(), &[]).unwrap_err().contains("invert.cube"));
    let message = with_look(INVERT.as_bytes(), &[("invert.cube", b"LUT_1D_SIZE 2\n1 one 1")]).unwrap_err();
    assert!(message.contains("invert.cube") && message.contains("line 2"), "{message}");
    assert!(with_look(b"{", &[]).unwrap_err().contains("look.json"));
}

#[test]
fn nothing_is_added_to_a_look() {
    let exr = encode(Rgb32FImage::from_pixel(4, 4, Rgb([0.25; 3])), ImageFormat::OpenExr);
    assert_eq!(
        run("in.exr", Some(&exr), "out.png", "--look arcade --no-dither").unwrap().to_rgb8()[(0, 0)][0],
        137
    );
    let as_flags =
        "--preset natural --strength 0.05 --radius 12 --falloff 1.65 --tonemap agx --exposure 0.75";
    assert!(png(sample(), "--look natural") == png(sample(), as_flags));
}
