//! Pastes the copied code into a program, compiles and runs it, and compares the pictures.

use std::process::Command;

use common::Gpu;
use common::scenes::Scene;
use wgpu_bloom::wgpu::TextureFormat;
use wgpu_bloom::*;

use super::*;
use crate::picture::{Clock, Renderer, Shot};
use crate::setup::Stage;

/// As in `tests/pasted.rs`.
const SCENE_SIZE: [u32; 2] = [160, 90];
const SIZE: [u32; 2] = [240, 135];

/// Every field of every effect, away from its default.
fn all_changed() -> Look {
    let mut effects = AnyEffect::built_in();
    for effect in &mut effects {
        for parameter in effect.parameters().to_vec() {
            let step = if parameter.is_whole { 2.0 } else { 0.03 * parameter.range.end() };
            let numbers: Vec<_> = parameter.default.numbers().iter().map(|number| number + step).collect();
            let value = match parameter.words.iter().rfind(|word| parameter.default != Value::Word(word)) {
                Some(word) => Value::Word(word),
                None if numbers.is_empty() => Value::Number(*parameter.range.end()),
                None => numbers[..].into(),
            };
            effect.set(&parameter.name, value).unwrap();
        }
    }
    Look { effects }
}

/// What is hard to write: text that needs escapes, a table, odd numbers, a weight and a switch.
fn awkward() -> Look {
    let wgsl = "// \"#, \\n, it's \u{202e}\r\nstruct Params { by: mat2x2f, n: u32 }
        fn effect(uv: vec2f, p: Params) -> vec4f { return input(p.by * uv) * f32(p.n); }";
    let mut custom = Custom::new("a \"name\"", wgsl).unwrap();
    custom.set("by", [0.9, 0.0, 0.1, 0.8]).unwrap();
    custom.set("n", 2).unwrap();
    let mut lut = Lut::from_cube("LUT_1D_SIZE 2\n0.1 0 0.2\n1 0.8 0.7").unwrap();
    (lut.amount, lut.space, lut.file) = (0.75, LutSpace::Linear, Some("warm.cube".into()));
    let metric = Metric::Luminance([0.5, 0.25, 0.25]);
    let bloom =
        Bloom { limit: Some(f32::INFINITY), knee: f32::NAN, dirt_amount: 9.0, metric, ..Bloom::NATURAL };
    let mut look = Look::default().with(bloom).with(Grade::NOIR).with(Crt::default()).with(custom).with(lut);
    (look.effects[1].weight, look.effects[2].enabled) = (0.5, false);
    look.effects[0].label = Some("a \"label\"".into());
    look
}

#[test]
fn the_copied_rust_compiles_and_gives_the_picture() {
    let plain = Setup::from;
    // A still picture has no trails, so the vector look would only repeat the arcade one.
    let ready_made = crate::ui::READY_MADE.iter().filter(|(name, ..)| *name != "Vector");
    let mut setups: Vec<_> = ready_made.map(|(_, look, _)| plain(look())).collect();
    setups.extend([plain(Look::default()), plain(all_changed())]);
    let stage = Stage { scaling: Scaling::Sharp, has_dirt: true, ..Stage::default() };
    setups.push(Setup { stage, ..awkward().into() });

    let folder = tempfile::tempdir().unwrap();
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, setup) in setups.iter().enumerate() {
        modules += &format!("mod look_{index} {{\n{}}}\n", write(setup, SCENE_SIZE).unwrap());
        let dirt = if setup.stage.has_dirt { ", dirt" } else { "" };
        calls += &format!("{index} => look_{index}::set_look(post{dirt}),\n");
    }
    let program = format!(
        "{modules} const COUNT: usize = {};
        fn set_look(index: usize, post: &mut PostChain, dirt: &Layer) -> Result<(), Error> {{
            match index {{ {calls} _ => Ok(()) }}
        }}",
        setups.len()
    );
    std::fs::write(folder.path().join("pasted.rs"), &program).unwrap();
    std::fs::write(folder.path().join(dirt::FILE), dirt::png().unwrap()).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--quiet", "--features", "pasted", "--example", "pasted"])
        .env("PASTED", folder.path());
    let run = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(run.status.success(), "{}\n{program}", String::from_utf8_lossy(&run.stderr));

    let (gpu, format) = (Gpu::new().unwrap(), TextureFormat::Rgba8Unorm);
    let (scene, output) = (Scene::Harbour.still(&gpu, SCENE_SIZE), gpu.target(SIZE, format));
    let mut renderer = Renderer::new(&gpu, format.into()).unwrap();
    let mut pictures = Vec::new();
    for (index, Setup { look, stage: Stage { scaling, has_dirt, .. }, .. }) in setups.into_iter().enumerate()
    {
        let (scene, display, clock) = (scene.clone(), HdrDisplay::default(), Clock::Stopped);
        let shot = Shot {
            view: Default::default(),
            scene,
            depth: None,
            is_hdr_scene: true,
            look,
            scaling,
            has_dirt,
            display,
            clock,
            size: SIZE,
            wipe: 0,
        };
        renderer.draw(&shot, 0.0, &output).unwrap();
        let channels = gpu.download(&output).unwrap().pixels.into_iter().flat_map(|pixel| pixel.to_array());
        let shown: Vec<_> = channels.map(|channel| (channel * 255.0).round() as u8).collect();
        let pasted = std::fs::read(folder.path().join(index.to_string())).unwrap();
        assert_eq!(pasted.len(), shown.len());
        let most = shown.iter().zip(&pasted).map(|(shown, pasted)| shown.abs_diff(*pasted)).max();
        assert!(most <= Some(1), "look {index} is off by {most:?} codes:\n{program}");
        assert!(!pictures.contains(&shown), "look {index} shows nothing of its own");
        pictures.push(shown);
    }
}
