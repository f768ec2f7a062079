//! Where a chain is split into draws, and where it is scaled.

use common::{Gpu, Picture};
use wgpu_bloom::wgpu::TextureFormat::{Rgba8Unorm, Rgba32Float};
use wgpu_bloom::*;

use crate::support::*;

const SCENE: [u32; 2] = [64, 36];
const LARGER: [u32; 2] = [160, 90];
const SMALLER: [u32; 2] = [40, 22];

fn shown(gpu: &Gpu, post: &mut PostChain, look: &Look, size: [u32; 2]) -> Picture {
    post.set_look(look);
    through(gpu, post, &photograph(SCENE), [HALF, Rgba8Unorm], size)
}

fn natural_with(effect: &AnyEffect, place: usize) -> Look {
    let mut look = Look::natural();
    look.effects.insert(place, effect.clone());
    look
}

fn draw_sizes(post: &PostChain) -> Vec<[u32; 2]> {
    post.cost().passes.iter().filter(|pass| pass.label == "composite").map(|pass| pass.size).collect()
}

/// Compiling takes most of the time, and both halves put effects in the same orders. So they share one chain's pipelines.
#[test]
fn an_effect_that_is_idle_or_has_barely_faded_in_changes_nothing() {
    let gpu = gpu();
    let empty = chain_of(&gpu, [HALF, Rgba8Unorm], &[]);
    an_effect_with_nothing_to_do_is_as_good_as_gone(&gpu, &empty);
    no_effect_jumps_as_it_fades_in_on_a_scaled_scene(&gpu, empty);
}

fn an_effect_with_nothing_to_do_is_as_good_as_gone(gpu: &Gpu, empty: &PostChain) {
    let neutral = (Look::default().with(Aberration { strength: 0.0 }).with(Distortion { strength: 0.0 }))
        .with(Vignette { strength: 0.0, ..Vignette::default() })
        .with(Grade::default())
        .with(Fade::default())
        .with(Lut::default())
        .with(Bloom { strength: 0.0, ..Bloom::default() })
        .with(Starburst { strength: 0.0, ..Starburst::default() });
    for size in [SCENE, LARGER, SMALLER] {
        let mut without = empty.clone();
        let right = shown(gpu, &mut without, &Look::natural(), size);
        for (effect, place) in neutral.effects.iter().flat_map(|effect| (0..3).map(move |at| (effect, at))) {
            let (mut post, context) = (empty.clone(), format!("{} at {place}, to {size:?}", effect.kind()));
            assert!(shown(gpu, &mut post, &natural_with(effect, place), size) == right, "{context}");
            assert_eq!(post.cost(), without.cost(), "{context}");
        }
    }
}

fn no_effect_jumps_as_it_fades_in_on_a_scaled_scene(gpu: &Gpu, mut post: PostChain) {
    post.set_dither(false);
    for effect in every_effect() {
        for place in 0..3 {
            for (size, scaling) in
                [(LARGER, Scaling::Linear), (LARGER, Scaling::Nearest), (SMALLER, Scaling::Sharp)]
            {
                post.set_scaling(scaling);
                let [off, faint] = [0.0, 1e-7].map(|weight| {
                    let mut look = natural_with(&effect, place);
                    look.effects[place].weight = weight;
                    shown(gpu, &mut post, &look, size)
                });
                near!(code_difference(&off, &faint), 0, 2.0, "{} at {place}, {scaling:?}", effect.kind());
            }
        }
    }
}

#[test]
fn grain_does_not_jump_as_it_rises_from_zero_ahead_of_a_warp() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF, Rgba8Unorm], &[]);
    post.set_dither(false);
    for warp in [Distortion::default().into(), Pixelate::default().into(), AnyEffect::from(Crt::default())] {
        let [none, faint] = [0.0, 1e-7].map(|strength| {
            let look = Look::natural().with(Grain { strength, ..Grain::default() }).with(warp.clone());
            shown(&gpu, &mut post, &look, LARGER)
        });
        near!(code_difference(&none, &faint), 0, 2.0, "{}", warp.kind());
    }
}

#[test]
fn no_blend_of_ready_made_looks_jumps_at_its_ends_on_a_scaled_scene() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF, Rgba8Unorm], &[]);
    post.set_dither(false);
    let looks = [Look::arcade(), Look::natural(), Look::cinema(), Look::retro()];
    for (from, to) in (0..4).flat_map(|from| (from + 1..4).map(move |to| (from, to))) {
        for ends in [[0.0, 1e-6], [1.0, 1.0 - 1e-6]] {
            let [end, near_it] =
                ends.map(|t| shown(&gpu, &mut post, &looks[from].blend(&looks[to], t), LARGER));
            near!(code_difference(&end, &near_it), 0, 2.0, "from {from} to {to}, at {}", ends[0]);
        }
    }
}

