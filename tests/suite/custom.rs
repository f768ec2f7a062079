//! Effects in a user's own WGSL.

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
fn an_error_is_at_the_users_line() {
    let body = |line: &str| {
        format!("// one\nfn effect(uv: vec2f) -> vec4f {{\n    {line}\n    return input(uv);\n}}\n")
    };
    for (wgsl, right_line, word) in [
        (body("let a = ;"), Some(3), "expected"),
        (body("let a: f32 = uv;"), Some(3), "f32"),
        (body("let a = uv + vec3f(uv, 1.0);"), Some(3), "Add"),
        (body("let a = inptu(uv);"), Some(3), "inptu"),
        (body("let a = input(1.0);"), Some(3), "mine"),
        ("\n@group(0) @binding(0) var t: texture_cube<f32>;\n".to_owned() + &body(""), Some(2), "global"),
        ("\n\nfn effect(color: vec4f) -> vec4f { return color; }".into(), Some(3), "uv: vec2f"),
        (
            "\nstruct P { on: bool }\nfn effect(uv: vec2f, p: P) -> vec4f { return vec4f(); }".into(),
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
fn names_never_clash() {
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
    let large = "struct P { by: array<vec4f, 200> } fn effect(uv: vec2f, p: P) -> vec4f { return input(uv) * p.by[199]; }";
    let effects = (0..6).map(|index| {
        let mut effect = Custom::new("large", large).unwrap();
        effect.set("by", [2.0, 0.5][index % 2]).unwrap();
        effect
    });
    let scene = noise([8, 8], 1.0, 1);
    assert_eq!(draw(effects, &scene), (scene, 2));
}

fn with_body(body: &str) -> Result<Custom, Error> {
    Custom::new("test", &format!("fn effect(uv: vec2f) -> vec4f {{\n let c = input(uv);\n {body}\n}}"))
}

#[test]
fn valid_wgsl_draws() {
    let terms = vec!["c * 0.004"; 225].join(" + ");
    let branches: String =
        (0..128).map(|i| format!(" else if c.x == {i}.25 {{ return c * {i}.0; }}")).collect();
    for (body, right) in [
        ("let fade = 0.0; if fade > 0.0 { return c * (1.0 / fade); } return c;", 2.25),
        ("let seed = 0x9e3779b9u; return vec4f(f32((seed << 13u) >> 28u));", 14.0),
        ("var m = modf(c.x); m.whole += 1.0; return vec4f(m.whole + m.fract);", 3.25),
        ("/* a /* nested */ input */ return c * 1.e0 * 0x1.p1; // input(", 4.5),
        (&format!("return {terms};"), 2.025),
        (&format!("if c.x < 0.0 {{ return c; }}{branches} return c;"), 4.5),
    ] {
        let (output, _) = draw([with_body(body).unwrap()], &Picture::flat([2, 2], grey(2.25)));
        near!(output[[0, 0]].x, right, 0.002, "{body}");
    }
}

#[test]
fn the_deepest_wgsl_that_is_accepted_draws_on_a_small_stack() {
    let bodies: [fn(usize) -> String; 6] = [
        |n| format!("return c{};", " + c * 0.0".repeat(n)),
        |n| format!("return c{};", ".yxzw".repeat(n)),
        |n| format!("return {}c{};", "abs(".repeat(n), ")".repeat(n)),
        |n| format!("if !({}c.x < 0.0) {{ return c; }} return -c;", "c.y < 0.0 || ".repeat(n)),
        |n| format!("{} return c; {} return -c;", "if c.x > 0.0 {".repeat(n), "}".repeat(n)),
        |n| format!("if c.x < 0.0 {{}}{} return c;", " else if c.y < 0.0 { return -c; }".repeat(n)),
    ];
    // The check of portability uses naga 31, which allows less nesting than an older one.
    let note = if cfg!(feature = "wgpu-31") { "" } else { crate::portability::NOT_PORTABLE };
    let draw_each = move || {
        let counts: Vec<_> = (1..1000).collect();
        for body in bodies {
            let most = counts.partition_point(|count| with_body(&body(*count)).is_ok());
            assert!(most > 30, "only {most} of {}", body(1));
            let deepest = with_body(&format!("{note}\n{}", body(most))).unwrap();
            let (output, _) = draw([deepest], &Picture::flat([2, 2], grey(2.25)));
            near!(output[[0, 0]].x, 2.25, 0.002, "{most} of {}", body(1));
        }
    };
    // Half of what Windows gives its main thread.
    std::thread::Builder::new().stack_size(512 * 1024).spawn(draw_each).unwrap().join().unwrap();
}

#[test]
fn wgsl_past_a_limit_is_refused() {
    let doubling: String =
        (1..40).map(|i| format!("fn g{i}() -> f32 {{ return g{0}() + g{0}(); }}\n", i - 1)).collect();
    let effect = "fn effect(uv: vec2f) -> vec4f { return vec4f(g39()); }";
    let constants: String =
        (1..40).rev().map(|i| format!("const a{i} = array(a{0}, a{0});", i - 1)).collect();
    for (result, word) in [
        (Custom::new("test", &format!("{constants} const a0 = 1.0;")), "written out"),
        (with_body(&format!("return c{};", " + c".repeat(5000))), "in a row"),
        (with_body(&format!("return c{};", ".xyzw".repeat(5000))), "in a row"),
        (with_body(&format!("if true {{}}{} return c;", " else if true {}".repeat(2000))), "in a row"),
        (with_body(&format!("return {}c{};", "(".repeat(5000), ")".repeat(5000))), "in a row"),
        (with_body(&"_ = c;\n".repeat(100_000)), "bytes"),
        (with_body("var large: array<f32, 100000000>; return c;"), "bytes"),
        (Custom::new("test", &format!("fn g0() -> f32 {{ return 1.0; }} {doubling} {effect}")), "inlined"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}

#[test]
fn damaged_wgsl_is_refused_or_draws() {
    let gpu = gpu();
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let handle = post.add(scale([1.0; 3]));
    let source = "diagnostic ( off , derivative_uniformity ) ; struct P { by : vec2f , n : u32 } const DEFAULTS = P ( vec2f ( 1.0 ) , 2u ) ;
        var < private > by : f32 ; alias V = vec4f ; /* é */ fn n ( x : f32 ) -> f32 { by += x ; return by ; }
        fn effect ( uv : vec2f , p : P ) -> V { if p . n > 1u { return input ( uv * p . by ) * n ( 1.0 ) ; } return V ( ) ; }";
    let words: Vec<_> = source.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(3);
    let mut accepted = 0;
    for _ in 0..1500 {
        let mut damaged = words.clone();
        for _ in 0..rng.u32(1..3) {
            let (at, other) = (rng.usize(..words.len()), rng.choice(&words).unwrap());
            damaged[at] = rng.choice([other, "", "@", "/*", "\u{2028}"]).unwrap();
        }
        if post.get_mut(handle).unwrap().reload(&damaged.join(" ")).is_ok() && accepted < 25 {
            accepted += 1;
            through(&gpu, &mut post, &noise([2, 2], 1.0, 1), [HALF; 2], [2, 2]);
        }
    }
    assert_eq!(accepted, 25);
}

#[test]
fn what_a_backend_lacks_is_an_error_and_not_a_panic() {
    let gpu = gpu();
    // OpenGL ties a texture to one sampler.
    let wgsl = format!(
        "{}\n var t: texture_2d<f32>; var a: sampler; var b: sampler;
        fn effect(uv: vec2f) -> vec4f {{ return textureSample(t, a, uv) + textureSample(t, b, uv); }}",
        crate::portability::NOT_PORTABLE
    );
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    let effect = post.add(Custom::new("twice", &wgsl).unwrap());
    let [texture, scene, output] = [0; 3].map(|_| gpu.target([2, 2], HALF));
    post.set_texture(effect, "t", Some(Layer::new(&texture, HALF))).unwrap();
    let result = gpu.submit(|encoder| post.render(encoder, &scene, &output));
    let is_gl = gpu.adapter.get_info().backend == wgpu::Backend::Gl;
    assert_eq!(matches!(result, Err(Error::Shader { .. })), is_gl, "{result:?}");
}

#[test]
fn a_derivative_may_follow_a_return() {
    let body = "{ if uv.x < 0.5 { return vec4f(1.0); } return vec4f(dpdx(uv.x)); }";
    for before in ["", "@diagnostic(off, derivative_uniformity)", "diagnostic(error, derivative_uniformity);"]
    {
        let effect = Custom::new("edge", &format!("{before} fn effect(uv: vec2f) -> vec4f {body}")).unwrap();
        let (output, _) = draw([effect], &noise([8, 2], 1.0, 1));
        assert_eq!([output[[0, 0]].x, output[[6, 0]].x], [1.0, 0.125]);
    }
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
    let pixel = |effect: &Custom| draw([effect.clone()], &noise([2, 2], 1.0, 1)).0[[0, 0]];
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
