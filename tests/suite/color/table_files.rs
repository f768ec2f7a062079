//! Lookup tables as people have them: in images, for log light, and from other tools.

use common::{Picture, srgb_encode};
use glam::{Mat3, UVec3, Vec3};
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::*;

type Grading = fn(Vec3) -> Vec3;

const WARM: Grading =
    |color| Vec3::new(color.x.powf(0.9), 0.02 + 0.96 * color.y, 0.9 * color.z + 0.05 * color.x);
const NEGATIVE: Grading = |color| 1.0 - color;
const SEPIA: Grading = |color| color.dot(Vec3::new(0.3, 0.6, 0.1)) * Vec3::new(1.0, 0.85, 0.65);
const NIGHT_VISION: Grading = |color| color.dot(Vec3::new(0.3, 0.6, 0.1)) * Vec3::Y;
const OPPOSITE_HUE: Grading = |color| 0.3 + 0.35 * (2.0 * color.dot(Vec3::new(0.2, 0.7, 0.1)) - color);
const RED_FOR_BLUE: Grading = |color| Vec3::new(color.z, color.y, color.x);

/// A table of `size` entries a side, as an 8-bit image of this width.
fn image(layout: LutLayout, size: u32, width: u32, grading: Grading) -> ([u32; 2], Vec<[f32; 3]>) {
    let pixel = |index: u32| {
        let (x, y) = (index % width, index / width);
        let place = match layout {
            LutLayout::Hald => UVec3::new(index, index / size, index / size / size) % size,
            LutLayout::StripUp => UVec3::new(x % size, size - 1 - y, x / size),
            _ => UVec3::new(x % size, y % size, x / size + y / size * (width / size)),
        };
        ((255.0 * grading(place.as_vec3() / (size - 1) as f32)).round() / 255.0).into()
    };
    ([width, size.pow(3) / width], (0..size.pow(3)).map(pixel).collect())
}

/// Measures how many codes a table's result is from a grading's.
fn tester() -> impl FnMut(Lut, Grading) -> f32 {
    let gpu = gpu();
    let scene = noise([32, 32], 1.0, 1).map(|pixel| (pixel * 255.0).round() / 255.0);
    let mut post = PostChain::new(&gpu.device, Rgba8Unorm, Rgba8Unorm).unwrap();
    post.set_dither(false);
    move |lut, grading| {
        post.set_look(&Look::default().with(lut));
        let right = scene.map(|pixel| grading(pixel.truncate()).extend(1.0));
        code_difference(&through(&gpu, &mut post, &scene, [Rgba8Unorm; 2], [32, 32]), &right)
    }
}

#[test]
fn an_images_layout_is_found() {
    use LutLayout::{Grid, Hald, Strip, StripUp};
    let mut codes_off = tester();
    for (layout, size, width) in [
        (Strip, 16, 256),
        (StripUp, 32, 1024),
        (StripUp, 17, 289),
        (Grid, 64, 512),
        (Grid, 32, 256),
        (Grid, 16, 16),
        (Hald, 16, 64),
        (Hald, 25, 125),
    ] {
        for (index, grading) in
            [WARM, NEGATIVE, SEPIA, NIGHT_VISION, OPPOSITE_HUE, RED_FOR_BLUE].into_iter().enumerate()
        {
            let (shape, pixels) = image(layout, size, width, grading);
            let lut = Lut::from_image(shape, &pixels).unwrap();
            near!(codes_off(lut, grading), 0, 2.0, "grading {index}, as a {layout:?} of {shape:?}");
        }
    }
    let solarised = image(Strip, 16, 256, |color| 1.0 - (2.0 * color - 1.0).abs());
    assert!(Lut::from_image(solarised.0, &solarised.1).is_ok());
    let unity = Lut::from_strip(&image(StripUp, 32, 1024, WARM).1).unwrap();
    let obs = Lut::from_hald(&image(Grid, 64, 512, WARM).1).unwrap();
    near!(codes_off(unity, WARM).max(codes_off(obs, WARM)), 0, 2.0, "given with no shape");
}

