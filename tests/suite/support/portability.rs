//! Every shader that any test builds must translate for every backend, and keep clear of what their
//! compilers are known to refuse.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use naga31::back::{glsl, hlsl, msl, spv};
use naga31::valid::{Capabilities, ModuleInfo, Validator};
use naga31::{AddressSpace, Block, Expression, Function, Handle, Module, Statement, Type, TypeInner};

/// A test whose WGSL is meant to fail on some backend has a variable of this name in it.
pub const NOT_PORTABLE: &str = "not_portable";

/// Writes a module to the folder that `SAVE_WGSL` names, if it is set, for other compilers to try.
pub fn save(wgsl: &str) {
    if let Some(folder) = std::env::var_os("SAVE_WGSL") {
        let mut hasher = DefaultHasher::new();
        wgsl.hash(&mut hasher);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(Path::new(&folder).join(format!("{:016x}.wgsl", hasher.finish())), wgsl).unwrap();
    }
}

fn parse(source: &str) -> (Module, ModuleInfo) {
    let module =
        naga31::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
    let info = Validator::new(Default::default(), Capabilities::empty()).validate(&module).unwrap();
    (module, info)
}

pub fn check(source: &str) {
    let (module, info) = parse(source);
    for (_, global) in
        module.global_variables.iter().filter(|(_, it)| it.space == naga31::AddressSpace::Uniform)
    {
        let size = module.types[global.ty].inner.size(module.to_ctx());
        assert!(size.is_multiple_of(16), "WebGL2 refuses {:?}, of {size} bytes", global.name);
    }
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    for function in module.functions.iter().map(|(_, function)| function).chain(entry_points) {
        let name = &function.name;
        assert!(!loops_on_a_texture_size(function, &function.body), "FXC refuses a loop of {name:?}");
        let is_handle =
            |ty| matches!(module.types[ty].inner, TypeInner::Image { .. } | TypeInner::Sampler { .. });
        let takes_a_handle = function.arguments.iter().any(|argument| is_handle(argument.ty));
        assert!(!takes_a_handle, "Mali crashes on {name:?}, which takes a texture or a sampler");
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

/// What a module does that Dawn rewrites for Qualcomm's Adreno drivers, and wgpu does not. The crate cannot keep a
/// user's WGSL from these, so only its own is held to them.
pub fn adreno_faults(source: &str) -> Vec<String> {
    let (module, info) = parse(source);
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entry_points =
        module.entry_points.iter().enumerate().map(|(index, it)| (&it.function, info.get_entry_point(index)));
    let mut faults = Vec::new();
    for (function, info) in functions.chain(entry_points) {
        let name = function.name.as_deref().unwrap_or_default();
        if function.arguments.iter().any(|argument| holds_a_matrix(&module, argument.ty)) {
            faults.push(format!("`{name}` takes a matrix by value"));
        }
        for (handle, expression) in function.expressions.iter() {
            let (Expression::Access { base, .. } | Expression::AccessIndex { base, .. }) = *expression else {
                continue;
            };
            let is_uniform_vector = match *info[base].ty.inner_with(&module.types) {
                TypeInner::Pointer { base, space: AddressSpace::Uniform } => {
                    matches!(module.types[base].inner, TypeInner::Vector { .. })
                }
                TypeInner::ValuePointer { size, space: AddressSpace::Uniform, .. } => size.is_some(),
                _ => false,
            };
            if is_uniform_vector {
                let text = &source[function.expressions.get_span(handle)];
                faults.push(format!("`{name}` loads one component of a uniform vector: {text}"));
            }
        }
    }
    faults
}

fn holds_a_matrix(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Matrix { .. } => true,
        TypeInner::Array { base, .. } => holds_a_matrix(module, *base),
        TypeInner::Struct { members, .. } => members.iter().any(|member| holds_a_matrix(module, member.ty)),
        _ => false,
    }
}

/// Whether a loop's condition asks for a texture's size. FXC tries to unroll such a loop, and fails with
/// X3511 once it is inlined into another. Ask before the loop instead.
fn loops_on_a_texture_size(function: &Function, block: &Block) -> bool {
    let inside = |block| loops_on_a_texture_size(function, block);
    block.iter().any(|statement| match statement {
        Statement::Block(block) => inside(block),
        Statement::If { accept, reject, .. } => inside(accept) || inside(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| inside(&case.body)),
        Statement::Loop { body, continuing, break_if } => {
            let breaks = |block: &Block| block.iter().any(|it| matches!(it, Statement::Break));
            let mut conditions = Vec::from_iter(*break_if);
            let mut evaluated_in_loop = Vec::new();
            for statement in body.iter().chain(continuing) {
                match statement {
                    Statement::If { condition, accept, reject } if breaks(accept) || breaks(reject) => {
                        conditions.push(*condition);
                    }
                    Statement::Emit(range) => evaluated_in_loop.extend(range.clone()),
                    _ => {}
                }
            }
            conditions.into_iter().any(|it| asks_for_a_size(function, it, &evaluated_in_loop)) || inside(body)
        }
        _ => false,
    })
}

fn asks_for_a_size(
    function: &Function,
    expression: Handle<Expression>,
    among: &[Handle<Expression>],
) -> bool {
    let asks = |part| asks_for_a_size(function, part, among);
    among.contains(&expression)
        && match function.expressions[expression] {
            Expression::ImageQuery { .. } => true,
            Expression::Binary { left, right, .. } => asks(left) || asks(right),
            Expression::Math { arg, arg1, arg2, .. } => {
                [Some(arg), arg1, arg2].into_iter().flatten().any(asks)
            }
            Expression::Relational { argument: part, .. }
            | Expression::AccessIndex { base: part, .. }
            | Expression::Swizzle { vector: part, .. }
            | Expression::Unary { expr: part, .. }
            | Expression::As { expr: part, .. } => asks(part),
            _ => false,
        }
}
