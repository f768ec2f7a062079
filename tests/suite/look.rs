//! Looks: setting and blending them.

use common::Picture;
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::continuity::assert_continuous;
use crate::cost::alive;
use crate::rig::*;

fn ready_made() -> [Look; 4] {
    [Look::arcade(), Look::natural(), Look::cinema(), Look::retro()]
}

#[test]
fn any_two_looks_blend_from_end_to_end_without_a_jump_or_a_compile() {
    let gpu = gpu();
    // Gentle edges, since a warp reads in steps of 1/128 of a pixel.
    let scene = Picture::from_fn([96, 54], |x, y| {
        let lamp = 40.0 * (-glam::Vec2::new(x as f32 - 30.0, y as f32 - 20.0).length() / 2.0).exp();
        glam::Vec4::new(0.1 + lamp, 0.2 + lamp, 0.05 + x as f32 / 200.0 + lamp, 1.0)
    });
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    post.set_dither(false);
    let mut draw = |look: &Look| {
        post.set_look(look);
        through(&gpu, &mut post, &scene, [HALF, Rgba8Unorm], [96, 54])
    };
    let looks = ready_made();
    for (from, to) in (0..4).flat_map(|from| (from + 1..4).map(move |to| (from, to))) {
        let [first, last] = [from, to].map(|index| draw(&looks[index]));
        let blend = |t| looks[from].blend(&looks[to], t);
        assert!(draw(&blend(0.0)) == first, "{from} to {to}");
        let pipelines = alive(&gpu)[0];
        assert_continuous(&format!("{from} to {to}"), [0.0, 1.0], 20, |t| draw(&blend(t)));
        assert!(draw(&blend(1.0)) == last, "{from} to {to}");
        assert_eq!(alive(&gpu)[0], pipelines, "{from} to {to}");
    }
}

#[test]
fn numbers_move_in_a_line_and_choices_cross_fade() {
    let bloom = |kernel, radius| Bloom { kernel, radius, ..Bloom::default() };
    let from = Look::default().with(bloom(Kernel::Ring, 2.0)).with(ToneMap::AGX);
    let to = Look::default().with(Exposure::AUTO).with(bloom(Kernel::Ring, 10.0)).with(ToneMap::ACES);
    let Look { effects } = from.blend(&to, 0.25);
    let summary: Vec<_> = effects.iter().map(|effect| (effect.kind(), effect.weight)).collect();
    assert_eq!(summary, [("exposure", 0.25), ("bloom", 1.0), ("tone-map", 0.75), ("tone-map", 0.25)]);
    assert_eq!(effects[1].get(), Some(&bloom(Kernel::Ring, 4.0)));
    assert_eq!(from.blend(&from, 0.3), from);
}

#[test]
fn a_look_keeps_the_chains_handles_and_textures() {
    let gpu = gpu();
    let (mut post, bloom) = with(&gpu, Bloom::default());
    let source = gpu.upload(&Picture::flat([4, 4], grey(1.0)), HALF);
    post.set_selective_source(bloom, Some(Layer::new(&source, HALF)));
    let look = Look::default()
        .with(Vignette { strength: 0.0, ..Vignette::default() })
        .with(plain(Kernel::Ring, 2.0));
    post.set_look(&look);
    assert_eq!((post.look(), post.position(bloom)), (look, Some(1)));
    near!(
        through(&gpu, &mut post, &Picture::flat([4, 4], grey(0.0)), [HALF; 2], [4, 4])[[1, 1]].x,
        1,
        0.005,
        "its glow"
    );
}
