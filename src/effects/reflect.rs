//! What an effect's WGSL says about itself: its parameters, and where it reads.

use super::Reach;
use crate::version::naga::valid::{ModuleInfo, ShaderStages};
use crate::version::naga::{
    Block, Expression, Handle, Module, Scalar, Span, Statement, Type, TypeInner, VectorSize,
};

/// Half of what one draw's uniform window holds, so that any effect fits.
const MOST_FIELDS: usize = 32;
const SIGNATURE: &str = "`fn effect(uv: vec2f, params: Params) -> vec4f`, or the same without `params`";

/// A member of an effect's `Params`.
#[derive(Debug)]
pub struct Field {
    pub name: String,
    /// `f32`, `i32` or `u32`.
    pub scalar: &'static str,
    /// From 1 to 4.
    pub width: usize,
}

pub(super) struct Reflection {
    pub params: Option<Handle<Type>>,
    pub fields: Vec<Field>,
    pub reach: Reach,
    pub counts_output_pixels: bool,
}

/// Where the fault is, and what it is.
type Fault = (Option<Span>, String);

pub(super) fn reflect(module: &Module, info: &ModuleInfo) -> Result<Reflection, Fault> {
    let globals = module.global_variables.iter().map(|(handle, _)| module.global_variables.get_span(handle));
    let overrides = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
    if let Some(span) = globals.chain(overrides).next() {
        return Err((
            Some(span),
            "an effect has no global `var` or `override`: use a `const`, or a parameter".into(),
        ));
    }
    let find =
        |name: &str| module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name));
    let (Some((handle, effect)), Some((input, _)), Some((output_size, _)), []) =
        (find("effect"), find("input"), find("output_size"), &module.entry_points[..])
    else {
        return Err((None, format!("define {SIGNATURE}, and no entry point")));
    };

    let is_vector =
        |ty: Handle<Type>, size| module.types[ty].inner == TypeInner::Vector { size, scalar: Scalar::F32 };
    let takes_uv = matches!(&effect.arguments[..], [uv] | [uv, _] if is_vector(uv.ty, VectorSize::Bi));
    if !takes_uv || !effect.result.as_ref().is_some_and(|result| is_vector(result.ty, VectorSize::Quad)) {
        return Err((Some(module.functions.get_span(handle)), format!("`effect` must be {SIGNATURE}")));
    }
    let params = effect.arguments.get(1).map(|argument| argument.ty);
    let fields = params.map_or(Ok(Vec::new()), |params| fields(module, params))?;

    if !info[handle].available_stages.contains(ShaderStages::FRAGMENT) {
        return Err((
            None,
            "`effect` runs in a fragment shader: remove barriers and other compute-only calls".into(),
        ));
    }
    if occurrences(module, |statement| matches!(statement, Statement::Kill))[handle.index()] > 0 {
        return Err((
            None,
            "an effect cannot `discard`, since others share its draw: return a colour".into(),
        ));
    }
    let calls = |target| {
        occurrences(
            module,
            |statement| matches!(statement, Statement::Call { function, .. } if *function == target),
        )[handle.index()]
    };
    let is_uv =
        |argument: &Handle<Expression>| effect.expressions[*argument] == Expression::FunctionArgument(0);
    let reads_here = effect.body.iter().any(|statement| {
        matches!(statement, Statement::Call { function, arguments, .. } if *function == input && arguments.iter().all(is_uv))
    });
    let reach = match calls(input) {
        0 => Reach::Here,
        1 if reads_here => Reach::Here,
        1 => Reach::Elsewhere,
        _ => Reach::Neighbours,
    };
    Ok(Reflection { params, fields, reach, counts_output_pixels: calls(output_size) > 0 })
}

fn fields(module: &Module, params: Handle<Type>) -> Result<Vec<Field>, Fault> {
    let fault = || {
        let message =
            format!("`params` must be a struct of at most {MOST_FIELDS} f32, i32, u32 or vectors of them");
        (Some(module.types.get_span(params)).filter(Span::is_defined), message)
    };
    let members = match &module.types[params].inner {
        TypeInner::Struct { members, .. } if members.len() <= MOST_FIELDS => members,
        _ => return Err(fault()),
    };
    let field = |name: &Option<String>, ty: Handle<Type>| {
        let (size, scalar) = module.types[ty].inner.vector_size_and_scalar()?;
        let scalar = match scalar {
            Scalar::F32 => "f32",
            Scalar::I32 => "i32",
            Scalar::U32 => "u32",
            _ => return None,
        };
        Some(Field { name: name.clone()?, scalar, width: size.map_or(1, |size| size as usize) })
    };
    members.iter().map(|member| field(&member.name, member.ty).ok_or_else(fault)).collect()
}

/// For each function, the most times that it runs a statement of some kind: 0, 1, or 2 for more.
fn occurrences(module: &Module, is_counted: impl Fn(&Statement) -> bool) -> Vec<u32> {
    fn count(block: &Block, known: &[u32], is_counted: &dyn Fn(&Statement) -> bool) -> u32 {
        let count = |block| count(block, known, is_counted);
        let each = block.iter().map(|statement| match statement {
            _ if is_counted(statement) => 1,
            Statement::Call { function, .. } => known[function.index()],
            Statement::Block(inner) => count(inner),
            Statement::If { accept, reject, .. } => count(accept).max(count(reject)),
            Statement::Switch { cases, .. } => cases.iter().map(|case| count(&case.body)).max().unwrap_or(0),
            Statement::Loop { body, continuing, .. } => 2 * (count(body) + count(continuing)),
            _ => 0,
        });
        each.sum::<u32>().min(2)
    }
    // A valid module lists every function before its callers.
    let mut known = Vec::new();
    for (_, function) in module.functions.iter() {
        known.push(count(&function.body, &known, &is_counted));
    }
    known
}
