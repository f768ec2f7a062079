//! What an options menu calls: placing and pinning, amounts, compiling for many looks, and scaling first.

use common::edges::Edges;
use common::{Gpu, Picture};
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::logger::listen_to;
use crate::support::*;

const FORMATS: [wgpu::TextureFormat; 2] = [HALF, Rgba8Unorm];
const SIZE: [u32; 2] = [64, 36];

fn undithered(gpu: &Gpu, look: Look) -> PostChain {
    let mut post = chain_with(gpu, FORMATS, look);
    post.set_dither(false);
    post
}

fn shown_at(gpu: &Gpu, post: &mut PostChain, size: [u32; 2]) -> Picture {
    let scene = Edges::triangles(SIZE, 1).jagged.map(|pixel| (3.0 * pixel).with_w(1.0));
    through(gpu, post, &scene, FORMATS, size)
}

fn shown(gpu: &Gpu, post: &mut PostChain) -> Picture {
    shown_at(gpu, post, SIZE)
}

fn kinds(post: &PostChain) -> String {
    post.ids().map(EffectId::kind).collect::<Vec<_>>().join(" ")
}

fn kinds_of(look: &Look) -> String {
    look.effects.iter().map(AnyEffect::kind).collect::<Vec<_>>().join(" ")
}

#[test]
fn effects_that_are_placed_in_any_order_end_in_a_cameras() {
    let mut post = undithered(&gpu(), Look::default());
    let in_order = Look { effects: AnyEffect::built_in() };
    for seed in 0..20 {
        let mut effects = in_order.effects.clone();
        fastrand::Rng::with_seed(seed).shuffle(&mut effects);
        assert_eq!(kinds_of(&effects.into_iter().fold(Look::default(), Look::placing)), kinds_of(&in_order));
    }

    let look = Look::vivid().placing(scale([1.0; 3])).placing(Grain::default()).placing(Bloom::BLUR);
    assert_eq!(kinds_of(&look), "bloom bloom tone-map grain custom");
    assert_eq!(look.effects[1].get(), Some(&Bloom::BLUR));

    post.set_look(&Look::vivid());
    post.place(scale([1.0; 3]));
    post.place(Grain::default());
    post.place(Bloom::BLUR);
    assert_eq!(post.look(), look);
}

#[test]
fn a_placed_and_pinned_effect_is_as_if_it_were_in_each_look() {
    let gpu = gpu();
    let mut post = undithered(&gpu, Look::default());
    post.set_scaling(Scaling::Lanczos);
    let mut right = post.clone();
    let smooth = post.place(AntiAlias::default());
    post.pin(smooth);
    for (look, place) in [(Look::natural(), 2), (Look::cinema(), 8), (Look::retro(), 1)] {
        post.set_look(&look);
        let mut with_it = look.clone();
        with_it.effects.insert(place, AntiAlias::default().into());
        right.set_look(&with_it);
        assert_eq!((kinds(&post), post.look()), (kinds_of(&with_it), look));
        assert!(shown_at(&gpu, &mut post, [96, 54]) == shown_at(&gpu, &mut right, [96, 54]), "{with_it:?}");
    }
}

#[test]
fn a_pinned_effect_stays_before_the_one_that_it_was_put_before_until_it_is_unpinned() {
    let mut post = undithered(&gpu(), Look::natural());
    let own = post.insert(1, scale([0.5; 3]));
    post.pin(own);
    for look in [Look::cinema(), Look::default(), Look::retro(), Look::vivid()] {
        post.fade_to(&look, 1.0);
        for _ in 0..2 {
            post.advance(0.5);
            let kinds = kinds(&post);
            assert_eq!(kinds.contains("custom tone-map"), kinds.contains("tone-map"), "{kinds}");
        }
    }
    assert_eq!(kinds(&post), "bloom custom tone-map");
    post.set_look(&Look::retro());
    assert_eq!(kinds(&post), "bloom custom crt");

    post.unpin(own);
    assert_eq!(kinds_of(&post.look()), "bloom custom crt");
    post.set_look(&Look::retro());
    assert_eq!((kinds(&post), post.position(own)), ("bloom crt".into(), None));
}

