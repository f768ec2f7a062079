//! A draw's specialised pipeline, and its general one.

use common::{Gpu, Picture};
use wgpu_bloom::wgpu::TextureFormat::{self, Rgba8Unorm, Rgba8UnormSrgb, Rgba32Float};
use wgpu_bloom::*;

use crate::support::*;

const SCENE: [u32; 2] = [48, 30];

/// The picture, and how many of its draws were specialised and how many general.
fn frame(
    gpu: &Gpu,
    post: &mut PostChain,
    formats: [TextureFormat; 2],
    size: [u32; 2],
) -> (Picture, [usize; 2]) {
    let scene = photograph(SCENE).map(|pixel| if formats[0] == HALF { pixel } else { pixel.min(grey(1.0)) });
    let mut picture = None;
    let heard = logger::listen_to(|| picture = Some(through(gpu, post, &scene, formats, size)));
    let draws = post.cost().passes.iter().filter(|pass| pass.label == "composite").count();
    (picture.unwrap(), [heard.specialised_draws, draws - heard.specialised_draws])
}

#[test]
fn both_pipelines_draw_one_picture() {
    let gpu = gpu();
    let mut rng = fastrand::Rng::with_seed(8);
    let (mut effects, mut general_draws) = (every_effect_at_each_quality(), 0);
    for case in 0..30 {
        // The first cases go through every effect.
        effects.rotate_left(2);
        let mut look = Look { effects: effects[..2].into() };
        look.effects.extend((0..rng.usize(..3)).map(|_| rng.choice(&effects).unwrap().clone()));
        for effect in &mut look.effects {
            let parameter = rng.choice(effect.parameters()).unwrap().clone();
            let (least, most) = parameter.range.into_inner();
            let value = rng
                .choice(parameter.words)
                .map_or((least + (most - least) * rng.f32()).into(), |word| Value::Word(word));
            effect.set(&parameter.name, value).unwrap();
            effect.weight = rng.choice([1.0, 1.0, 0.4]).unwrap();
        }
        let formats =
            [&[HALF, HALF, Rgba8Unorm, Rgba8UnormSrgb, Rgba32Float][..], &[Rgba8Unorm, Rgba8UnormSrgb]]
                .map(|formats| *rng.choice(formats).unwrap());
        let transparency =
            rng.choice([Transparency::Opaque, Transparency::Opaque, Transparency::Straight]).unwrap();
        let mut post =
            PostChain::new(&gpu.device, formats[0], Target { transparency, ..formats[1].into() }).unwrap();
        post.set_scaling(rng.choice([Scaling::Linear, Scaling::Sharp, Scaling::Lanczos]).unwrap());
        let size = rng.choice([SCENE, SCENE, [71, 45]]).unwrap();

        // While every effect is off, only a draw with none is specialised.
        post.set_look(&look);
        give_depth_and_motion(&gpu, &mut post);
        post.advance(0.1);
        post.ids().collect::<Vec<_>>().into_iter().for_each(|id| post.set_enabled(id, false));
        post.compile().unwrap();
        post.set_look(&look);
        let mut other = post.clone();
        let (by_general, [_, general]) = frame(&gpu, &mut post, formats, size);
        general_draws += usize::from(general > 0);
        post.compile().unwrap();
        let (by_specialised, [_, general]) = frame(&gpu, &mut other, formats, size);
        assert_eq!(general, 0, "case {case}: {look:?}");
        near!(code_difference(&by_specialised, &by_general), 0, 1.0, "case {case}: {look:?}");
    }
    assert!(general_draws >= 28, "only {general_draws} cases tried the general pipeline");
}

#[test]
fn a_frame_is_specialised_while_its_choices_are_those_that_were_compiled() {
    let (gpu, formats) = (gpu(), [HALF, Rgba8UnormSrgb]);
    let mut post = chain_with(&gpu, formats, Look::cinema().with(AntiAlias::default()));
    let curve = post.find::<ToneMap>().unwrap();
    assert_eq!(frame(&gpu, &mut post, formats, SCENE).1, [2, 0]);
    let pipelines = alive(&gpu)[0];

    post.advance(0.1);
    post.get_mut(curve).unwrap().exposure = 2.0;
    assert_eq!(frame(&gpu, &mut post, formats, SCENE).1, [2, 0]);
    post.get_mut(curve).unwrap().curve = Curve::Aces;
    assert_eq!((frame(&gpu, &mut post, formats, SCENE).1, alive(&gpu)[0]), ([1, 1], pipelines));
    post.compile().unwrap();
    assert_eq!((frame(&gpu, &mut post, formats, SCENE).1, alive(&gpu)[0]), ([2, 0], pipelines + 1));
}

#[test]
fn a_bloom_pass_is_specialised_for_every_preset_by_every_way_and_for_more_by_compile() {
    let gpu = gpu();
    let mut rig = Rig::pass(&gpu, HALF.into(), HALF.into());
    let scene = gpu.target([4, 1080], HALF);
    let specialised =
        |rig: &mut Rig, way| logger::listen_to(|| _ = rig.draw(way, &scene, [4, 1080])).specialised_draws;
    for preset in
        [Bloom::NATURAL, Bloom::ARCADE, Bloom::NEON, Bloom::EMISSIVE, Bloom::ANAMORPHIC, Bloom::BLUR]
    {
        rig.post.set(preset);
        for way in [Way::Render, Way::InPlace, Way::ToldHostPass] {
            assert_eq!(specialised(&mut rig, way), 1, "{preset:?} by {way:?}");
        }
    }
    rig.post.set_layers(None, Some(Layer::new(&gpu.target([2, 2], HALF), HALF)));
    assert_eq!(specialised(&mut rig, Way::Render), 0);
    either!(&mut rig.post, compile()).unwrap();
    assert_eq!(specialised(&mut rig, Way::Render), 1);
}
