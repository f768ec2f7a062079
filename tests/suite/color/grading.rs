//! Grades and lookup tables.

use common::Picture;
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::*;

fn one_color(effect: impl Effect, color: [f32; 3]) -> Vec3 {
    apply(&gpu(), effect, &Picture::flat([1, 1], Vec3::from(color).extend(1.0)), [1, 1])[[0, 0]].truncate()
}

#[test]
fn each_field_of_a_grade_follows_its_formula() {
    let (plain, color) = (Grade::default(), [0.05, 0.5, 2.0]);
    let luminance = 0.2126 * 0.05 + 0.7152 * 0.5 + 0.0722 * 2.0;
    for (grade, right) in [
        (Grade { slope: [2.0, 1.0, 0.5], ..plain }, [0.1, 0.5, 1.0]),
        (Grade { offset: [-0.1, 0.1, 0.0], ..plain }, [-0.05, 0.6, 2.0]),
        (Grade { offset: [-0.1, 0.0, 0.0], power: [2.0, 2.0, 0.5], ..plain }, [0.0, 0.25, 2f32.sqrt()]),
        (Grade { contrast: 1.5, ..plain }, color.map(|c| 0.18 * (c / 0.18f32).powf(1.5))),
        (Grade { saturation: 1.5, ..plain }, color.map(|c| luminance + 1.5 * (c - luminance))),
        (
            Grade { slope: [1.2, 1.0, 0.8], offset: [0.1, 0.0, 0.05], power: [1.1, 1.0, 0.9], ..plain },
            [0.1332, 0.5, 1.5694],
        ),
    ] {
        let (graded, right) = (one_color(grade, color), Vec3::from(right));
        assert!((graded - right).abs().cmple(0.005 * right.abs()).all(), "{graded} for {grade:?}");
    }
}

#[test]
fn white_balance_makes_a_lights_own_colour_neutral() {
    // Black bodies at a luminance of 1, in linear Rec. 709, from their CIE 1931 chromaticities.
    let body = |x: f32, y: f32| {
        let rows = [
            [3.24097, -1.537383, -0.498611],
            [-0.969244, 1.875968, 0.041555],
            [0.05563, -0.203977, 1.056972],
        ];
        rows.map(|row| Vec3::from(row).dot(Vec3::new(x, y, 1.0 - x - y) / y))
    };
    let neutral = Vec3::from(body(0.31352, 0.32363));
    for (temperature, light) in [
        (2000.0, body(0.52668, 0.41330)),
        (2856.0, body(0.44754, 0.40743)),
        (4000.0, body(0.38044, 0.37675)),
        (10_000.0, body(0.28063, 0.28829)),
        (25_000.0, body(0.25252, 0.25223)),
    ] {
        // The half floats on the way in and out can add 0.05% each.
        let balanced = one_color(Grade { temperature, ..Grade::default() }, light);
        assert!((balanced / neutral).abs_diff_eq(Vec3::ONE, 0.0015), "{balanced} at {temperature} K");
    }
    let magenta = one_color(Grade { tint: 0.5, ..Grade::default() }, [1.0; 3]);
    assert!(magenta.x > 1.05 && magenta.y < 1.0 && magenta.z > 1.05, "{magenta}");
}

fn cube_text(header: &str, entries: &[[f32; 3]]) -> String {
    entries.iter().fold(format!("{header}\n"), |text, [r, g, b]| text + &format!("{r} {g} {b}\n"))
}

/// One table as `.cube` text, as a strip and as a Hald image.
fn each_form(size: u32, of: impl Fn(Vec3) -> Vec3) -> [Lut; 3] {
    let entries = entries(size, of);
    let in_strip = |index: u32| {
        entries[(index % size + index / size / size * size + index / size % size * size * size) as usize]
    };
    let strip: Vec<_> = (0..size.pow(3)).map(in_strip).collect();
    let text = cube_text(&format!("LUT_3D_SIZE {size}"), &entries);
    [Lut::from_cube(&text), Lut::from_strip(&strip), Lut::from_hald(&entries)].map(Result::unwrap)
}

#[test]
fn an_identity_table_changes_no_byte() {
    let gpu = gpu();
    let scene = noise([64, 64], 1.0, 1).map(|pixel| (pixel * 255.0).round() / 255.0);
    let mut post = PostChain::new(&gpu.device, Rgba8Unorm, Rgba8Unorm).unwrap();
    let handle = post.add(Lut::default());
    for lut in [2, 17, 33, 65].into_iter().flat_map(|size| each_form(size, |color| color)) {
        *post.get_mut(handle).unwrap() = lut;
        assert_eq!(
            code_difference(&through(&gpu, &mut post, &scene, [Rgba8Unorm; 2], [64, 64]), &scene),
            0.0
        );
    }
}

#[test]
fn every_form_is_looked_up_trilinearly_on_encoded_colour() {
    let gpu = gpu();
    let scene = noise([16, 16], 1.2, 1);
    // `swap` is linear along each axis, so trilinear filtering gives it exactly.
    let looked_up =
        |pixel: Vec4| swap(pixel.truncate().map(common::srgb_encode).min(Vec3::ONE)).map(common::srgb_decode);
    for (mut lut, amount) in each_form(9, swap).into_iter().zip([1.0, 0.25, 1.0]) {
        lut.amount = amount;
        let right = scene.map(|pixel| pixel.lerp(looked_up(pixel).extend(1.0), amount));
        near!(largest_difference(&apply(&gpu, lut, &scene, [16, 16]), &right), 0, 0.005, "at {amount}");
    }
}

