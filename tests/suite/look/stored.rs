//! What users store: an effect's settings, and look files. The texts here are pinned: a later
//! release must still open each one.

use wgpu_bloom::*;

use crate::support::*;

fn load(effect: &str) -> Result<AnyEffect, String> {
    let look =
        format!(r#"{{ "version": 1, "effects": [{{ "effect": "crt" }}, {{ {effect} }}] }}"#).parse::<Look>();
    look.map(|mut look| look.effects.remove(1)).map_err(|error| error.to_string())
}

#[test]
fn any_chain_is_saved_and_loaded_as_the_same_picture() {
    let gpu = gpu();
    let wgsl = "struct P { by: vec3f, turn: mat2x2f }\n// \"é\"\nfn effect(uv: vec2f, p: P) -> vec4f { return input(uv) + vec4f(p.by, p.turn[1].x); }";
    let mut look = Look { effects: every_effect() }.with(Custom::new("mine", wgsl).unwrap());
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let scene = photograph([48, 36]);
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..12 {
        let loaded: Look = look.to_json().unwrap().parse().unwrap();
        assert!(round > 0 || loaded == look);
        assert_eq!(serde_json::from_str::<Look>(&serde_json::to_string(&look).unwrap()).unwrap(), loaded);
        let [before, after] = [&look, &loaded].map(|look| {
            post.set_look(look);
            through(&gpu, &mut post, &scene, [HALF; 2], [48, 36])
        });
        assert!(before == after, "{look:?}");

        for effect in &mut look.effects {
            (effect.enabled, effect.weight) =
                (rng.bool(), rng.choice([1.0, 0.3, f32::NAN, f32::INFINITY]).unwrap());
            let parameter = rng.choice(effect.parameters()).unwrap().clone();
            let value = match rng.choice(parameter.words) {
                Some(word) if parameter.count == 0 || rng.bool() => Value::Word(word),
                _ => rng.choice([f32::NAN, f32::INFINITY, 0.3, 0.7, 1.1]).unwrap().into(),
            };
            effect.set(&parameter.name, value).unwrap();
        }
    }
}

#[test]
fn a_file_takes_every_spelling_that_set_takes() {
    let usual = Bloom::default();
    for (fields, right) in [
        (r#""falloff": 2, "tint": 0.5"#, Bloom { falloff: [2.0; 3], tint: [0.5; 3], ..usual }),
        (
            r#""metric": "luminance", "radius": "7.5""#,
            Bloom { metric: Metric::REC_709, radius: 7.5, ..usual },
        ),
        (r#""metric": [0, 1, 0]"#, Bloom { metric: Metric::Luminance([0.0, 1.0, 0.0]), ..usual }),
        (
            r#""metric": {"luminance": [0, 1, 0]}"#,
            Bloom { metric: Metric::Luminance([0.0, 1.0, 0.0]), ..usual },
        ),
        (r#""limit": "none", "reference_height": null, "strength": null"#, usual),
        (r#""knee": 1, "preset": "natural""#, Bloom { knee: 1.0, ..Bloom::NATURAL }),
    ] {
        assert_eq!(load(&format!(r#""effect": "bloom", {fields}"#)), Ok(right.into()));
        assert_eq!(serde_json::from_str::<Bloom>(&format!("{{ {fields} }}")).unwrap(), right);
    }
    let from_windows = format!("\u{feff}{}", Look::cinema().to_json().unwrap().replace('\n', "\r\n"));
    assert_eq!(from_windows.parse(), Ok(Look::cinema()));

    let endless = Bloom { strength: f32::INFINITY, limit: Some(f32::NAN), ..usual };
    let loaded: Bloom = serde_json::from_str(&serde_json::to_string(&endless).unwrap()).unwrap();
    assert_eq!(loaded, Bloom { strength: 1e12, ..usual });
}

#[test]
fn a_fault_gets_its_place_and_the_known_names() {
    for (effect, words) in [
        (r#""effect": "blom""#, "effects[1]: there is no effect `blom`; there are: depth-of-field"),
        (
            r#""effect": "fade", "amont": 1"#,
            "effects[1]: fade has no parameter `amont`; it has: color, amount",
        ),
        (r#""effect": "bloom", "kernel": "box""#, "effects[1]: `kernel` takes one of: ring"),
        (r#""effect": "bloom", "preset": "wild""#, "`preset` takes one of: arcade"),
        (r#""effect": "bloom", "tint": [1, true, 1]"#, "`tint` takes one number, or 3"),
        (r#""effect": "bloom", "enabled": "yes""#, "`enabled`"),
        (r#""effect": "custom", "wgsl": "fn""#, "effects[1]: in the effect `custom`"),
        (r#""effect": "bloom","#, "line 1 column"),
    ] {
        let message = load(effect).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    let later = r#"{ "effects": [{ "effect": "rain" }], "version": 2 }"#.parse::<Look>();
    assert!(later.unwrap_err().to_string().contains("it is version 2"));
}

#[test]
fn a_lut_that_names_a_file_draws_only_once_it_is_loaded() {
    let gpu = gpu();
    let mut look =
        Look::default().with(load(r#""effect": "lut", "file": "warm.cube", "amount": 0.5"#).unwrap());
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let mut render = |look: &Look| {
        post.set_look(look);
        gpu.submit(|encoder| post.render(encoder, &gpu.target([2, 2], HALF), &gpu.target([2, 2], HALF)))
    };
    assert!(render(&look).unwrap_err().to_string().contains("warm.cube"));
    look.load_luts(|file| if file == "warm.cube" { Ok(swapping_lut()) } else { Err(()) }).unwrap();
    assert_eq!(render(&look), Ok(()));
    assert!(
        look.to_json()
            .unwrap()
            .contains(r#""amount":0.5,"space":"srgb","layout":"auto","gamut":"rec709","file":"warm.cube"}"#)
    );
}

#[test]
fn version_1_of_the_look_file_still_opens() {
    let stored = include_str!("look-version-1.json");
    let look: Look = stored.parse().unwrap();
    let saved: serde_json::Value = serde_json::from_str(&look.to_json().unwrap()).unwrap();
    let stored: serde_json::Value = serde_json::from_str(stored).unwrap();
    for (index, effect) in stored["effects"].as_array().unwrap().iter().enumerate() {
        for (name, value) in effect.as_object().unwrap() {
            assert_eq!(saved["effects"][index][name], *value, "{name} of effect {index}");
        }
    }
}

#[test]
fn settings_stored_in_other_formats_still_open() {
    let right = Bloom { limit: Some(3.0), metric: Metric::Luminance([1.0, 0.0, 0.0]), ..Bloom::NATURAL };
    let ron = "(kernel: glare, threshold: 0.0, limit: Some(3.0), strength: 0.15, tint: (1.0, 1.0, 1.0), radius: 10.0,
        reference_height: Some(1080.0), metric: luminance((1.0, 0.0, 0.0)), composite: conserve, alpha: keep)";
    assert_eq!(ron::from_str(ron), Ok(right));
    assert_eq!(
        ron::from_str("Bloom(kernel: ring, metric: brightest, limit: None, alpha: r#cover-glow)"),
        Ok(Bloom { alpha: Alpha::CoverGlow, ..Bloom::ARCADE })
    );

    // A binary format holds a choice by its place.
    assert_eq!(postcard::from_bytes(&[4, 0, 0, 0, 64]), Ok(ToneMap { exposure: 2.0, ..ToneMap::NONE }));
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&right).unwrap()), Ok(right));
}

#[test]
fn binary_settings_from_before_a_field_was_added_still_open() {
    // A starburst, a flare and one more byte, as version 1 wrote them.
    let stored = [
        8, 0, 0, 112, 65, 0, 0, 0, 66, 0, 0, 128, 63, 0, 0, 128, 63, 0, 0, 128, 63, 10, 215, 163, 60, 0, 0,
        128, 63, 0, 0, 128, 63, 0, 0, 128, 63, 0, 0, 128, 64, 0, 0, 128, 64, 1, 0, 0, 64, 64, 1, 0, 0, 135,
        68, 10, 215, 35, 60, 0, 0, 128, 63, 102, 102, 38, 63, 51, 51, 179, 62, 123, 20, 46, 62, 0, 0, 112,
        65, 0, 0, 128, 63, 154, 153, 153, 62, 205, 204, 204, 62, 205, 204, 204, 62, 0, 0, 0, 65, 0, 0, 0, 65,
        0, 7,
    ];
    let right = (Starburst { spikes: 8, limit: Some(3.0), ..Starburst::default() }, LensFlare::VINTAGE, 7u8);
    assert_eq!(postcard::from_bytes(&stored), Ok(right));
    assert_eq!(postcard::to_allocvec(&right).unwrap(), stored);

    let quality = Quality::Fast;
    let fast = (Starburst { quality, ..right.0 }, LensFlare { quality, ..right.1 }, 7u8);
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&fast).unwrap()), Ok(fast));
}

#[test]
fn a_lens_and_a_shutter_from_before_their_new_fields_still_open() {
    let lens = DepthOfField {
        focus: 2.0,
        blur: 16.0,
        auto_focus: 0.5,
        blades: 6,
        reference_height: None,
        ..Default::default()
    };
    let right = (lens, MotionBlur { shutter: 1.0, quality: Quality::High }, 7u8);
    let version_1 = [0, 0, 0, 64, 0, 0, 128, 65, 0, 0, 0, 63, 6, 0, 0, 0, 128, 63, 7];
    assert_eq!(postcard::from_bytes(&version_1), Ok(right));
    assert_eq!(postcard::to_allocvec(&right).unwrap(), version_1);
    let fields = r#""focus": 2, "blur": 16, "auto_focus": 0.5, "blades": 6, "reference_height": null"#;
    assert_eq!(serde_json::from_str::<DepthOfField>(&format!("{{ {fields} }}")).unwrap(), lens);
    assert_eq!(load(&format!(r#""effect": "depth-of-field", {fields}"#)), Ok(lens.into()));
    assert_eq!((lens.max_radius, lens.sharp, lens.near, lens.quality), (64.0, 0.0, 1.0, Quality::High));

    let quality = Quality::Fast;
    let new = (
        DepthOfField { max_radius: 9.0, sharp: 0.2, near: 0.5, quality, ..lens },
        MotionBlur { quality, ..right.1 },
        7u8,
    );
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&new).unwrap()), Ok(new));
}

#[test]
fn grain_that_was_stored_with_no_reference_height_still_counts_real_pixels() {
    let right = Grain { strength: 0.5, size: 2.0, reference_height: None };
    assert_eq!(load(r#""effect": "grain", "strength": 0.5, "size": 2"#), Ok(right.into()));
    assert_eq!(serde_json::from_str::<Grain>(r#"{ "strength": 0.5, "size": 2 }"#).unwrap(), right);
    let version_1 = [0, 0, 0, 63, 0, 0, 0, 64];
    assert_eq!(postcard::from_bytes(&version_1), Ok(right));
    assert_eq!(postcard::to_allocvec(&right).unwrap(), version_1);
    assert_eq!(
        postcard::from_bytes(&postcard::to_allocvec(&Grain::default()).unwrap()),
        Ok(Grain::default())
    );
}

#[test]
fn settings_load_from_a_config_file() {
    let loaded: Bloom = serde_json::from_str(r#"{"kernel": "ring-one-pass", "strength": 2}"#).unwrap();
    assert_eq!(loaded, Bloom { kernel: Kernel::RingOnePass, strength: 2.0, ..Bloom::default() });
    for preset in [Bloom::ARCADE, Bloom::NATURAL, Bloom::EMISSIVE, Bloom::ANAMORPHIC] {
        assert_eq!(serde_json::from_str::<Bloom>(&serde_json::to_string(&preset).unwrap()).unwrap(), preset);
    }
    assert_eq!(serde_json::from_str::<ToneMap>(r#"{"curve": "aces"}"#).unwrap(), ToneMap::ACES);
    assert!(
        serde_json::from_str::<Bloom>(r#"{"strenght": 2}"#).unwrap_err().to_string().contains("strenght")
    );
}

/// Every name that a config file may hold. Users have stored these, so none may change.
#[test]
fn the_stored_format_still_opens() {
    let stored = r#"[
        {"kernel": "gaussian", "threshold": 1, "knee": 2, "limit": 3, "strength": 4, "tint": [5, 6, 7], "radius": 8,
         "stretch": 9, "reference_height": 10, "falloff": [1, 2, 3], "metric": {"luminance": [1, 0, 0]},
         "composite": "conserve", "dirt_amount": 11, "alpha": "cover-glow", "quality": "fast"},
        [{"kernel": "ring", "metric": "brightest", "composite": "add", "alpha": "keep", "quality": "high"}, {"kernel": "glare"}],
        [{"curve": "agx", "exposure": 2}, {"curve": "neutral"}, {"curve": "reinhard"}, {"curve": "none"}],
        {"strength": 1, "radius": 2, "softness": 3, "color": [4, 5, 6]},
        {"curvature": 1, "scanlines": 2, "mask": 3, "corners": 4},
        {"size": 2},
        ["linear", "nearest"]
    ]"#;
    type Stored = (Bloom, [Bloom; 2], [ToneMap; 4], Vignette, Crt, Pixelate, [Scaling; 2]);
    let (bloom, _, curves, vignette, crt, pixelate, _): Stored = serde_json::from_str(stored).unwrap();
    assert_eq!(
        (bloom.limit, bloom.alpha, bloom.metric),
        (Some(3.0), Alpha::CoverGlow, Metric::Luminance([1.0, 0.0, 0.0]))
    );
    assert_eq!(
        (curves[0].exposure, vignette.color, crt.corners, pixelate.size),
        (2.0, [4.0, 5.0, 6.0], 4.0, 2.0)
    );
}
