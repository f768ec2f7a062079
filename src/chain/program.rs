//! The WGSL and the pipelines of a full-size draw. `stage.wgsl` explains how effects are joined.

use super::fuse::Member;
use crate::effect::{Change, Footprint, PRELUDE, PRELUDE_BINDINGS};
use crate::error::Result;
use crate::gpu::{Binding, Context, Encoding, Format, Pipeline, PipelineSource, Target, wgsl};
use crate::wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, FilterMode, TextureDimension};

/// What `stage.wgsl` declares, and then the effects' parameters.
const STAGE_BINDINGS: [Binding; 4] = [
    Binding::Uniform,
    Binding::Texture(TextureDimension::D2, FilterMode::Nearest),
    Binding::Texture(TextureDimension::D2, FilterMode::Nearest),
    Binding::Uniform,
];

/// `target = fragment + constant · target`
const KEEP: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::Constant,
    operation: BlendOperation::Add,
};

/// A program's pipelines. Parameters pick among them, so all are built ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Variant {
    /// The usual frame: each pixel reads the source pixel under it.
    Direct,
    /// As `Direct`, with what the effects keep behind `FULL`.
    Full,
    /// For scaling and warps.
    Resampled,
    /// All of those, and fades and transparency.
    General,
    /// Blends onto the source itself.
    Blend,
}

#[derive(Debug)]
pub(super) struct Program {
    pub members: Vec<Member>,
    body: String,
    bindings: Vec<Binding>,
}

impl Program {
    pub fn new(members: &[&Member]) -> Self {
        let mut bindings = [&PRELUDE_BINDINGS[..], &STAGE_BINDINGS].concat();
        let [mut body, mut on_source, mut asks, mut reads, mut on_output] = [const { String::new() }; 5];
        let mut slot = 0;
        for (place, member) in members.iter().enumerate() {
            let name = format!("wgpubloom{place}");
            body += &link(&name, member, slot, bindings.len());
            bindings.extend(&member.entry.bindings);
            let (is_on, weights) =
                (format!("slots[{slot}].x != 0u"), format!("bitcast<vec4f>(slots[{slot}])"));
            slot += 1 + member.shader.interface().layout.slots;

            // A NaN stops at the effect that made it, as it would between passes.
            let check = if member.change == Change::Any { "sanitize" } else { "" };
            let call =
                |uv: &str| format!("begin_effect({weights}); end_effect({check}({name}({uv})), {weights});");
            if member.runs_on_source() {
                on_source += &format!("    if {is_on} {{ {} }}\n", call("uv"));
            } else if member.properties.footprint == Footprint::Neighbours {
                reads = format!(
                    "    if {is_on} {{ current_color = read_source(sample_uv); {} return current_color; }}\n",
                    call("sample_uv")
                );
            } else {
                let uv = format!("{name}uv");
                if member.properties.footprint == Footprint::Warp {
                    let warp = format!(
                        "_ = {name}(sample_uv); sample_uv = fade_warp({uv}, sample_uv, {weights}.x);"
                    );
                    asks = format!("    if {is_on} {{ {warp} }}\n{asks}");
                }
                asks = format!("    {uv} = sample_uv;\n{asks}");
                body += &format!("var<private> {uv}: vec2f;\n");
                on_output += &format!("    if {is_on} {{ {} }}\n", call(&uv));
            }
        }
        body += &format!(
            "@group(0) @binding(6) var<uniform> slots: array<vec4u, {}>;
fn on_source(color: vec4f, uv: vec2f) -> vec4f {{\n    current_color = color;\n{on_source}    return current_color;\n}}
fn read_picture(uv: vec2f) -> vec4f {{\n    sample_uv = uv;\n{asks}{reads}    return read_source(sample_uv);\n}}
fn on_output(color: vec4f) -> vec4f {{\n    current_color = color;\n{on_output}    return current_color;\n}}\n",
            slot.max(1)
        );
        Self { members: members.iter().copied().cloned().collect(), body, bindings }
    }

    pub fn has(&self, members: &[&Member]) -> bool {
        members.iter().all(|member| self.members.iter().any(|own| own.index == member.index))
    }

    pub fn pipeline(
        &self,
        context: &Context,
        source: Format,
        target: Target,
        variant: Variant,
    ) -> Result<Pipeline> {
        let shaders: Vec<_> = self
            .members
            .iter()
            .map(|member| (member.shader.id(), member.runs_on_source(), member.change))
            .collect();
        let decoding = (source.shader_converts(), source.hardware_converts(), source.codes().is_some());
        let target = Target { transparency: Default::default(), ..target };
        context.pipeline((shaders, decoding, target, variant), || PipelineSource {
            label: self.members.iter().map(|member| member.shader.name()).collect::<Vec<_>>().join(" + "),
            wgsl: self.wgsl(source, target.format, variant),
            entry_point: "fragment".into(),
            bindings: self.bindings.clone(),
            target,
            blend: (variant == Variant::Blend).then_some(BlendState { color: KEEP, alpha: KEEP }),
        })
    }

    pub fn wgsl(&self, source: Format, target: Format, variant: Variant) -> String {
        let switches = [
            ("RESAMPLES", matches!(variant, Variant::Resampled | Variant::General)),
            ("FULL", matches!(variant, Variant::Full | Variant::General)),
            ("GENERAL", variant == Variant::General),
            ("BLENDS", variant == Variant::Blend),
            ("DECODES", source.shader_converts()),
            ("HARDWARE_DECODES", source.hardware_converts() && source.codes().is_some()),
            ("ENCODES", target.shader_converts()),
            ("HARDWARE_ENCODES", target.hardware_converts()),
            ("IS_EXTENDED", matches!(target.encoding, Encoding::ExtendedSrgb | Encoding::ExtendedDisplayP3)),
            ("IS_P3", matches!(target.encoding, Encoding::DisplayP3 | Encoding::ExtendedDisplayP3)),
            ("IS_SCRGB", target.encoding == Encoding::ScRgb),
            ("IS_PQ", target.encoding == Encoding::Pq),
        ];
        let numbers = [("LARGEST", target.largest()), ("CODES", target.codes().unwrap_or(0.0))];
        let switches = switches.map(|(name, on)| format!("const {name} = {on};\n")).concat();
        let numbers = numbers.map(|(name, number)| format!("const {name} = {number:e}f;\n")).concat();
        [PRELUDE, &switches, &numbers, wgsl!("chain/stage"), wgsl!("chain/output"), &self.body].concat()
    }
}

/// One effect as `fn {name}(uv)`. Its weights are at `slot`, and its parameters come after that.
fn link(name: &str, member: &Member, slot: usize, first_binding: usize) -> String {
    let input = match member.properties.footprint {
        Footprint::Pointwise => "current_color",
        Footprint::Warp => "record_uv(uv)",
        Footprint::Neighbours => "read_source(uv)",
    };
    let constructor =
        if member.properties.has_params { &member.shader.interface().layout.constructor } else { "" };
    let glue = format!(
        "const {name}_1st_slot = {};
fn {name}_input(uv: vec2f) -> vec4f {{ return {input}; }}
fn {name}(uv: vec2f) -> vec4f {{ return {name}_effect(uv, {constructor}); }}",
        slot + 1
    );
    member.shader.text(&format!("{name}_"), first_binding, &glue)
}