#[test]
fn a_pinned_effect_keeps_its_place_in_a_look_that_no_camera_has() {
    let mut post = undithered(&gpu(), Look::default());
    let gamma = post.add(Grade::default());
    let smooth = post.place(AntiAlias::default());
    post.pin(smooth);
    post.pin(gamma);
    post.set_look(&Look::retro().with(Bloom::BLUR));
    assert_eq!(kinds(&post), "bloom anti-alias crt bloom grade");

    post.clear();
    let with_own_curve = Look::arcade().with(scale([0.5; 3]));
    post.set_look(&with_own_curve);
    let hurt = post.insert(1, Vignette::default());
    post.pin(hurt);
    for look in [Look::default(), with_own_curve] {
        post.set_look(&look);
    }
    assert_eq!(kinds(&post), "bloom vignette custom");
}

#[test]
fn a_slider_that_is_nearly_off_costs_no_more_draws() {
    let gpu = gpu();
    let mut post = undithered(&gpu, Look::retro());
    let [low, high] = [0.1, 0.9].map(|amount| {
        post.set_amount::<Crt>(amount);
        shown_at(&gpu, &mut post, [96, 54]);
        post.cost().passes.len()
    });
    assert_eq!(low, high);
}

#[test]
fn fades_between_many_texts_of_one_custom_effect_do_not_compile() {
    let gpu = gpu();
    let wgsl = |zone| format!("fn effect(uv: vec2f) -> vec4f {{ return input(uv) * 0.{zone}5; }}");
    let zones: Vec<_> =
        (0..6).map(|zone| Look::default().with(Custom::new("tint", &wgsl(zone)).unwrap())).collect();
    let mut post = undithered(&gpu, Look::default());
    post.compile_looks(&zones).unwrap();
    let heard = listen_to(|| {
        for (from, to) in zones.iter().flat_map(|from| zones.iter().map(move |to| (from, to))) {
            post.set_look(&from.blend(to, 0.5));
            shown(&gpu, &mut post);
        }
    });
    assert_eq!(heard.modules.len(), 0);
}

#[test]
fn an_amount_holds_in_every_look_and_fade_and_changes_no_look() {
    let gpu = gpu();
    let looks = [Look::cinema(), Look::vivid().with(Grain::default()), Look::arcade()];
    let as_the_player_has_it = |mut look: Look| {
        look.get_mut::<Bloom>().unwrap().strength *= 0.5;
        look.effects.retain(|effect| effect.kind() != "grain");
        look
    };
    let mut post = undithered(&gpu, Look::default());
    let mut right = post.clone();
    post.compile_looks(&looks).unwrap();
    right.compile_looks(&looks.clone().map(as_the_player_has_it)).unwrap();
    post.set_amount::<Grain>(0.0);
    post.set_amount::<Bloom>(0.5);
    let heard = listen_to(|| {
        for look in &looks {
            post.fade_to(look, 1.0);
            right.fade_to(&as_the_player_has_it(look.clone()), 1.0);
            for _ in 0..2 {
                let [picture, right_picture] = [&mut post, &mut right].map(|post| {
                    post.advance(0.5);
                    shown(&gpu, post)
                });
                near!(code_difference(&picture, &right_picture), 0, 1.0, "{}", kinds(&post));
            }
            assert_eq!(&post.look(), look);
        }
    });
    assert_eq!(heard.modules.len(), 0);
}

#[test]
fn half_the_amount_is_half_the_glow_and_any_number_is_safe() {
    let gpu = gpu();
    let scene = dot([32, 32], [16, 16], 20.0);
    let (mut post, bloom) = with(&gpu, Bloom::default());
    post.pin(bloom);
    let mut glow = |amount| {
        post.set_amount::<Bloom>(amount);
        through(&gpu, &mut post, &scene, [HALF; 2], scene.size())[[18, 16]].y
    };
    let whole = glow(1.0);
    assert!(whole > 0.1, "{whole}");
    for (amount, share) in [(0.5, 0.5), (0.0, 0.0), (-1.0, 0.0), (f32::INFINITY, 1.0), (f32::NAN, 1.0)] {
        near!(glow(amount) / whole, share, 0.002, "at {amount}");
    }
}

