//! Every shader that any test builds is checked by `support::portability`. These test that check, and the crate's own shaders.

use std::collections::BTreeSet;

use wgpu_bloom::wgpu::TextureFormat::{Depth32Float, Rgba8UnormSrgb};
use wgpu_bloom::*;

use crate::support::portability::{adreno_faults, check};
use crate::support::*;

#[test]
fn a_chains_fused_shader_is_checked() {
    let mut post = PostChain::new(&gpu().device, HALF, HALF).unwrap();
    post.add(ToneMap::AGX);
    post.add(Custom::new("marked", "fn effect(uv: vec2f) -> vec4f { return input(uv) * 0.31337; }").unwrap());
    post.compile().unwrap();
    let modules = logger::MODULES.lock().unwrap().clone();
    let wgsl = modules.iter().find(|wgsl| wgsl.contains("0.31337")).unwrap();
    assert!(wgsl.contains("agx"));
    // Nor has it anything that it does not use.
    for unused in ["pixel_coverage", "source_glow", "LOBE_SLOPE", "fn mirror", "fn store", "//"] {
        assert!(!wgsl.contains(unused), "{unused}");
    }
}

fn with_loop(before: &str, condition: &str) -> String {
    format!(
        "@group(0) @binding(0) var image: texture_2d<f32>;
        @fragment fn main() -> @location(0) vec4f {{
            var sum = vec4f();
            {before}
            for (var y = 0; y < {condition}; y++) {{ sum += textureLoad(image, vec2i(0, y), 0); }}
            return sum;
        }}"
    )
}

#[test]
#[should_panic = "FXC refuses"]
fn a_loop_may_not_ask_for_a_textures_size_in_its_condition() {
    check(&with_loop("", "i32(textureDimensions(image).y)"));
}

#[test]
fn a_loop_may_run_to_a_size_that_was_asked_for_before_it() {
    check(&with_loop("let rows = i32(textureDimensions(image).y);", "rows"));
}

#[test]
fn lighting_translates() {
    let host = "
        @group(0) @binding(0) var<uniform> lights: Lights;
        @group(0) @binding(1) var<uniform> material: Material;
        @fragment fn main() -> @location(0) vec4f { return shade(material, Surface()); }";
    let module = [wgpu_bloom::lighting::WGSL, host].concat();
    check(&module);
    assert_eq!(adreno_faults(&module), [""; 0]);
}

#[test]
#[should_panic = "Mali crashes"]
fn a_function_may_not_take_a_texture() {
    check("fn width(image: texture_2d<f32>) -> u32 { return textureDimensions(image).x; }");
}

#[test]
fn the_crates_own_shaders_keep_clear_of_adrenos_faults() {
    let faulty = "struct Inner { turn: mat2x2f } @group(0) @binding(0) var<uniform> color: vec4f;
        fn red(inner: Inner) -> f32 { return color.r; }";
    assert_eq!(adreno_faults(faulty).len(), 2);

    let gpu = gpu();
    let transparent = Target { transparency: Transparency::Premultiplied, ..HALF.into() };
    let in_pass_with_depth = Target { depth: Some(Depth32Float), ..Rgba8UnormSrgb.into() };
    let heard = logger::listen_to(|| {
        for (output, depth_samples) in [(transparent, 4), (in_pass_with_depth, 1)] {
            let mut post = PostChain::new(&gpu.device, HALF, output).unwrap();
            post.set_look(&Look { effects: AnyEffect::built_in() });
            post.set_scaling(Scaling::Lanczos);
            post.set_scene_samples(4).unwrap();
            post.set_depth(Some(Layer::new(
                &multisampled_target(&gpu, [4, 4], Depth32Float, depth_samples),
                Depth32Float,
            )));
            post.compile().unwrap();
        }
    });
    assert!(heard.modules.len() > 30);
    let faults: BTreeSet<_> = heard.modules.iter().flat_map(|module| adreno_faults(module)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
