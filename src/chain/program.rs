//! The WGSL and the pipelines of the full-size draws. `draw.wgsl` explains how effects are joined.

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use super::formats::Formats;
use super::step::{Stage, Step};
use crate::effect::Change;
use crate::error::Result;
use crate::gpu::{
    Binding, Context, EntryPoint, HALF_FLOAT, Pipeline, SHARED_BINDINGS, Source, Target, Transparency, Write,
};
use crate::wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, FilterMode, TextureDimension};
use crate::wgsl::{Declaration, Footprint, declarations, link, wgsl};

pub(super) static DRAW: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    declarations(concat!(
        wgsl!("chain/draw"),
        wgsl!("chain/read"),
        wgsl!("chain/lanczos"),
        wgsl!("chain/encode")
    ))
});

/// `draw`, `source`, `source_glow` and `parameters`. The effects' own bindings follow.
const fn draw_bindings(filter: FilterMode) -> [Binding; DRAW_BINDINGS] {
    let source = Binding::Texture(TextureDimension::D2, filter);
    [Binding::Uniform, source, source, Binding::Uniform]
}
const DRAW_BINDINGS: usize = 4;

/// What WebGL2 leaves for the effects, of 16 kB of uniforms, 16 textures and 16 samplers.
const MAX_ROWS: usize = 1024;
const MAX_BINDINGS: usize = 14;
/// FXC's time grows much faster than the number of these in one module, since each is a loop.
const MAX_READS_ELSEWHERE: u32 = 6;
/// A longer program spends most of its time in its effects, so a lean entry point is not worth compiling.
const MAX_LEAN_STEPS: usize = 4;

/// `target = fragment + constant · target`
const ADD_TO_SCALED_TARGET: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::Constant,
    operation: BlendOperation::Add,
};

/// The entry points of `draw.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entry {
    ToTexture,
    /// The same pipeline, drawing only the glow of a transparent picture.
    GlowToTexture,
    ToOutput,
    Lean,
    Blend,
}

/// Steps that are compiled into one module, in the chain's order. A draw turns on those that it runs.
#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub steps: Vec<Step>,
}

