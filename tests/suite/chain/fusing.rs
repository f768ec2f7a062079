//! Random chains. Neither sharing a draw nor an effect that is switched off may change the picture.

use common::Picture;
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::*;

fn custom(post: &mut PostChain, wgsl: &str) -> EffectId {
    post.add(Custom::new("custom", wgsl).unwrap()).into()
}

const EDGES: Add =
    |post| custom(post, "fn effect(uv: vec2f) -> vec4f { return vec4f(fwidth(input(uv)).rgb, 1.0); }");
const SHAKE: Add =
    |post| custom(post, "fn effect(uv: vec2f) -> vec4f { return input(uv + 5.0 / source_size()); }");
/// It makes its NaN from bits. Under fast math, as on Metal, arithmetic is taken never to give one.
const NAN: Add = |post| {
    custom(
        post,
        "fn effect(uv: vec2f) -> vec4f { let c = input(uv); return select(c, vec4f(bitcast<f32>(0x7fc00000u + u32(time()))), uv.x < 0.3); }",
    )
};
const SMEAR: Add = |post| {
    custom(
        post,
        "fn effect(uv: vec2f) -> vec4f { return (input(uv) + input(uv - 1.0 / source_size())) / 2.0; }",
    )
};
const COUNTER: Add = |post| {
    custom(
        post,
        "var<private> n: f32; fn effect(uv: vec2f) -> vec4f { n += 0.5; return input(1.0 - uv) * n; }",
    )
};
const RED_VIGNETTE: Add = |post| post.add(Vignette { color: [1.0, 0.0, 0.0], ..Vignette::default() }).into();

/// The camera and colour effects that can be drawn apart. A glow cannot, since it looks past the one before it.
const CAMERA: [Add; 7] = [
    |post| post.add(Exposure { auto: 0.5, ..Exposure::default() }).into(),
    |post| post.add(Aberration { strength: 0.02 }).into(),
    |post| post.add(Grade::TEAL_AND_ORANGE).into(),
    |post| post.add(ToneMap::BLENDER_AGX).into(),
    |post| post.add(swapping_lut()).into(),
    |post| post.add(Grain::default()).into(),
    |post| post.add(Fade { amount: 0.3, ..Fade::default() }).into(),
];
const LENS: [Add; 4] = [
    |post| post.add(LocalExposure::default()).into(),
    |post| post.add(Starburst { threshold: 0.5, ..Starburst::default() }).into(),
    |post| post.add(LensFlare { threshold: 0.5, ..LensFlare::default() }).into(),
    |post| post.add(Distortion::default()).into(),
];

fn random_chain(rng: &mut fastrand::Rng, more: &[Add]) -> Vec<Add> {
    let all = [&BUILT_IN[..], &CAMERA, more, &[EDGES, SHAKE, NAN, SMEAR, COUNTER, RED_VIGNETTE]].concat();
    (0..rng.usize(2..=4)).map(|_| *rng.choice(&all).unwrap()).collect()
}

#[test]
fn fused_and_one_pass_each_agree() {
    let gpu = gpu();
    let scene = noise([50, 38], 1.0, 1);
    let [mut fused, mut inner, mut last] =
        [Rgba8Unorm, HALF, Rgba8Unorm].map(|to| chain_of(&gpu, [HALF, to], &[]));
    let mut rng = fastrand::Rng::with_seed(5);
    let known = [vec![EDGES, BUILT_IN[4]], vec![BUILT_IN[3], SHAKE], vec![NAN, RED_VIGNETTE]];
    for (index, effects) in known.into_iter().chain((0..30).map(|_| random_chain(&mut rng, &[]))).enumerate()
    {
        let together =
            through(&gpu, refill(&mut fused, effects.clone()), &scene, [HALF, Rgba8Unorm], scene.size());
        let step = |picture: Picture, add: &Add| {
            through(&gpu, refill(&mut inner, [*add]), &picture, [HALF; 2], scene.size())
        };
        let apart = effects.iter().fold(scene.clone(), step);
        let apart = through(&gpu, &mut last, &apart, [HALF, Rgba8Unorm], scene.size());
        near!(code_difference(&together, &apart), 0, 2.0, "chain {index}");
    }
}