#[test]
fn a_layout_that_is_named_is_used_and_saved() {
    // Upside down, this is the table that changes nothing, which is the likelier reading.
    const INVERT_GREEN: Grading = |color| color.with_y(1.0 - color.y);
    let (shape, pixels) = image(LutLayout::Strip, 8, 64, INVERT_GREEN);
    let json = r#"{ "effects": [{ "effect": "lut", "file": "odd.png", "layout": "strip" }] }"#;
    let mut look: Look = json.parse().unwrap();
    look.load_luts(|_| Lut::from_image(shape, &pixels)).unwrap();
    let mut lut = look.effects[0].get::<Lut>().unwrap().clone();
    near!(tester()(lut.clone(), INVERT_GREEN), 0, 1.0, "a strip");

    lut.file = None;
    let embedded = Look::default().with(lut.clone());
    assert_eq!(embedded.to_json().unwrap().parse(), Ok(embedded));

    lut.layout = LutLayout::Hald;
    let gpu = gpu();
    let [scene, output] = [0; 2].map(|_| gpu.target([2, 2], HALF));
    let error = gpu.submit(|encoder| with(&gpu, lut).0.render(encoder, &scene, &output)).unwrap_err();
    assert!(error.to_string().contains("wrong shape"), "{error}");
}

#[test]
fn hald_images_of_levels_12_and_16_load() {
    let mut codes_off = tester();
    for level in [12, 16] {
        let (shape, pixels) = image(LutLayout::Hald, level * level, level * level * level, SEPIA);
        near!(codes_off(Lut::from_image(shape, &pixels).unwrap(), SEPIA), 0, 2.0, "level {level}");
    }
}