/// Each has a random set of effects, in a camera's order, with choices of its own.
fn zones(count: usize, seed: u64) -> Vec<Look> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut zone = || {
        let mut look = Look { effects: every_effect() };
        look.effects.retain(|_| rng.u32(0..3) == 0);
        if let Some(bloom) = look.get_mut::<Bloom>() {
            bloom.kernel = rng.choice([Kernel::Ring, Kernel::Gaussian, Kernel::Glare]).unwrap();
        }
        if let Some(tone_map) = look.get_mut::<ToneMap>() {
            tone_map.curve = rng.choice([Curve::AgX, Curve::Neutral, Curve::AcesFilm]).unwrap();
        }
        look
    };
    (0..count).map(|_| zone()).collect()
}

#[test]
fn no_fade_between_compiled_looks_compiles_and_each_shows_what_it_would_have() {
    let gpu = gpu();
    let zones = zones(4, 1);
    let [mut post, mut unready] = [0; 2].map(|_| {
        let mut post = undithered(&gpu, Look::natural());
        let flash = post.place(Fade { color: [1.0, 0.0, 0.0], amount: 0.1 });
        post.pin(flash);
        post.fade_to(&Look::vivid(), 1.0);
        post.advance(0.25);
        post
    });
    let before = (shown(&gpu, &mut post), post.look(), post.ids().collect::<Vec<_>>());
    post.compile_looks(&zones).unwrap();
    assert!(before == (shown(&gpu, &mut post), post.look(), post.ids().collect()));

    for (from, to) in (0..4).flat_map(|from| (0..4).map(move |to| (from, to))) {
        let halfway = |post: &mut PostChain| {
            post.set_look(&zones[from]);
            post.reset();
            post.fade_to(&zones[to], 1.0);
            post.advance(0.5);
            shown(&gpu, post)
        };
        let pipelines = alive(&gpu)[0];
        let picture = halfway(&mut post);
        assert_eq!(alive(&gpu)[0], pipelines, "from {from} to {to}");
        if from + 1 == to {
            near!(code_difference(&picture, &halfway(&mut unready)), 0, 2.0, "from {from} to {to}");
        }
    }
}

#[test]
fn fades_that_interrupt_each_other_do_not_compile_either() {
    let gpu = gpu();
    let zones = zones(5, 2);
    let mut post = undithered(&gpu, zones[0].clone());
    post.compile_looks(&zones).unwrap();
    let (mut rng, pipelines) = (fastrand::Rng::with_seed(3), alive(&gpu)[0]);
    for _ in 0..40 {
        post.fade_to(rng.choice(&zones).unwrap(), 1.0);
        post.advance(0.1 + rng.f32());
        shown(&gpu, &mut post);
        assert_eq!(alive(&gpu)[0], pipelines, "{}", kinds(&post));
    }
}

/// Time and memory go with the WGSL that is built, and that does not depend on the machine.
#[test]
fn twenty_looks_take_at_most_six_times_the_compiling_of_five() {
    let gpu = gpu();
    let [five, twenty] = [5, 20].map(|count| {
        let mut post = undithered(&gpu, Look::default());
        let heard = listen_to(|| post.compile_looks(&zones(count, 4)).unwrap());
        heard.modules.iter().map(String::len).sum::<usize>()
    });
    assert!(twenty <= 6 * five, "{twenty} bytes of WGSL against {five}");
}

#[test]
fn scaling_first_costs_one_draw_more_than_a_scene_of_the_outputs_size() {
    let gpu = gpu();
    let large = photograph([256, 144]);
    for look in [Look::natural(), Look::cinema()] {
        let mut post = undithered(&gpu, look);
        post.compile().unwrap();
        post.set_scale_first(true);
        let pipelines = alive(&gpu)[0];
        let [(small_picture, small_cost), (picture, cost)] = [&large.shrunk(2), &large]
            .map(|scene| (through(&gpu, &mut post, scene, FORMATS, [128, 72]), post.cost()));
        assert_eq!(alive(&gpu)[0], pipelines);
        let work =
            |passes: &[PassCost]| passes.iter().map(|pass| (pass.size, pass.reads)).collect::<Vec<_>>();
        assert_eq!(work(&cost.passes[1..]), work(&small_cost.passes));
        near!(code_difference(&picture, &small_picture), 0, 1.0, "the picture");
    }
}