#[test]
fn an_effect_that_is_off_is_as_good_as_gone() {
    let gpu = gpu();
    let scene = photograph([40, 30]);
    let empty = chain_of(&gpu, [HALF, Rgba8Unorm], &[]);
    let mut rng = fastrand::Rng::with_seed(6);
    for index in 0..24 {
        let size = rng.choice([[40, 30], [130, 90], [27, 20]]).unwrap();
        let mut post = empty.clone();
        post.set_scaling(rng.choice([Scaling::Linear, Scaling::Nearest]).unwrap());
        refill(&mut post, random_chain(&mut rng, &LENS)).compile().unwrap();
        let off = rng.choice(post.ids().collect::<Vec<_>>()).unwrap();
        let mut without = post.clone();
        without.remove(off);
        post.set_enabled(off, false);

        let pipelines = alive(&gpu)[0];
        let picture = through(&gpu, &mut post, &scene, [HALF, Rgba8Unorm], size);
        assert_eq!(alive(&gpu)[0], pipelines, "chain {index} compiled");
        let right = through(&gpu, &mut without, &scene, [HALF, Rgba8Unorm], size);
        near!(code_difference(&picture, &right), 0, 1.0, "chain {index}");
        let work = |cost: Cost| {
            (cost.passes.iter().map(|pass| (pass.size, pass.reads)).collect::<Vec<_>>(), cost.texture_bytes)
        };
        assert_eq!(work(post.cost()), work(without.cost()), "chain {index}");
    }
}

#[test]
fn a_second_draw_changes_neither_a_selective_sources_exposure_nor_a_starbursts_light() {
    let gpu = gpu();
    let (mut post, bloom) = with(&gpu, plain(Kernel::Ring, 2.0));
    post.set_selective_source(
        bloom,
        Some(Layer::new(&gpu.upload(&Picture::flat([4, 4], grey(1.0)), HALF), HALF)),
    );
    post.insert(0, Exposure { stops: 3.0, ..Exposure::default() });
    post.insert(1, Grade::default());
    let glow = through(&gpu, &mut post, &Picture::flat([4, 4], grey(0.0)), [HALF; 2], [4, 4]);
    near!(glow[[1, 1]].x, 8, 0.05, "the selective source");

    let scene = dot([64, 64], [30, 30], 100.0);
    let mut light = |blooms, strength| {
        let starburst = Starburst { strength, threshold: 0.0, knee: 0.0, ..Starburst::default() };
        post.clear();
        post.set_look(&Look { effects: vec![Bloom::ARCADE.into(); blooms] }.with(starburst));
        common::measure::total(&through(&gpu, &mut post, &scene, [HALF; 2], [64, 64]))
    };
    let [alone, after_two] = [0, 2].map(|blooms| light(blooms, 1.0) - light(blooms, 0.0));
    near!(after_two / alone, 1, 0.02, "the spikes");
}

#[test]
fn effects_that_are_off_neither_split_a_draw_nor_fail_it() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    for _ in 0..3 {
        let off = post.add(Bloom::ARCADE);
        post.set_enabled(off, false);
    }
    post.set_look(&Look { effects: [post.look().effects, Look::cinema().effects].concat() });
    // OpenGL cannot read one texture through two samplers.
    let refused = custom(
        &mut post,
        "var t: texture_2d<f32>; var a: sampler; var b: sampler;
        fn effect(uv: vec2f) -> vec4f { let not_portable = 0; return textureSampleLevel(t, a, uv, 0.0) + textureSampleLevel(t, b, uv, 0.0); }",
    );
    post.set_enabled(refused, false);
    through(&gpu, &mut post, &noise([40, 30], 1.0, 1), [HALF; 2], [40, 30]);
    assert_eq!(post.cost().passes.iter().filter(|pass| pass.label == "composite").count(), 1);
}
