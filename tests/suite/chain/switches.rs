//! What an effect that is off would do never enters a frame.

use common::{Gpu, Picture, srgb_decode};
use wgpu_bloom::wgpu::TextureFormat::{self, Rgba8Unorm, Rgba8UnormSrgb};
use wgpu_bloom::*;

use crate::support::*;

const SCENE: [u32; 2] = [40, 24];

/// The effect at a strength of 0, if it has one.
fn at_zero(effect: &AnyEffect) -> Option<AnyEffect> {
    let names: &[_] = match effect.kind() {
        "depth-of-field" => &["blur"],
        "motion-blur" => &["shutter"],
        "trails" => &["half_life"],
        "local-exposure" => &["shadows", "highlights"],
        "lut" | "fade" => &["amount"],
        "grade" => return Some(Grade::default().into()),
        _ => &["strength"],
    };
    let mut effect = effect.clone();
    names.iter().try_for_each(|name| effect.set(name, 0.0)).ok().map(|()| effect)
}

fn drawn(gpu: &Gpu, post: &mut PostChain, output: TextureFormat, size: [u32; 2]) -> (Picture, Vec<PassCost>) {
    give_depth_and_motion(gpu, post);
    post.advance(0.1);
    (through(gpu, post, &photograph(SCENE), [HALF, output], size), post.cost().passes)
}

#[test]
fn each_effect_that_is_off_or_at_zero_leaves_the_bytes_and_the_passes_of_the_chain_without_it() {
    let gpu = gpu();
    for (output, size) in [(Rgba8Unorm, SCENE), (Rgba8UnormSrgb, SCENE), (Rgba8UnormSrgb, [60, 36])] {
        let empty = chain_of(&gpu, [HALF, output], &[]);
        let mut without = empty.clone();
        without.set_look(&Look::natural());
        let right = drawn(&gpu, &mut without, output, size);
        for (effect, place) in
            every_effect().iter().flat_map(|effect| (0..3).map(move |place| (effect, place)))
        {
            let with = |effect: &AnyEffect| {
                let mut look = Look::natural();
                look.effects.insert(place, effect.clone());
                look.effects[place].label = Some("tried".into());
                look
            };
            let mut off = effect.clone();
            off.enabled = false;
            // Grain at 0 still marks where the picture is scaled.
            let zero = at_zero(effect).filter(|_| effect.kind() != "grain" || size == SCENE);
            for neutral in [Some(off), zero].iter().flatten() {
                for first in [neutral, effect] {
                    let mut post = empty.clone();
                    post.set_look(&with(first));
                    post.compile().unwrap();
                    post.set_look(&with(neutral));
                    let (picture, passes) = drawn(&gpu, &mut post, output, size);
                    assert_eq!(passes, right.1, "{neutral:?} at {place}, into {output:?}");
                    assert!(picture == right.0, "{neutral:?} at {place}, into {output:?}");
                }
            }
        }
    }
}

#[test]
fn a_curve_that_is_off_leaves_a_flat_code_flat() {
    let gpu = gpu();
    let (scene, formats) = (Picture::flat([32, 32], grey(srgb_decode(70.0 / 255.0))), [HALF, Rgba8UnormSrgb]);
    for effect in [AnyEffect::from(ToneMap::AGX), Grain::default().into()] {
        let mut post = chain_with(&gpu, formats, Look::default().with(effect));
        post.compile().unwrap();
        post.set_enabled(post.ids().collect::<Vec<_>>()[0], false);
        let shown = through(&gpu, &mut post, &scene, formats, [32, 32]);
        assert_eq!(code_difference(&shown, &Picture::flat([32, 32], grey(70.0 / 255.0))), 0.0);
    }
}

#[test]
fn no_fade_that_was_readied_compiles_because_of_a_switch() {
    let gpu = gpu();
    let mut zones = [Look::cinema(), Look::natural().with(Vignette::default())]
        .map(|look| look.with(AntiAlias::default()).with(Sharpen::default()));
    let mut post = chain_of(&gpu, [HALF, Rgba8UnormSrgb], &[]);
    let walk = |post: &mut PostChain, zones: &[Look; 2], each_stage: &dyn Fn(&mut PostChain)| {
        for (from, to) in [(0, 1), (1, 0)] {
            post.set_look(&zones[from]);
            each_stage(post);
            post.fade_to(&zones[to], 1.0);
            each_stage(post);
        }
    };
    walk(&mut post, &zones, &|post| post.compile().unwrap());
    let pipelines = alive(&gpu)[0];
    for kind in ["anti-alias", "sharpen", "tone-map", "bloom"] {
        let effects = zones.iter_mut().flat_map(|look| &mut look.effects);
        effects.filter(|effect| effect.kind() == kind).for_each(|effect| effect.enabled = false);
        walk(&mut post, &zones, &|post| _ = drawn(&gpu, post, Rgba8UnormSrgb, SCENE));
        assert_eq!(alive(&gpu)[0], pipelines, "without {kind}");
    }
}

#[test]
fn effects_that_are_off_take_no_room_in_a_draw_that_was_compiled_without_them() {
    let gpu = gpu();
    let (mut look, mut off) = (Look::cinema(), AnyEffect::from(Bloom::ARCADE));
    off.enabled = false;
    look.effects.splice(2..2, vec![off; 4]);
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    for look in [&look, &Look::natural(), &look] {
        post.set_look(look);
        let (_, passes) = drawn(&gpu, &mut post, HALF, SCENE);
        assert_eq!(passes.iter().filter(|pass| pass.label == "composite").count(), 1);
    }
}

#[test]
fn switching_on_a_glow_that_covers_compiles_nothing() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    let bloom = post.add(Bloom { alpha: Alpha::CoverGlow, ..Bloom::ARCADE });
    post.set_enabled(bloom, false);
    post.compile().unwrap();
    let pipelines = alive(&gpu)[0];
    post.set_enabled(bloom, true);
    drawn(&gpu, &mut post, HALF, SCENE);
    assert_eq!(alive(&gpu)[0], pipelines);
}

#[test]
fn a_flare_reads_the_lights_without_their_bloom_under_any_scaling() {
    let gpu = gpu();
    let flare_under = |scaling| {
        let flat = Picture::flat(SCENE, grey(4.0));
        let [with, without] = [1.0, 0.0].map(|strength| {
            let look = Look::default().with(Bloom::ARCADE).with(Grain { strength: 0.0, ..Grain::default() });
            let mut post = chain_with(
                &gpu,
                [HALF; 2],
                look.with(LensFlare { strength, threshold: 0.0, ..LensFlare::default() }),
            );
            post.set_scaling(scaling);
            through(&gpu, &mut post, &flat, [HALF; 2], [60, 36])[[30, 18]].x
        });
        with - without
    };
    let right = flare_under(Scaling::Linear);
    assert!(right > 0.1, "{right}");
    near!(flare_under(Scaling::Lanczos) / right, 1, 0.05, "under Lanczos");
}
