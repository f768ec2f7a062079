//! Order, fusing and editing.

use common::measure::light;
use common::{Gpu, Picture};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::{self, *};
use wgpu_bloom::*;

use crate::cost::alive;
use crate::rig::*;

pub type Add = fn(&mut PostChain) -> EffectId;

pub const BUILT_IN: [Add; 5] = [
    |post| post.add(Bloom { radius: 5.0, ..Bloom::default() }).into(),
    |post| post.add(ToneMap::AGX).into(),
    |post| post.add(Vignette::default()).into(),
    |post| post.add(Crt { curvature: 0.0, ..Crt::default() }).into(),
    |post| post.add(Pixelate { size: 4.0 }).into(),
];

const NEUTRAL: [Add; 5] = [
    |post| post.add(Bloom { strength: 0.0, ..Bloom::default() }).into(),
    |post| post.add(ToneMap::NONE).into(),
    |post| post.add(Vignette { strength: 0.0, ..Vignette::default() }).into(),
    |post| post.add(Crt { curvature: 0.0, scanlines: 0.0, mask: 0.0, corners: 0.0 }).into(),
    |post| post.add(Pixelate { size: 1.0 }).into(),
];

pub fn chain_of(gpu: &Gpu, [scene, output]: [TextureFormat; 2], effects: &[Add]) -> PostChain {
    let mut post = PostChain::new(&gpu.device, scene, output).unwrap();
    for add in effects {
        add(&mut post);
    }
    post
}

/// Empties a chain and fills it again, which keeps the pipelines that it has built.
pub fn refill(post: &mut PostChain, effects: impl IntoIterator<Item = Add>) -> &mut PostChain {
    post.clear();
    for add in effects {
        add(post);
    }
    post
}

fn orders(effects: &[Add]) -> Vec<Vec<Add>> {
    let Some((first, rest)) = effects.split_first() else { return vec![vec![]] };
    let places = |order: Vec<Add>| {
        (0..=order.len()).map(move |place| [&order[..place], &[*first], &order[place..]].concat())
    };
    orders(rest).into_iter().flat_map(places).collect()
}

#[test]
fn bloom_comes_before_the_curve() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    let bloom = post.add(plain(Kernel::Ring, 2.5));
    post.add(ToneMap::REINHARD);
    let flat = |post: &mut PostChain| {
        through(&gpu, post, &Picture::flat([8, 8], Vec4::ONE), [HALF; 2], [8, 8])[[3, 3]].x
    };
    near!(flat(&mut post), 2.0 / 3.0, 0.002, "bloom first");
    post.move_to(bloom, 1);
    near!(flat(&mut post), 1, 0.002, "bloom last");
}

#[test]
fn neutral_effects_change_no_byte() {
    let gpu = gpu();
    let scene = Picture::from_fn([256, 31], |x, y| {
        Vec4::new(x as f32, ((x + y * 9) % 256) as f32, (255 - x) as f32, y as f32) / 255.0
    });
    let mut rng = fastrand::Rng::with_seed(1);
    for formats in
        [[Rgba8Unorm; 2], [Rgba8UnormSrgb; 2], [Rgba8UnormSrgb, Bgra8Unorm], [Bgra8Unorm, Bgra8UnormSrgb]]
    {
        let mut post = chain_of(&gpu, formats, &[]);
        for count in [0, 1, 2, 5, 5, 5] {
            let mut effects = NEUTRAL;
            rng.shuffle(&mut effects);
            for dither in [true, false] {
                refill(&mut post, effects.into_iter().take(count)).set_dither(dither);
                assert_eq!(
                    code_difference(&through(&gpu, &mut post, &scene, formats, scene.size()), &scene),
                    0.0,
                    "{formats:?} {count} {dither}"
                );
            }
        }
    }
}

#[test]
fn fusing_changes_nothing_in_any_order() {
    let gpu = gpu();
    let scene = photograph([50, 38]);
    let [mut fused, mut inner, mut last] =
        [Rgba8Unorm, HALF, Rgba8Unorm].map(|output| chain_of(&gpu, [HALF, output], &[]));
    for (index, order) in orders(&BUILT_IN).into_iter().enumerate() {
        let together =
            through(&gpu, refill(&mut fused, order.clone()), &scene, [HALF, Rgba8Unorm], scene.size());
        let step = |picture: Picture, add: &Add| {
            through(&gpu, refill(&mut inner, [*add]), &picture, [HALF; 2], scene.size())
        };
        let apart = through(
            &gpu,
            &mut last,
            &order.iter().fold(scene.clone(), step),
            [HALF, Rgba8Unorm],
            scene.size(),
        );
        near!(code_difference(&together, &apart), 0, 2.0, "order {index}");
    }
}

