//! WGSL to SPIR-V, with naga's default options.

use anyhow::Result;
use naga::back::pipeline_constants::process_overrides;
use naga::back::spv;
use naga::valid::{Capabilities, Validator};

use crate::draw::Stage;

pub struct Translation {
    pub words: Vec<u32>,
    /// All that the module declares, in order.
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub number: u32,
    pub kind: BindingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Uniform,
    Sampler,
    Texture,
}

impl Translation {
    pub fn new(stage: &Stage, shader_stage: naga::ShaderStage) -> Result<Self> {
        let module = naga::front::wgsl::parse_str(&stage.wgsl)?;
        let info = Validator::new(Default::default(), Capabilities::all()).validate(&module)?;
        let constants = stage.constants.iter().map(|(name, bits)| (name.clone(), f64::from_bits(*bits)));
        let entry_point = Some((shader_stage, stage.entry_point.as_str()));
        let (fixed, info) = process_overrides(&module, &info, entry_point, &constants.collect())?;

        let options = spv::Options { fake_missing_bindings: true, ..Default::default() };
        let entry_point = spv::PipelineOptions { shader_stage, entry_point: stage.entry_point.clone() };
        let words = spv::write_vec(&fixed, &info, &options, Some(&entry_point))?;
        Ok(Self { words, bindings: bindings(&fixed) })
    }
}

fn bindings(module: &naga::Module) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for (_, global) in module.global_variables.iter() {
        let kind = match module.types[global.ty].inner {
            naga::TypeInner::Image { .. } => BindingKind::Texture,
            naga::TypeInner::Sampler { .. } => BindingKind::Sampler,
            _ => BindingKind::Uniform,
        };
        bindings.extend(global.binding.map(|place| Binding { number: place.binding, kind }));
    }
    bindings.sort_by_key(|binding| binding.number);
    bindings.dedup_by_key(|binding| binding.number);
    bindings
}
