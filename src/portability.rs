//! C5: every shader translates for every backend, and its uniform structs match Rust's.
//! In unit tests, each pipeline that is built passes through [`check`].

use std::mem::offset_of;

use naga31::back::{glsl, hlsl, msl, spv};
use naga31::valid::{Capabilities, Validator};
use naga31::{Module, TypeInner};

use crate::bloom::uniforms::{BaseUniform, BloomUniform, BrightUniform, StepUniform};
use crate::gpu::{StageUniform, ViewUniform};
use crate::wgpu::TextureFormat::{Bgra8Unorm, Rgba8UnormSrgb, Rgba16Float};
use crate::*;

pub(crate) fn check(source: &str) {
    let module =
        naga31::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
    let info = Validator::new(Default::default(), Capabilities::empty()).validate(&module).unwrap();
    spv::write_vec(&module, &info, &Default::default(), None).unwrap();
    msl::write_string(&module, &info, &Default::default(), &Default::default()).unwrap();
    hlsl::Writer::new(&mut String::new(), &Default::default(), &Default::default())
        .write(&module, &info, None)
        .unwrap();
    for entry in &module.entry_points {
        let options = glsl::Options {
            version: glsl::Version::Embedded { version: 300, is_webgl: true },
            ..Default::default()
        };
        let stage = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default())
            .unwrap()
            .write()
            .unwrap();
    }
    // naga writes a `select` on vectors as `mix`, which GLSL ES 3.0 has for floats only.
    for (handle, function) in module.functions.iter() {
        for (_, expression) in function.expressions.iter() {
            if let naga31::Expression::Select { condition, accept, .. } = *expression {
                let [condition, accept] =
                    [condition, accept].map(|e| info[handle][e].ty.inner_with(&module.types));
                let is_float = accept.scalar() == Some(naga31::Scalar::F32);
                assert!(is_float || matches!(condition, TypeInner::Scalar(_)), "in {:?}", function.name);
            }
        }
    }
    check_offsets(&module);
}

fn check_offsets(module: &Module) {
    macro_rules! layout {
        ($type:ty: $($field:ident)+) => {
            (vec![$((stringify!($field), offset_of!($type, $field))),+], size_of::<$type>())
        };
    }
    for (_, ty) in module.types.iter() {
        let (Some(name), TypeInner::Struct { members, span }) = (&ty.name, &ty.inner) else { continue };
        let (fields, size) = match name.as_str() {
            "View" => layout!(ViewUniform: origin size decoding grey),
            "Stage" => layout!(StageUniform: source scene_size output_size nearest dither cover_glow),
            "Bright" => layout!(BrightUniform: weights brightest threshold knee knee_curve limit),
            "Base" => layout!(BaseUniform: bright view outer_weight pitch),
            "Step" => layout!(StepUniform: edges ratio width gain taps offsets weights),
            "Bloom" => {
                layout!(BloomUniform: bright light dirt gain dirt_amount unspread conserve glow_scale radius selective)
            }
            _ => continue,
        };
        let members: Vec<_> =
            members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
        assert_eq!(members, fields, "{name}");
        assert_eq!((*span as usize).next_multiple_of(16), size, "{name}");
    }
}

#[test]
fn c5_the_pass_translates() {
    let gpu = common::Gpu::new().unwrap();
    for format in [Rgba16Float, Bgra8Unorm, Rgba8UnormSrgb] {
        let mut bloom = BloomPass::new(&gpu.device, format, format).unwrap();
        gpu.submit(|encoder| bloom.render_in_place(encoder, &gpu.target([8, 8], format))).unwrap();
    }
}

#[test]
fn c5_every_order_of_a_chain_translates() {
    let gpu = common::Gpu::new().unwrap();
    let mut post = PostChain::new(&gpu.device, Rgba16Float, Bgra8Unorm).unwrap();
    post.add(Bloom::default());
    post.add(ToneMap::default());
    post.add(Vignette::default());
    post.add(Crt::default());
    post.add(Pixelate::default());
    fn every_order(post: &mut PostChain, from: usize) {
        let Some(id) = post.ids().nth(from) else { return post.compile() };
        for place in 0..=from {
            post.move_to(id, place);
            every_order(post, from + 1);
        }
        post.move_to(id, from);
    }
    every_order(&mut post, 0);

    let smear = "fn effect(uv: vec2f) -> vec4f { return input(uv) + input(uv + 1.0 / source_size()); }";
    post.insert(2, Custom::new("smear", smear).unwrap());
    post.compile();
}

#[test]
fn c5_lighting_translates() {
    let host = "
        @group(0) @binding(0) var<uniform> lights: Lights;
        @group(0) @binding(1) var<uniform> material: Material;
        @fragment fn main() -> @location(0) vec4f { return shade(material, Surface()); }";
    check(&[lighting::WGSL, host].concat());
}
