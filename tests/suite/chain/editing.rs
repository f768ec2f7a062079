//! Editing a chain, and setting its parameters by name.

use wgpu_bloom::*;

use crate::support::*;

#[test]
fn parameters_are_set_by_field_or_by_name() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    let (bloom, vignette) = (post.add(Bloom::default()), post.add(Vignette::default()));
    post.get_mut(bloom).unwrap().knee = 2.0;
    post.set(bloom, "strength", 1.5).unwrap();
    post.set(bloom, "kernel", "glare").unwrap();
    post.set(bloom, "limit", "4").unwrap();
    post.set(bloom, "falloff", 2.0).unwrap();
    post.set(bloom, "metric", [0.0, 1.0, 0.0]).unwrap();
    let (kernel, metric) = (Kernel::Glare, Metric::Luminance([0.0, 1.0, 0.0]));
    let right = Bloom {
        knee: 2.0,
        strength: 1.5,
        kernel,
        limit: Some(4.0),
        falloff: [2.0; 3],
        metric,
        ..Bloom::default()
    };
    assert_eq!(post.get(bloom), Some(&right));

    let message = |result: Result<(), Error>| result.unwrap_err().to_string();
    assert_eq!(
        message(post.set(vignette, "size", 1.0)),
        "vignette has no parameter `size`; it has: strength, radius, softness, color"
    );
    assert_eq!(message(post.set(bloom, "quality", 1.0)), "`quality` takes one of: high, fast");
    // Every field can be named: only the value is wrong here.
    for name in serde_json::to_value(right).unwrap().as_object().unwrap().keys() {
        assert!(matches!(post.set(bloom, name, [0.0; 4]), Err(Error::WrongValue { .. })), "{name}");
    }

    post.remove(bloom);
    post.remove(bloom);
    let foreign = chain_of(&gpu, [HALF; 2], &[]).add(Vignette::default());
    assert!(post.get(bloom).is_none() && post.get(foreign).is_none() && post.position(vignette) == Some(0));
    assert_eq!(post.set(bloom, "strength", 1.0), Err(Error::NoSuchEffect));
}

#[test]
fn an_edited_chain_draws_what_a_fresh_one_does() {
    const KNOBS: [&str; 5] = ["strength", "exposure", "strength", "curvature", "size"];
    let gpu = gpu();
    let scene = photograph([40, 30]);
    let mut rng = fastrand::Rng::with_seed(9);
    let empty = chain_of(&gpu, [HALF; 2], &[]);
    let mut post = empty.clone();
    // Each effect's id, kind, switch and knob.
    let mut model: Vec<(EffectId, usize, bool, Option<f32>)> = Vec::new();
    for step in 0..120 {
        let (pick, place) = (rng.usize(..model.len().max(1)), rng.usize(..6));
        match rng.u32(..16) {
            action if model.is_empty() || (action < 5 && model.len() < 4) => {
                let kind = rng.usize(..5);
                model.push((BUILT_IN[kind](&mut post), kind, true, None));
            }
            0..6 => post.remove(model.remove(pick).0),
            6..9 => {
                let moved = model.remove(pick);
                post.move_to(moved.0, place);
                model.insert(place.min(model.len()), moved);
            }
            9..12 => {
                model[pick].2 ^= true;
                post.set_enabled(model[pick].0, model[pick].2);
            }
            12..15 => {
                let value = *model[pick].3.insert(3.0 * rng.f32());
                post.set(model[pick].0, KNOBS[model[pick].1], value).unwrap();
            }
            _ => {
                post.clear();
                model.clear();
            }
        }
        let mut fresh = empty.clone();
        for &(_, kind, enabled, knob) in &model {
            let id = BUILT_IN[kind](&mut fresh);
            fresh.set_enabled(id, enabled);
            knob.inspect(|value| fresh.set(id, KNOBS[kind], *value).unwrap());
        }
        let [edited, fresh] =
            [&mut post, &mut fresh].map(|post| through(&gpu, post, &scene, [HALF; 2], [40, 30]));
        assert!(edited == fresh, "step {step}: {model:?}");
    }
}

#[test]
fn any_effects_parameters_can_be_listed_and_read() {
    let mut post = chain_of(&gpu(), [HALF; 2], &BUILT_IN);
    let ids: Vec<_> = post.ids().collect();
    let kinds: Vec<_> = ids.iter().map(|id| id.kind()).collect();
    assert_eq!(kinds, ["bloom", "tone-map", "vignette", "crt", "pixelate"]);
    assert!(ids[0].handle::<Vignette>().is_none());
    assert_eq!(post.get(ids[4].handle::<Pixelate>().unwrap()), Some(&Pixelate { size: 4.0 }));

    for id in ids {
        for parameter in post.parameters(id).to_vec() {
            assert!(parameter.help.ends_with('.'), "{parameter:?}");
            let numbers =
                (parameter.count > 0).then(|| vec![*parameter.range.end(); parameter.count][..].into());
            for value in parameter.words.iter().map(|word| Value::Word(word)).chain(numbers) {
                post.set(id, &parameter.name, value.clone()).unwrap();
                assert_eq!(post.value(id, &parameter.name), Ok(value));
            }
        }
    }
    assert_eq!("ring-one-pass".parse(), Ok(Kernel::RingOnePass));
    assert_eq!("luminance".parse(), Ok(Metric::REC_709));
    assert!("smooth".parse::<Scaling>().unwrap_err().to_string().contains("linear, nearest, sharp"));
}