#[test]
fn a_warp_carries_the_effects_before_it() {
    let gpu = gpu();
    let scene = Picture::from_fn([200, 150], |x, y| grey(0.2 + (x + y) as f32 / 300.0));
    let effects: [Add; 3] =
        [BUILT_IN[0], BUILT_IN[2], |post| post.add(Crt { curvature: 0.2, ..Crt::default() }).into()];
    let draw = |effects: &[Add], scene: &Picture, to| {
        through(&gpu, &mut chain_of(&gpu, [HALF, to], effects), scene, [HALF, to], [200, 150])
    };
    let apart = draw(&effects[2..], &draw(&effects[..2], &scene, HALF), Rgba8Unorm);
    near!(code_difference(&draw(&effects, &scene, Rgba8Unorm), &apart), 0, 2.0, "a curved screen");
}

#[test]
fn bloom_and_the_effects_after_it_are_one_full_size_draw() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF, Rgba8Unorm], &BUILT_IN);
    let full_size = |post: &mut PostChain| {
        through(&gpu, post, &noise(ODD, 1.0, 1), [HALF, Rgba8Unorm], ODD);
        post.cost().passes.iter().filter(|pass| pass.size == ODD).count()
    };
    assert_eq!(full_size(&mut post), 1);
    let bloom = post.ids().next().unwrap();
    post.move_to(bloom, 2);
    assert_eq!(full_size(&mut post), 2);
}

#[test]
fn bloom_keeps_its_radius_after_the_picture_is_scaled() {
    let gpu = gpu();
    let scene = light([64, 64], [30, 30], [4, 4], Vec3::splat(50.0));
    let [before, after] = [[BUILT_IN[0], NEUTRAL[3]], [NEUTRAL[3], BUILT_IN[0]]].map(|effects| {
        common::measure::spread(&through(
            &gpu,
            &mut chain_of(&gpu, [HALF; 2], &effects),
            &scene,
            [HALF; 2],
            [256, 256],
        ))
        .x
    });
    near!(after / before, 1, 0.03, "{after} and {before}");
}

#[test]
fn only_a_new_order_compiles() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[BUILT_IN[4], BUILT_IN[0], BUILT_IN[1], BUILT_IN[3]]);
    post.compile();
    let pipelines = alive(&gpu)[0];
    let ids: Vec<_> = post.ids().collect();
    // A clone that was dropped would take any pipeline of its own with it, uncounted.
    let mut clones = Vec::new();
    for switches in 0..16 {
        for (bit, id) in ids.iter().enumerate() {
            post.set_enabled(*id, switches >> bit & 1 == 1);
        }
        post.set(ids[2], "curve", ["aces", "none"][switches % 2]).unwrap();
        post.set_dither(switches % 3 == 0);
        let mut clone = post.clone();
        through(&gpu, &mut clone, &noise([16, 16], 2.0, 1), [HALF; 2], [16 + switches as u32, 16]);
        clones.push(clone);
    }
    assert_eq!(alive(&gpu)[0], pipelines);
}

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

#[test]
fn a_long_chain_survives_bad_pixels_and_parameters_by_every_way() {
    let gpu = gpu();
    let mut scene = photograph([33, 21]);
    scene.paste(
        [3, 3],
        &Picture::from_fn([3, 1], |x, _| Vec4::splat([f32::NAN, f32::INFINITY, -9.0][x as usize])),
    );
    let [_, mut rig] = Rig::both(&gpu, HALF, HALF);
    let Post::Chain(post, _) = &mut rig.post else { unreachable!() };
    let ids = [4, 1, 0, 2, 3].map(|kind| BUILT_IN[kind](post));
    let names = [
        &["size"][..],
        &["exposure"],
        &["radius"],
        &["strength", "radius", "softness", "color"],
        &["curvature", "scanlines", "mask", "corners"],
    ];
    let right = rig.run(Bloom::default(), &scene);
    for way in WAYS {
        near!(largest_difference(&rig.run_by(way, Bloom::default(), &scene), &right), 0, 0.002, "{way:?}");
    }
    for (id, name) in
        ids.into_iter().zip(names).flat_map(|(id, names)| names.iter().map(move |name| (id, name)))
    {
        for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0] {
            let mut rig = rig.clone();
            let Post::Chain(post, _) = &mut rig.post else { unreachable!() };
            post.set(id, name, value).unwrap();
            assert!(
                rig.run(Bloom::default(), &scene).pixels.iter().all(|pixel| pixel.is_finite()),
                "{name} = {value}"
            );
        }
    }
}