#[test]
fn both_dialects_give_their_values() {
    let doubling = entries(2, |color| 2.0 * color);
    let ramp = [[0.0; 3], [0.5, 1.0, 1.5], [1.0; 3]];
    let long: Vec<_> = (0..65_536).map(|index| [1.0 - index as f32 / 65535.0; 3]).collect();
    let video = |value: f32| (64.0 + 876.0 * value) / 1023.0;
    let color = [0.25, 0.5, 0.75];
    for (header, entries, right) in [
        ("LUT_3D_SIZE 2\nDOMAIN_MIN -1 0 0.5\nDOMAIN_MAX 1 4 0.6", &doubling[..], [1.25, 0.25, 2.0]),
        ("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4", &doubling, [0.125, 0.25, 0.375]),
        ("LUT_1D_SIZE 3", &ramp, [0.25, 1.0, 1.25]),
        ("LUT_1D_SIZE 65536", &long, [0.75, 0.5, 0.25]),
        (
            "LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2",
            &[&ramp[..], &doubling].concat(),
            [0.25, 1.0, 2.0],
        ),
        ("LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE", &doubling, color.map(|c| 2.0 * video(c))),
        ("LUT_3D_SIZE 2\nLUT_OUT_VIDEO_RANGE", &doubling, color.map(|c| (2.0 * c * 1023.0 - 64.0) / 876.0)),
    ] {
        let mut lut = Lut::from_cube(&cube_text(header, entries)).unwrap();
        lut.space = LutSpace::Linear;
        let output = one_color(lut, color);
        assert!(output.abs_diff_eq(right.into(), 0.005), "{output} for {header}");
    }
}

#[test]
fn a_cube_file_reads_the_same_however_it_was_saved() {
    let clean = cube_text("TITLE \"warm\"\nLUT_3D_SIZE 2", &entries(2, |color| color / 2.0));
    for text in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\t"),
        clean.replace("0.5", "+5.0E-01"),
        clean.to_lowercase(),
        clean.replace("\"warm\"", "My warm look, 2nd try"),
        clean.replace('\n', "  # why\n\n# and how\n  "),
    ] {
        assert_eq!(Lut::from_cube(&text), Lut::from_cube(&clean), "{text:?}");
    }
    for (text, line, word) in [
        (&clean[..clean.len() - 12], 9, "7 of 8"),
        (&clean[..clean.len() - 5], 10, "3 numbers"),
        (&format!("{clean}0 0 0"), 11, "more than 8"),
        (&clean.replace("SIZE 2", "SIZE 100000"), 2, "2 to 129"),
        (&clean.replace("0.5 0.5 0.5", "0,5 0,5 0,5"), 10, "`0,5`"),
        (&clean.replace("0.5 0.5 0.5", "nan 0 0"), 10, "`nan`"),
        (&clean.replace("TITLE \"warm\"", "DOMAIN_MAX 1 0 1"), 10, "not above"),
        (&clean.replace("TITLE \"warm\"", "LUT_IN_VIDEO_RANGE\nDOMAIN_MAX 1 1 29999"), 11, "past ±30000"),
        ("<html>", 1, "not a number"),
        ("", 1, "LUT_3D_SIZE"),
    ] {
        let error = Lut::from_cube(text).unwrap_err();
        assert!(matches!(error, Error::Lut { line: Some(at), .. } if at == line), "{error}");
        assert!(error.to_string().contains(word), "{error}");
    }
    assert!(Lut::from_strip(&[[0.0; 3]; 9]).unwrap_err().to_string().contains("not a cube"));
}

#[test]
fn a_table_grades_highlights_too_on_an_hdr_display() {
    let gpu = gpu();
    let grey_table = Lut::from_hald(&entries(2, |color| Vec3::splat(color.x))).unwrap();
    for (lut, right) in
        [(Lut::from_hald(&entries(2, |color| color)).unwrap(), [3.0, 0.5, 0.25]), (grey_table, [3.0; 3])]
    {
        let (mut post, _) = with(&gpu, lut);
        post.set_display(HdrDisplay { paper_white: 100.0, peak: 500.0 });
        let scene = Picture::flat([1, 1], Vec3::new(3.0, 0.5, 0.25).extend(1.0));
        let shown = through(&gpu, &mut post, &scene, [HALF; 2], [1, 1])[[0, 0]].truncate();
        assert!(shown.abs_diff_eq(right.into(), 0.01), "{shown} is not {right:?}");
    }
}

#[test]
fn a_table_with_a_wide_domain_keeps_its_precision() {
    let mut lut =
        Lut::from_cube(&format!("LUT_3D_SIZE 2\nDOMAIN_MAX 100 100 100\n{}", "0.1 0.1 0.1\n".repeat(8)))
            .unwrap();
    lut.space = LutSpace::Linear;
    assert!(one_color(lut, [0.3, 37.0, 99.0]).abs_diff_eq(Vec3::splat(0.1), 0.001));
}

#[test]
fn a_table_that_is_replaced_is_freed_at_once() {
    let gpu = gpu();
    let (mut post, handle) = with(&gpu, swapping_lut());
    let held = [0; 3].map(|_| {
        *post.get_mut(handle).unwrap() = swapping_lut();
        through(&gpu, &mut post, &Picture::flat([1, 1], grey(0.5)), [HALF; 2], [1, 1]);
        post.cost().texture_bytes
    });
    assert_eq!(held, [held[0]; 3]);
}
