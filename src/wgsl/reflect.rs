//! What an effect's WGSL says about itself: its parameters, its textures, and where it reads.

use super::depth::is_depth;
use super::footprint::{self, Footprint};
use super::rename::PREFIX;
use super::{Author, Fault, Layout};
use crate::gpu::Binding;
use crate::version::naga::valid::{FunctionInfo, ModuleInfo, ShaderStages};
use crate::version::naga::{
    self, AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, Module, Scalar, ScalarKind, Span,
    Statement, Type, TypeInner, VectorSize,
};
use crate::wgpu::{FilterMode, TextureDimension};

/// So that any one effect fits in a draw, with room for others.
const MAX_PARAMS_BYTES: u32 = 4096;
const MAX_BINDINGS: usize = 12;
/// Drivers inline every call and keep every variable in registers. Far past these, they hang.
const MAX_TYPE_BYTES: u32 = 16 * 1024;
const MAX_STATEMENTS: u32 = 50_000;

/// The prelude's texture, and its sampler that does not filter.
pub(super) const NEAREST_SAMPLER: &str = "depth_texture_sampler";
const SCENE_DEPTH: &str = "scene_depth";

pub(crate) const SIGNATURE: &str =
    "`fn effect(uv: vec2f, params: Params) -> vec4f`, or the same without `params`";

#[derive(Debug)]
pub(crate) struct Interface {
    /// The layout of its `Params`.
    pub layout: Layout,
    /// Its uniform, textures and samplers, in the order of their bindings.
    pub globals: Vec<Global>,
    /// Its `fn effect`, if it has one.
    pub function: Option<Function>,
    pub passes: Vec<Pass>,
}

#[derive(Debug)]
pub(crate) struct Global {
    pub name: String,
    /// `None` unless it is a texture.
    pub dimension: Option<TextureDimension>,
    pub is_depth: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub footprint: Footprint,
    /// How often it calls `input`, unless it is pointwise.
    pub reads_elsewhere: u32,
    pub has_params: bool,
    /// It calls `output_size`, so the picture must be scaled before it runs.
    pub counts_output_pixels: bool,
    /// Whether it reads [`SCENE_DEPTH`].
    pub reads_depth: bool,
    /// How it binds each of the globals.
    pub bindings: Vec<Binding>,
}

#[derive(Debug)]
pub(crate) struct Pass {
    /// The name that its author gave it, and the name that it has once it is renamed.
    pub name: String,
    pub entry_point: String,
    /// How many images it draws at once. `Frame::pass` gives a user's pass one, whatever it returns.
    pub targets: usize,
    pub reads_depth: bool,
    /// How it binds each of the globals.
    pub bindings: Vec<Binding>,
}

fn refuse<T>(span: Span, message: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { spans: vec![span], message: message.into() })
}