#[test]
fn an_image_that_is_no_table_is_refused_with_the_cause() {
    let pixels_of =
        |picture: Picture| picture.pixels.iter().map(|pixel| pixel.truncate().to_array()).collect::<Vec<_>>();
    let photograph = photograph([64, 64]).map(|pixel| pixel.min(glam::Vec4::ONE));
    let sky = Picture::from_fn([64, 64], |_, y| grey(y as f32 / 64.0));
    let (_, table) = image(LutLayout::Hald, 16, 64, WARM);
    let cases = [
        (
            [64, 64],
            table.iter().map(|pixel| pixel.map(|value| 255.0 * value)).collect(),
            "divide them by 255",
        ),
        ([64, 63], table[64..].into(), "cropped or resized"),
        ([64, u32::MAX], table, "4096 pixels, and not"),
        ([0, 0], Vec::new(), "not a cube"),
        ([64, 64], pixels_of(photograph), "a picture"),
        ([64, 64], pixels_of(sky), "a picture"),
        ([64, 64], vec![[0.5; 3]; 4096], "a picture"),
    ];
    for (shape, pixels, cause) in cases {
        let error = Lut::from_image(shape, &pixels).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn from_log_c(code: f32) -> f32 {
    match code > 0.153_054 {
        true => (10f32.powf((code - 0.386_036) / 0.244_161) - 0.047_996) / 5.555_556,
        false => (code - 0.092_819) / 5.301_883,
    }
}

/// To CIE XYZ, from a space with these primaries and a white of D65.
fn to_xyz(primaries: [[f32; 2]; 3]) -> Mat3 {
    let direction = |[x, y]: [f32; 2]| Vec3::new(x, y, 1.0 - x - y) / y;
    let [red, green, blue] = primaries.map(direction);
    let unscaled = Mat3::from_cols(red, green, blue);
    unscaled * Mat3::from_diagonal(unscaled.inverse() * direction([0.3127, 0.329]))
}

#[test]
fn a_cameras_log_table_gets_light_in_the_cameras_gamut() {
    let rec_709 = to_xyz([[0.64, 0.33], [0.3, 0.6], [0.15, 0.06]]);
    let from_wide = rec_709.inverse() * to_xyz([[0.684, 0.313], [0.221, 0.848], [0.0861, -0.102]]);
    let mut lut =
        Lut::from_hald(&entries(65, |color| (from_wide * color.map(from_log_c)).map(srgb_encode))).unwrap();
    lut.space = LutSpace::LogC;
    for light in [[0.5, 0.1, 0.1], [0.1, 0.4, 0.2], [0.1, 0.15, 0.7]].map(Vec3::from) {
        let shown = apply(&gpu(), lut.clone(), &Picture::flat([1, 1], light.extend(1.0)), [1, 1])[[0, 0]];
        let codes_off = 255.0 * (shown.truncate().map(srgb_encode) - light.map(srgb_encode));
        near!(codes_off.abs().max_element(), 0, 1.0, "{shown} for {light}");
    }

    // A look that was stored without a gamut was tuned with the scene's own.
    let look = Look::default().with(lut);
    let mut stored: serde_json::Value = serde_json::from_str(&look.to_json().unwrap()).unwrap();
    let gamut_of =
        |json: &serde_json::Value| json.to_string().parse::<Look>().unwrap().get::<Lut>().unwrap().gamut;
    assert_eq!(gamut_of(&stored), LutGamut::ArriWide);
    stored["effects"][0].as_object_mut().unwrap().remove("gamut");
    assert_eq!(gamut_of(&stored), LutGamut::Rec709);
}

#[test]
fn a_log_table_stands_in_for_the_curve() {
    // Four stops darker, the table shows that it takes light from far above white.
    for (gain, lights) in [(1.0, [0.005, 0.18, 0.6]), (1.0 / 16.0, [0.5, 2.88, 12.0])] {
        let table = entries(65, |color| color.map(|code| srgb_encode(gain * from_log_c(code))));
        let mut lut = Lut::from_hald(&table).unwrap();
        (lut.space, lut.gamut) = (LutSpace::LogC, LutGamut::Rec709);
        let scene = Picture::flat([1, 1], Vec3::from(lights).extend(1.0));
        let shown = apply(&gpu(), lut, &scene, [1, 1])[[0, 0]].truncate();
        let codes_off = 255.0 * (shown.map(srgb_encode) - (gain * Vec3::from(lights)).map(srgb_encode));
        near!(codes_off.abs().max_element(), 0, 0.5, "{shown} for {lights:?}");
    }
}

#[test]
fn text_from_other_tools_loads_or_is_refused_with_the_cause() {
    let cube = |header: &str, scale: f32| {
        let rows = entries(2, |color| scale * color).into_iter().map(|[r, g, b]| format!("{r} {g} {b}\n"));
        format!("{header}\nLUT_3D_SIZE 2\n{}", rows.collect::<String>())
    };
    for noted in [cube("BMD_TITLE Film look", 1.0), cube("", 1.0) + "GENERATOR 2.1"] {
        assert_eq!(Lut::from_cube(&noted), Ok(Lut::from_cube(&cube("", 1.0)).unwrap()));
    }
    for (text, cause) in [
        (cube("", 1023.0), "run to 1023"),
        (cube("DOMAIN_MAX 1023 1023 1023", 1000.0), "divide them by 1023"),
        ("# A comment\n0 256 512 767 1023\n0 0 0\n0 0 1023\n".into(), ".3dl"),
        ("3DMESH\nMesh 4 12\n0 64 128\n".into(), ".3dl"),
        (cube("DOMAIN_MAXIMUM 2 2 2", 1.0), "`DOMAIN_MAXIMUM`"),
        (cube("", 1.0).replace("1 1 0", "l 1 0"), "line 6: `l`"),
    ] {
        let error = Lut::from_cube(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    // A release has accepted such a table, so a look may hold one.
    let stored = serde_json::json!({ "effects": [{ "effect": "lut", "cube": cube("", 1023.0) }] });
    assert_eq!(stored.to_string().parse::<Look>().map(|look| look.effects.len()), Ok(1));
    assert!(Lut::from_cube(&cube("DOMAIN_MAX 500 500 500", 500.0)).is_ok());
}
