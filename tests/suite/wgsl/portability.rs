//! Every shader that any test builds is checked by `support::portability`. These test the check itself.

use wgpu_bloom::*;

use crate::support::portability::check;
use crate::support::*;

#[test]
fn a_chains_fused_shader_is_checked() {
    let mut post = PostChain::new(&gpu().device, HALF, HALF).unwrap();
    post.add(ToneMap::AGX);
    post.add(Custom::new("marked", "fn effect(uv: vec2f) -> vec4f { return input(uv) * 0.31337; }").unwrap());
    post.compile();
    let modules = logger::MODULES.lock().unwrap().clone();
    let wgsl = modules.iter().find(|wgsl| wgsl.contains("0.31337")).unwrap();
    assert!(wgsl.contains("agx"));
    // Nor has it anything that it does not use.
    for unused in ["coverage", "source_glow", "fn to_pq", "fn mirror", "fn store", "//"] {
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
    check(&[wgpu_bloom::lighting::WGSL, host].concat());
}