pub(super) fn interface(module: &Module, info: &ModuleInfo, author: Author) -> Result<Interface, Fault> {
    if let Some((handle, _)) = module.overrides.iter().next() {
        return refuse(module.overrides.get_span(handle), "use a `const` or a parameter, not `override`");
    }
    // A large struct holds a large array, and only the struct has a name and a place.
    let too_large = module.types.iter().filter(|(_, ty)| ty.inner.size(module.to_ctx()) > MAX_TYPE_BYTES);
    if let Some((handle, ty)) = too_large.min_by_key(|(_, ty)| ty.name.is_none()) {
        let name = ty.name.as_ref().map_or("an array".into(), |name| format!("`{name}`"));
        return refuse(
            module.types.get_span(handle),
            format!("{name} is larger than {MAX_TYPE_BYTES} bytes"),
        );
    }
    let effect = find(module, &format!("{PREFIX}effect"));
    let entry_points = module.entry_points.iter().map(|pass| &pass.function);
    for function in entry_points.chain(effect.map(|effect| &module.functions[effect])) {
        if footprint::inlined_size(module, function) > MAX_STATEMENTS {
            let name = authors_name(&function.name).unwrap_or_default();
            let message = format!("with every call inlined, `{name}` has over {MAX_STATEMENTS} statements");
            return refuse(Span::UNDEFINED, message);
        }
    }
    let variables = &module.global_variables;
    let is_bound = |global: &GlobalVariable| {
        global.space != AddressSpace::Private && authors_name(&global.name).is_some()
    };
    let mut globals: Vec<_> =
        variables.iter().filter(|(_, it)| is_bound(it)).map(|(handle, _)| handle).collect();
    globals.sort_by_key(|handle| variables[*handle].binding.map(|at| at.binding));
    if globals.len() > MAX_BINDINGS {
        return refuse(Span::UNDEFINED, format!("an effect has at most {MAX_BINDINGS} bindings"));
    }
    let bindings = |function: &FunctionInfo| -> Result<Vec<_>, Fault> {
        globals.iter().map(|global| binding(module, function, *global, author)).collect()
    };

    let mut passes = Vec::new();
    for (index, pass) in module.entry_points.iter().enumerate() {
        if let Some(name) = pass.name.strip_prefix(PREFIX) {
            let info = info.get_entry_point(index);
            let (reads_depth, bindings) = (reads_depth(module, info), bindings(info)?);
            let targets = match pass.function.result.as_ref().map(|result| &module.types[result.ty].inner) {
                Some(TypeInner::Struct { members, .. }) if author == Author::Crate => members.len(),
                _ => 1,
            };
            passes.push(Pass {
                name: name.into(),
                entry_point: pass.name.clone(),
                targets,
                reads_depth,
                bindings,
            });
        }
    }
    if effect.is_none() && passes.is_empty() {
        return refuse(Span::UNDEFINED, format!("define {SIGNATURE}"));
    }
    let function =
        effect.map(|effect| function(module, info, effect, bindings(&info[effect])?)).transpose()?;

    // `effect` takes `Params` as an argument, and passes take it as a uniform.
    let mut params = effect.and_then(|effect| Some(module.functions[effect].arguments.get(1)?.ty));
    let uniforms = globals.iter().copied().filter(|global| variables[*global].space == AddressSpace::Uniform);
    for (index, uniform) in uniforms.enumerate() {
        if effect.is_some_and(|effect| !info[effect][uniform].is_empty()) {
            return refuse(
                variables.get_span(uniform),
                "`effect` gets its uniforms as its argument `params`",
            );
        }
        if index > 0 || *params.get_or_insert(variables[uniform].ty) != variables[uniform].ty {
            return refuse(variables.get_span(uniform), "put every uniform in one struct, `Params`");
        }
    }
    // Passes alone share no draw, so they may fill a whole uniform.
    let most_bytes = if effect.is_some() { MAX_PARAMS_BYTES } else { MAX_TYPE_BYTES };
    Ok(Interface {
        layout: params.map_or(Ok(Layout::default()), |params| layout(module, params, most_bytes))?,
        globals: globals.iter().map(|handle| global(module, &variables[*handle])).collect(),
        function,
        passes,
    })
}

fn global(module: &Module, variable: &GlobalVariable) -> Global {
    let ty = &module.types[variable.ty].inner;
    let dimension = match ty {
        TypeInner::Image { dim: ImageDimension::D3, .. } => Some(TextureDimension::D3),
        TypeInner::Image { .. } => Some(TextureDimension::D2),
        _ => None,
    };
    Global {
        name: authors_name(&variable.name).unwrap_or_default().into(),
        dimension,
        is_depth: is_depth(ty),
    }
}

