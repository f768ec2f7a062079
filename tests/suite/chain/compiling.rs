//! What is compiled, and when. No test here asserts a time.

use std::process::Command;

use common::Gpu;
use wgpu_bloom::wgpu::TextureFormat::Bgra8UnormSrgb;
use wgpu_bloom::*;

use crate::support::*;

fn pipelines_built_by<T>(gpu: &Gpu, work: impl FnOnce() -> T) -> isize {
    let before = alive(gpu)[0];
    let _kept = work();
    alive(gpu)[0] - before
}

fn times(factor: usize) -> String {
    format!("fn effect(uv: vec2f) -> vec4f {{ return input(uv) * {factor}.0; }}")
}

#[test]
fn starting_builds_few_pipelines() {
    let gpu = gpu();
    assert_eq!(pipelines_built_by(&gpu, || BloomPass::new(&gpu.device, Bgra8UnormSrgb, Bgra8UnormSrgb)), 14);

    let mut post = PostChain::new(&gpu.device, HALF, Bgra8UnormSrgb).unwrap();
    post.set_look(&Look::cinema());
    assert_eq!(pipelines_built_by(&gpu, || post.compile().unwrap()), 27);
    post.add(Fade::default());
    assert_eq!(pipelines_built_by(&gpu, || post.compile().unwrap()), 2);
}

#[test]
fn pipelines_grow_more_slowly_than_the_chain() {
    let gpu = gpu();
    let [short, long] = [1, 8].map(|copies| {
        let mut post = chain_of(&gpu, [HALF; 2], &[]);
        for copy in 0..copies {
            post.add(Custom::new("times", &times(copy)).unwrap());
            post.add(Distortion::default());
        }
        pipelines_built_by(&gpu, || post.compile().unwrap())
    });
    // Each warp starts a draw, which has a small specialised pipeline.
    assert!(long <= 4 * short, "{long} against {short}");
}

#[test]
fn hot_reloads_leave_no_pipelines_behind() {
    let gpu = gpu();
    let (mut post, effect) = with(&gpu, Custom::new("live", &times(0)).unwrap());
    let mut after = |reloads: std::ops::Range<usize>| {
        for factor in reloads {
            post.get_mut(effect).unwrap().reload(&times(factor)).unwrap();
            post.compile().unwrap();
        }
        alive(&gpu)[0]
    };
    assert_eq!(after(0..10), after(10..60));
}

#[test]
fn orders_that_were_readied_in_turn_stay_built() {
    let gpu = gpu();
    let custom = |factor| Look::natural().with(Custom::new("custom", &times(factor)).unwrap());
    let looks = [Look::retro(), custom(2), custom(3)];
    let mut post = chain_of(&gpu, [HALF; 2], &[]);
    for look in &looks {
        post.set_look(look);
        post.compile().unwrap();
    }
    let ready = alive(&gpu)[0];
    for look in &looks {
        post.set_look(look);
        through(&gpu, &mut post, &noise([8, 8], 1.0, 1), [HALF; 2], [16, 16]);
        assert_eq!(alive(&gpu)[0], ready);
    }
}

#[test]
fn a_chain_keeps_its_pipelines_when_another_drops_an_effect_with_the_same_wgsl() {
    let gpu = gpu();
    let empty = chain_of(&gpu, [HALF; 2], &[]);
    let [mut first, mut second] = [0; 2].map(|_| {
        let mut post = empty.clone();
        post.add(Custom::new("times", &times(2)).unwrap());
        post.compile().unwrap();
        post
    });
    first.clear();
    first.compile().unwrap();
    let before = alive(&gpu)[0];
    through(&gpu, &mut second, &noise([8, 8], 1.0, 1), [HALF; 2], [16, 16]);
    assert_eq!(alive(&gpu)[0], before);
}

#[test]
fn switching_off_an_effect_that_covers_its_glow_compiles_nothing_in_place() {
    let gpu = gpu();
    let (mut post, bloom) = with(&gpu, Bloom { alpha: Alpha::CoverGlow, ..Bloom::default() });
    post.add(Vignette::default());
    let scene = gpu.target([8, 8], HALF);
    gpu.submit(|encoder| post.render_in_place(encoder, &scene)).unwrap();
    post.set_enabled(bloom, false);
    assert_eq!(pipelines_built_by(&gpu, || gpu.submit(|encoder| post.render_in_place(encoder, &scene))), 0);
}

#[test]
fn only_covering_the_glow_builds_the_transparent_draws() {
    let gpu = gpu();
    let (mut post, bloom) = with(&gpu, Bloom::default());
    post.compile().unwrap();
    let frame_with = |alpha| {
        post.get_mut(bloom).unwrap().alpha = alpha;
        pipelines_built_by(&gpu, || through(&gpu, &mut post, &noise([8, 8], 1.0, 1), [HALF; 2], [8, 8]))
    };
    assert_eq!([Alpha::Keep, Alpha::CoverGlow, Alpha::Keep, Alpha::CoverGlow].map(frame_with), [0, 3, 0, 0]);
}

#[test]
fn no_dependency_needs_a_c_compiler() {
    let arguments = "tree --offline --package wgpu-bloom --features serde --edges normal,build --prefix none";
    let tree = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    let (crates, error) = (String::from_utf8_lossy(&tree.stdout), String::from_utf8_lossy(&tree.stderr));
    assert!(crates.contains("naga v"), "{error}");
    assert!(!crates.lines().any(|line| line.starts_with("cc v")), "{crates}");
}

#[test]
fn compile_readies_a_new_order_in_place_for_a_host_that_draws_so() {
    let gpu = gpu();
    let (mut post, scene) =
        (chain_with(&gpu, [HALF; 2], Look::default().with(Bloom::NATURAL)), gpu.target([8, 8], HALF));
    gpu.submit(|encoder| post.render_in_place(encoder, &scene)).unwrap();
    post.add(Vignette::default());
    post.compile().unwrap();
    let pipelines = alive(&gpu)[0];
    gpu.submit(|encoder| post.render_in_place(encoder, &scene)).unwrap();
    assert_eq!(alive(&gpu)[0], pipelines);
}
