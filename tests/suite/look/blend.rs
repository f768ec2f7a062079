//! Looks: setting and blending them.

use common::Picture;
use wgpu_bloom::wgpu::TextureFormat::Rgba8Unorm;
use wgpu_bloom::*;

use crate::support::*;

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
    assert_eq!(summary, [("exposure", 0.25), ("bloom", 1.0), ("tone-map", 1.0)]);
    assert_eq!(effects[2].get(), Some(&ToneMap::AGX));
    assert!(
        from.blend(&to, 0.25)
            .to_json()
            .unwrap()
            .contains(r#""aces","exposure":1.0,"weight":0.25,"cross_fades":true"#)
    );
    assert_eq!(effects[1].get(), Some(&bloom(Kernel::Ring, 4.0)));
    assert_eq!(from.blend(&from, 0.3), from);
}

#[test]
fn a_curves_exposure_moves_evenly_in_stops() {
    let look = |exposure| Look::default().with(ToneMap { exposure, ..ToneMap::AGX });
    for tenths in 0..=10u8 {
        let t = f32::from(tenths) / 10.0;
        let exposure = look(1.0 / 16.0).blend(&look(16.0), t).get::<ToneMap>().unwrap().exposure;
        near!(exposure.log2(), 8.0 * t - 4.0, 1e-4, "at {t}");
    }
}

#[test]
fn a_look_that_is_eased_on_every_frame_gets_there() {
    let goal = Look::natural().with(Vignette { strength: 0.0, ..Vignette::default() });
    for start in [Look::cinema(), Look::retro(), Look::cinema().blend(&goal, 1.0)] {
        assert_eq!((0..300).fold(start, |now, _| now.blend(&goal, 0.05)), goal);
    }
}

#[test]
fn an_effect_that_is_off_in_a_blend_shows_when_it_is_switched_on() {
    let mut off = Look::default().with(Vignette::default());
    off.effects[0].enabled = false;
    for (from, t) in [(&off, 0.0), (&off, 0.5), (&off, 1.0), (&Look::default(), 1.0), (&Look::cinema(), 1.0)]
    {
        let mut blend = from.blend(&off, t);
        let vignette = blend.effects.iter_mut().find(|effect| effect.kind() == "vignette").unwrap();
        assert_eq!((vignette.enabled, vignette.weight), (false, 1.0));
    }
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

/// An 8-bit picture of `scene` through a look, `zoom` times as large.
fn shown(gpu: &common::Gpu, post: &mut PostChain, look: &Look, scene: &Picture, zoom: u32) -> Picture {
    post.set_look(look);
    through(gpu, post, scene, [HALF, Rgba8Unorm], scene.size().map(|side| side * zoom))
}

#[test]
fn a_cross_fade_stays_between_its_ends() {
    let gpu = gpu();
    let scene = noise([32, 32], 2.8, 1).map(|pixel| pixel.powf(4.0).with_w(1.0));
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    let invert = Lut::from_cube("LUT_1D_SIZE 2 \n 1 1 1 \n 0 0 0").unwrap();
    let curve = |curve: ToneMap| Look::default().with(curve);
    for (from, to) in [
        (curve(ToneMap::AGX), curve(ToneMap::BLENDER_AGX)),
        (curve(ToneMap::ACES).with(Vignette::default()), curve(ToneMap::REINHARD).with(Vignette::default())),
        (curve(ToneMap::AGX).blend(&curve(ToneMap::ACES), 0.5), curve(ToneMap::NEUTRAL)),
        (curve(ToneMap::AGX).with(invert), curve(ToneMap::AGX).with(swapping_lut())),
    ] {
        let [first, last] = [&from, &to].map(|look| shown(&gpu, &mut post, look, &scene, 1));
        for t in [0.0, 0.2, 0.5, 0.8, 1.0] {
            // Through a file, which must keep the cross-fade.
            let blend = from.blend(&to, t).to_json().unwrap().parse().unwrap();
            let picture = shown(&gpu, &mut post, &blend, &scene, 1);
            let between = Picture::from_fn([32, 32], |x, y| {
                picture[[x, y]].clamp(first[[x, y]].min(last[[x, y]]), first[[x, y]].max(last[[x, y]]))
            });
            near!(code_difference(&picture, &between), 0, 1.0, "{t} of the way to {to:?}");
        }
    }
}

#[test]
fn both_sides_of_a_cross_fade_have_the_hosts_textures() {
    let gpu = gpu();
    let [from, to] = [Kernel::Ring, Kernel::Glare].map(|kernel| Look::default().with(plain(kernel, 2.0)));
    let (mut post, bloom) = with(&gpu, Bloom::default());
    post.set_selective_source(bloom, Some(Layer::new(&gpu.target([4, 4], HALF), HALF)));
    for t in [0.0, 0.5, 1.0] {
        post.set_look(&from.blend(&to, t));
        let picture = through(&gpu, &mut post, &Picture::flat([4, 4], grey(0.5)), [HALF; 2], [4, 4]);
        near!(picture[[1, 1]].x, 0.5, 0.001, "at {t}, with a black selective source");
    }
}

#[test]
fn a_fade_starts_from_the_picture_without_it_when_scaled_or_transparent() {
    let gpu = gpu();
    let scene = photograph([32, 18]).map(|pixel| pixel.with_w(0.25));
    for (transparency, scaling, zoom, from, to) in [
        (Transparency::Opaque, Scaling::Nearest, 6, Look::arcade(), Look::retro()),
        (Transparency::Opaque, Scaling::Sharp, 6, Look::arcade(), Look::retro()),
        (
            Transparency::Premultiplied,
            Scaling::Linear,
            1,
            Look::default().with(ToneMap::AGX),
            Look::natural(),
        ),
    ] {
        let mut post =
            PostChain::new(&gpu.device, HALF, Target { transparency, ..Rgba8Unorm.into() }).unwrap();
        post.set_scaling(scaling);
        let [off, faint] = [0.0, 1e-6].map(|t| shown(&gpu, &mut post, &from.blend(&to, t), &scene, zoom));
        near!(code_difference(&off, &faint), 0, 1.0, "{transparency:?} {scaling:?}");
    }
}

#[test]
fn cinema_shows_a_ship_in_space_whatever_the_background() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, Rgba8Unorm).unwrap();
    for (background, sun) in [(0.0, 0.0), (0.0, 1000.0), (0.0005, 0.0)] {
        let mut scene = Picture::flat([320, 180], grey(background));
        scene.paste([40, 120], &Picture::flat([20, 10], grey(0.5)));
        scene.paste([250, 30], &Picture::flat([12, 12], grey(sun)));
        let ship = shown(&gpu, &mut post, &Look::cinema(), &scene, 1)[[50, 125]].y * 255.0;
        assert!((60.0..235.0).contains(&ship), "code {ship} on {background}, with a sun of {sun}");
    }
}

#[test]
fn a_cross_fade_of_curves_keeps_a_huge_light_white() {
    let gpu = gpu();
    let formats = [wgpu::TextureFormat::Rgba32Float, wgpu::TextureFormat::Rgba8Unorm];
    let mut post = chain_of(&gpu, formats, &[]);
    post.set_look(&Look::default().with(ToneMap::AGX).blend(&Look::default().with(ToneMap::ACES), 0.5));
    let output = through(&gpu, &mut post, &common::Picture::flat([4, 4], grey(1e9)), formats, [4, 4]);
    assert!(output.pixels.iter().all(|pixel| pixel.x > 0.99));
}
