//! Every shader that any test builds must translate for every backend. The crate logs each one's
//! WGSL, and the logger here checks it.

use std::collections::BTreeSet;
use std::sync::Mutex;

use naga31::TypeInner;
use naga31::back::{glsl, hlsl, msl, spv};
use naga31::valid::{Capabilities, Validator};
use wgpu_bloom::*;

use crate::rig::*;

static CHECKED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// A test whose WGSL is meant to fail on some backend has this comment in it.
pub const NOT_PORTABLE: &str = "// not portable";

struct Checker;

impl log::Log for Checker {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target() == "wgpu_bloom::wgsl"
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            let source = record.args().to_string();
            if !source.contains(NOT_PORTABLE) && CHECKED.lock().unwrap().insert(source.clone()) {
                check(&source);
            }
        }
    }

    fn flush(&self) {}
}

pub fn check_every_shader() {
    if log::set_logger(&Checker).is_ok() {
        log::set_max_level(log::LevelFilter::Trace);
    }
}

fn check(source: &str) {
    let module =
        naga31::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
    let info = Validator::new(Default::default(), Capabilities::empty()).validate(&module).unwrap();
    for (_, global) in
        module.global_variables.iter().filter(|(_, it)| it.space == naga31::AddressSpace::Uniform)
    {
        let size = module.types[global.ty].inner.size(module.to_ctx());
        assert!(size.is_multiple_of(16), "WebGL2 refuses {:?}, of {size} bytes", global.name);
    }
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
}

#[test]
fn a_chains_fused_shader_is_checked() {
    let mut post = PostChain::new(&gpu().device, HALF, HALF).unwrap();
    post.add(ToneMap::AGX);
    post.add(Custom::new("marked", "fn effect(uv: vec2f) -> vec4f { return input(uv) * 0.31337; }").unwrap());
    post.compile();
    assert!(
        CHECKED.lock().unwrap().iter().any(|source| source.contains("0.31337") && source.contains("agx"))
    );
}

#[test]
fn lighting_translates() {
    let host = "
        @group(0) @binding(0) var<uniform> lights: Lights;
        @group(0) @binding(1) var<uniform> material: Material;
        @fragment fn main() -> @location(0) vec4f { return shade(material, Surface()); }";
    check(&[wgpu_bloom::lighting::WGSL, host].concat());
}
