//! What an effect's WGSL says about itself: its parameters, its textures, and where it reads.

use super::Layout;
use super::footprint::{self, Footprint};
use super::rewrite::MARK;
use crate::gpu::Binding;
use crate::version::naga::valid::{FunctionInfo, ModuleInfo, ShaderStages};
use crate::version::naga::{
    AddressSpace, Expression, Function, GlobalVariable, Handle, ImageClass, ImageDimension, Module,
    SampleLevel, Scalar, ScalarKind, Span, Statement, Type, TypeInner, VectorSize,
};
use crate::wgpu::{FilterMode, TextureDimension};

/// So that any one effect fits in a draw, with room for others.
const MAX_PARAMS_BYTES: u32 = 4096;
const MAX_BINDINGS: usize = 12;
/// Drivers inline every call and keep every variable in registers. Far past these, they hang.
const MAX_TYPE_BYTES: u32 = 16 * 1024;
const MAX_STATEMENTS: u32 = 50_000;

pub(crate) const SIGNATURE: &str =
    "`fn effect(uv: vec2f, params: Params) -> vec4f`, or the same without `params`";

#[derive(Debug, Default)]
pub(crate) struct Interface {
    /// Of its `Params`.
    pub layout: Layout,
    /// Its bindings, in order.
    pub resources: Vec<Resource>,
    /// `fn effect`, if it has one.
    pub function: Option<(Properties, Entry)>,
    pub passes: Vec<Entry>,
}

#[derive(Debug)]
pub(crate) struct Resource {
    pub name: String,
    /// `None` unless it is a texture.
    pub dimension: Option<TextureDimension>,
    pub is_depth: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: String,
    /// How it binds each of the resources.
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Properties {
    pub footprint: Footprint,
    pub has_params: bool,
    /// It must be drawn at the output's size.
    pub counts_output_pixels: bool,
    /// It compares neighbouring pixels, so no warp after it may move them.
    pub takes_derivatives: bool,
}

/// Where the error is, and what it is.
type Reflected<T> = Result<T, (Span, String)>;

pub(super) fn interface(module: &Module, info: &ModuleInfo) -> Reflected<Interface> {
    if let Some((handle, _)) = module.overrides.iter().next() {
        return Err((
            module.overrides.get_span(handle),
            "use a `const` or a parameter, not `override`".into(),
        ));
    }
    if module.types.iter().any(|(_, ty)| ty.inner.size(module.to_ctx()) > MAX_TYPE_BYTES) {
        return Err((Span::UNDEFINED, format!("an array or struct is larger than {MAX_TYPE_BYTES} bytes")));
    }
    let mut globals: Vec<_> = (module.global_variables.iter())
        .filter(|(_, global)| global.space != AddressSpace::Private && own(&global.name).is_some())
        .collect();
    globals.sort_by_key(|(_, global)| global.binding.map(|at| at.binding));
    if globals.len() > MAX_BINDINGS {
        return Err((Span::UNDEFINED, format!("an effect has at most {MAX_BINDINGS} bindings")));
    }
    let entry = |name: &str, function: &FunctionInfo| {
        let binding = |&(handle, _): &(Handle<GlobalVariable>, _)| {
            binding(module, function, handle)
                .map(|kind| if function[handle].is_empty() { Binding::Unused } else { kind })
        };
        Ok(Entry { name: name.into(), bindings: globals.iter().map(binding).collect::<Reflected<_>>()? })
    };
    let resource = |(_, global): &(_, &GlobalVariable)| Resource {
        name: own(&global.name).unwrap_or_default().into(),
        dimension: match module.types[global.ty].inner {
            TypeInner::Image { dim: ImageDimension::D3, .. } => Some(TextureDimension::D3),
            TypeInner::Image { .. } => Some(TextureDimension::D2),
            _ => None,
        },
        is_depth: is_depth(&module.types[global.ty].inner),
    };
    let mut interface = Interface { resources: globals.iter().map(resource).collect(), ..Default::default() };

    let mut uniforms = globals.iter().filter(|(_, global)| global.space == AddressSpace::Uniform);
    let (uniform, mut params) = (uniforms.next(), None);
    if let Some(effect) = find(module, &format!("{MARK}effect")) {
        interface.function = Some((properties(module, info, effect)?, entry("effect", &info[effect])?));
        params = module.functions[effect].arguments.get(1).map(|argument| argument.ty);
        if let Some((handle, _)) = uniform.filter(|(handle, _)| !info[effect][*handle].is_empty()) {
            let message = "`effect` gets its uniforms as its argument `params`".into();
            return Err((module.global_variables.get_span(*handle), message));
        }
    }
    for (index, pass) in module.entry_points.iter().enumerate() {
        if let Some(name) = pass.name.strip_prefix(MARK) {
            interface.passes.push(entry(name, info.get_entry_point(index))?);
        }
    }
    let params = params.or(uniform.map(|(_, global)| global.ty));
    if let Some((handle, _)) = uniform.filter(|(_, global)| Some(global.ty) != params).or(uniforms.next()) {
        return Err((
            module.global_variables.get_span(*handle),
            "put every uniform in one struct, `Params`".into(),
        ));
    }
    if interface.function.is_none() && interface.passes.is_empty() {
        return Err((Span::UNDEFINED, format!("define {SIGNATURE}")));
    }
    interface.layout = params.map_or(Ok(Layout::default()), |params| layout(module, params))?;
    Ok(interface)
}

/// Where each read of a depth texture starts in the source.
pub(super) fn depth_reads<'a>(module: &'a Module, info: &'a ModuleInfo) -> impl Iterator<Item = usize> {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let passes =
        (0..).zip(&module.entry_points).map(|(index, pass)| (&pass.function, info.get_entry_point(index)));
    functions.chain(passes).flat_map(|(function, info)| {
        function.expressions.iter().filter_map(|(handle, expression)| match *expression {
            Expression::ImageLoad { image, .. } | Expression::ImageSample { image, .. }
                if is_depth(info[image].ty.inner_with(&module.types)) =>
            {
                Some(function.expressions.get_span(handle).to_range()?.start)
            }
            _ => None,
        })
    })
}

