//! The WGSL and the pipelines of the full-size draws. `draw.wgsl` explains how effects are joined.

use std::fmt::Write as _;
use std::sync::{Arc, LazyLock};

use super::formats::Formats;
use super::plan::{Stage, Stored};
use super::recipe::{Ingredient, Recipe};
use super::step::Step;
use crate::effect::{Args, Change};
use crate::error::Result;
use crate::gpu::{
    Binding, Context, EntryPoint, PassList, Pipeline, Resource, SHARED_BINDINGS, Source, Target,
    Transparency, Write, hash_of,
};
use crate::wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, FilterMode, TextureDimension};
use crate::wgsl::{Declaration, Footprint, Layout, declarations, link, wgsl};

pub(super) static DRAW: LazyLock<Vec<Declaration>> =
    LazyLock::new(|| declarations(concat!(wgsl!("chain/draw"), wgsl!("chain/read"), wgsl!("chain/encode"))));

static MIXING: LazyLock<Layout> = LazyLock::new(|| Layout::of("Mixing", &DRAW));

/// `draw`, `source`, `source_glow`, `source_sampler` and `parameters`. The effects' own bindings follow.
const fn draw_bindings(filter: FilterMode) -> [Binding; DRAW_BINDINGS] {
    let source = Binding::Texture(TextureDimension::D2, filter);
    [Binding::Uniform, source, source, Binding::Sampler(filter), Binding::Uniform]
}
const DRAW_BINDINGS: usize = 5;

/// What WebGL2 leaves for the effects, of 16 kB of uniforms, 16 textures and 16 samplers.
const MAX_ROWS: usize = 1024;
const MAX_BINDINGS: usize = 14;
/// FXC's time grows much faster than the number of these in one module, since each is a loop.
const MAX_READS_ELSEWHERE: u32 = 6;
/// The first row of `parameters` is spare, since an array cannot be empty.
const SPARE_ROWS: usize = 1;

/// What a draw writes to.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Entry {
    ToTexture,
    ToEightBits,
    ToOutput,
    /// The scene, in place. The hardware adds the result to what is there.
    Blend(Kept),
}

/// How much of the scene a blend keeps.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Kept {
    /// All but the share that the fragment's alpha gives, which keeps the sum from overflowing.
    AllThatFits,
    /// The share that the pass's blend constant gives, in each channel.
    Share,
}

impl Kept {
    /// `scene = fragment + kept · scene`. The scene's alpha stays as it is.
    fn blend_state(self) -> BlendState {
        let dst_factor = match self {
            Self::AllThatFits => BlendFactor::OneMinusSrcAlpha,
            Self::Share => BlendFactor::Constant,
        };
        let operation = BlendOperation::Add;
        BlendState {
            color: BlendComponent { src_factor: BlendFactor::One, dst_factor, operation },
            alpha: BlendComponent { src_factor: BlendFactor::Zero, dst_factor: BlendFactor::One, operation },
        }
    }
}

impl Entry {
    const BLENDS: [Self; 2] = [Self::Blend(Kept::AllThatFits), Self::Blend(Kept::Share)];

    pub fn blends(self) -> bool {
        matches!(self, Self::Blend(_))
    }

    /// The entry point in `draw.wgsl`.
    fn name(self) -> &'static str {
        match self {
            Self::ToTexture => "to_texture",
            Self::ToEightBits => "to_eight_bits",
            Self::ToOutput | Self::Blend(Kept::Share) => "to_output",
            Self::Blend(Kept::AllThatFits) => "onto_scene",
        }
    }
}

/// Steps that are compiled into one module, in the chain's order. A draw turns on those that it runs.
#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub steps: Vec<Arc<Step>>,
}

/// The rows of `parameters` that a step takes: its `Mixing`, and then its `Params`.
fn rows_of(step: &Step) -> usize {
    MIXING.rows + step.shaders[0].interface().layout.rows
}