/// How one function needs a global to be bound.
fn binding(
    module: &Module,
    function: &FunctionInfo,
    global: Handle<GlobalVariable>,
    author: Author,
) -> Result<Binding, Fault> {
    const COLOR: ImageClass = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
    const SAMPLES: ImageClass = ImageClass::Sampled { kind: ScalarKind::Float, multi: true };
    const DEPTH: ImageClass = ImageClass::Depth { multi: false };
    let ty = &module.types[module.global_variables[global].ty].inner;
    // Depth cannot be filtered. `depth.rs` gives its reads the prelude's sampler that does not try.
    let filters = |sampler: Handle<GlobalVariable>| {
        module.global_variables[sampler].name.as_deref() != Some(NEAREST_SAMPLER)
    };
    let is_filtered = function.sampling_set.iter().any(|pair| pair.image == global && filters(pair.sampler))
        && !is_depth(ty);
    let filter = if is_filtered { FilterMode::Linear } else { FilterMode::Nearest };
    let binding = match *ty {
        _ if module.global_variables[global].space == AddressSpace::Uniform => Binding::Uniform,
        TypeInner::Sampler { comparison: false } => Binding::Sampler(FilterMode::Linear),
        TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: COLOR | DEPTH } => {
            Binding::Texture(TextureDimension::D2, filter)
        }
        TypeInner::Image { dim: ImageDimension::D3, class: COLOR, .. } => {
            Binding::Texture(TextureDimension::D3, filter)
        }
        TypeInner::Image { class: SAMPLES, .. } if author == Author::Crate => Binding::Samples,
        _ => {
            let kinds = "texture_2d<f32>, texture_3d<f32>, texture_depth_2d, sampler or var<private>";
            return refuse(module.global_variables.get_span(global), format!("a global must be a {kinds}"));
        }
    };
    Ok(if function[global].is_empty() { Binding::Unused } else { binding })
}

fn function(
    module: &Module,
    info: &ModuleInfo,
    effect: Handle<naga::Function>,
    bindings: Vec<Binding>,
) -> Result<Function, Fault> {
    let naga::Function { arguments, result, .. } = &module.functions[effect];
    let is_vector =
        |ty: Handle<Type>, size| module.types[ty].inner == TypeInner::Vector { size, scalar: Scalar::F32 };
    let takes_uv = matches!(&arguments[..], [uv] | [uv, _] if is_vector(uv.ty, VectorSize::Bi));
    if !takes_uv || !result.as_ref().is_some_and(|result| is_vector(result.ty, VectorSize::Quad)) {
        return refuse(module.functions.get_span(effect), format!("`effect` must be {SIGNATURE}"));
    }
    let refuse = |message: &str| refuse(Span::UNDEFINED, message);
    if !info[effect].available_stages.contains(ShaderStages::FRAGMENT) {
        return refuse("`effect` runs in a fragment shader: remove barriers and other compute-only calls");
    }
    if footprint::count(module, effect, |_, statement| matches!(statement, Statement::Kill)) > 0 {
        return refuse("an effect cannot `discard`, since others share its draw: return a colour");
    }
    let input = find(module, &format!("{PREFIX}input"));
    let footprint = footprint::footprint(module, effect, input);
    Ok(Function {
        footprint,
        reads_elsewhere: if footprint == Footprint::Pointwise {
            0
        } else {
            footprint::calls(module, effect, input)
        },
        has_params: arguments.len() > 1,
        counts_output_pixels: footprint::calls(module, effect, find(module, "output_size")) > 0,
        reads_depth: reads_depth(module, &info[effect]),
        bindings,
    })
}

fn reads_depth(module: &Module, function: &FunctionInfo) -> bool {
    let depth = module.global_variables.fetch_if(|global| global.name.as_deref() == Some(SCENE_DEPTH));
    depth.is_some_and(|depth| !function[depth].is_empty())
}

fn layout(module: &Module, params: Handle<Type>, most_bytes: u32) -> Result<Layout, Fault> {
    let defaults =
        module.constants.iter().find(|(_, constant)| authors_name(&constant.name) == Some("DEFAULTS"));
    if let Some((handle, _)) = defaults.filter(|(_, constant)| constant.ty != params) {
        return refuse(module.constants.get_span(handle), "`DEFAULTS` must be of the type of `params`");
    }
    if module.types[params].inner.size(module.to_ctx()) <= most_bytes
        && let Some(layout) = Layout::new(module, params, defaults.map(|(_, constant)| constant.init))
    {
        return Ok(layout);
    }
    let kinds = "f32, i32, u32, and vectors, matrices, arrays and structs of them";
    let message = format!("`params` must be a struct of {kinds}, up to {most_bytes} bytes");
    refuse(module.types.get_span(params), message)
}

/// A name as the effect's author wrote it. `None` if it is the prelude's.
fn authors_name(name: &Option<String>) -> Option<&str> {
    name.as_ref()?.strip_prefix(PREFIX)
}

fn find(module: &Module, name: &str) -> Option<Handle<naga::Function>> {
    module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
}
