//! Outputs whose alpha is coverage.

use common::{Picture, srgb_encode};
use glam::{Vec3, Vec4};
use wgpu_bloom::wgpu::TextureFormat::{self, Bgra8UnormSrgb, Rgba8Unorm};
use wgpu_bloom::*;

use crate::support::*;

fn draw(
    transparency: Transparency,
    format: TextureFormat,
    scene: &Picture,
    fill: impl Fn(&mut PostChain),
) -> Picture {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, Target { transparency, ..format.into() }).unwrap();
    fill(&mut post);
    through(&gpu, &mut post, scene, [HALF, format], scene.size())
}

#[test]
fn a_curve_acts_on_straight_colour() {
    let scene = Picture::flat([4, 4], Vec4::new(1.0, 1.0, 1.0, 0.25));
    let far_from_any_glow = Bloom { alpha: Alpha::CoverGlow, threshold: 10.0, ..Bloom::default() };
    for (format, right) in
        [(HALF, 0.215), (Rgba8Unorm, srgb_encode(0.86) / 4.0), (Bgra8UnormSrgb, srgb_encode(0.86) / 4.0)]
    {
        let by_target = draw(Transparency::Premultiplied, format, &scene, |post| _ = post.add(ToneMap::AGX));
        // The curve is in a draw of its own here.
        let by_bloom = draw(Transparency::Opaque, format, &scene, |post| {
            post.add(ToneMap::AGX);
            post.add(far_from_any_glow);
        });
        for pixel in [by_target[[1, 1]], by_bloom[[1, 1]]] {
            assert!(pixel.abs_diff_eq(Vec3::splat(right).extend(0.25), 0.004), "{pixel} in {format:?}");
        }
    }
}

#[test]
fn a_glow_looks_the_same_over_any_coverage() {
    // A lamp, and beside it a black shape with a soft edge.
    let mut scene = Picture::from_fn([64, 32], |x, _| Vec4::W * ((x as f32 - 28.0) / 16.0).clamp(0.0, 1.0));
    scene.paste([8, 12], &Picture::flat([8, 8], grey(12.0)));
    // An aberration starts a second draw.
    for (format, has_second_draw) in [(HALF, false), (Rgba8Unorm, false), (Rgba8Unorm, true)] {
        let [transparent, opaque] = [Transparency::Premultiplied, Transparency::Opaque].map(|transparency| {
            draw(transparency, format, &scene, |post| {
                post.add(plain(Kernel::Glare, 8.0));
                let aberration = post.add(Aberration { strength: 1e-9 });
                post.set_enabled(aberration, has_second_draw);
                post.add(ToneMap::AGX);
            })
        });
        let color = |picture: &Picture| picture.map(|pixel| pixel.with_w(0.0));
        near!(code_difference(&color(&transparent), &color(&opaque)), 0, 1.0, "{format:?} {has_second_draw}");
        assert!(transparent[[30, 16]].x > 0.05);
    }
}

#[test]
fn a_blur_after_a_glow_is_symmetric() {
    let mut scene = Picture::flat([32, 16], Vec4::ZERO);
    scene.paste([12, 4], &Picture::flat([8, 8], Vec4::new(20.0, 8.0, 2.0, 1.0)));
    let blur = "fn effect(uv: vec2f) -> vec4f {
        var sum = vec4f(0.0);
        for (var x = -6.0; x <= 6.0; x += 1.0) { sum += input(uv + vec2f(x / source_size().x, 0.0)); }
        return sum / 13.0;
    }";
    let blurred = draw(Transparency::Premultiplied, Rgba8Unorm, &scene, |post| {
        post.set_dither(false);
        post.add(plain(Kernel::Gaussian, 4.0));
        post.add(ToneMap::AGX);
        post.add(Custom::new("blur", blur).unwrap());
    });
    let mirrored = Picture::from_fn(scene.size(), |x, y| blurred[[31 - x, y]]);
    near!(code_difference(&blurred, &mirrored), 0, 2.0, "between the left and the right");
}

#[test]
fn no_channel_ends_above_alpha() {
    for format in [HALF, Rgba8Unorm, Bgra8UnormSrgb] {
        let output =
            draw(Transparency::Premultiplied, format, &Picture::flat([64, 64], Vec4::ZERO), |post| {
                post.add(Vignette { color: [1.0, 0.0, 0.0], ..Vignette::default() });
            });
        assert!(output[[0, 0]].x > 0.5 && output[[32, 32]] == Vec4::ZERO);
        assert!(output.pixels.iter().all(|pixel| pixel.x <= pixel.w), "{format:?}");
    }
}

#[test]
fn on_an_opaque_output_alpha_changes_no_colour() {
    let scene = photograph([40, 30]);
    let [solid, holed] = [scene.clone(), scene.map(|pixel| pixel.with_w(pixel.x - 0.5))].map(|scene| {
        let output = draw(Transparency::Opaque, Rgba8Unorm, &scene, |post| {
            BUILT_IN.iter().for_each(|add| _ = add(post));
        });
        output.map(|pixel| pixel.with_w(0.0))
    });
    assert!(solid == holed);
}

#[test]
fn a_masked_output_keeps_alpha_unless_the_glow_is_to_be_covered() {
    let scene = Picture::from_fn([2, 1], |x, _| Vec4::new(0.09, 0.0, 0.0, x as f32 / 2.0));
    for (alpha, flame) in [(Alpha::Keep, [85.0, 0.0, 0.0, 0.0]), (Alpha::CoverGlow, [255.0, 0.0, 0.0, 85.0])]
    {
        let output = draw(Transparency::Masked, Rgba8Unorm, &scene, |post| {
            post.add(Bloom { alpha, ..Bloom::default() });
        });
        assert!((output[[0, 0]] * 255.0).abs_diff_eq(flame.into(), 1.01), "{output:?}");
        assert!((output[[1, 0]] * 255.0).abs_diff_eq(Vec4::new(118.0, 0.0, 0.0, 128.0), 1.01), "{output:?}");
    }
}

#[test]
fn premultiplied_codes_pass_through() {
    let scene = noise([32, 8], 1.0, 1).map(|p| ((p.truncate() * p.x).extend(p.x) * 255.0).round() / 255.0);
    for mut rig in Rig::both(&gpu(), Rgba8Unorm, Rgba8Unorm) {
        let bloom = Bloom { alpha: Alpha::CoverGlow, threshold: 1.0, ..Bloom::default() };
        assert_eq!(code_difference(&rig.run(bloom, &scene), &scene), 0.0);
    }
}
