//! Random chains. Neither sharing a draw nor an effect that is switched off may change the picture.

use common::Picture;
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::chain::{Add, BUILT_IN, chain_of, refill};
use crate::cost::alive;
use crate::rig::*;

fn custom(post: &mut PostChain, wgsl: &str) -> EffectId {
    post.add(Custom::new("custom", wgsl).unwrap()).into()
}

const EDGES: Add =
    |post| custom(post, "fn effect(uv: vec2f) -> vec4f { return vec4f(fwidth(input(uv)).rgb, 1.0); }");
const SHAKE: Add =
    |post| custom(post, "fn effect(uv: vec2f) -> vec4f { return input(uv + 5.0 / source_size()); }");
const NAN: Add = |post| {
    custom(
        post,
        "fn effect(uv: vec2f) -> vec4f { let c = input(uv); return select(c, c * time() / time(), uv.x < 0.3); }",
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

fn random_chain(rng: &mut fastrand::Rng, most: usize) -> Vec<Add> {
    let all = [&BUILT_IN[..], &[EDGES, SHAKE, NAN, SMEAR, COUNTER, RED_VIGNETTE]].concat();
    (0..rng.usize(2..=most)).map(|_| *rng.choice(&all).unwrap()).collect()
}

#[test]
fn fused_and_one_pass_each_agree() {
    let gpu = gpu();
    let scene = noise([50, 38], 1.0, 1);
    let [mut fused, mut inner, mut last] =
        [Rgba8Unorm, HALF, Rgba8Unorm].map(|to| chain_of(&gpu, [HALF, to], &[]));
    let mut rng = fastrand::Rng::with_seed(5);
    let known = [vec![EDGES, BUILT_IN[4]], vec![BUILT_IN[3], SHAKE], vec![NAN, RED_VIGNETTE]];
    for (index, effects) in known.into_iter().chain((0..30).map(|_| random_chain(&mut rng, 4))).enumerate() {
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
        refill(&mut post, random_chain(&mut rng, 4)).compile();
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
