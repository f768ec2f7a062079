//! H8: effects in a user's own WGSL.

use common::Picture;
use glam::Vec4;
use wgpu_bloom::*;

use crate::rig::*;

const SCALE: &str = "
struct Params { by: vec3f, times: u32 }
fn effect(uv: vec2f, params: Params) -> vec4f {
    return input(uv) * vec4f(params.by * f32(params.times), 1.0);
}";

fn draw(effects: impl IntoIterator<Item = Custom>, scene: &Picture) -> (Picture, usize) {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.add(ToneMap::NONE);
    for effect in effects {
        post.add(effect);
    }
    (through(&gpu, &mut post, scene, [HALF; 2], scene.size()), post.cost().passes.len())
}

fn scale(by: [f32; 3]) -> Custom {
    let mut effect = Custom::new("scale", SCALE).unwrap();
    effect.set("by", by).unwrap();
    effect.set("times", 1).unwrap();
    effect
}

#[test]
fn h8_an_error_is_at_the_users_line() {
    let body = |line: &str| {
        format!("// one\nfn effect(uv: vec2f) -> vec4f {{\n    {line}\n    return input(uv);\n}}\n")
    };
    for (wgsl, right_line, word) in [
        (body("let a = ;"), Some(3), "expected"),
        (body("let a: f32 = uv;"), Some(3), "f32"),
        (body("let a = uv + vec3f(uv, 1.0);"), Some(3), "Add"),
        (body("let a = inptu(uv);"), Some(3), "inptu"),
        (body("let a = input(1.0);"), Some(3), "mine"),
        ("\n@group(0) @binding(0) var t: texture_2d<f32>;\n".to_owned() + &body(""), Some(2), "global"),
        ("\n\nfn effect(color: vec4f) -> vec4f { return color; }".into(), Some(3), "uv: vec2f"),
        (
            "\nstruct P { m: mat2x2f }\nfn effect(uv: vec2f, p: P) -> vec4f { return vec4f(); }".into(),
            Some(2),
            "f32",
        ),
        ("fn effect(uv: vec2f) -> vec4f {\n    return input(uv);".into(), Some(2), "expected"),
        (body("if uv.x > 0.5 { discard; }"), None, "discard"),
        (body("workgroupBarrier();"), None, "fragment"),
        (String::new(), None, "fn effect"),
    ] {
        let error = Custom::new("mine", &wgsl).unwrap_err();
        assert!(matches!(error, Error::Shader { line, .. } if line == right_line), "{error}");
        assert!(error.to_string().contains(word) && error.to_string().contains("mine"), "{error}");
    }
    let error = scale([1.0; 3]).set("amount", 1.0).unwrap_err();
    assert_eq!(error.to_string(), "scale has no parameter `amount`; it has: by, times");
}

#[test]
fn h8_names_never_clash() {
    let clashing = "
        struct Stage { uv: f32 }
        struct Params { source: f32 }
        alias View = vec4f;
        const AGX = 2.0; const x = 1.0; const slots = array(0.5, 3.0);
        fn agx(stage: Stage) -> f32 { return stage.uv * AGX * modf(slots[u32(x)] + stage.uv).whole / 4.0; }
        fn saturate(v: View) -> View { return v; }
        fn picture(link1: vec2f) -> View { return saturate(input(link1)); }
        fn effect(uv: vec2f, params: Params) -> View { return picture(uv) * agx(Stage(x + params.source)); }";
    let effects =
        [Custom::new("a", clashing).unwrap(), scale([1.0, 2.0, 3.0]), Custom::new("b", clashing).unwrap()];
    let (output, passes) = draw(effects, &Picture::flat([2, 2], Vec4::ONE));
    assert_eq!((output[[0, 0]], passes), (Vec4::new(4.0, 8.0, 12.0, 4.0), 1));
}

#[test]
fn only_reading_neighbours_starts_a_pass() {
    let scene = noise([16, 8], 1.0, 1);
    let effect =
        |body: &str| Custom::new("test", &format!("fn effect(uv: vec2f) -> vec4f {{ {body} }}")).unwrap();
    let flip = effect("if uv.y > 0.5 { return vec4f(0.25); } return input(vec2f(1.0 - uv.x, uv.y));");
    let (output, passes) = draw([flip, scale([2.0; 3])], &scene);
    assert_eq!((output[[0, 0]], output[[0, 7]].x, passes), (scene[[15, 0]] * grey(2.0), 0.5, 1));

    let smear = effect(
        "var sum = vec4f(); for (var i = 0.0; i < 2.0; i += 1.0) { sum += input(uv + vec2f(i, 0.0) / source_size()); } return sum;",
    );
    let (output, passes) = draw([scale([2.0; 3]), smear, scale([0.25; 3])], &scene);
    near!(output[[3, 3]].x, (scene[[3, 3]].x + scene[[4, 3]].x) / 2.0, 0.001, "a smear");
    assert_eq!(passes, 2);
}

#[test]
fn a_chain_longer_than_one_draw_holds_is_split() {
    let effects = (0..30).map(|index| scale([[2.0; 3], [0.5; 3]][index % 2]));
    let scene = noise([8, 8], 1.0, 1);
    assert_eq!(draw(effects, &scene), (scene, 2));
}

#[test]
fn a_file_from_windows_works_and_a_nan_stays_inside() {
    let wgsl = "\u{feff}struct P { zero: f32 }\r\nfn effect(uv: vec2f, p: P) -> vec4f {\r\n return input(uv) * p.zero / p.zero;\r\n} // end";
    assert!(
        draw([Custom::new("nan", wgsl).unwrap()], &noise([4, 4], 1.0, 1))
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
