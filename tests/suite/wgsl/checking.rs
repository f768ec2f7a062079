//! WGSL that is valid draws, and any other gets a quick error at its own line.

use common::Picture;
use glam::Vec4;
use wgpu_bloom::*;

use crate::support::portability::NOT_PORTABLE;
use crate::support::*;

#[test]
fn an_error_is_at_the_users_line() {
    let body = |line: &str| {
        format!("// one\nfn effect(uv: vec2f) -> vec4f {{\n    {line}\n    return input(uv);\n}}\n")
    };
    for (wgsl, right_line, word) in [
        (body("let a = ;"), Some(3), "expected"),
        (body("let a = 1.0 // two\n\n"), Some(3), "expected `;`"),
        ("struct P {\n a: f32\n b: f32\n}\n".to_owned() + &body(""), Some(2), "expected `,`"),
        (body("let rgb = input(uv).rgb;\n\nif uv.x > 0.5 { return rgb; }"), Some(5), "return"),
        (body("\nif uv.x > 0.5 { return uv; }"), Some(4), "return"),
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
        (
            "\n\nstruct Unused { many: array<f32, 5000> }\n".to_owned() + &body(""),
            Some(3),
            "`Unused` is larger",
        ),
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
        fn read(draw: View) -> View { return saturate(draw); }
        fn effect(uv: vec2f, params: Params) -> View { return read(input(uv)) * agx(Stage(x + params.source)); }";
    let effects =
        [Custom::new("a", clashing).unwrap(), scale([1.0, 2.0, 3.0]), Custom::new("b", clashing).unwrap()];
    let (output, passes) = draw_custom(effects, &Picture::flat([2, 2], Vec4::ONE));
    assert_eq!((output[[0, 0]], passes), (Vec4::new(4.0, 8.0, 12.0, 4.0), 1));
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
        ("return vec4f(unpack2x16float(pack2x16float(c.xy)), 0.0, 1.0);", 2.25),
        ("// a line ends here\u{2028}return c * 2.0;\u{200e}", 4.5),
        ("/* a /* nested */ input */ return c * 1.e0 * 0x1.p1; // input(", 4.5),
        (&format!("return {terms};"), 2.025),
        (&format!("if c.x < 0.0 {{ return c; }}{branches} return c;"), 4.5),
    ] {
        let (output, _) = draw_custom([with_body(body).unwrap()], &Picture::flat([2, 2], grey(2.25)));
        near!(output[[0, 0]].x, right, 0.002, "{body}");
    }
}

#[test]
fn a_users_name_may_be_a_word_in_an_attribute() {
    let wgsl = "
        struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(perspective, center) uv: vec2f }
        fn position(corner: Corner) -> f32 { return corner.at.x; }
        const perspective = 2.0; const center = 3.0; const location = 4.0;
        fn effect(uv: vec2f) -> vec4f { return vec4f(position(Corner(vec4f(perspective * center * location), uv))); }";
    let (output, _) = draw_custom([Custom::new("test", wgsl).unwrap()], &noise([2, 2], 1.0, 1));
    assert_eq!(output[[0, 0]].x, 24.0);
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
    let note = if cfg!(feature = "wgpu-31") { String::new() } else { format!("let {NOT_PORTABLE} = 0;") };
    let draw_each = move || {
        let counts: Vec<_> = (1..1000).collect();
        for body in bodies {
            let most = counts.partition_point(|count| with_body(&body(*count)).is_ok());
            assert!(most > 30, "only {most} of {}", body(1));
            let deepest = with_body(&format!("{note}\n{}", body(most))).unwrap();
            let (output, _) = draw_custom([deepest], &Picture::flat([2, 2], grey(2.25)));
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
    let branching: String = (1..40)
        .map(|i| {
            format!(
                "fn g{i}() -> f32 {{ if time() > 0.0 {{ return g{0}(); }} else {{ return -g{0}(); }} }}\n",
                i - 1
            )
        })
        .collect();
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
        (Custom::new("test", &format!("fn g0() -> f32 {{ return 1.0; }} {branching} {effect}")), "inlined"),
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
        "var t: texture_2d<f32>; var a: sampler; var b: sampler;
        fn effect(uv: vec2f) -> vec4f {{ let {NOT_PORTABLE} = 0; return textureSample(t, a, uv) + textureSample(t, b, uv); }}"
    );
    let mut post = PostChain::new(&gpu.device, HALF, HALF).unwrap();
    post.add(Vignette::default());
    let effect = post.add(Custom::new("twice", &wgsl).unwrap());
    post.add(ToneMap::AGX);
    let [texture, scene, output] = [0; 3].map(|_| gpu.target([2, 2], HALF));
    post.set_texture(effect, "t", Some(Layer::new(&texture, HALF))).unwrap();
    for result in [post.compile(), gpu.submit(|encoder| post.render(encoder, &scene, &output))] {
        assert_eq!(matches!(result, Err(Error::Shader { .. })), is_gl(&gpu), "{result:?}");
    }
    post.set_enabled(effect, false);
    gpu.submit(|encoder| post.render(encoder, &scene, &output)).unwrap();
}

#[test]
fn a_derivative_may_follow_a_return() {
    let body = "{ if uv.x < 0.5 { return vec4f(1.0); } return vec4f(dpdx(uv.x)); }";
    for before in ["", "@diagnostic(off, derivative_uniformity)", "diagnostic(error, derivative_uniformity);"]
    {
        let effect = Custom::new("edge", &format!("{before} fn effect(uv: vec2f) -> vec4f {body}")).unwrap();
        let (output, _) = draw_custom([effect], &noise([8, 2], 1.0, 1));
        assert_eq!([output[[0, 0]].x, output[[6, 0]].x], [1.0, 0.125]);
    }
}