#[test]
fn the_draws_of_real_effects_are_those_of_the_planners_examples() {
    let gpu = gpu();
    let mut post = chain_of(&gpu, [HALF, Rgba8Unorm], &[]);
    let effects = every_effect();
    for (kinds, size, right) in [
        ("exposure bloom lens-flare vignette tone-map grain", SCENE, &[SCENE][..]),
        ("tone-map distortion aberration", SCENE, &[SCENE; 3]),
        ("depth-of-field exposure tone-map sharpen grain", SCENE, &[SCENE; 3]),
        ("bloom bloom lens-flare", SCENE, &[SCENE; 2]),
        ("bloom crt grain vignette", LARGER, &[SCENE, LARGER]),
        ("grain bloom", LARGER, &[LARGER; 2]),
    ] {
        let of_kind = |kind| effects.iter().find(|effect| effect.kind() == kind).unwrap().clone();
        give_depth_and_motion(&gpu, &mut post);
        shown(&gpu, &mut post, &Look { effects: kinds.split(' ').map(of_kind).collect() }, size);
        assert_eq!(draw_sizes(&post), right, "{kinds}");
    }
}

#[test]
fn a_warp_keeps_the_colours_of_pixel_art() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, Distortion::default());
    post.set_scaling(Scaling::Sharp);
    let checks = Picture::from_fn(SCENE, |x, y| grey(((x + y) % 2) as f32));
    let zoom = 8;
    let enlarged = through(&gpu, &mut post, &checks, [HALF; 2], SCENE.map(|side| zoom * side));
    let blended = enlarged.pixels.iter().filter(|pixel| pixel.x > 0.01 && pixel.x < 0.99).count();
    // A read is one output pixel wide, so along each axis, one in `zoom` lies across an edge.
    let blended_share = blended as f32 / enlarged.pixels.len() as f32;
    assert!(blended_share < 2.0 / zoom as f32, "{blended_share}");
}

#[test]
fn the_picture_is_scaled_after_its_curve_and_before_its_grain() {
    let gpu = gpu();
    let (mut post, _) = with(&gpu, ToneMap::REINHARD);
    let black_and_bright = Picture::from_fn([2, 1], |x, _| grey(16.0 * x as f32));
    near!(
        through(&gpu, &mut post, &black_and_bright, [HALF; 2], [1, 1])[[0, 0]].x,
        8.0 / 17.0,
        0.001,
        "the mean"
    );

    post.set_look(&Look::cinema());
    through(&gpu, &mut post, &photograph(SCENE), [HALF; 2], LARGER);
    assert_eq!(draw_sizes(&post), [SCENE, LARGER]);
}

#[test]
fn light_past_a_half_float_survives_between_draws() {
    let gpu = gpu();
    let mut scene = photograph(LARGER);
    scene.paste([100, 20], &Picture::flat([4, 4], grey(3000.0)));
    let mut post = PostChain::new(&gpu.device, Rgba32Float, Rgba8Unorm).unwrap();
    for kernel in [Kernel::Glare, Kernel::RingOnePass] {
        let camera =
            (Look::default().with(Aberration::default()).with(Distortion::default()).with(Exposure::AUTO))
                .with(Bloom { kernel, ..Bloom::NATURAL })
                .with(Starburst::default())
                .with(LensFlare::MODERN)
                .with(ToneMap::BLENDER_AGX);
        post.set_look(&camera);
        let [dim, bright] = [1.0, 10_000.0].map(|times| {
            let scene = scene.map(|pixel| (pixel * times).with_w(1.0));
            through(&gpu, &mut post, &scene, [Rgba32Float, Rgba8Unorm], LARGER)
        });
        near!(code_difference(&dim, &bright), 0, 2.0, "{kernel:?}");
    }
}

#[test]
fn every_way_at_one_to_one_has_the_same_passes() {
    let gpu = gpu();
    let scene = gpu.target([320, 180], HALF);
    let mut rigs = Rig::both(&gpu, HALF, HALF);
    for bloom in every_bloom() {
        let mut passes = |rig: usize, way| {
            rigs[rig].post.set(bloom);
            rigs[rig].draw(way, &scene, [320, 180]);
            either!(&rigs[rig].post, cost()).passes
        };
        let right = passes(0, Way::Render);
        assert_eq!(passes(1, Way::Render), right, "{bloom:?}");
        // The host's own pass is not listed.
        let before_composite = &right[..right.len() - 1];
        for rig in [0, 1] {
            assert_eq!(passes(rig, Way::ToldHostPass), before_composite, "{bloom:?}");
        }
        if bloom.composite == Composite::Add && bloom.kernel != Kernel::Glare {
            assert_eq!(passes(0, Way::HostPass), before_composite, "{bloom:?}");
        }
    }
}

#[test]
fn a_cross_fade_of_two_whole_cameras_needs_only_the_second_blooms_draw() {
    let gpu = gpu();
    let invert = Lut::from_cube("LUT_1D_SIZE 2 \n 1 1 1 \n 0 0 0").unwrap();
    let (from, mut to) = (Look::cinema().with(invert), Look::cinema().with(swapping_lut()));
    to.effects[1].set("kernel", "gaussian").unwrap();
    let mut post = chain_of(&gpu, [HALF, Rgba8Unorm], &[]);
    // Together they have more textures than one draw can bind.
    shown(&gpu, &mut post, &from.blend(&to, 0.5), SCENE);
    assert_eq!(draw_sizes(&post), [SCENE; 2]);
}