impl Program {
    pub fn of<'a>(steps: impl IntoIterator<Item = &'a Arc<Step>>) -> Self {
        Self { steps: steps.into_iter().cloned().collect() }
    }

    /// Whether every device could bind and compile it, with these steps as well.
    pub fn has_room_for(&self, more: &[Arc<Step>]) -> bool {
        let (mut rows, mut bindings, mut reads) = (SPARE_ROWS, 0, 0);
        let mut reads_depth = false;
        for step in self.steps.iter().chain(more) {
            rows += rows_of(step);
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

    /// `parameters`, and then what each step binds. Of those steps, the `effects` are on, with these arguments and weights.
    pub fn resources(
        &self,
        list: &mut PassList<'_>,
        effects: &[Ingredient<'_>],
        args: &[Args],
        weights: &[f32],
    ) -> Result<Vec<Resource>> {
        let (mut parameters, mut resources) = (vec![0; 4 * SPARE_ROWS], Vec::new());
        for step in &self.steps {
            let (shader, bindings) = (&step.shaders[0], &step.function.bindings);
            if let Some(place) = effects.iter().position(|effect| effect.step.id == step.id) {
                let mixing = effects[place].mixing.clone().value("weight", weights[place]);
                parameters.extend(mixing.words(&MIXING, "draw")?);
                parameters.extend(args[place].params(shader)?);
                resources.extend(args[place].resources(list, shader, bindings)?);
            } else {
                parameters.resize(parameters.len() + 4 * rows_of(step), 0);
                resources.extend(bindings.iter().copied().map(Resource::stand_in));
            }
        }
        resources.insert(0, list.add_uniform(&parameters));
        Ok(resources)
    }
}

/// A program, as it is compiled for some formats.
pub(super) struct Module<'a> {
    program: &'a Program,
    formats: Formats,
    /// For a specialised module: its constants. It has an effect for each of the program's steps.
    recipe: Option<&'a Recipe<'a>>,
}

impl<'a> Module<'a> {
    pub fn general(program: &'a Program, formats: Formats) -> Self {
        Self { program, formats, recipe: None }
    }

    pub fn specialised(program: &'a Program, formats: Formats, recipe: &'a Recipe<'a>) -> Self {
        Self { program, formats, recipe: Some(recipe) }
    }

    /// Every entry that a draw could need of it.
    pub fn entries(&self) -> Vec<Entry> {
        if let Some(recipe) = self.recipe {
            // A number can change one kind of blend to the other, and that must not cost the specialised pipeline.
            return if recipe.entry.blends() { Entry::BLENDS.into() } else { vec![recipe.entry] };
        }
        let mut entries = vec![Entry::ToTexture, Entry::ToOutput];
        entries.extend(self.formats.ends_in_eight_bits().then_some(Entry::ToEightBits));
        if self.formats.can_blend() {
            entries.extend(Entry::BLENDS);
        }
        entries
    }

    /// Builds it if it must.
    pub fn pipeline(&self, context: &Context, entry: Entry) -> Result<Pipeline> {
        context.pipeline(self, &self.entry_point(entry))
    }

    /// Never builds it.
    pub fn built_pipeline(&self, context: &Context, entry: Entry) -> Option<Result<Pipeline>> {
        context.built_pipeline(self, &self.entry_point(entry))
    }

    fn entry_point(&self, entry: Entry) -> EntryPoint<'static> {
        let effect_bindings = self.program.steps.iter().flat_map(|step| &step.function.bindings);
        // Transparency is no part of a pipeline's own state, so the cache must not tell targets apart by it.
        let output = Target { transparency: Transparency::Opaque, ..self.formats.output };
        let (target, write) = match entry {
            Entry::ToTexture => (Formats::texture(Stored::Light).into(), Write::Replace),
            Entry::ToEightBits => (Formats::texture(Stored::EightBits).into(), Write::Replace),
            Entry::ToOutput => (output, Write::Replace),
            Entry::Blend(kept) => (output, Write::Blend(kept.blend_state())),
        };
        let bindings =
            draw_bindings(self.formats.filter()).into_iter().chain(effect_bindings.copied()).collect();
        let reads_depth = self.program.reads_depth();
        EntryPoint { name: entry.name(), bindings, reads_depth, target, target_count: 1, write }
    }

    /// The effects, and the functions that call them.
    fn effects_wgsl(&self) -> String {
        let [mut code, mut premultiplied_calls, mut straight_calls] = [const { String::new() }; 3];
        let parameters_binding = SHARED_BINDINGS + DRAW_BINDINGS - 1;
        let (mut row, mut binding) = (SPARE_ROWS, parameters_binding + 1);
        for (place, step) in self.program.steps.iter().enumerate() {
            let name = format!("wgpubloom{place}");
            let glue = glue(&name, step, row, self.recipe.map(|recipe| &recipe.effects[place]));
            code += &step.shaders[0].code(&format!("{name}_"), binding, &glue);
            let calls = match step.traits.stage() {
                Stage::Premultiplied => &mut premultiplied_calls,
                Stage::Straight => &mut straight_calls,
            };
            _ = writeln!(calls, "    {name}(uv);");
            row += rows_of(step);
            binding += step.function.bindings.len();
        }
        let constants = self.recipe.map(|recipe| recipe.choices.assignments("choices")).unwrap_or_default();
        let mixing = &MIXING.constructor;
        format!(
            "{code}@group(0) @binding({parameters_binding}) var<uniform> parameters: array<vec4u, {row}>;
fn mixing_at(first_row: i32) -> Mixing {{ return {mixing}; }}
fn make_choices() {{ choices = draw.choices; {constants} }}
fn run_premultiplied_effects(uv: vec2f) {{\n{premultiplied_calls}}}
fn run_straight_effects(uv: vec2f) {{\n{straight_calls}}}\n"
        )
    }

    /// All that chooses its code, other than the effects' own WGSL.
    fn shape(&self) -> u64 {
        let traits: Vec<_> = self.program.steps.iter().map(|step| step.traits).collect();
        let constants = self.recipe.map(|Recipe { choices, effects, .. }| {
            let of_effects = effects.iter().flat_map(|effect| [&effect.mixing, &effect.choices]);
            (self.entries(), of_effects.chain([choices]).map(Args::hash_of_values).collect::<Vec<_>>())
        });
        hash_of((self.formats.code_key(), traits, constants))
    }
}