impl Program {
    /// Whether these steps would fit in as well.
    pub fn has_room_for<'a>(&'a self, more: impl Iterator<Item = &'a Step>) -> bool {
        let (mut rows, mut bindings, mut reads) = (1, 0, 0);
        let mut reads_depth = false;
        for step in self.steps.iter().chain(more) {
            rows += step.rows();
            reads_depth |= step.function.reads_depth;
            reads = step.function.reads_elsewhere.saturating_add(reads);
            bindings += step.function.bindings.iter().filter(|binding| **binding != Binding::Unused).count();
        }
        rows <= MAX_ROWS
            && bindings + usize::from(reads_depth) <= MAX_BINDINGS
            && reads <= MAX_READS_ELSEWHERE
    }

    pub fn reads_depth(&self) -> bool {
        self.steps.iter().any(|step| step.function.reads_depth)
    }

    pub fn has(&self, step: &Step) -> bool {
        self.steps.iter().any(|own| own.id == step.id)
    }

    /// The entry points that it has for these formats, each once.
    pub fn entries(&self, formats: Formats) -> impl Iterator<Item = Entry> {
        let all = [Entry::ToTexture, Entry::ToOutput, Entry::Lean, Entry::Blend];
        all.into_iter().filter(move |entry| self.has_entry(*entry, formats))
    }

    pub fn has_entry(&self, entry: Entry, formats: Formats) -> bool {
        match entry {
            Entry::ToTexture | Entry::GlowToTexture | Entry::ToOutput => true,
            Entry::Lean => formats.is_opaque() && self.steps.len() <= MAX_LEAN_STEPS,
            Entry::Blend => {
                formats.is_opaque() && formats.output.format == formats.scene && formats.scene.blends_light()
            }
        }
    }

    pub fn pipeline(&self, context: &Context, formats: Formats, entry: Entry) -> Result<Pipeline> {
        let effect_bindings = self.steps.iter().flat_map(|step| &step.function.bindings);
        let filter = if formats.can_filter() { FilterMode::Linear } else { FilterMode::Nearest };
        let bindings: Vec<_> = draw_bindings(filter).into_iter().chain(effect_bindings.copied()).collect();
        // Transparency is no part of a pipeline's own state, so the cache must not tell targets apart by it.
        let output = Target { transparency: Transparency::Opaque, ..formats.output };
        let target =
            if matches!(entry, Entry::ToTexture | Entry::GlowToTexture) { HALF_FLOAT.into() } else { output };
        let write = match entry {
            Entry::Blend => {
                Write::Blend(BlendState { color: ADD_TO_SCALED_TARGET, alpha: ADD_TO_SCALED_TARGET })
            }
            _ => Write::Replace,
        };
        let entry_point = EntryPoint {
            name: entry.name(),
            bindings: &bindings,
            reads_depth: self.reads_depth(),
            target,
            target_count: 1,
            write,
        };
        context.pipeline(&Module { program: self, formats }, &entry_point)
    }

    /// The effects, and the functions that call them.
    fn effects_wgsl(&self) -> String {
        let [mut code, mut premultiplied_calls, mut straight_calls, mut lean_calls, mut glow_calls] =
            [const { String::new() }; 5];
        let parameters_binding = SHARED_BINDINGS + DRAW_BINDINGS - 1;
        let is_glow = |step: &Step| step.is_pointwise() && step.change == Change::Glow;
        let has_one_glow = self.steps.iter().filter(|step| is_glow(step)).count() == 1;
        let (mut row, mut binding) = (1, parameters_binding + 1);
        for (place, step) in self.steps.iter().enumerate() {
            let (name, layout) = (format!("wgpubloom{place}"), &step.shaders[0].interface().layout);
            let input = match step.function.footprint {
                Footprint::Pointwise => "current_color",
                Footprint::Warp => &format!("read_warped(uv, {row})"),
                Footprint::Neighbours => "read(uv, true)",
            };
            let params = if step.function.has_params { &layout.constructor } else { "" };
            // A NaN stops at the effect that made it, as it would between draws.
            let check = if step.change == Change::Any { "sanitize" } else { "" };
            let glue = format!(
                "const {name}_1st_row = {row} + 1;
fn {name}_input(uv: vec2f) -> vec4f {{ return {input}; }}
fn {name}(uv: vec2f) -> vec4f {{ return {check}({name}_effect(uv, {params})); }}"
            );
            code += &step.shaders[0].code(&format!("{name}_"), binding, &glue);

            let calls = if step.stage() == Stage::Premultiplied {
                &mut premultiplied_calls
            } else {
                &mut straight_calls
            };
            // An exposure fades in by its gain, so it needs no code to mix it in.
            let call = match step.change {
                Change::Exposure => format!("current_color = {name}(uv);"),
                _ => format!("begin_effect(); end_effect({name}(uv), mixing_in(parameters[{row}]));"),
            };
            _ = writeln!(calls, "    if is_on({row}) {{ {call} }}");
            let lean_call = format!("    if is_on({row}) {{ current_color = {name}(uv); }}\n");
            if step.is_pointwise() {
                lean_calls += &lean_call;
            }
            if is_glow(step) {
                // A draw blends only if one glow is on, so a lone glow needs no switch.
                glow_calls +=
                    &if has_one_glow { format!("    current_color = {name}(uv);\n") } else { lean_call };
            }
            row += step.rows();
            binding += step.function.bindings.len();
        }
        format!(
            "{code}@group(0) @binding({parameters_binding}) var<uniform> parameters: array<vec4u, {row}>;
fn run_premultiplied_effects(uv: vec2f) {{\n{premultiplied_calls}}}
fn run_straight_effects(uv: vec2f) {{\n{straight_calls}}}
fn run_lean_effects(color: vec4f, uv: vec2f) -> vec4f {{\n    current_color = color;\n{lean_calls}    return current_color;\n}}
fn run_glows(color: vec4f, uv: vec2f) -> vec4f {{\n    current_color = color;\n{glow_calls}    return current_color;\n}}\n"
        )
    }
}

impl Entry {
    fn name(self) -> &'static str {
        match self {
            Self::ToTexture | Self::GlowToTexture => "to_texture",
            Self::ToOutput => "to_output",
            Self::Lean => "lean",
            Self::Blend => "blend",
        }
    }
}

struct Module<'a> {
    program: &'a Program,
    formats: Formats,
}

impl Source for Module<'_> {
    fn id(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.formats.scene, self.formats.output.format, self.formats.is_opaque(), self.formats.has_lanczos)
            .hash(&mut hasher);
        for step in &self.program.steps {
            (step.shaders[0].id(), step.reads, step.change, step.gives_continuous_tones).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn label(&self) -> String {
        self.program.steps.iter().map(|step| step.shaders[0].name()).collect::<Vec<_>>().join(" + ")
    }

    fn wgsl(&self) -> String {
        let alpha = if self.formats.is_opaque() { wgsl!("chain/opaque") } else { wgsl!("chain/transparent") };
        let own = declarations(
            &[alpha, &self.formats.wgsl(&self.program.steps), &self.program.effects_wgsl()].concat(),
        );
        let entries = self.program.entries(self.formats);
        link(&entries.map(Entry::name).chain(["vertex"]).collect::<Vec<_>>(), &[&DRAW, &own])
    }

    fn has_users_wgsl(&self) -> bool {
        self.program.steps.iter().any(|step| step.shaders[0].has_users_wgsl())
    }

    fn family(&self) -> u64 {
        crate::gpu::hash_of((self.label(), self.formats.scene, self.formats.output))
    }

    fn vertex_wgsl(&self) -> String {
        link(&["vertex"], &[])
    }
}
