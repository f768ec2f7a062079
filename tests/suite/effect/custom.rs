//! Effects in a user's own WGSL.

use common::Picture;
use glam::Vec4;
use wgpu_bloom::*;

use crate::support::*;

#[test]
fn only_reading_elsewhere_starts_a_draw() {
    let scene = noise([16, 8], 1.0, 1);
    let effect =
        |body: &str| Custom::new("test", &format!("fn effect(uv: vec2f) -> vec4f {{ {body} }}")).unwrap();
    let flip = effect("if uv.y > 0.5 { return vec4f(0.25); } return input(vec2f(1.0 - uv.x, uv.y));");
    let (output, passes) = draw_custom([flip, scale([2.0; 3])], &scene);
    assert_eq!((output[[0, 0]], output[[0, 7]].x, passes), (scene[[15, 0]] * grey(2.0), 0.5, 2));

    let smear = effect(
        "var sum = vec4f(); for (var i = 0.0; i < 2.0; i += 1.0) { sum += input(uv + vec2f(i, 0.0) / source_size()); } return sum;",
    );
    let (output, passes) = draw_custom([scale([2.0; 3]), smear, scale([0.25; 3])], &scene);
    near!(output[[3, 3]].x, (scene[[3, 3]].x + scene[[4, 3]].x) / 2.0, 0.001, "a smear");
    assert_eq!(passes, 2);
}

#[test]
fn a_chain_longer_than_one_draw_holds_is_split() {
    let large = "struct P { by: array<vec4f, 200> } fn effect(uv: vec2f, p: P) -> vec4f { return input(uv) * p.by[199]; }";
    let effects = (0..6).map(|index| {
        let mut effect = Custom::new("large", large).unwrap();
        effect.set("by", [2.0, 0.5][index % 2]).unwrap();
        effect
    });
    let scene = noise([8, 8], 1.0, 1);
    assert_eq!(draw_custom(effects, &scene), (scene, 2));
}

#[test]
fn parameters_may_be_matrices_arrays_and_structs_with_defaults() {
    let wgsl = "
        struct Inner { count: i32, pair: vec2u }
        struct Params { small: mat2x2f, weights: array<f32, 5>, turn: mat3x3f, inner: Inner, large: mat4x4f }
        const DEFAULTS = Params(mat2x2f(1, 2, 3, 4), array(1, 2, 3, 4, 5), mat3x3f(), Inner(-3, vec2u(7)), mat4x4f());
        var<private> total: f32 = 100.0;
        fn effect(uv: vec2f, p: Params) -> vec4f {
            for (var i = 0; i < 5; i++) { total += p.weights[i] * f32(i); }
            return vec4f(p.small[1].x + p.turn[2].y, total, f32(p.inner.count) * f32(p.inner.pair.y), p.large[3].z);
        }";
    let mut effect = Custom::new("many", wgsl).unwrap();
    let pixel = |effect: &Custom| draw_custom([effect.clone()], &noise([2, 2], 1.0, 1)).0[[0, 0]];
    assert_eq!(pixel(&effect), Vec4::new(3.0, 140.0, -21.0, 0.0));

    effect.set("weights", [0.0, 0.0, f32::NAN, 0.0, 2.0]).unwrap();
    effect.set("turn", [[0.0; 3], [0.0; 3], [0.0, 10.0, 0.0]]).unwrap();
    effect.set("inner.count", 2).unwrap();
    effect.set("large", glam::Mat4::from_translation(glam::vec3(1.0, 2.0, 3.0)).to_cols_array_2d()).unwrap();
    assert_eq!(pixel(&effect), Vec4::new(13.0, 114.0, 14.0, 3.0));
    assert_eq!(effect.set("large", [1.0; 9]).unwrap_err().to_string(), "`large` takes one number, or 16");
}

#[test]
fn the_prelude_has_time_and_colour_and_gives_way_to_the_users_names() {
    let gpu = gpu();
    let calls = "fn effect(uv: vec2f) -> vec4f {
        let c = input(uv).rgb;
        return vec4f(time(), luminance(c), srgb_encode(c).g, srgb_decode(c).g);
    }";
    let own =
        format!("fn time() -> f32 {{ return 9.0; }} fn luminance(c: vec3f) -> f32 {{ return 8.0; }} {calls}");
    for (wgsl, right) in
        [(calls, Vec4::new(0.75, 0.3576, 0.7354, 0.214)), (&own, Vec4::new(9.0, 8.0, 0.7354, 0.214))]
    {
        let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
        post.add(Custom::new("test", wgsl).unwrap());
        [0.5, f32::NAN, -1.0, 0.25].into_iter().for_each(|seconds| post.advance(seconds));
        let scene = Picture::flat([1, 1], Vec4::new(0.0, 0.5, 0.0, 1.0));
        let pixel = through(&gpu, &mut post, &scene, [HALF; 2], [1, 1])[[0, 0]];
        assert!(pixel.abs_diff_eq(right, 0.001), "{pixel}");
    }
}

#[test]
fn any_effect_may_use_the_prefilters_threshold() {
    let wgsl = "fn effect(uv: vec2f) -> vec4f {
        let over_one = before_exposure(Bright(vec3f(), 1u, 2.0, 0.0, 0.0, HALF_MAX), 2.0);
        return vec4f(bright_part(input(uv).rgb, over_one), 1.0);
    }";
    let (output, _) = draw_custom([Custom::new("bright", wgsl).unwrap()], &Picture::flat([1, 1], grey(3.0)));
    assert_eq!(output[[0, 0]], grey(2.0));
}

#[test]
fn a_file_from_windows_works_and_a_nan_stays_inside() {
    let wgsl = "\u{feff}struct P { zero: u32 }\r\nfn effect(uv: vec2f, p: P) -> vec4f {\r\n return vec4f(bitcast<f32>(0x7fc00000u + p.zero));\r\n} // end";
    assert!(
        draw_custom([Custom::new("nan", wgsl).unwrap()], &noise([4, 4], 1.0, 1))
            .0
            .pixels
            .iter()
            .all(|pixel| pixel.is_finite())
    );
}

#[test]
fn an_effect_can_be_hot_reloaded() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let handle = post.add(scale([2.0; 3]));
    let flat = Picture::flat([2, 2], Vec4::ONE);
    let added = "struct P { plus: f32, by: vec3f } fn effect(uv: vec2f, p: P) -> vec4f { return vec4f(p.by + p.plus, 1.0); }";
    for (wgsl, is_valid, right) in
        [(SCALE, true, 2.0), ("fn effect(", false, 2.0), (added, true, 2.0), (SCALE, true, 0.0)]
    {
        assert_eq!(post.get_mut(handle).unwrap().reload(wgsl).is_ok(), is_valid);
        assert_eq!(through(&gpu, &mut post, &flat, [HALF; 2], [2, 2])[[0, 0]].x, right, "{wgsl}");
    }
}
