//! Effects run in the order given.

use common::Picture;
use common::measure::light;
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::*;
use wgpu_bloom::*;

use crate::support::*;

const NEUTRAL: [Add; 5] = [
    |post| post.add(Bloom { strength: 0.0, ..Bloom::default() }).into(),
    |post| post.add(ToneMap::NONE).into(),
    |post| post.add(Vignette { strength: 0.0, ..Vignette::default() }).into(),
    |post| post.add(Crt { curvature: 0.0, scanlines: 0.0, mask: 0.0, corners: 0.0 }).into(),
    |post| post.add(Pixelate { size: 1.0 }).into(),
];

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
fn bloom_and_the_pointwise_effects_after_it_are_one_full_size_draw() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF, Rgba8Unorm], &BUILT_IN[..3]);
    let full_size = |post: &mut PostChain| {
        through(&gpu, post, &noise(ODD, 1.0, 1), [HALF, Rgba8Unorm], ODD);
        post.cost().passes.iter().filter(|pass| pass.size == ODD).count()
    };
    assert_eq!(full_size(&mut post), 1);
    let bloom = post.ids().next().unwrap();
    post.move_to(bloom, 2);
    assert_eq!(full_size(&mut post), 2);
    post.add(Crt::default());
    assert_eq!(full_size(&mut post), 3);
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
    post.compile().unwrap();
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
