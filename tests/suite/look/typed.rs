//! Look files as people type them.

use wgpu_bloom::*;

use crate::support::*;

fn one_effect(fields: &str) -> Result<Look, String> {
    let text = format!("{{ \"effects\": [\n  {{ \"effect\": \"crt\" }},\n  {{ {fields} }}\n] }}");
    text.parse().map_err(|error: Error| error.to_string())
}

#[test]
fn a_slip_gets_its_place_and_its_cause() {
    let whole =
        r#""stops": 0.0, "auto": 1.0, "range": [-2.0, 2.0], "speed": [1.0, 1.0], "center_weight": 0.0"#;
    for (fields, words) in [
        (
            r#""effect": "exposure", "percentiles": [10, 90]"#,
            "effects[1]: `percentiles` takes two rising shares",
        ),
        (r#""effect": "exposure", "percentiles": [2.5, 97.5]"#, "not percentages"),
        (r#""effect": "exposure", "range": 4"#, "effects[1]: `range` takes the least and the most"),
        (
            &format!(r#""effect": "exposure", {whole}, "percentiles": [0.1, 0.9]"#)
                .replace("[-2.0, 2.0]", "4.0"),
            "`range`",
        ),
        (r#""effect": "exposure", "range": [4, -4]"#, "`range`"),
        (r#""effect": "fade", "amount": 1, "amount": 0"#, "`amount` is given twice at line 3"),
        (
            r#""effect": "fade", "amount": 1, "params": { "amount": 0 }"#,
            "effects[1]: `amount` is given twice",
        ),
        ("\"effect\": \"fade\" // for cuts\n", "no comments: remove the one at line 3 column 22"),
        (r#"/* é */ "effect": "fade""#, "no comments"),
        ("\"effect\": \"fade\", \"label\": \"é\", # for cuts\n", "no comments"),
        (r#"“effect”: "fade""#, "line 3 has a curly quote, “"),
        (r#""effect": “fade”"#, "line 3 has a curly quote, “"),
        (r#""effect": "fade”, "amount": 1"#, "line 3 has a curly quote, ”"),
        (r#""effect": "fade”"#, "line 3 has a curly quote, ”"),
        ("\"effect\":\u{a0}\"fade\"", "no-break space at line 3 column 14"),
        (r#""effect": "grade", "tint": −0.5"#, "`−`, U+2212, at line 3"),
        (r##""effect": "fade", "color": "#33000""##, "effects[1]: `color` takes"),
    ] {
        let message = one_effect(fields).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    let alone = serde_json::from_str::<Fade>(r#"{ "amount": 1, "amount": 0 }"#);
    assert!(alone.unwrap_err().to_string().contains("twice"));

    let odd = Look::default().with(Exposure { percentiles: [10.0, 90.0], range: [4.0; 2], ..Exposure::AUTO });
    assert_eq!(odd.to_json().unwrap().parse(), Ok(odd), "what was saved must load");
}

/// JavaScript reads `2.0` and writes `2`.
#[test]
fn a_saved_look_loads_alike_without_its_decimal_points() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut look = Look { effects: AnyEffect::built_in() }.with(scale([2.0; 3]));
    for _ in 0..50 {
        for effect in &mut look.effects {
            let parameter = rng.choice(effect.parameters()).unwrap().clone();
            if parameter.count > 0 {
                effect.set(&parameter.name, rng.i32(-3..100)).unwrap();
            }
        }
        let saved = look.to_json().unwrap();
        let respelt = saved.replace(".0,", ",").replace(".0]", "]").replace(".0}", "}");
        assert_eq!(respelt.parse::<Look>().unwrap().to_json(), Ok(saved));
    }
}

#[test]
fn a_colour_may_be_given_as_an_image_editor_shows_it() {
    for color in ["#330000", "330000", "#300"] {
        let look = one_effect(&format!(r#""effect": "vignette", "color": "{color}""#)).unwrap();
        let [red, green, blue] = look.get::<Vignette>().unwrap().color;
        near!(red + green + blue, common::srgb_decode(0.2), 1e-6, "{color}");
    }
}

#[test]
fn a_file_may_start_from_a_ready_made_look() {
    assert_eq!(r#"{ "from": "retro" }"#.parse(), Ok(Look::retro()));
    let text = r#"{ "version": 1, "from": "cinema", "effects": [
        { "effect": "fade", "amount": 0.5 },
        { "effect": "bloom", "strength": 0.5 },
        { "effect": "bloom", "preset": "anamorphic" },
        { "effect": "grade", "label": "zone", "tint": 0.5 },
        { "effect": "grain", "enabled": false }
    ] }"#;
    let mut right = Look::cinema();
    right.get_mut::<Bloom>().unwrap().strength = 0.5;
    right.effects[8].enabled = false;
    right.effects.insert(8, Fade { amount: 0.5, ..Fade::default() }.into());
    right.effects.insert(7, Grade { tint: 0.5, ..Grade::default() }.into());
    right.effects[7].label = Some("zone".into());
    right.effects.insert(2, Bloom::ANAMORPHIC.into());
    assert_eq!(text.parse(), Ok(right));
    assert!(r#"{ "from": "film" }"#.parse::<Look>().unwrap_err().to_string().contains("natural, cinema"));
}

#[test]
fn a_custom_effects_wgsl_may_be_in_a_file() {
    let gpu = gpu();
    let named = |params: &str| {
        one_effect(&format!(r#""effect": "custom", "file": "scale.wgsl", "params": {params}"#))
    };
    let mut look = named(r#"{ "by": 0.5, "times": 3 }"#).unwrap();
    look.effects.remove(0);
    assert_eq!(look.to_json().unwrap().parse(), Ok(look.clone()));
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    post.set_look(&look);
    let [scene, output] = [0; 2].map(|_| gpu.target([2, 2], HALF));
    let error = gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap_err();
    assert!(error.to_string().contains("`scale.wgsl` is not loaded"), "{error}");

    look.load_wgsl(|_| Ok::<_, Error>(format!("\u{feff}{SCALE}"))).unwrap();
    post.set_look(&look);
    let white = common::Picture::flat([2, 2], grey(1.0));
    assert_eq!(through(&gpu, &mut post, &white, [HALF; 2], [2, 2])[[0, 0]], grey(1.5));
    let saved = look.to_json().unwrap();
    assert!(saved.contains(r#""file":"scale.wgsl""#) && !saved.contains("fn effect"), "{saved}");

    for (params, wgsl, words) in
        [(r#"{ "bye": 1 }"#, SCALE, "no parameter `bye`"), ("{}", "fn", "`scale.wgsl`")]
    {
        let error = named(params).unwrap().load_wgsl(|_| Ok::<_, Error>(wgsl.into())).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