fn binding(module: &Module, function: &FunctionInfo, handle: Handle<GlobalVariable>) -> Reflected<Binding> {
    let ty = |handle: Handle<GlobalVariable>| &module.types[module.global_variables[handle].ty].inner;
    // Depth cannot be filtered. Its reads are rewritten to use a sampler of the prelude's.
    let is_sampled = function.sampling_set.iter().any(|pair| pair.image == handle);
    let filter = if is_sampled && !is_depth(ty(handle)) { FilterMode::Linear } else { FilterMode::Nearest };
    const COLOR: ImageClass = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
    const DEPTH: ImageClass = ImageClass::Depth { multi: false };
    match *ty(handle) {
        _ if module.global_variables[handle].space == AddressSpace::Uniform => Ok(Binding::Uniform),
        TypeInner::Sampler { comparison: false } => Ok(Binding::Sampler(FilterMode::Linear)),
        TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: COLOR | DEPTH } => {
            Ok(Binding::Texture(TextureDimension::D2, filter))
        }
        TypeInner::Image { dim: ImageDimension::D3, class: COLOR, .. } => {
            Ok(Binding::Texture(TextureDimension::D3, filter))
        }
        _ => Err((
            module.global_variables.get_span(handle),
            "a global must be a texture_2d<f32>, texture_3d<f32>, texture_depth_2d, sampler or var<private>"
                .into(),
        )),
    }
}

fn properties(module: &Module, info: &ModuleInfo, effect: Handle<Function>) -> Reflected<Properties> {
    let function = &module.functions[effect];
    let is_vector =
        |ty: Handle<Type>, size| module.types[ty].inner == TypeInner::Vector { size, scalar: Scalar::F32 };
    let takes_uv = matches!(&function.arguments[..], [uv] | [uv, _] if is_vector(uv.ty, VectorSize::Bi));
    if !takes_uv || !function.result.as_ref().is_some_and(|result| is_vector(result.ty, VectorSize::Quad)) {
        return Err((module.functions.get_span(effect), format!("`effect` must be {SIGNATURE}")));
    }
    let refuse = |message: &str| Err((Span::UNDEFINED, message.into()));
    if !info[effect].available_stages.contains(ShaderStages::FRAGMENT) {
        return refuse("`effect` runs in a fragment shader: remove barriers and other compute-only calls");
    }
    if footprint::count(module, effect, |_, statement| matches!(statement, Statement::Kill).into()) > 0 {
        return refuse("an effect cannot `discard`, since others share its draw: return a colour");
    }
    if footprint::count(module, effect, |_, _| 1) > MAX_STATEMENTS {
        return refuse(&format!("with every call inlined, `effect` has over {MAX_STATEMENTS} statements"));
    }
    let has_variables = (module.global_variables.iter())
        .any(|(_, global)| global.space == AddressSpace::Private && own(&global.name).is_some());
    let mut expressions = module.functions.iter().flat_map(|(_, function)| function.expressions.iter());
    Ok(Properties {
        footprint: match footprint::footprint(module, effect, find(module, &format!("{MARK}input"))) {
            // A fused warp runs twice, and its variables would show that.
            Footprint::Warp if has_variables => Footprint::Neighbours,
            footprint => footprint,
        },
        has_params: function.arguments.len() > 1,
        counts_output_pixels: footprint::calls(module, effect, find(module, "output_size")) > 0,
        takes_derivatives: expressions.any(|(_, expression)| match expression {
            // Derivatives also choose the mip that `textureSample` reads.
            Expression::ImageSample { level, .. } => {
                matches!(level, SampleLevel::Auto | SampleLevel::Bias(_))
            }
            _ => matches!(expression, Expression::Derivative { .. }),
        }),
    })
}

fn layout(module: &Module, params: Handle<Type>) -> Reflected<Layout> {
    let defaults = module.constants.iter().find(|(_, constant)| own(&constant.name) == Some("DEFAULTS"));
    if let Some((handle, _)) = defaults.filter(|(_, constant)| constant.ty != params) {
        return Err((module.constants.get_span(handle), "`DEFAULTS` must be of the type of `params`".into()));
    }
    let fits = module.types[params].inner.size(module.to_ctx()) <= MAX_PARAMS_BYTES;
    let layout = fits.then(|| Layout::new(module, params, defaults.map(|(_, constant)| constant.init)));
    layout.flatten().ok_or_else(|| {
        let kinds = "f32, i32, u32, and vectors, matrices, arrays and structs of them";
        (
            module.types.get_span(params),
            format!("`params` must be a struct of {kinds}, up to {MAX_PARAMS_BYTES} bytes"),
        )
    })
}

/// A name as the effect wrote it. `None` if it is the prelude's.
fn own(name: &Option<String>) -> Option<&str> {
    name.as_ref()?.strip_prefix(MARK)
}

fn find(module: &Module, name: &str) -> Option<Handle<Function>> {
    module
        .functions
        .iter()
        .find(|(_, function)| function.name.as_deref() == Some(name))
        .map(|(handle, _)| handle)
}

fn is_depth(ty: &TypeInner) -> bool {
    matches!(ty, TypeInner::Image { class: ImageClass::Depth { .. }, .. })
}