/// The WGSL that gives a step its `input` and its `params`, and runs it. Its `Mixing` is at this `row` of `parameters`.
/// In a specialised module, its `constants` overwrite what the uniforms say, and the driver drops the code that is then dead.
fn glue(name: &str, step: &Step, row: usize, constants: Option<&Ingredient<'_>>) -> String {
    let input = match step.traits.footprint {
        Footprint::Pointwise => "current_color",
        Footprint::Warp => &format!("read_warped(uv, mixing_at({row}).weight)"),
        Footprint::Neighbours => "read(uv, true)",
    };
    let mixing_constants = constants.map(|it| it.mixing.assignments("mixing")).unwrap_or_default();
    let (mut params, mut result) = (String::new(), format!("{name}_effect(uv)"));
    if step.function.has_params {
        let constructor = &step.shaders[0].interface().layout.constructor;
        let constants = constants.map(|it| it.choices.assignments("params")).unwrap_or_default();
        params = format!("const first_row = {}; var params = {constructor}; {constants}", row + MIXING.rows);
        result = format!("{name}_effect(uv, params)");
    }
    let run = match step.traits.change {
        // An exposure fades in by its gain, so it needs no code to mix it in.
        Change::Exposure => format!("current_color = {result};"),
        Change::Glow => format!("begin_effect(); end_effect({result}, mixing);"),
        // A tone curve's result lies in the display's range, so it needs no check.
        Change::Any if constants.is_some_and(|it| it.choices.curve_gain.is_some()) => {
            format!("begin_effect(); end_effect({result}, mixing);")
        }
        // A NaN stops at the effect that made it, as it would between draws.
        Change::Any => format!("begin_effect(); end_effect(sanitize({result}), mixing);"),
    };
    format!(
        "fn {name}_input(uv: vec2f) -> vec4f {{ return {input}; }}
fn {name}(uv: vec2f) {{
    var mixing = mixing_at({row}); {mixing_constants}
    if mixing.mode != OFF {{
        {params}
        {run}
    }}
}}"
    )
}

impl Source for Module<'_> {
    fn id(&self) -> u64 {
        let shaders: Vec<_> = self.program.steps.iter().map(|step| step.shaders[0].id()).collect();
        hash_of((self.shape(), shaders))
    }

    fn family(&self) -> u64 {
        hash_of((self.shape(), self.label()))
    }

    fn label(&self) -> String {
        let names: Vec<_> = self.program.steps.iter().map(|step| step.shaders[0].name()).collect();
        names.join(" + ") + if self.recipe.is_some() { " (specialised)" } else { "" }
    }

    fn wgsl(&self) -> String {
        let own = declarations(&(self.formats.wgsl() + &self.effects_wgsl()));
        let mut entries = self.entries();
        // A general module serves every way in, so it has the blends even before any frame is drawn in place.
        if self.recipe.is_none() && self.formats.suits_blending() {
            entries.extend(Entry::BLENDS);
        }
        let roots: Vec<_> = entries.into_iter().map(Entry::name).chain(["vertex"]).collect();
        link(&roots, &[&DRAW, &own])
    }

    fn vertex_wgsl(&self) -> String {
        link(&["vertex"], &[])
    }

    fn has_users_wgsl(&self) -> bool {
        self.program.steps.iter().any(|step| step.shaders[0].has_users_wgsl())
    }
}
